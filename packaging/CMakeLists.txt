# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
add_executable(describe describe/main.c describe/commands.c describe/files.c)
target_include_directories(describe PRIVATE ${PROJECT_SOURCE_DIR}/src/cli)
target_compile_options(describe PRIVATE ${MOTHERLAB_WARNINGS})
target_link_libraries(describe PRIVATE motherlab_cli)

set(schemas campaign.schema.json lab.schema.json study.schema.json experiment.schema.json)
set(descriptions motherlab.1 motherlab.bash configuration.md ${schemas})
foreach(file ${descriptions})
  add_custom_command(OUTPUT ${file} COMMAND describe ${file} > ${file} DEPENDS describe)
endforeach()
add_custom_command(OUTPUT motherlab.1.gz COMMAND gzip -9nkf motherlab.1 DEPENDS motherlab.1)
add_custom_target(descriptions ALL DEPENDS ${descriptions} motherlab.1.gz)
add_custom_target(configuration_page
                  COMMAND describe configuration.md > ${PROJECT_SOURCE_DIR}/docs/configuration.md)

set(made ${CMAKE_CURRENT_BINARY_DIR})
set(data ${CMAKE_INSTALL_DATADIR}/motherlab)
list(TRANSFORM schemas PREPEND ${made}/)
install(TARGETS motherlab)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/config DESTINATION ${data})
install(FILES ${schemas} DESTINATION ${data}/schema)
install(FILES ${made}/motherlab.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/motherlab.bash RENAME motherlab
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)
# The unit names the program where it is installed, which is known only when that happens.
install(CODE "file(READ ${CMAKE_CURRENT_SOURCE_DIR}/motherlab.service unit)
              string(REPLACE =/usr/bin/ =\${CMAKE_INSTALL_PREFIX}/bin/ unit \"\${unit}\")
              file(WRITE ${made}/motherlab.service \"\${unit}\")")
install(FILES ${made}/motherlab.service DESTINATION lib/systemd/system)
install(FILES motherlab.sysusers DESTINATION lib/sysusers.d RENAME motherlab.conf)
install(FILES motherlab.tmpfiles DESTINATION lib/tmpfiles.d RENAME motherlab.conf)
install(FILES 70-motherlab.rules DESTINATION lib/udev/rules.d)

set(CPACK_GENERATOR DEB)
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The motherlab maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Runs campaigns in which a robot arm assembles child robots, cameras measure
their walk and a Bayesian optimizer picks the next design. Includes a simulated
twin of the lab, and the evolution of simulated bodies and brains.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libopenblas0-pthread, gnuplot-nox | gnuplot, systemd | systemd-sysusers, systemd | systemd-tmpfiles")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "bluez, ca-certificates")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "avrdude, openmpi-bin")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/debian/postinst
                                       ${CMAKE_CURRENT_SOURCE_DIR}/debian/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
