file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(render STATIC ${sources})
target_compile_options(render PRIVATE -fno-math-errno)
target_link_libraries(render PUBLIC suites)
