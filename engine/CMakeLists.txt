lockstep_folder(engine/config USES gpu_backend sim_cpu)

lockstep_folder(engine/io USES engine_config sim_scene)
target_link_libraries(engine_io PRIVATE Eigen3::Eigen PkgConfig::assimp PkgConfig::hdf5 PkgConfig::toml ZLIB::ZLIB)

lockstep_folder(engine/load USES engine_io)
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/scenes/*.toml)
lockstep_embed(engine_load lockstep::scenes ${scenes})

# The program in which users' kernels are tried. It needs only the C++ library, and has to crash as
# a plain program does.
file(GLOB trial_sources CONFIGURE_DEPENDS trial/*.cpp)
add_executable(engine_trial ${trial_sources})
target_include_directories(engine_trial PRIVATE ${PROJECT_SOURCE_DIR} include ${PROJECT_BINARY_DIR}/include/gpu_jit)
target_link_libraries(engine_trial PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(engine_trial PRIVATE -fno-sanitize=all)
target_link_options(engine_trial PRIVATE -fno-sanitize=all -s)
set_target_properties(engine_trial PROPERTIES OUTPUT_NAME lockstep-trial UNITY_BUILD ${LOCKSTEP_UNITY})

lockstep_folder(engine/kernels USES engine_io)
file(GLOB starters CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/kernels/*)
lockstep_embed(engine_kernels lockstep::kernels ${CMAKE_CURRENT_BINARY_DIR}/lockstep-trial ${starters})
add_dependencies(engine_kernels engine_trial)

lockstep_folder(engine/library USES engine)
lockstep_folder(engine USES engine_kernels engine_load)

# What find_package(Lockstep) gives. It holds the whole engine, so its users need none of the
# libraries that Lockstep is built with.
add_library(library SHARED $<TARGET_OBJECTS:engine_library>)
target_link_libraries(library PRIVATE engine)
target_link_options(library PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
target_compile_features(library PUBLIC cxx_std_20)
target_include_directories(library PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(library PROPERTIES OUTPUT_NAME lockstep EXPORT_NAME lockstep
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(lockstep::lockstep ALIAS library)

# Most of their compile time goes to library headers, which a few large units read only a few times.
set_target_properties(engine_io engine_config engine_kernels engine_load engine_library engine
  PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY})
lockstep_optimize_lightly(engine_config engine_load)
