# How every library and test of the project is built.
if(NOT (CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND
   NOT (CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
  message(FATAL_ERROR "motherlab needs GCC 16 or later, but ${CMAKE_C_COMPILER} is version "
          "${CMAKE_C_COMPILER_VERSION}. Name another in CC and CXX, and delete ${PROJECT_BINARY_DIR}.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF) # which also puts the standard where the linter sees it
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE -O2) # assertions stay on
set(CMAKE_CXX_FLAGS_RELEASE -O2)

# CMake would leave out GCC's default standard, which is not the linter's.
add_compile_options($<$<COMPILE_LANGUAGE:C>:-std=gnu23>)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-fno-math-errno -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_link_options(-Wl,--as-needed)
if(MOTHERLAB_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${MOTHERLAB_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MOTHERLAB_SANITIZE})
endif()
if(MOTHERLAB_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -Wno-pass-failed) # instrumented loops stay scalar
endif()

set(MOTHERLAB_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Werror
    -Wno-missing-field-initializers $<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion>
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>)

# motherlab_library(FOLDER [LIBRARIES target...] [EXCLUDE file...])
# Makes motherlab_FOLDER from every C source below the current folder.
function(motherlab_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;EXCLUDE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
  list(REMOVE_ITEM sources ${arg_EXCLUDE} "")
  add_library(motherlab_${folder} STATIC ${sources})
  target_include_directories(motherlab_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/include
                             PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_compile_options(motherlab_${folder} PRIVATE ${MOTHERLAB_WARNINGS})
  target_link_libraries(motherlab_${folder} PUBLIC ${arg_LIBRARIES})
  if(folder IN_LIST MOTHERLAB_COVERAGE)
    target_compile_options(motherlab_${folder} PRIVATE --coverage -O1 -fno-inline
                           -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=${PROJECT_SOURCE_DIR}/)
    target_link_options(motherlab_${folder} INTERFACE --coverage)
  endif()
endfunction()

# motherlab_tests(FOLDER [LIBRARIES target...] [SOURCES helper.c...] [THREADED name...])
# Makes a cmocka program FOLDER_test_NAME of each test_NAME.c. It can include the folder's private
# headers. THREADED names those that also run under ThreadSanitizer.
function(motherlab_tests folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;SOURCES;THREADED")
  add_library(${folder}_testing INTERFACE)
  target_include_directories(${folder}_testing INTERFACE ${PROJECT_SOURCE_DIR}/src/${folder}
                             ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${folder}_testing INTERFACE $<TARGET_NAME_IF_EXISTS:motherlab_${folder}>
                        ${arg_LIBRARIES} test_support)
  set(libraries ${folder}_testing)
  if(arg_SOURCES)
    add_library(${folder}_test_helpers STATIC ${arg_SOURCES})
    target_link_libraries(${folder}_test_helpers PUBLIC ${folder}_testing)
    set(libraries ${folder}_test_helpers)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS test_*.c)
  foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    set(program ${folder}_${name})
    add_executable(${program} ${source})
    target_link_libraries(${program} PRIVATE ${libraries})
    add_test(NAME ${program} COMMAND ${program} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REPLACE test_ "" short ${name})
    if(short IN_LIST arg_THREADED OR name IN_LIST arg_THREADED)
      set_tests_properties(${program} PROPERTIES LABELS threaded)
      add_dependencies(threaded_tests ${program})
    endif()
  endforeach()
endfunction()

# motherlab_script_test(NAME SCRIPT [ARGUMENT...])
# Runs a script from the project's root with the program's path in $MOTHERLAB. Exit 77 is a skip.
function(motherlab_script_test name script)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS script
                       ENVIRONMENT MOTHERLAB=$<TARGET_FILE:motherlab>)
endfunction()

# motherlab_fuzzer(NAME target...)
# Makes fuzz_NAME from NAME.c. Without MOTHERLAB_FUZZ it is only compiled, so that it cannot rot.
function(motherlab_fuzzer name)
  if(MOTHERLAB_FUZZ)
    add_executable(fuzz_${name} ${name}.c)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.c)
  endif()
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
endfunction()

# motherlab_benchmark(NAME target...)
# Makes bench_NAME from NAME.c, on request only.
function(motherlab_benchmark name)
  add_executable(bench_${name} ${name}.c)
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(bench_${name} PRIVATE ${ARGN})
endfunction()
