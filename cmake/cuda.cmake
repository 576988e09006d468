# Sets LOCKSTEP_WITH_CUDA, and if that is on, enables the language.
set(LOCKSTEP_WITH_CUDA OFF)
if(NOT LOCKSTEP_CUDA)
  message(STATUS "Building the CPU back end alone, because LOCKSTEP_CUDA is off.")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/nvcc.cmake)
find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
try_nvcc(${CMAKE_CUDA_COMPILER} nvcc_obstacle)
if(nvcc_obstacle)
  unset(CMAKE_CUDA_COMPILER CACHE)
  message(NOTICE "Building the CPU back end alone, because ${nvcc_obstacle}. Then build again to add CUDA.")
  return()
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  choose_architectures(${CMAKE_CUDA_COMPILER})
endif()

enable_language(CUDA)
# nvcc may use an older g++, as on Debian 13. Its C++ library must not hide the system's from the linker.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")
find_package(CUDAToolkit REQUIRED)
set(LOCKSTEP_WITH_CUDA ON)

# CMake before 3.25.2 does not know C++20 for CUDA, and would add a flag of its own.
set(CMAKE_CUDA_STANDARD_DEFAULT "")
# --fmad=false: see multiplyAdd in sim/device/portable.hpp.
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--extended-lambda;--expt-relaxed-constexpr;--fmad=false;$<$<BOOL:${LOCKSTEP_CUDA_LINES}>:-lineinfo>;-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
if(LOCKSTEP_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()
