find_library(MPFI_LIBRARY mpfi REQUIRED)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr)

# Written once, and compiled for each number type.
file(GLOB geometry_sources CONFIGURE_DEPENDS bodies.c geometry.c shapes/*.c rules/*.c composite/*.c)
list(APPEND geometry_sources mesh/exact.c mesh/facets.c mesh/solid.c mesh/candidates.c)

add_library(oracle_filter OBJECT ${geometry_sources})
target_link_libraries(oracle_filter PRIVATE base)
target_compile_options(oracle_filter PRIVATE -frounding-math -fno-math-errno)

add_library(oracle STATIC ${geometry_sources} judge.c sampled.c value_probe.c true_hit.c numbers/mpfi_pool.c
  mesh/chains.c mesh/fragments.c mesh/index.c mesh/index_cache.c mesh/near.c mesh/sides.c $<TARGET_OBJECTS:oracle_filter>)
target_compile_definitions(oracle PRIVATE ORACLE_MPFR)

target_link_libraries(oracle PUBLIC base PRIVATE ${MPFI_LIBRARY} PkgConfig::MPFR m)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  foreach(isa avx avx512dq)
    add_library(oracle_${isa} OBJECT screen.c)
    target_link_libraries(oracle_${isa} PRIVATE base)
    target_compile_definitions(oracle_${isa} PRIVATE ORACLE_LANES)
    target_compile_options(oracle_${isa} PRIVATE -frounding-math -m${isa})
    target_sources(oracle PRIVATE $<TARGET_OBJECTS:oracle_${isa}>)
  endforeach()
endif()
