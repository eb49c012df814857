file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(catalogue STATIC ${sources})
target_link_libraries(catalogue PUBLIC base raygauge)
target_compile_options(catalogue PRIVATE -fno-math-errno)
