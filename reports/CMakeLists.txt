file(GLOB assets CONFIGURE_DEPENDS site/assets/*)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/assets.inc ${assets})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(reports STATIC ${sources})
target_include_directories(reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(reports PUBLIC suites)
