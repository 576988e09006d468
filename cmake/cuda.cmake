# Sets LOCKSTEP_WITH_CUDA, and if that is on, enables the language.
set(LOCKSTEP_WITH_CUDA OFF)
if(NOT LOCKSTEP_CUDA)
  message(STATUS "Building the CPU back end alone, because LOCKSTEP_CUDA is off.")
  return()
endif()

find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
set(nvcc_says "")
if(CMAKE_CUDA_COMPILER)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_says)
endif()
if(NOT nvcc_says MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
  unset(CMAKE_CUDA_COMPILER CACHE)
  message(NOTICE "Building the CPU back end alone, because no nvcc of version 12 or later was found. "
    "To add CUDA, install the toolkit from https://developer.nvidia.com/cuda-downloads, put nvcc "
    "on PATH, and run ./run or cmake again.")
  return()
endif()

# `native` fails where there is no GPU, and on a GPU newer than nvcc. The PTX for sm_75 runs on
# every later one.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE installed ERROR_QUIET)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" installed "${installed}")
  set(architectures "")
  foreach(capability IN LISTS installed)
    string(REGEX REPLACE "[.\n]" "" architecture "${capability}")
    if(NOT known MATCHES "sm_${architecture}\n")
      set(architecture 75)
    endif()
    list(APPEND architectures ${architecture})
  endforeach()
  list(REMOVE_DUPLICATES architectures)
  if(NOT architectures)
    set(architectures 75)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "GPUs to compile for" FORCE)
endif()

enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
set(LOCKSTEP_WITH_CUDA ON)

# CMake before 3.25.2 does not know C++20 for CUDA, and would add a flag of its own.
set(CMAKE_CUDA_STANDARD_DEFAULT "")
# --fmad=false: see multiplyAdd in sim/core/portable.hpp.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--extended-lambda;--expt-relaxed-constexpr;--fmad=false;$<$<BOOL:${LOCKSTEP_CUDA_LINES}>:-lineinfo>;-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
if(LOCKSTEP_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()
