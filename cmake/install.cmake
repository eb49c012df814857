# What `cmake --install` and `cpack` give: the libraries and their packages, and the command if it is built.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/raygauge)
install(TARGETS raygauge raygauge_shared EXPORT raygauge)
install(DIRECTORY kernels/include/raygauge TYPE INCLUDE)
install(EXPORT raygauge NAMESPACE raygauge:: FILE raygauge-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(raygauge-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/raygauge-config.cmake cmake/raygauge-test.cmake ${PROJECT_BINARY_DIR}/raygauge-config-version.cmake
  DESTINATION ${package_folder})

# Its paths start from the file's own folder, so the tree may be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE to_headers)
list(TRANSFORM thread_libraries PREPEND -l OUTPUT_VARIABLE thread_flags)
list(JOIN thread_flags " " thread_flags)
if(RAYGAUGE_RASTER)
  set(raster_flag " -DRG_HAS_RASTER")
endif()
configure_file(cmake/raygauge.pc.in raygauge.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/raygauge.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

if(RAYGAUGE_HARNESS)
  install(TARGETS raygauge_cli)
  install(CODE "
    execute_process(COMMAND \"$<TARGET_FILE:raygauge_cli>\" --man OUTPUT_FILE \"${PROJECT_BINARY_DIR}/raygauge.1\"
      COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${PROJECT_BINARY_DIR}/raygauge.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "gnuplot-nox | gnuplot")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, git, ocl-icd-libopencl1, pocl-opencl-icd | opencl-icd")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The raygauge maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION "Judges binary32 ray kernels against an MPFR oracle, times them and plots the results.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
