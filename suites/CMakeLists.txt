find_package(OpenMP REQUIRED COMPONENTS C)
find_path(RANDOM123_INCLUDE Random123/philox.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(suites STATIC ${sources})
target_include_directories(suites SYSTEM PUBLIC ${RANDOM123_INCLUDE})
target_link_libraries(suites PUBLIC subjects oracle OpenMP::OpenMP_C)

# Wide vectors are passed only between static functions, so their calling convention does not matter.
target_compile_options(suites PUBLIC -Wno-psabi PRIVATE -fno-math-errno)

set(isas baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  list(APPEND isas avx2 avx512dq)
endif()
foreach(isa IN LISTS isas)
  add_library(shots_${isa} OBJECT drawing/shots.c)
  target_link_libraries(shots_${isa} PRIVATE harness_settings)
  target_include_directories(shots_${isa} SYSTEM PRIVATE ${RANDOM123_INCLUDE})
  target_compile_definitions(shots_${isa} PRIVATE SHOOT=shoot_${isa})
  target_compile_options(shots_${isa} PRIVATE -Wno-psabi -fno-math-errno $<$<NOT:$<STREQUAL:${isa},baseline>>:-m${isa}>)
  target_sources(suites PRIVATE $<TARGET_OBJECTS:shots_${isa}>)
endforeach()
