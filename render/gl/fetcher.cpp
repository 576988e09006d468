#include "render/gl/fetcher.hpp"

#include "render/gl/rows.hpp"

namespace lockstep::render {

std::vector<glm::vec4> Fetcher::fetch(GLuint source, std::span<const int> places) {
  std::vector<glm::vec4> elements(places.size());
  if (capacity_ < places.size()) {
    places_ = makeBuffer(places.size_bytes());
    fetched_ = makeBuffer(std::span(elements).size_bytes());
    capacity_ = places.size();
  }
  glNamedBufferSubData(places_.id(), 0, static_cast<GLsizeiptr>(places.size_bytes()),
                       places.data());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, source);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, places_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, fetched_.id());
  const auto count = static_cast<int>(places.size());
  program_.set("count", count);
  program_.dispatch(inRows(count));
  glGetNamedBufferSubData(
      fetched_.id(), 0, static_cast<GLsizeiptr>(std::span(elements).size_bytes()), elements.data());
  return elements;
}

}  // namespace lockstep::render
