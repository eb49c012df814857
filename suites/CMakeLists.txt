find_package(OpenMP REQUIRED COMPONENTS C)
find_path(RANDOM123_INCLUDE Random123/philox.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(suites STATIC ${sources})
target_include_directories(suites SYSTEM PUBLIC ${RANDOM123_INCLUDE})
target_compile_options(suites PRIVATE -fno-math-errno)
target_link_libraries(suites PUBLIC subjects oracle OpenMP::OpenMP_C)
