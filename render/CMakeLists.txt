lockstep_folder(render
  SOURCES camera.cpp canvas.cpp gl.cpp gpu_timer.cpp offscreen_context.cpp renderer.cpp solid_pass.cpp star_pass.cpp
  USES GLEW::GLEW OpenGL::OpenGL OpenGL::EGL glm::glm fmt::fmt)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
lockstep_embed(render lockstep::render ${shaders})
