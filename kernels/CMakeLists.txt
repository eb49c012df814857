file(GLOB shape_sources CONFIGURE_DEPENDS shapes/*.c)

# Contraction is off and every fused operation is written out, so that all variants give the same bits.
add_library(kernel_settings INTERFACE)
target_include_directories(kernel_settings INTERFACE . include)
# They are optimised even in a project that has chosen no build type.
target_compile_options(kernel_settings INTERFACE $<$<CONFIG:>:-O2>
  -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math -fvisibility=hidden -fPIC)

add_library(kernels_common OBJECT queries/dispatch.c march/march_plan.c queries/next_hit.c prepare/eigen.c prepare/prepare.c
  prepare/shape.c view/view.c instances/list.c
  bvh/boxes.c bvh/halves.c bvh/wide.c device/pack.c device/source.c
  mesh/box_search.c mesh/build.c mesh/cycles.c mesh/edges.c mesh/faces.c mesh/inside.c mesh/pieces.c mesh/sides.c
  composition/boxes.c composition/build.c composition/nodes.c composition/shared_faces.c composition/sheets.c
  composition/centred_meshes.c composition/placement.c composition/solids.c)
target_link_libraries(kernels_common PRIVATE kernel_settings)

# Users link OpenMP's runtime as a plain library, so their own code need not be compiled for it.
find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
  target_link_libraries(kernels_common PRIVATE OpenMP::OpenMP_C)
  set(thread_libraries ${OpenMP_C_LIB_NAMES} PARENT_SCOPE)
endif()

add_library(raygauge STATIC)
add_library(raygauge_shared SHARED)
add_library(raygauge::raygauge ALIAS raygauge)
add_library(raygauge::shared ALIAS raygauge_shared)
set_target_properties(raygauge_shared PROPERTIES OUTPUT_NAME raygauge EXPORT_NAME shared
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
foreach(library raygauge raygauge_shared)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:kernels_common>)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_definitions(${library} INTERFACE $<$<BOOL:${RAYGAUGE_RASTER}>:RG_HAS_RASTER>)
  target_link_libraries(${library} PUBLIC m
    PRIVATE "$<BUILD_INTERFACE:${OpenMP_C_LIBRARIES}>" "$<INSTALL_INTERFACE:${OpenMP_C_LIB_NAMES}>")
endforeach()

# The text that a device compiles: see device/source.c.
file(GLOB device_text CONFIGURE_DEPENDS device/text/*)
foreach(name exact/axial.h bvh/bvh.h bvh/slots.h composition/instruction.h composition/nearest.h composition/noise.h
    composition/operands_template.h composition/values.h exact/crossing.h device/image.h include/raygauge/march.h include/raygauge/ray.h
    include/raygauge/shape.h lanes/lanes.h march/march_plan.h march/march_template.h exact/nappe.h exact/quadratic.h
    exact/stretched.h exact/quartic.h exact/shear.h)
  list(APPEND device_text ${CMAKE_CURRENT_SOURCE_DIR}/${name})
endforeach()
embed_files(${CMAKE_CURRENT_BINARY_DIR}/device_text.inc ${device_text} ${shape_sources})
target_include_directories(kernels_common PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(RAYGAUGE_RASTER)
  target_sources(kernels_common PRIVATE raster/chart.c raster/raster.c raster/scattered.c raster/sources.c)
  target_compile_definitions(kernel_settings INTERFACE RG_HAS_RASTER)
endif()

function(add_variant name lanes exports flags)
  add_library(kernels_${name} OBJECT ${shape_sources})
  if(exports STREQUAL "EXPORT_BATCH")
    target_sources(kernels_${name} PRIVATE instances/trace.c $<$<BOOL:${RAYGAUGE_RASTER}>:raster/draw.c>)
  endif()
  target_link_libraries(kernels_${name} PRIVATE kernel_settings)
  target_compile_definitions(kernels_${name} PRIVATE VARIANT=${name} LANES=${lanes} ${exports})
  target_compile_options(kernels_${name} PRIVATE ${flags})
  target_sources(raygauge PRIVATE $<TARGET_OBJECTS:kernels_${name}>)
  target_sources(raygauge_shared PRIVATE $<TARGET_OBJECTS:kernels_${name}>)
endfunction()

add_variant(plain 4 "EXPORT_PREPARE;EXPORT_SINGLE" "")
add_variant(baseline 4 EXPORT_BATCH "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  add_variant(fma 4 EXPORT_SINGLE "-mavx2;-mfma;-mbmi;-mbmi2")
  add_variant(avx2 8 EXPORT_BATCH "-mavx2;-mfma;-mbmi;-mbmi2")
  add_variant(avx512 16 EXPORT_BATCH "-mavx512f;-mavx512dq;-mfma;-mbmi;-mbmi2")
endif()
