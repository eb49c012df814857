# Writes rows of {"file name", text} for a C array at file scope, so that the command needs no files beside it.
function(embed_files output)
  set(rows "")
  foreach(path IN LISTS ARGN)
    cmake_path(GET path FILENAME name)
    string(APPEND rows "{\"${name}\", (const char *)(const unsigned char[]){\n#embed \"${path}\" suffix(,)\n0}},\n")
  endforeach()
  file(GENERATE OUTPUT "${output}" CONTENT "${rows}")
endfunction()
