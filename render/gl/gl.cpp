#include "render/gl/gl.hpp"

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

#include <array>
#include <cmath>
#include <stdexcept>

namespace lockstep::render {
namespace {

void releaseShader(GLuint id) { glDeleteShader(id); }

GLenum stageOf(std::string_view file) {
  if (file.ends_with(".vert")) return GL_VERTEX_SHADER;
  return file.ends_with(".frag") ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER;
}

const char* text(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

}  // namespace

void loadOpenGl() {
  glewExperimental = GL_TRUE;
  const GLenum result = glewInit();
  // Under EGL and Wayland, GLEW reports that GLX is missing, but has by then loaded all that we
  // use.
  if (result != GLEW_OK && result != GLEW_ERROR_NO_GLX_DISPLAY) {
    throw std::runtime_error(fmt::format(
        "cannot load OpenGL: {}", reinterpret_cast<const char*>(glewGetErrorString(result))));
  }
}

std::string describeOpenGl() {
  return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

void checkOpenGl(std::string_view during) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  throw std::runtime_error(error == GL_OUT_OF_MEMORY
                               ? fmt::format("OpenGL ran out of memory while {}", during)
                               : fmt::format("OpenGL gave error {:#x} while {}", error, during));
}

std::size_t checkedStorageSize(std::size_t bytes, std::string_view what) {
  GLint64 most = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most);
  if (std::cmp_less_equal(bytes, most)) return bytes;
  throw std::runtime_error(fmt::format(
      "cannot draw {}: that takes a buffer of {:.0f} MB, and {} lets a shader read at most {:.0f} "
      "MB (GL_MAX_SHADER_STORAGE_BLOCK_SIZE)",
      what, std::ceil(static_cast<double>(bytes) / 1e6), text(GL_RENDERER),
      static_cast<double>(most) / 1e6));
}

Buffer makeBuffer(std::size_t bytes, const void* data) {
  GLuint id = 0;
  glCreateBuffers(1, &id);
  // An empty buffer could not be bound or shared.
  glNamedBufferData(id, static_cast<GLsizeiptr>(bytes > 0 ? bytes : 16), bytes > 0 ? data : nullptr,
                    GL_DYNAMIC_DRAW);
  return Buffer(id);
}

void clearBuffer(GLuint id) {
  glClearNamedBufferData(id, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

Texture makeTexture(glm::ivec2 size, GLenum format, GLint filter) {
  GLuint id = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &id);
  glTextureStorage2D(id, 1, format, size.x, size.y);
  glTextureParameteri(id, GL_TEXTURE_MIN_FILTER, filter);
  glTextureParameteri(id, GL_TEXTURE_MAG_FILTER, filter);
  glTextureParameteri(id, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(id, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return Texture(id);
}

FramebufferObject makeFramebuffer() {
  GLuint id = 0;
  glCreateFramebuffers(1, &id);
  return FramebufferObject(id);
}

VertexArray makeVertexArray() {
  GLuint id = 0;
  glCreateVertexArrays(1, &id);
  return VertexArray(id);
}

Program::Program(std::span<const std::string_view> files) : program_(glCreateProgram()) {
  std::array<char, 4096> log{};
  GLint succeeded = 0;
  std::string preamble;
  for (const std::string_view file : files) {
    if (file.ends_with(".glsl")) {
      preamble += embeddedFile(file);
      continue;
    }
    const Object<releaseShader> shader(glCreateShader(stageOf(file)));
    const std::string source = fmt::format("{}{}\n#line 1\n{}", embeddedFile("common.glsl"),
                                           std::exchange(preamble, {}), embeddedFile(file));
    const char* start = source.c_str();
    glShaderSource(shader.id(), 1, &start, nullptr);
    glCompileShader(shader.id());
    glGetShaderiv(shader.id(), GL_COMPILE_STATUS, &succeeded);
    glGetShaderInfoLog(shader.id(), log.size(), nullptr, log.data());
    if (succeeded == 0)
      throw std::runtime_error(fmt::format("cannot compile {}: {}", file, log.data()));
    glAttachShader(program_.id(), shader.id());
  }
  glLinkProgram(program_.id());
  glGetProgramiv(program_.id(), GL_LINK_STATUS, &succeeded);
  glGetProgramInfoLog(program_.id(), log.size(), nullptr, log.data());
  if (succeeded == 0)
    throw std::runtime_error(fmt::format("cannot link {}: {}", files.back(), log.data()));
  if (stageOf(files.back()) == GL_COMPUTE_SHADER)
    glGetProgramiv(program_.id(), GL_COMPUTE_WORK_GROUP_SIZE, glm::value_ptr(groupSize_));
}

void Program::set(const char* name, int value) const {
  glProgramUniform1i(program_.id(), locate(name), value);
}

void Program::set(const char* name, float value) const {
  glProgramUniform1f(program_.id(), locate(name), value);
}

void Program::set(const char* name, glm::vec4 value) const {
  glProgramUniform4fv(program_.id(), locate(name), 1, glm::value_ptr(value));
}

void Program::set(const char* name, glm::ivec2 value) const {
  glProgramUniform2iv(program_.id(), locate(name), 1, glm::value_ptr(value));
}

void Program::set(const char* name, glm::vec3 value) const {
  glProgramUniform3fv(program_.id(), locate(name), 1, glm::value_ptr(value));
}

void Program::set(const char* name, const glm::mat4& value) const {
  glProgramUniformMatrix4fv(program_.id(), locate(name), 1, GL_FALSE, glm::value_ptr(value));
}

void Program::dispatch(glm::ivec2 size, GLbitfield barriers) const {
  const glm::ivec2 groups = (size + glm::ivec2(groupSize_) - 1) / glm::ivec2(groupSize_);
  use();
  glDispatchCompute(groups.x, groups.y, 1);
  if (barriers != 0) glMemoryBarrier(barriers);
}

}  // namespace lockstep::render
