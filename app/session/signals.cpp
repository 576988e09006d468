#include "app/session/signals.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>

#include "engine/io/file/files.hpp"
#include "sim/core/timing.hpp"

namespace lockstep {
namespace {

constinit std::atomic<bool> catchingInterrupts = false;
constinit std::atomic<double> interruptMs = 0;  // when the first signal came, or 0
constinit std::atomic<bool> owesCtrlC = false;

constexpr std::array harmlessSignals{SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGTSTP, SIGTTIN, SIGTTOU};
constexpr std::array faultSignals{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};

bool isCrash(int signal, const siginfo_t& info) {
  const bool sentByAnother = info.si_code <= 0 && info.si_pid != getpid();
  return std::ranges::count(faultSignals, signal) > 0 && !sentByAnother;
}

// Only a person can insist: the kernel repeats SIGXCPU, and a scheduler sends one signal after
// another. `timeout` signals both the process and its group, which is one request.
bool insists(int signal) {
  constexpr double echoMs = 1000;
  double firstMs = 0;
  const double nowMs = hostClockMs();
  return !interruptMs.compare_exchange_strong(firstMs, nowMs) && signal == SIGINT &&
         nowMs - firstMs >= echoMs;
}

void onSignal(int signal, siginfo_t* info, void* /*context*/) {
  if (catchingInterrupts && !isCrash(signal, *info) && !insists(signal)) return;
  removePartialFiles();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// `ulimit -t` sets both limits alike, and the kernel then kills with no SIGXCPU first.
void askForWarningOfCpuLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_CPU, &limit) != 0 || limit.rlim_max == RLIM_INFINITY || limit.rlim_max < 2 ||
      limit.rlim_cur != limit.rlim_max)
    return;
  limit.rlim_cur -= std::clamp<rlim_t>(limit.rlim_max / 10, 1, 60);
  setrlimit(RLIMIT_CPU, &limit);
}

// Otherwise a file would get such a number, and the messages with it. Writes to these still fail.
void occupyClosedStreams() {
  int spare = 0;
  do {
    spare = open("/dev/null", O_RDONLY);
  } while (spare >= 0 && spare <= STDERR_FILENO);
  if (spare >= 0) close(spare);
}

}  // namespace

void takeOverSignals() {
  occupyClosedStreams();
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  struct sigaction action {};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  for (int signal = 1; signal <= SIGRTMAX; ++signal) {
    struct sigaction before {};
    if (std::ranges::count(harmlessSignals, signal) > 0 || sigaction(signal, nullptr, &before) != 0)
      continue;
    // What nohup or a profiler has set stays. A shell ignores these two for any `command &`.
    if (before.sa_handler == SIG_DFL || signal == SIGINT || signal == SIGQUIT)
      sigaction(signal, &action, nullptr);
  }
}

void catchInterrupts() {
  catchingInterrupts = true;
  askForWarningOfCpuLimit();
}

void interrupt() { interruptMs = hostClockMs(); }

bool interrupted() { return interruptMs != 0; }

BorrowedInterrupts::BorrowedInterrupts() {
  interruptMs = 0;
  getrlimit(RLIMIT_CPU, &cpuLimit_);
  sigaction(SIGINT, nullptr, &handler_);
  if (handler_.sa_handler == SIG_IGN) return;
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) {
    owesCtrlC = true;
    interrupt();
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

BorrowedInterrupts::~BorrowedInterrupts() {
  sigaction(SIGINT, &handler_, nullptr);
  setrlimit(RLIMIT_CPU, &cpuLimit_);
  catchingInterrupts = false;
  interruptMs = 0;
  if (owesCtrlC.exchange(false)) std::raise(SIGINT);
}

}  // namespace lockstep
