add_compile_definitions(LOCKSTEP_WITH_CUDA=$<BOOL:${LOCKSTEP_WITH_CUDA}>)

lockstep_folder(gpu/runtime SOURCES device.cu device_executor.cu gl_interop.cu USES sim_core)
lockstep_folder(gpu/gravity
  SOURCES kernel_table.cpp naive.cu soa.cu tiled.cu unrolled.cu blocked.cu symmetric.cu potential.cu
  USES gpu_runtime sim_gravity)
lockstep_folder(gpu/contact SOURCES solver_table.cpp jor.cu sor.cu jor_sparse.cu USES gpu_runtime sim_contact)
lockstep_folder(gpu/sync SOURCES strategy_table.cpp host_waits.cu device_waits.cu timers.cu USES gpu_runtime)
lockstep_folder(gpu/backend SOURCES cuda_platform.cpp cuda_backend.cu USES gpu_gravity gpu_contact gpu_sync sim_step)
if(LOCKSTEP_WITH_CUDA)
  target_link_libraries(gpu_runtime PUBLIC CUDA::cudart_static)
endif()
