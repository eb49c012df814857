embed_files(${CMAKE_CURRENT_BINARY_DIR}/plugin_header.inc ${PROJECT_SOURCE_DIR}/kernels/include/raygauge/plugin.h)

pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)
file(GLOB sources CONFIGURE_DEPENDS *.c compiled/*.c plugins/*.c)
add_library(subjects STATIC ${sources})
find_path(OPENCL_INCLUDE CL/cl.h)
if(RAYGAUGE_OPENCL AND OPENCL_INCLUDE)
  embed_files(${CMAKE_CURRENT_BINARY_DIR}/device_text.inc
    ${CMAKE_CURRENT_SOURCE_DIR}/device/bandwidth.cl ${CMAKE_CURRENT_SOURCE_DIR}/device/wrappers.cl)
  target_sources(subjects PRIVATE device/builtin.c device/clock.c device/driver.c device/launch.c device/user.c)
  target_include_directories(subjects SYSTEM PRIVATE ${OPENCL_INCLUDE})
else()
  target_sources(subjects PRIVATE device/absent.c)
endif()
target_include_directories(subjects PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(compiled/calls.c PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
target_link_libraries(subjects PUBLIC formats oracle PRIVATE PkgConfig::LIBELF ${CMAKE_DL_LIBS})

add_subdirectory(peers)
