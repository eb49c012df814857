find_path(RANDOM123_INCLUDE Random123/philox.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(base STATIC ${sources})
target_include_directories(base SYSTEM PUBLIC ${RANDOM123_INCLUDE})
# Wide vectors are passed only between static functions, so their calling convention does not matter.
target_compile_options(base PUBLIC -Wno-psabi)
target_link_libraries(base PUBLIC harness_settings m)
set_source_files_properties(float_mode.c PROPERTIES COMPILE_OPTIONS -frounding-math)
