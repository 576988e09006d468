option(LOCKSTEP_SANITIZE "Stop at the first finding of AddressSanitizer or UndefinedBehaviorSanitizer" OFF)
option(LOCKSTEP_FUZZ "Build the libFuzzer targets in tests/fuzz, with the sanitizers; needs Clang" OFF)

if(LOCKSTEP_FUZZ AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "LOCKSTEP_FUZZ needs Clang: configure a new folder with -DCMAKE_CXX_COMPILER=clang++.")
endif()

if(LOCKSTEP_SANITIZE OR LOCKSTEP_FUZZ)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-O1;-g1;-fno-omit-frame-pointer;-D_GLIBCXX_ASSERTIONS>")
  add_link_options(${sanitizers})
endif()
