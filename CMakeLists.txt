cmake_minimum_required(VERSION 3.22)
project(lockstep VERSION 0.1.0 LANGUAGES CXX)

option(LOCKSTEP_CUDA "Build the CUDA back end where nvcc is found" ON)
option(LOCKSTEP_CUDA_LINES "Record the kernels' source lines, for profilers" ON)
option(LOCKSTEP_WINDOW "Build the window and all that draws; a cluster node needs neither" ON)
option(LOCKSTEP_WERROR "Treat warnings as errors" OFF)
option(LOCKSTEP_UNITY "Compile several files at once, which shortens a full build" ON)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The program, the shared library and the Python module are linked from the same objects. Hidden
# symbols keep the calls among them as direct as in a program alone.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

# Without errno, a square root is one instruction, and loops around it vectorise.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers;-fno-math-errno>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # GCC 12 raises this inside std::string, for correct code.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()
if(LOCKSTEP_WERROR)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()

include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/folders.cmake)
include(cmake/sanitizers.cmake)

# The public headers depend on nothing, so every folder may use their errors.
add_library(public_headers INTERFACE)
target_include_directories(public_headers INTERFACE engine/include)

add_subdirectory(sim)
add_subdirectory(gpu)
add_subdirectory(engine)
if(LOCKSTEP_WINDOW)
  add_subdirectory(render)
endif()
add_subdirectory(app)
include(cmake/install.cmake)
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
