# Each peer is an ordinary plug-in that calls only its own library, and is built if that library is there.
function(add_peer name source)
  add_library(peer_${name} SHARED ${source})
  set_target_properties(peer_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} NO_SONAME ON
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/peers)
  target_include_directories(peer_${name} PRIVATE ${PROJECT_SOURCE_DIR}/kernels/include)
  target_link_libraries(peer_${name} PRIVATE m ${ARGN})
  add_dependencies(subjects peer_${name})
  if(RAYGAUGE_INSTALL)
    install(TARGETS peer_${name} DESTINATION lib/raygauge/peers)
  endif()
endfunction()

# The sanitizers are for our own code. The peers' reproducers link against these as they are.
set_directory_properties(PROPERTIES LINK_OPTIONS "")
add_compile_options(-fno-sanitize=all)

find_library(EMBREE_LIBRARY NAMES embree4 embree3)
find_path(EMBREE_INCLUDE NAMES embree4/rtcore.h embree3/rtcore.h)
if(EMBREE_LIBRARY AND EMBREE_INCLUDE)
  include_directories(SYSTEM ${EMBREE_INCLUDE})
  add_peer(embree embree.c ${EMBREE_LIBRARY})
  add_peer(embree-robust embree.c ${EMBREE_LIBRARY})
  target_compile_definitions(peer_embree PRIVATE ROBUST=0)
  target_compile_definitions(peer_embree-robust PRIVATE ROBUST=1)
endif()

find_path(GLM_INCLUDE glm/gtx/intersect.hpp)
if(GLM_INCLUDE)
  include_directories(SYSTEM ${GLM_INCLUDE})
  add_peer(glm glm.cpp)
endif()

pkg_check_modules(GRAPHENE QUIET IMPORTED_TARGET graphene-1.0)
if(GRAPHENE_FOUND)
  add_peer(graphene graphene.c PkgConfig::GRAPHENE)
endif()

pkg_check_modules(ODE QUIET IMPORTED_TARGET ode)
if(ODE_FOUND)
  add_peer(ode ode.c PkgConfig::ODE)
endif()
