# The firmware stays C11, which is as far as Debian's avr-gcc goes.

# The portable core, for the host's wire codec and for the twin.
file(GLOB core CONFIGURE_DEPENDS core/*.[ch])
add_library(motherlab_firmware STATIC ${core})
target_include_directories(motherlab_firmware PUBLIC .)
target_compile_options(motherlab_firmware PRIVATE ${MOTHERLAB_WARNINGS})

# The same core with the board layer, as cube.hex.
set(MOTHERLAB_CUBE_BAUD 9600 CACHE STRING "Speed of the UART between a cube's board and its radio")
find_program(AVR_GCC avr-gcc)
find_program(AVR_OBJCOPY avr-objcopy)
if(NOT AVR_GCC OR NOT AVR_OBJCOPY)
  message(STATUS "No avr-gcc: the cubes' firmware will not be built")
  return()
endif()

file(GLOB board CONFIGURE_DEPENDS atmega328p/*.[ch])
set(sources ${core} ${board})
list(FILTER sources INCLUDE REGEX "\\.c$")
add_custom_command(
  OUTPUT cube.elf cube.hex
  COMMAND ${AVR_GCC} -mmcu=atmega328p -std=gnu11 -Os -DF_CPU=16000000UL
          -DBAUD=${MOTHERLAB_CUBE_BAUD} -Wall -Wextra -Wconversion -Wshadow -Werror
          -I${CMAKE_CURRENT_SOURCE_DIR} ${sources} -o cube.elf
  COMMAND ${AVR_OBJCOPY} -O ihex -j .text -j .data cube.elf cube.hex
  DEPENDS ${core} ${board}
  COMMENT "Building the cubes' firmware"
  VERBATIM)
add_custom_target(firmware ALL DEPENDS cube.hex)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cube.hex DESTINATION ${CMAKE_INSTALL_DATADIR}/motherlab)
