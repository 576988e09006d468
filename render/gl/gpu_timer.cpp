#include "render/gl/gpu_timer.hpp"

namespace lockstep::render {
namespace {

Query stamp() {
  GLuint id = 0;
  glGenQueries(1, &id);
  glQueryCounter(id, GL_TIMESTAMP);
  return Query(id);
}

GLint64 resultOf(const Query& query, GLenum what) {
  GLint64 value = 0;
  glGetQueryObjecti64v(query.id(), what, &value);
  return value;
}

double toMs(GLint64 nanoseconds) { return static_cast<double>(nanoseconds) / 1e6; }

}  // namespace

void GpuTimer::time(const std::function<void()>& work, Report report) {
  // Realign the GPU's clock with the host's every second, since they drift apart.
  if (clockMs_() - alignedAtMs_ > 1000) {
    GLint64 now = 0;
    glGetInteger64v(GL_TIMESTAMP, &now);
    alignedAtMs_ = clockMs_();
    offsetMs_ = alignedAtMs_ - toMs(now);
  }
  Query begin = stamp();
  work();
  pending_.push_back({std::move(begin), stamp(), std::move(report)});
}

void GpuTimer::reportFinished() {
  for (; !pending_.empty() && resultOf(pending_.front().end, GL_QUERY_RESULT_AVAILABLE) != 0;
       pending_.pop_front()) {
    const auto& [begin, end, report] = pending_.front();
    const GLint64 start = resultOf(begin, GL_QUERY_RESULT);
    const double beginMs = offsetMs_ + toMs(start);
    report(beginMs, beginMs + toMs(resultOf(end, GL_QUERY_RESULT) - start));
  }
}

}  // namespace lockstep::render
