# The targets are part of every test build, where replay_test.cpp runs them.
lockstep_folder(tests/fuzz EXCEPT libfuzzer.cpp replay_test.cpp USES app_bench app_recordings tests_support)
target_link_libraries(tests_fuzz PRIVATE PkgConfig::hdf5)
target_link_libraries(lockstep-tests PRIVATE tests_fuzz)
add_library(fuzz_entry OBJECT libfuzzer.cpp)
target_link_libraries(fuzz_entry PUBLIC tests_fuzz)
foreach(target tests_fuzz fuzz_entry)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O0>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endforeach()

if(LOCKSTEP_SANITIZE OR LOCKSTEP_FUZZ)
  target_compile_definitions(lockstep-tests PRIVATE LOCKSTEP_SANITIZE)
endif()
if(LOCKSTEP_FUZZ)
  # Only the code that parses tells the fuzzer where an input went. The physics would slow it down.
  foreach(target sim_core sim_scene engine_io engine_config engine_load app_session app_bench
                 app_recordings)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  add_executable(lockstep-fuzz)
  target_link_libraries(lockstep-fuzz PRIVATE fuzz_entry -fsanitize=fuzzer)
  set_target_properties(lockstep-fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
