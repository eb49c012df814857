# A project that uses the kernels: installed ones, or with -DRAYGAUGE_GIT=URL, fetched ones.
cmake_minimum_required(VERSION 4.4)
project(walk LANGUAGES C)

if(RAYGAUGE_GIT)
  include(FetchContent)
  FetchContent_Declare(raygauge GIT_REPOSITORY ${RAYGAUGE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(raygauge)
else()
  find_package(raygauge 0.1 REQUIRED)
endif()

add_executable(walk walk.c)
target_link_libraries(walk PRIVATE raygauge::raygauge)
