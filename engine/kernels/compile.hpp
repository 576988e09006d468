// Compiles a user's kernel: CUDA with NVRTC, and C++ with the system's compiler. None of it runs.
#pragma once

#include "engine/kernels/trial_process.hpp"

namespace lockstep {

struct CompilerMessage {
  int line;  // from 1, or 0 if it is about no line of the file
  bool isError;
  std::string text;
};

struct Compilation {
  std::vector<CompilerMessage> messages;
  std::string assembly;
  std::shared_ptr<const Binaries> binaries;  // null if the source has errors
};

// These throw InputError if there is no compiler.
Compilation compileCuda(const std::string& source, int architecture, TrialProcess& process);
Compilation compileCpp(const std::string& source);

// The errors and warnings in a log of NVRTC, GCC or Clang.
std::vector<CompilerMessage> messagesIn(const std::string& log);

}  // namespace lockstep
