// The trial process is a small program of its own, which Lockstep carries inside it. It compiles
// and runs users' kernels, and judges nothing, so that it can be killed at any time.
#pragma once

#include <memory>
#include <stdexcept>

#include "engine/kernels/protocol.hpp"

namespace lockstep::trial {

// Any other exception is the machine's fault.
struct KernelFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr const char* noSuchFunction =
    "it has no function `forces` that can be found; declare it extern \"C\"";

// A form that a kernel does not have has no path.
struct BinaryPaths {
  std::string plain;
  std::string staggered;
  std::string guarded;
};

class Runner {
 public:
  virtual ~Runner() = default;

  virtual Loaded load(const BinaryPaths& paths) = 0;
  // These copy the whole block of KernelArrays.
  virtual void upload(const std::string& block) = 0;
  virtual void download(std::string& block) = 0;
  // Throws a KernelFault if the run would harm other processes. It may change the block.
  virtual void rehearse(const Run& /*run*/) {}
  // Returns the milliseconds.
  virtual double run(const Run& run) = 0;
};

std::unique_ptr<Runner> makeCpuRunner();
std::unique_ptr<Runner> makeCudaRunner(int device);

struct Compiled {
  std::string log;
  std::string ptx;     // empty if the source has errors
  std::string binary;  // a cubin, or the PTX for a GPU that is newer than NVRTC
};

Compiled compileWithNvrtc(int architecture, const std::string& source);

}  // namespace lockstep::trial
