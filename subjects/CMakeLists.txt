file(GLOB sources CONFIGURE_DEPENDS *.c textbook/*.c)
add_library(subjects STATIC ${sources})
target_link_libraries(subjects PUBLIC formats)
