#include "render/tint.hpp"

#include <glm/gtc/packing.hpp>

#include <array>
#include <cmath>

#include "render/gl/rows.hpp"

namespace lockstep::render {
namespace {

Buffer makePalette(ColorMap map) {
  std::array<GLuint, 256> palette{};
  for (std::size_t i = 0; i < palette.size(); ++i)
    palette.at(i) =
        glm::packUnorm4x8({colorAt(map, static_cast<float>(i) / (palette.size() - 1)), 1});
  return makeBuffer(sizeof palette, palette.data());
}

}  // namespace

Tint::Tint(bool solid) : colors_(makeBuffer(0)) { program_.set("solid", static_cast<int>(solid)); }

void Tint::apply(const ColorScale& scale, int count) {
  if (std::exchange(count_, count) != count) colors_ = makeBuffer(sizeof(GLuint) * count);
  program_.set("count", count);
  if (std::exchange(map_, scale.map) != scale.map) palette_ = makePalette(scale.map);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, palette_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, colors_.id());
  const double ratio = scale.low / scale.high;
  program_.set("logarithmic", static_cast<int>(scale.logarithmic));
  program_.set("highLogarithm", static_cast<float>(std::log10(scale.high)));
  program_.set("low", static_cast<float>(scale.logarithmic ? std::log10(ratio) : ratio));
  program_.dispatch(inRows(count_));
}

}  // namespace lockstep::render
