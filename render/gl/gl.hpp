// RAII owners for OpenGL objects. All need a current OpenGL 4.5 context, on one thread.
#pragma once

#include <GL/glew.h>

#include <glm/glm.hpp>

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep::render {

// Finds OpenGL's functions for the current context.
void loadOpenGl();
std::string describeOpenGl();
// Throws if any OpenGL call since the last check has failed.
void checkOpenGl(std::string_view during);

template <void (*release)(GLuint)>
class Object {
 public:
  Object() = default;
  explicit Object(GLuint id) : id_(id) {}
  Object(Object&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Object() {
    if (id_ != 0) release(id_);
  }
  [[nodiscard]] GLuint id() const { return id_; }

 private:
  GLuint id_ = 0;
};

inline void releaseBuffer(GLuint id) { glDeleteBuffers(1, &id); }
inline void releaseTexture(GLuint id) { glDeleteTextures(1, &id); }
inline void releaseFramebuffer(GLuint id) { glDeleteFramebuffers(1, &id); }
inline void releaseVertexArray(GLuint id) { glDeleteVertexArrays(1, &id); }
inline void releaseQuery(GLuint id) { glDeleteQueries(1, &id); }
inline void releaseProgram(GLuint id) { glDeleteProgram(id); }

using Buffer = Object<releaseBuffer>;
using Texture = Object<releaseTexture>;
using FramebufferObject = Object<releaseFramebuffer>;
using VertexArray = Object<releaseVertexArray>;
using Query = Object<releaseQuery>;

// Returns `bytes`, or throws if that exceeds the limit on a shader storage block. OpenGL would give
// no error and draw a wrong picture. `what` names the contents for the message, such as "the
// bodies".
std::size_t checkedStorageSize(std::size_t bytes, std::string_view what);

// With no data, what it holds is undefined.
Buffer makeBuffer(std::size_t bytes, const void* data = nullptr);
// Only for buffers that shaders fill: NVIDIA's driver can let a clear land after a later upload.
void clearBuffer(GLuint id);
// An integer texture can be read only with GL_NEAREST.
Texture makeTexture(glm::ivec2 size, GLenum format, GLint filter = GL_LINEAR);
FramebufferObject makeFramebuffer();
VertexArray makeVertexArray();

inline void bindImage(GLuint unit, GLuint texture, GLenum access, GLenum format) {
  glBindImageTexture(unit, texture, 0, GL_FALSE, 0, access, format);
}

template <class Element>
Buffer makeBuffer(const std::vector<Element>& elements) {
  return makeBuffer(elements.size() * sizeof(Element), elements.data());
}

class Program {
 public:
  // Names of files in shaders/, whose extensions give their stages. A .glsl file has no stage, and
  // is prepended to the next shader, like an include.
  explicit Program(std::span<const std::string_view> files);
  Program(std::initializer_list<std::string_view> files)
      : Program(std::span(files.begin(), files.size())) {}

  void use() const { glUseProgram(program_.id()); }
  void set(const char* name, int value) const;
  void set(const char* name, float value) const;
  void set(const char* name, glm::vec4 value) const;
  void set(const char* name, glm::ivec2 value) const;
  void set(const char* name, glm::vec3 value) const;
  void set(const char* name, const glm::mat4& value) const;

  // Runs a compute shader over at least `size` invocations, and makes its writes visible to the
  // kinds of reader that `barriers` names.
  void dispatch(glm::ivec2 size, GLbitfield barriers = GL_ALL_BARRIER_BITS) const;

 private:
  [[nodiscard]] GLint locate(const char* name) const {
    return glGetUniformLocation(program_.id(), name);
  }

  Object<releaseProgram> program_;
  glm::ivec3 groupSize_{0};  // of a compute shader
};

// The files of shaders/ and the typeface, compiled in by cmake/embed.cmake.
std::string_view embeddedFile(std::string_view name);

}  // namespace lockstep::render
