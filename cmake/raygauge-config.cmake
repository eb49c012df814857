# Gives raygauge::raygauge (static), raygauge::shared and raygauge_add_test().
include(${CMAKE_CURRENT_LIST_DIR}/raygauge-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/raygauge-test.cmake)
