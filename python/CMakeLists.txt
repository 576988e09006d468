execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(nanobind_DIR ${nanobind_folder} CACHE PATH "nanobind's CMake files" FORCE)
find_package(nanobind CONFIG REQUIRED)

# nanobind has to compile the sources itself, so the folder's library only brings its includes.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/bindings bindings/*.cpp)
lockstep_folder(python/bindings EXCEPT ${sources} USES app_cli engine_library)
list(TRANSFORM sources PREPEND bindings/)

# A unity build of the whole project must leave nanobind's own sources apart.
set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
# Its sources are not written to this project's warnings.
get_target_property(nanobind_library _core LINK_LIBRARIES)
list(FILTER nanobind_library INCLUDE REGEX "^nanobind")
target_compile_options(${nanobind_library} PRIVATE -w)
target_link_libraries(_core PRIVATE python_bindings)
if(LOCKSTEP_WITH_CUDA)
  target_link_libraries(_core PRIVATE CUDA::cudart_static)
endif()
# CuPy and PyTorch bring CUDA runtimes of their own, which must not meet this one's symbols.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
target_compile_definitions(_core PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")
set_target_properties(_core PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY} UNITY_BUILD_BATCH_SIZE 0)
lockstep_optimize_lightly(_core)

add_custom_target(python-package DEPENDS _core lockstep)

# `cmake --install build --component python --prefix FOLDER` gives what a wheel holds.
set(component COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS _core DESTINATION lockstep ${component})
install(TARGETS lockstep DESTINATION lockstep/bin ${component})
install(DIRECTORY lockstep DESTINATION . ${component} PATTERN __pycache__ EXCLUDE)
install(FILES _lockstep_program.py DESTINATION . ${component})
