# A header and not a flag, so that switching CUDA on or off rebuilds only the files that ask.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/gpu_runtime/lockstep_config.h
  CONTENT "#cmakedefine01 LOCKSTEP_WITH_CUDA\n")

set(toolkit_folder "")
set(toolkit_suffix "")
if(LOCKSTEP_WITH_CUDA)
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit_folder)
  set(toolkit_suffix .${CUDAToolkit_VERSION_MAJOR})
endif()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/gpu_jit/lockstep_toolkit.h CONTENT [[
#define LOCKSTEP_TOOLKIT_FOLDER "@toolkit_folder@"
#define LOCKSTEP_TOOLKIT_SUFFIX "@toolkit_suffix@"
]] @ONLY)

lockstep_folder(gpu/runtime USES sim_core)
lockstep_folder(gpu/jit USES sim_core ${CMAKE_DL_LIBS})
lockstep_folder(gpu/gravity KERNELS_APART USES gpu_jit gpu_runtime sim_integrate sim_tree)
lockstep_folder(gpu/stars USES gpu_runtime sim_hermite)
lockstep_folder(gpu/reduce USES gpu_runtime)
lockstep_folder(gpu/linalg USES gpu_runtime)
lockstep_folder(gpu/contact KERNELS_APART USES gpu_linalg sim_constraints)
lockstep_folder(gpu/sync USES gpu_runtime)
lockstep_folder(gpu/backend KERNELS_APART USES gpu_gravity gpu_contact gpu_reduce gpu_stars gpu_sync sim_step)
lockstep_folder(gpu/lab USES gpu_jit gpu_linalg gpu_reduce)
if(LOCKSTEP_WITH_CUDA)
  # Private for the same reason: nvcc finds its own headers, and no other compiler needs them.
  target_link_libraries(gpu_runtime PRIVATE CUDA::cudart_static)
endif()
