#include "app/session/console.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <utility>

#include "engine/io/file/text.hpp"

namespace lockstep {
namespace {

constexpr std::string_view eraseLine = "\r\x1b[K";

Listener*& threadsListener() {
  static thread_local Listener* listener = nullptr;
  return listener;
}

}  // namespace

ListenerScope::ListenerScope(Listener& listener)
    : outer_(std::exchange(threadsListener(), &listener)) {}

ListenerScope::~ListenerScope() { threadsListener() = outer_; }

void say(std::FILE* stream, std::string_view text) {
  constexpr int patienceMs = 200;
  pollfd reader{fileno(stream), POLLOUT, 0};
  while (!text.empty()) {
    if (poll(&reader, 1, patienceMs) <= 0) {
      if (interrupted()) return;
      continue;
    }
    // A pipe that is ready takes this much without blocking.
    const std::string_view part = text.substr(0, PIPE_BUF);
    std::fwrite(part.data(), 1, part.size(), stream);
    std::fflush(stream);
    text.remove_prefix(part.size());
  }
}

void tell(std::string_view note) {
  endPassingLine();
  if (Listener* const listener = threadsListener()) return listener->hear(printable(note));
  say(stderr, fmt::format("lockstep: {}\n", printable(note)));
}

bool tellsToTerminal() {
  if (Listener* const listener = threadsListener()) return listener->isLive();
  const char* const kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void tellInPassing(std::string_view note) {
  if (Listener* const listener = threadsListener()) return listener->hearInPassing(note);
  if (!tellsToTerminal()) return tell(note);
  say(stderr, fmt::format("{}lockstep: {}", eraseLine, note));
}

double tellOfLongWork(std::string_view work, double share, double seconds) {
  // Every step begins with this call, so it must not cost a system call.
  const double firstSeconds = seconds < 2 || tellsToTerminal() ? 2 : 10;
  if (seconds < firstSeconds) return firstSeconds;
  tellInPassing(fmt::format("{:.1f}% of {} done, after {:.0f} s", 100 * share, work, seconds));
  return seconds + (tellsToTerminal() ? 0.25 : std::min(seconds, 300.0));
}

void endPassingLine() {
  if (Listener* const listener = threadsListener()) return listener->hearInPassing({});
  if (tellsToTerminal()) say(stderr, eraseLine);
}

std::vector<std::string> openingNotes(Readout& simulation, Platforms& platforms) {
  std::vector<std::string> notes = simulation.takeNotes();
  const Options& options = simulation.options();
  const auto takesTree = [](const ScheduledChange& each) {
    return each.change.name() == "kernel" && each.change.text() == treeKernel;
  };
  if ((options.cells || options.settings.theta != Settings().theta) &&
      std::ranges::none_of(options.schedule, takesTree) &&
      simulation.plan().settings.kernel != treeKernel)
    notes.emplace_back("theta and cells act only under --kernel tree");
  if (options.backend == automatic) {
    const std::string reason = platforms.cuda(options.device).unavailableReason();
    if (!reason.empty()) notes.push_back("running on the CPU, because " + reason);
  }
  return notes;
}

std::string_view unconvergedHint(const Settings& settings, const SolverOutcome& outcome) {
  if (outcome.outOfTime)
    return "; it ran out of time on a GPU that drives a display, so use --backend cpu";
  const bool nearRounding = settings.precision == Precision::float32 &&
                            settings.solver != newtonSolver && outcome.residual < 1e-4;
  return nearRounding ? "; raise --tol or --iterations, or use double, since single precision may "
                        "get no closer"
                      : "";
}

}  // namespace lockstep
