find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(perf STATIC ${sources})
target_compile_definitions(perf PRIVATE COMPILER_NAME="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
target_link_libraries(perf PUBLIC suites PRIVATE benchmark::benchmark)
