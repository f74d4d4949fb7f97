motherlab_tests(twin)

add_library(pc_faults MODULE pc_faults.c)
foreach(case Bodies Paper Nights Batteries Crashes Killed)
  string(TOLOWER ${case} name)
  motherlab_script_test(twin_wires_${name} test_wires.py ${case})
endforeach()
set_tests_properties(twin_wires_killed PROPERTIES RUN_SERIAL ON)
set_property(TEST twin_wires_bodies twin_wires_batteries twin_wires_crashes twin_wires_killed
             APPEND PROPERTY LABELS optimized)
set_tests_properties(twin_wires_nights PROPERTIES COST 80)
