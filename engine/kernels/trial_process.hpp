// The child process in which a user's kernel runs before Lockstep trusts it. A bad access ruins a
// CUDA context for good, and nothing can stop an endless loop, short of ending the process.
#pragma once

#include <mutex>
#include <optional>

#include "engine/io/process/process.hpp"
#include "engine/kernels/protocol.hpp"
#include "lockstep/errors.hpp"

namespace lockstep {

// The kernel crashed, did not end, or could not be started. The text follows its file's name.
struct TrialFailure : InputError {
  TrialFailure(const std::string& text, bool endless) : InputError(text), timedOut(endless) {}
  bool timedOut;
};

// A kernel's binaries. The staggered one, if there is one, delays all warps but the first after
// each barrier.
struct Binaries {
  std::string plain;
  std::string staggered;
  std::string guarded;
};

// Any thread may use it. Its functions throw TrialFailure, Cancelled, or an InputError if the
// machine lacks what they need.
class TrialProcess {
 public:
  // There is one for the CPU and for each GPU, as long as anything holds it. A GPU's takes about a
  // second to start, so it is kept from one kernel to the next.
  static std::shared_ptr<TrialProcess> of(KernelLanguage language, int device);

  TrialProcess(KernelLanguage language, int device) : language_(language), device_(device) {}
  TrialProcess(const TrialProcess&) = delete;
  TrialProcess& operator=(const TrialProcess&) = delete;
  ~TrialProcess() { stop(); }

  struct Compiled {
    std::string log;
    std::string ptx;  // empty if the source has errors
    std::string binary;
  };
  Compiled compileCuda(int architecture, const std::string& source);

  trial::Loaded load(const std::shared_ptr<const Binaries>& binaries);
  // Loads the kernel if need be, runs it on the block, and returns the milliseconds.
  double run(const std::shared_ptr<const Binaries>& binaries, const trial::Run& run,
             std::string& block, double limitSeconds);

 private:
  void start();
  void stop();
  trial::Loaded loadNow(const std::shared_ptr<const Binaries>& binaries);
  template <class... Values>
  void exchange(double limitSeconds, const std::function<void(trial::Channel&)>& receive,
                const Values&... request);

  KernelLanguage language_;
  int device_;
  std::mutex mutex_;
  std::optional<Process> process_;
  int socket_ = -1;
  std::shared_ptr<const Binaries> loaded_;
};

}  // namespace lockstep
