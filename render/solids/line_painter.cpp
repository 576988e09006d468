#include "render/solids/line_painter.hpp"

namespace lockstep::render {

Lines::Lines(std::span<const glm::vec3> ends) : count(static_cast<int>(ends.size() / 2)) {
  checkedStorageSize(ends.size() * sizeof(glm::vec4), std::to_string(count) + " edges");
  std::vector<glm::vec4> padded;
  padded.reserve(ends.size());
  for (const glm::vec3 end : ends) padded.emplace_back(end, 1);
  buffer = makeBuffer(padded);
}

void LinePainter::draw(const Lines& lines, const glm::mat4& pose, glm::vec4 color, bool dashed) {
  if (lines.count == 0) return;
  if (!program_) program_ = Program{"view.glsl", "line.vert", "view.glsl", "line.frag"};
  program_->use();
  program_->set("pose", pose);
  program_->set("ink", color);
  program_->set("dashed", static_cast<int>(dashed));
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, lines.buffer.id());
  glDrawArrays(GL_TRIANGLES, 0, 6 * lines.count);
}

}  // namespace lockstep::render
