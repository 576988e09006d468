#include "render/solids/pass_programs.hpp"

namespace lockstep::render {

const Program& PassPrograms::use(Pass pass) {
  constexpr std::array keepers{"keep_range.glsl", "keep_surface.glsl", "keep_ghost.glsl"};
  const auto index = static_cast<std::size_t>(pass);
  std::optional<Program>& program = programs_.at(index);
  if (!program) {
    std::vector<std::string_view> files{"view.glsl", "bodies.glsl"};
    files.insert(files.end(), vertexFiles_.begin(), vertexFiles_.end());
    files.insert(files.end(),
                 {"view.glsl", "rays.glsl", "surface.glsl", keepers.at(index), fragmentShader_});
    program.emplace(files);
  }
  program->use();
  return *program;
}

}  // namespace lockstep::render
