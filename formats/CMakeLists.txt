pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(NETTLE REQUIRED IMPORTED_TARGET nettle)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(formats STATIC ${sources})
target_link_libraries(formats PUBLIC catalogue PkgConfig::JANSSON PRIVATE ${CSV_LIBRARY} PkgConfig::NETTLE PkgConfig::PNG)
