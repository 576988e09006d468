lockstep_folder(engine/config USES gpu_backend sim_cpu)

lockstep_folder(engine/io USES engine_config sim_scene)
target_link_libraries(engine_io PRIVATE Eigen3::Eigen PkgConfig::hdf5 PkgConfig::toml ZLIB::ZLIB)

lockstep_folder(engine/load USES engine_io)
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/scenes/*.toml)
lockstep_embed(engine_load lockstep::scenes ${scenes})

lockstep_folder(engine USES engine_load)

# Most of their compile time goes to library headers, which a few large units read only a few times.
set_target_properties(engine_io engine_config engine_load engine PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY})
lockstep_optimize_lightly(engine_config engine_load)
