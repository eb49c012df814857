cmake_minimum_required(VERSION 3.21)
project(raygauge VERSION 0.1.0 LANGUAGES C)

option(RAYGAUGE_HARNESS "Build the raygauge command, not only the library" ${PROJECT_IS_TOP_LEVEL})
option(RAYGAUGE_RASTER "Include spherical ray tracing, whose author reserves its commercial use" ON)
option(RAYGAUGE_OPENCL "Run kernels on OpenCL devices, if the headers are there" ON)
option(RAYGAUGE_TESTS "Build the Criterion tests" OFF)
option(RAYGAUGE_STRICT "Treat warnings as errors" OFF)
option(RAYGAUGE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Fields that an initializer leaves out are meant to be zero.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(RAYGAUGE_STRICT)
  add_compile_options(-Werror)
endif()
if(RAYGAUGE_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/embed.cmake)
add_subdirectory(kernels)
include(cmake/raygauge-test.cmake)
if(NOT RAYGAUGE_HARNESS)
  return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
find_package(PkgConfig REQUIRED)

# The harness sees the kernels' public headers only. The oracle does not link their code.
add_library(harness_settings INTERFACE)
target_include_directories(harness_settings INTERFACE . kernels/include)
target_compile_definitions(harness_settings INTERFACE _GNU_SOURCE)
target_compile_options(harness_settings INTERFACE -fno-fast-math -ffp-contract=off)

foreach(folder formats oracle subjects suites perf reports cli)
  add_subdirectory(${folder})
endforeach()

if(RAYGAUGE_TESTS)
  pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
  enable_testing()
  add_subdirectory(suites/tests)
endif()
