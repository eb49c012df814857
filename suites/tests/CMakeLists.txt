file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(raygauge_tests ${sources})
set_target_properties(raygauge_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(raygauge_tests PRIVATE
  BUILD_FOLDER="${PROJECT_BINARY_DIR}" SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
# Criterion's macros are not strict C.
target_compile_options(raygauge_tests PRIVATE -Wno-pedantic)
target_link_libraries(raygauge_tests PRIVATE perf render reports suites PkgConfig::CRITERION gmp)
add_dependencies(raygauge_tests raygauge_cli)
add_test(NAME criterion COMMAND raygauge_tests)

# The tests and the scripts compile these. They are built here too, for the warnings and the linter.
add_library(sample_kernels OBJECT kernels/flawed.c kernels/flawed_batch.c kernels/flawed_mesh.c kernels/placed.c
  kernels/right.c ${PROJECT_SOURCE_DIR}/examples/sphere.c ${PROJECT_SOURCE_DIR}/examples/mesh.c
  ${PROJECT_SOURCE_DIR}/examples/library/walk.c programs/bits.c programs/fuzz.c)
target_link_libraries(sample_kernels PRIVATE suites)
