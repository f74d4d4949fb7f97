motherlab_library(arm LIBRARIES motherlab_base)
# Paths are checked in thousands of steps, each made of short loops that are best unrolled.
if(NOT MOTHERLAB_SANITIZE)
  set_source_files_properties(kinematics.c outline.c path.c solids.c PROPERTIES
                              COMPILE_OPTIONS "-O3;-fno-trapping-math")
endif()
