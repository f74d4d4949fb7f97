foreach(name alerts api queue page)
  motherlab_script_test(daemon_${name} ${name}.test.js)
endforeach()
foreach(fault protective_stop emergency_stop controller_restart)
  motherlab_script_test(daemon_${fault} stop.test.js ${fault})
endforeach()
set_property(TEST daemon_alerts daemon_api daemon_queue daemon_protective_stop
             APPEND PROPERTY LABELS threaded)
set_property(TEST daemon_page daemon_emergency_stop daemon_controller_restart
             APPEND PROPERTY LABELS optimized)
set_tests_properties(daemon_page daemon_protective_stop PROPERTIES COST 50)
add_dependencies(threaded_tests motherlab)
