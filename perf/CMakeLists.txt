find_package(benchmark REQUIRED)
pkg_check_modules(GSL REQUIRED IMPORTED_TARGET gsl)
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_C_FLAGS} ${CMAKE_C_FLAGS_${build_type}}" flags)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(perf STATIC ${sources})
target_compile_definitions(perf PRIVATE COMPILER_NAME="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}"
  COMPILER_FLAGS="${flags}")
target_link_libraries(perf PUBLIC suites PRIVATE benchmark::benchmark PkgConfig::GSL)
