option(LOCKSTEP_SANITIZE "Stop at the first finding of AddressSanitizer or UndefinedBehaviorSanitizer" OFF)
option(LOCKSTEP_FUZZ "Build the libFuzzer targets in tests/fuzz, with the sanitizers; needs Clang" OFF)

if(LOCKSTEP_FUZZ AND NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "LOCKSTEP_FUZZ needs Clang: configure a new folder with -DCMAKE_CXX_COMPILER=clang++.")
endif()

# Optimising the sanitizers' checks takes most of such a build's time.
function(lockstep_shorten_sanitized_build)
  foreach(target engine_load engine_library engine app_capture app_experiments app_session app_recordings app_workbench app_view app_bench app_gui app_cli)
    if(TARGET ${target})
      target_compile_options(${target} PRIVATE -O0)
    endif()
  endforeach()
  if(NOT LOCKSTEP_FUZZ)
    target_compile_options(engine_io PRIVATE -O0)
  endif()
  foreach(target sim_gravity sim_tree sim_constraints sim_integrate sim_step sim_cpu)
    # AddressSanitizer stops where such a pointer is used, and the physics has one in every line.
    target_compile_options(${target} PRIVATE -fno-sanitize=null,object-size,pointer-overflow)
    # Highway compiles the same loops for each instruction set, and only one of them runs.
    target_compile_definitions(${target} PRIVATE "HWY_BROKEN_TARGETS=(HWY_SSSE3|HWY_AVX3|HWY_AVX3_DL)")
  endforeach()
  # Until their loops are unrolled, each vector lies in memory and is checked at every use.
  target_compile_options(sim_gravity PRIVATE -O2)
  target_compile_options(sim_tree PRIVATE -O2)
endfunction()

if(LOCKSTEP_SANITIZE OR LOCKSTEP_FUZZ)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-O1;-g1;-fno-omit-frame-pointer;-D_GLIBCXX_ASSERTIONS>")
  # The checks keep Clang from vectorising the loops that ask for it.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed>)
  add_link_options(${sanitizers})
  # For Clang's OpenMP sums of long doubles, in the tests' reference.
  link_libraries(atomic)
  cmake_language(DEFER CALL lockstep_shorten_sanitized_build)
endif()
