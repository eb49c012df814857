pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng)
find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(formats STATIC ${sources})
target_link_libraries(formats PUBLIC harness_settings raygauge PkgConfig::JANSSON PRIVATE ${CSV_LIBRARY} PkgConfig::ASSIMP PkgConfig::PNG)
