cmake_minimum_required(VERSION 4.4)
project(motherlab VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Autonomous robot lab: builds, tests and optimizes child robots")

set(MOTHERLAB_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
set(MOTHERLAB_COVERAGE "" CACHE STRING "Folders whose lines are counted as they run")
option(MOTHERLAB_FUZZ "Build the libFuzzer targets (needs clang)" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # a package needs no tests built
include(cmake/Motherlab.cmake)
include(cmake/Libraries.cmake)

foreach(folder firmware src/base src/search src/record src/body src/arm src/cubes src/vision
               src/physics src/rig src/lab src/twin src/campaign src/evolve src/report src/daemon
               src/cli)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(packaging)

pkg_check_modules(cmocka IMPORTED_TARGET cmocka)
option(BUILD_TESTING "Build the tests" ${cmocka_FOUND})
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
