lockstep_folder(app/io USES sim_contact sim_scene)
target_link_libraries(app_io PRIVATE Eigen3::Eigen PkgConfig::hdf5 PkgConfig::stb PkgConfig::toml ZLIB::ZLIB)

lockstep_folder(app/measure USES sim_gravity)
target_link_libraries(app_measure PRIVATE nlohmann_json::nlohmann_json)

lockstep_folder(app/control USES app_io app_measure gpu_backend gpu_lab render_choices sim_cpu sim_scene Threads::Threads)
file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/scenes/*.toml)
lockstep_embed(app_control lockstep::scenes ${scenes})

lockstep_folder(app/bench EXCEPT plain_loop.cpp USES app_control)
target_link_libraries(app_bench PRIVATE nlohmann_json::nlohmann_json)

lockstep_folder(app/cli EXCEPT main.cpp USES app_bench nlohmann_json::nlohmann_json)

# Most of their compile time goes to library headers, which a few large units read only a few times.
set_target_properties(app_io app_measure app_control app_bench app_cli PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY})
# For what has no hot loops.
set(optimize_lightly $<$<CONFIG:Release>:-O1>)
target_compile_options(app_control PRIVATE ${optimize_lightly})
target_compile_options(app_cli PRIVATE ${optimize_lightly})

if(LOCKSTEP_WINDOW)
  lockstep_folder(app/view USES app_control render)

  lockstep_folder(app/gui USES app_view)
  target_link_libraries(app_gui PRIVATE PkgConfig::imgui PkgConfig::stb glfw nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
  target_compile_definitions(app_gui PRIVATE GLFW_INCLUDE_NONE)
  target_compile_options(app_gui PRIVATE ${optimize_lightly})
  lockstep_embed(app_gui lockstep::gui ${LOCKSTEP_HEADING_FONT})

  set_target_properties(app_view app_gui PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY})
  target_link_libraries(app_bench PRIVATE app_view)
  target_link_libraries(app_cli PRIVATE app_gui)
endif()

add_executable(lockstep cli/main.cpp)
target_link_libraries(lockstep PRIVATE app_cli CLI11::CLI11)
target_compile_options(lockstep PRIVATE $<$<CONFIG:Release>:-O0>)
target_compile_definitions(lockstep PRIVATE LOCKSTEP_VERSION="${PROJECT_VERSION}")

# The yardstick for `simd`. It is built for this processor alone, so it stays out of the app.
add_executable(plain-loop EXCLUDE_FROM_ALL bench/plain_loop.cpp)
target_compile_options(plain-loop PRIVATE -O3 -ffast-math -march=native)
target_link_libraries(plain-loop PRIVATE sim_scene)

set_target_properties(lockstep plain-loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
