# What an nvcc can do on this machine.

# Sets `obstacle` to why this nvcc cannot build Lockstep, or to nothing. CMake's own trial would stop
# the whole build.
function(try_nvcc nvcc obstacle)
  set(install "Install the CUDA Toolkit, 12.4 or later, from https://developer.nvidia.com/cuda-downloads and put its nvcc on PATH")
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version MATCHES "release ([0-9.]+)")
    set(${obstacle} "no nvcc was found. ${install}" PARENT_SCOPE)
    return()
  endif()
  set(version ${CMAKE_MATCH_1})
  if(version VERSION_LESS 12.4)
    set(${obstacle} "${nvcc} is of CUDA ${version}. ${install}" PARENT_SCOPE)
    return()
  endif()

  set(host $ENV{CUDAHOSTCXX} ${CMAKE_CUDA_HOST_COMPILER} g++)
  list(GET host 0 host)
  execute_process(COMMAND ${host} --version OUTPUT_VARIABLE host_version ERROR_QUIET)
  string(MD5 toolchain "${nvcc} ${version} ${host_version} ${CMAKE_CUDA_FLAGS}")
  set(${obstacle} "" PARENT_SCOPE)
  if(toolchain STREQUAL LOCKSTEP_WORKING_NVCC)
    return()
  endif()
  separate_arguments(flags UNIX_COMMAND "$ENV{CUDAFLAGS} ${CMAKE_CUDA_FLAGS}")
  # Some distributions' nvcc picks an older g++ by itself.
  if(NOT host STREQUAL "g++")
    list(APPEND flags -ccbin=${host})
  endif()
  set(trial ${CMAKE_BINARY_DIR}/nvcc-trial)
  execute_process(COMMAND ${nvcc} ${flags} -std=c++20 -arch=sm_75 ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nvcc_trial.cu -o ${trial}
    RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(NOT failed)
    set(LOCKSTEP_WORKING_NVCC ${toolchain} CACHE INTERNAL "")
    return()
  endif()
  file(WRITE ${trial}.log "${said}")
  string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" first "${said}")
  set(${obstacle} "${nvcc} of CUDA ${version} cannot compile a small program here, as ${trial}.log shows:
  ${first}
A toolkit works only with the g++ and the C library of its time. Install a newer one, or name an older g++ as in CUDAHOSTCXX=g++-13" PARENT_SCOPE)
endfunction()

# The installed GPUs. `native` fails where there is none, and on one that nvcc does not know. The PTX
# for sm_75 runs on every later GPU.
function(choose_architectures nvcc)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE installed ERROR_QUIET)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" installed "${installed}")
  set(chosen "")
  foreach(capability IN LISTS installed)
    string(REGEX REPLACE "[.\n]" "" architecture "${capability}")
    # The kernels need the threads of a warp to be scheduled apart, which came with sm_70.
    if(architecture LESS 70 OR NOT known MATCHES "sm_${architecture}\n")
      set(architecture 75)
    endif()
    list(APPEND chosen ${architecture})
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  if(NOT chosen)
    set(chosen 75)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${chosen} CACHE STRING "GPUs to compile for" FORCE)
endfunction()
