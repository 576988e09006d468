if(LOCKSTEP_FUZZ)
  # Only the code that parses tells the fuzzer where an input went. The physics would slow it down.
  foreach(target sim_core sim_scene app_io app_control)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()
