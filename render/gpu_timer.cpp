#include "render/gpu_timer.hpp"

namespace lockstep::render {

void GpuTimer::time(std::int64_t frame, const std::function<void()>& work) {
  GLuint id = 0;
  glCreateQueries(GL_TIME_ELAPSED, 1, &id);
  pending_.push_back({frame, Query(id)});
  glBeginQuery(GL_TIME_ELAPSED, id);
  work();
  glEndQuery(GL_TIME_ELAPSED);
}

void GpuTimer::collectFinished(const std::function<void(std::int64_t, double)>& report) {
  for (; !pending_.empty(); pending_.pop_front()) {
    const GLuint id = pending_.front().query.id();
    GLint ready = 0;
    glGetQueryObjectiv(id, GL_QUERY_RESULT_AVAILABLE, &ready);
    if (ready == 0) return;
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(id, GL_QUERY_RESULT, &nanoseconds);
    report(pending_.front().frame, static_cast<double>(nanoseconds) / 1e6);
  }
}

}  // namespace lockstep::render
