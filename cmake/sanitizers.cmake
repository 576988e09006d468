option(LOCKSTEP_SANITIZE "Stop at the first finding of AddressSanitizer or UndefinedBehaviorSanitizer" OFF)
option(LOCKSTEP_FUZZ "Build the libFuzzer targets in tests/fuzz, with the sanitizers; needs Clang" OFF)

if(LOCKSTEP_FUZZ AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "LOCKSTEP_FUZZ needs Clang: configure a new folder with -DCMAKE_CXX_COMPILER=clang++.")
endif()

if(LOCKSTEP_SANITIZE OR LOCKSTEP_FUZZ)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
  add_link_options(-fsanitize=address,undefined)
endif()
if(LOCKSTEP_FUZZ)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-fsanitize=fuzzer-no-link>)
endif()
