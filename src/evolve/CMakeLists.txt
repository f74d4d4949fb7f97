motherlab_library(evolve LIBRARIES motherlab_body motherlab_physics motherlab_record)
set_source_files_properties(floor.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
