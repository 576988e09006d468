# lockstep_folder(sim/core [EXCEPT a.cpp ...] USES other_target ...) makes the library sim_core, from
# the sources in that folder and below it. A subfolder that is already a library is left out.
#
# Headers are included by their path from the root, but the root is not on the include path. Each
# library brings a link to its own folder alone, so an include against the arrows fails to compile.
#
# Without CUDA, the .cu sources are left out. Of the subfolders with_window and without_window, which
# define the same functions, LOCKSTEP_WINDOW chooses one.
if(LOCKSTEP_WINDOW)
  set(unused_subfolder without_window)
else()
  set(unused_subfolder with_window)
endif()

# With -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 each folder is one unit: the shortest build from nothing, and
# the longest after a small change.
string(COMPARE EQUAL "${CMAKE_UNITY_BUILD_BATCH_SIZE}" 0 whole_folders)

function(lockstep_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "KERNELS_APART" "" "EXCEPT;USES")
  string(REPLACE "/" "_" target ${folder})
  set(include_root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${include_root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${include_root}/${folder} SYMBOLIC)

  set(path ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${path} ${path}/*.cpp ${path}/*.cu)
  foreach(source IN LISTS sources)
    string(REGEX MATCH "^[^/]*" subfolder ${source})
    if(source IN_LIST arg_EXCEPT OR subfolder STREQUAL unused_subfolder OR TARGET ${target}_${subfolder})
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
  if(NOT LOCKSTEP_WITH_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  list(TRANSFORM sources PREPEND ${path}/)
  # Most of nvcc's time goes to headers, and CMake's own unity builds leave CUDA out. Where
  # the kernels take longer than the headers, KERNELS_APART keeps a change to one of them quick.
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "\\.cu$")
  if(LOCKSTEP_UNITY AND kernels AND (whole_folders OR NOT arg_KERNELS_APART))
    list(REMOVE_ITEM sources ${kernels})
    list(TRANSFORM kernels REPLACE "(.+)" "#include \"\\1\"\n")
    string(CONCAT includes ${kernels})
    file(CONFIGURE OUTPUT ${target}.cu CONTENT "@includes@" @ONLY)
    list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${target}.cu)
  endif()
  if(sources)
    add_library(${target} STATIC ${sources})
    set(scope PUBLIC)
  else()
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${target} ${scope} ${include_root})
  target_link_libraries(${target} ${scope} ${arg_USES})
endfunction()

# For targets that have no hot loops.
function(lockstep_optimize_lightly)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
endfunction()
