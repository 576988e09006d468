#include "app/control/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>

#include "app/io/text.hpp"

namespace lockstep {
namespace {

// When the first signal came, or 0. A signal handler can reach nothing else.
std::atomic<double>& interruptMs() {
  static constinit std::atomic<double> ms{0};
  return ms;
}

// `timeout` and job schedulers signal both the process and its group, which is one request.
void onInterrupt(int signal) {
  constexpr double echoMs = 1000;
  double firstMs = 0;
  const double nowMs = hostClockMs();
  if (interruptMs().compare_exchange_strong(firstMs, nowMs) || nowMs - firstMs < echoMs) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

constexpr std::string_view eraseLine = "\r\x1b[K";

}  // namespace

void tell(std::string_view note) {
  endPassingLine();
  fmt::print(stderr, "lockstep: {}\n", printable(note));
}

bool tellsToTerminal() {
  const char* const kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void tellInPassing(std::string_view note) {
  if (!tellsToTerminal()) return tell(note);
  fmt::print(stderr, "{}lockstep: {}", eraseLine, note);
}

double tellOfLongStep(double share, double seconds) {
  const double firstSeconds = tellsToTerminal() ? 2 : 10;
  if (seconds < firstSeconds) return firstSeconds;
  tellInPassing(fmt::format("{:.1f}% of a long step done, after {:.0f} s", 100 * share, seconds));
  return seconds + (tellsToTerminal() ? 0.25 : std::min(seconds, 300.0));
}

void endPassingLine() {
  if (tellsToTerminal()) fmt::print(stderr, "{}", eraseLine);
}

std::vector<std::string> openingNotes(Simulation& simulation, Platforms& platforms) {
  std::vector<std::string> notes = simulation.takeNotes();
  const Options& options = simulation.options();
  if ((options.cells || options.settings.theta != Settings().theta) &&
      simulation.plan().settings.kernel != treeKernel)
    notes.emplace_back("theta and cells act only under --kernel tree");
  if (options.backend == automatic) {
    const std::string obstacle = platforms.cuda(options.device).obstacle();
    if (!obstacle.empty()) notes.push_back("running on the CPU, because " + obstacle);
  }
  return notes;
}

std::string_view unconvergedHint(const Settings& settings, const SolverOutcome& outcome) {
  if (outcome.outOfTime)
    return "; it ran out of time on a GPU that drives a display, so use --backend cpu";
  const bool nearRounding = settings.precision == Precision::float32 && outcome.residual < 1e-4;
  return nearRounding ? "; single precision may get no closer, so raise --tol or use double" : "";
}

void catchInterrupts() {
  struct sigaction action {};
  action.sa_handler = onInterrupt;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void interrupt() { interruptMs() = hostClockMs(); }

bool interrupted() { return interruptMs() != 0; }

}  // namespace lockstep
