motherlab_tests(lab LIBRARIES motherlab_cli SOURCES night.c)
target_include_directories(lab_testing INTERFACE ${PROJECT_SOURCE_DIR}/src)
motherlab_script_test(lab_setup setup.sh)
set_property(TEST lab_test_commits lab_test_storm APPEND PROPERTY LABELS optimized)
set_tests_properties(lab_test_faults lab_test_work PROPERTIES COST 100) # the longest start first
