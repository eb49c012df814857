embed_files(${CMAKE_CURRENT_BINARY_DIR}/plugin_header.inc ${PROJECT_SOURCE_DIR}/kernels/include/raygauge/plugin.h)

file(GLOB sources CONFIGURE_DEPENDS *.c plugins/*.c textbook/*.c)
add_library(subjects STATIC ${sources})
target_include_directories(subjects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(plugins/calls.c PROPERTIES COMPILE_OPTIONS "-fopenmp-simd;-frounding-math")
target_link_libraries(subjects PUBLIC formats oracle PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(peers)
