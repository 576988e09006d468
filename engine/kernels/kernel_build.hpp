// A user's kernel on its way from a file to a platform: it is compiled, tried and judged.
#pragma once

#include <filesystem>

#include "engine/kernels/compile.hpp"
#include "engine/kernels/judge.hpp"

namespace lockstep {

struct KernelBuild {
  UserKernel kernel;  // with no name yet, and not loaded into this process
  std::vector<CompilerMessage> messages;
  Verdict verdict;
  std::string untried;  // why it could only be compiled here, or empty
  std::shared_ptr<const KernelTrial> trial;
  std::shared_ptr<TrialProcess> process;  // held, so that the next version finds it running

  [[nodiscard]] bool isAtWorst(Finding::Severity severity) const {
    return untried.empty() &&
           (verdict.findings.empty() || verdict.findings.front().severity <= severity);
  }
  [[nodiscard]] bool correct() const { return untried.empty() && verdict.findings.empty(); }
  // Each finding or compiler error, on a line that starts with `name`.
  [[nodiscard]] std::vector<std::string> failures(std::string_view name) const;
};

// By its ending, .cu or .cpp.
std::optional<KernelLanguage> kernelLanguageOf(const std::filesystem::path& file);

// In UTF-8, with plain line ends. Throws InputError.
std::string readKernelSource(const std::filesystem::path& file);

// A fault of the kernel is a finding. This throws InputError only if the machine has no compiler.
KernelBuild buildKernel(const std::filesystem::path& file, std::string source, int device);

}  // namespace lockstep
