# The command and its tests.
enable_language(CXX)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
find_package(PkgConfig REQUIRED)

# The harness sees the kernels' public headers only. The oracle does not link their code.
add_library(harness_settings INTERFACE)
target_include_directories(harness_settings INTERFACE . kernels/include)
target_compile_definitions(harness_settings INTERFACE _GNU_SOURCE)
target_compile_options(harness_settings INTERFACE -fno-fast-math -ffp-contract=off)

if(RAYGAUGE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_executable(raygauge_fuzz suites/tests/programs/fuzz.c)
  target_link_libraries(raygauge_fuzz PRIVATE reports suites -fsanitize=fuzzer)
endif()

foreach(folder base catalogue formats oracle subjects suites render perf reports cli)
  add_subdirectory(${folder})
endforeach()

if(RAYGAUGE_TESTS)
  pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)
  enable_testing()
  add_subdirectory(suites/tests)
endif()
