// usage: trial cpu | trial DEVICE
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "engine/trial/runner.hpp"

namespace lockstep::trial {
namespace {

// An endless loop must not outlive a Lockstep that was killed.
void exitWithParent() {
  pollfd channel{channelDescriptor, POLLRDHUP, 0};
  while (poll(&channel, 1, -1) <= 0) continue;
  _exit(0);
}

void run(Channel& channel, Runner& runner) {
  const auto request = channel.receive<Run>();
  auto block = channel.receive<std::string>();
  runner.upload(block);
  runner.rehearse(request);
  runner.upload(block);
  std::vector<double> times{runner.run(request)};
  runner.download(block);
  if (request.timedRuns > 0) times.resize(request.timedRuns);
  for (int i = 0; i < request.timedRuns; ++i) times[i] = runner.run(request);
  std::ranges::sort(times);
  channel.send(std::string(), times[times.size() / 2], block);
}

void serve(Channel& channel, Runner& runner) {
  const auto task = channel.receive<Task>();
  if (task == Task::run) return run(channel, runner);
  if (task == Task::load) {
    BinaryPaths paths;
    for (std::string* path : {&paths.plain, &paths.staggered, &paths.guarded})
      *path = channel.receive<std::string>();
    return channel.send(std::string(), runner.load(paths));
  }
  const int architecture = channel.receive<int>();
  const Compiled compiled = compileWithNvrtc(architecture, channel.receive<std::string>());
  channel.send(std::string(), compiled.log, compiled.ptx, compiled.binary);
}

[[noreturn]] void serveToEnd(const std::string& hardware) {
  // A kernel may print without end, and its crash is no news.
  const int nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  std::thread(exitWithParent).detach();

  Channel channel(channelDescriptor);
  const std::unique_ptr<Runner> runner =
      hardware == "cpu" ? makeCpuRunner() : makeCudaRunner(std::stoi(hardware));
  try {
    for (;;) serve(channel, *runner);
  } catch (const KernelFault& fault) {
    channel.send(faultOfKernel + std::string(fault.what()));
  } catch (const std::runtime_error& error) {
    channel.send(faultOfMachine + std::string(error.what()));
  }
  _exit(0);
}

}  // namespace
}  // namespace lockstep::trial

int main(int count, char** arguments) {
  try {
    if (count == 2) lockstep::trial::serveToEnd(arguments[1]);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the status tells of it
  }
  _exit(1);
}
