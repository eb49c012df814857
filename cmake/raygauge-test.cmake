# raygauge_add_test(NAME name KERNEL file_or_target [SCENE scene] [CFLAGS flag...] [OPTIONS option...])
#
# Adds a CTest test that runs `raygauge verify` on a kernel: a .c or .cpp file, or a SHARED or MODULE library target.
# A file is compiled with this project's compiler and CFLAGS, or else its own flags for the build type. The results go
# to NAME.json and NAME.xml in the build folder. The command is this build's, or the one that was installed, or
# RAYGAUGE_COMMAND if that is set.
function(raygauge_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;KERNEL;SCENE" "CFLAGS;OPTIONS")
  if(NOT arg_NAME OR NOT arg_KERNEL OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: raygauge_add_test(NAME name KERNEL kernel [SCENE scene] [CFLAGS ...] [OPTIONS ...])")
  endif()
  if(TARGET raygauge_cli)
    set(command $<TARGET_FILE:raygauge_cli>)
  else()
    find_program(RAYGAUGE_COMMAND raygauge REQUIRED
      HINTS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../../bin)
    set(command ${RAYGAUGE_COMMAND})
  endif()

  set(kernel ${arg_KERNEL})
  if(TARGET ${arg_KERNEL})
    set(kernel $<TARGET_FILE:${arg_KERNEL}>)
  endif()
  set(language CXX)
  if(kernel MATCHES "\\.c$")
    set(language C)
  endif()
  string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
  set(flags "${CMAKE_${language}_FLAGS} ${CMAKE_${language}_FLAGS_${build_type}}")
  if(arg_CFLAGS)
    list(JOIN arg_CFLAGS " " flags)
  endif()

  set(results ${CMAKE_CURRENT_BINARY_DIR}/${arg_NAME})
  add_test(NAME ${arg_NAME} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${command} verify ${arg_SCENE} --kernel ${kernel} "--cflags=${flags}"
      --json ${results}.json --junit ${results}.xml ${arg_OPTIONS})
  set_tests_properties(${arg_NAME} PROPERTIES ENVIRONMENT "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER}")
endfunction()
