#include "engine/kernels/kernel_build.hpp"

#include <fmt/core.h>

#include <map>

#include "engine/io/file/input_bytes.hpp"
#include "gpu/runtime/device.hpp"

namespace lockstep {
namespace {

// A kernel that is right on small cases may still fail at a run's own size or block size.
class SizeTrials {
 public:
  explicit SizeTrials(const KernelBuild& build)
      : trial_(build.trial),
        name_(std::filesystem::path(build.kernel.file).filename()),
        msPerPair_(build.verdict.msPerPair),
        mustBeRight_(build.isAtWorst(Finding::doubt)) {}

  double operator()(int count, int width) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = passed_.find({count, width}); known != passed_.end())
      return known->second;
    // Fewer threads take longer. A GPU is far quicker for each pair than in the small trial.
    const double slower = std::max(1.0, 1.0 * trial_->usualWidth() / width);
    const double limitSeconds = 3 + 10 * slower * msPerPair_ * count * count / 1e3;
    const auto refusal = [&](const std::string& cause) {
      return InputError(
          fmt::format("{} fails on {} bodies with {} threads: {}", name_, count, width, cause));
    };
    try {
      const TrialResult result =
          trial_->run(TrialCase(count), {.width = width, .limitSeconds = limitSeconds});
      if (!result.errors.finite) throw refusal("it gives NaN or infinity");
      if (mustBeRight_ && result.errors.wrong())
        throw refusal(fmt::format("its forces are off by {:.2g}%", 100 * result.errors.overall));
      return passed_[{count, width}] = result.ms;
    } catch (const HarmFound& harm) {
      throw refusal(harm.finding.text);
    }
  }

 private:
  std::shared_ptr<const KernelTrial> trial_;
  std::string name_;
  double msPerPair_;
  bool mustBeRight_;
  std::mutex mutex_;
  std::map<std::pair<int, int>, double> passed_;
};

constexpr std::string_view compileMistake = "does-not-compile";

}  // namespace

std::vector<std::string> KernelBuild::failures(std::string_view name) const {
  std::vector<std::string> lines;
  for (const auto& [line, isError, text] : messages) {
    if (!isError) continue;
    lines.push_back(line > 0 ? fmt::format("{}:{}: {}", name, line, text)
                             : fmt::format("{}: {}", name, text));
  }
  for (const Finding& finding : verdict.findings) {
    if (finding.mistake != compileMistake)
      lines.push_back(fmt::format("{}: {}", name, finding.text));
  }
  return lines;
}

std::optional<KernelLanguage> kernelLanguageOf(const std::filesystem::path& file) {
  const std::string extension = extensionOf(file);
  if (extension == ".cu") return KernelLanguage::cuda;
  return extension == ".cpp" ? std::optional(KernelLanguage::cpp) : std::nullopt;
}

std::string readKernelSource(const std::filesystem::path& file) {
  constexpr std::uintmax_t mostBytes = 1 << 18;
  try {
    std::error_code error;
    if (exists(file, error) && !is_regular_file(file)) throw InputError("it is not a file");
    if (file_size(file, error) > mostBytes && !error)
      throw InputError("a kernel's file has at most 256 KB");
    std::string text = readFile(file);
    if (isUtf16(text)) text = utf8FromUtf16(text);
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.find('\0') != std::string::npos) throw InputError("it is not text");
    // Windows ends a line with both characters, and old Macs did with the first alone.
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    std::erase(text, '\r');
    return text;
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

KernelBuild buildKernel(const std::filesystem::path& file, std::string source, int device) {
  const KernelLanguage language = kernelLanguageOf(file).value();
  KernelBuild build{.kernel = {.file = file, .language = language, .source = std::move(source)},
                    .process = TrialProcess::of(language, device)};
  UserKernel& kernel = build.kernel;
  Compilation compilation;
  std::string lacking;
  if (language == KernelLanguage::cpp) {
    compilation = compileCpp(kernel.source);
  } else {
    const gpu::Device found = gpu::findDevice(device);
    lacking = found.unavailableReason;
    compilation = compileCuda(kernel.source, found.architecture, *build.process);
  }
  build.messages = std::move(compilation.messages);
  if (!compilation.binaries) {
    build.verdict.findings = {{compileMistake, "it does not compile", Finding::harmful}};
    return build;
  }
  kernel.assembly = std::move(compilation.assembly);
  kernel.binary = compilation.binaries->plain;
  build.untried = lacking;
  if (!lacking.empty()) return build;

  try {
    build.trial = std::make_shared<KernelTrial>(build.process, compilation.binaries, kernel);
  } catch (const HarmFound& harm) {
    build.verdict.findings = {harm.finding};
    return build;
  }
  build.verdict = judgeKernel(*build.trial, kernel);
  kernel.tryAtSize = [trials = std::make_shared<SizeTrials>(build)](int count, int width) {
    return (*trials)(count, width);
  };
  return build;
}

}  // namespace lockstep
