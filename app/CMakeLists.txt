lockstep_folder(app/capture USES engine)
target_link_libraries(app_capture PRIVATE PkgConfig::stb)

lockstep_folder(app/experiments USES engine gpu_lab)

lockstep_folder(app/session USES app_capture app_experiments engine_library Threads::Threads)
target_link_libraries(app_session PRIVATE nlohmann_json::nlohmann_json)

lockstep_folder(app/recordings USES app_session)
target_link_libraries(app_recordings PRIVATE nlohmann_json::nlohmann_json)
file(GLOB recordings CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/recordings/*.json)
lockstep_embed(app_recordings lockstep::recordings ${recordings})

lockstep_folder(app/workbench USES app_session)
# The files that the table in sources.cpp names.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS workbench/sources.cpp)
file(READ workbench/sources.cpp table)
string(REGEX MATCHALL "(gpu|sim)/[a-z_/-]+\\.[a-z]+" shown_sources "${table}")
list(REMOVE_DUPLICATES shown_sources)
list(TRANSFORM shown_sources PREPEND ${PROJECT_SOURCE_DIR}/)
lockstep_embed(app_workbench lockstep::sources BY_PATH ${shown_sources})

lockstep_folder(app/bench EXCEPT plain_loop.cpp USES app_session)
target_link_libraries(app_bench PRIVATE nlohmann_json::nlohmann_json)

lockstep_folder(app/cli EXCEPT main.cpp USES app_bench app_workbench nlohmann_json::nlohmann_json)

set_target_properties(app_capture app_experiments app_session app_workbench app_bench app_cli
  PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY})
lockstep_optimize_lightly(app_session app_recordings app_workbench app_cli)

if(LOCKSTEP_WINDOW)
  lockstep_folder(app/view USES app_session render)

  lockstep_folder(app/gui USES app_recordings app_view app_workbench)
  target_link_libraries(app_gui PRIVATE PkgConfig::imgui PkgConfig::stb glfw nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
  target_compile_definitions(app_gui PRIVATE GLFW_INCLUDE_NONE)
  lockstep_optimize_lightly(app_gui)
  file(GLOB thumbnails CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/gallery/*.jpg)
  lockstep_embed(app_gui lockstep::gui ${LOCKSTEP_HEADING_FONT} ${LOCKSTEP_CODE_FONT} ${thumbnails})

  set_target_properties(app_view app_gui PROPERTIES UNITY_BUILD ${LOCKSTEP_UNITY})
  target_link_libraries(app_bench PRIVATE app_view)
  target_link_libraries(app_cli PRIVATE app_gui)
else()
  target_compile_definitions(app_cli PRIVATE "LOCKSTEP_WHY_NO_WINDOW=\"${why_no_window}\"")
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
