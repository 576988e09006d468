#include "app/workbench/grading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/file/files.hpp"
#include "engine/kernels/kernel_build.hpp"

namespace lockstep {
namespace {

void timeKernel(const KernelBuild& build, const Options& options, Grade& grade) {
  const bool onGpu = build.kernel.language == KernelLanguage::cuda;
  grade.bodies = options.bodies.value_or(onGpu ? 65536 : 4096);
  const int width =
      !onGpu && options.settings.threads > 0 ? options.settings.threads : build.trial->usualWidth();
  const double onceMs = build.kernel.tryAtSize(grade.bodies, width);
  const int runs = static_cast<int>(std::clamp(200 / onceMs, 3.0, 25.0));
  grade.medianMs =
      build.trial
          ->run(TrialCase(grade.bodies),
                {.width = width, .timedRuns = runs, .limitSeconds = 3 + 0.01 * runs * onceMs})
          .ms;
}

// A name such as mine.cc or mine.cpp.txt gets a row too, or its student would be missed.
bool looksLikeKernel(const std::filesystem::path& file) {
  const std::string ending = extensionOf(file);
  return kernelLanguageOf(file) || ending == ".cc" || ending == ".cxx" || ending == ".c" ||
         (ending == ".txt" && kernelLanguageOf(file.stem()));
}

}  // namespace

std::vector<std::filesystem::path> kernelFilesIn(const std::vector<std::string>& paths) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  for (const fs::path path : paths) {
    if (!exists(path)) throw InputError(fmt::format("there is no file {}", path.string()));
    if (!is_directory(path)) {
      if (!kernelLanguageOf(path))
        throw InputError(fmt::format("{} ends in neither .cu nor .cpp", path.string()));
      files.push_back(path);
      continue;
    }
    const std::ptrdiff_t first = std::ssize(files);
    // Hidden ones are an editor's or an archive's, such as the ._mine.cu of macOS.
    for (auto each = fs::recursive_directory_iterator(path); each != end(each); ++each) {
      if (each->path().filename().string().starts_with('.')) {
        each.disable_recursion_pending();
      } else if (looksLikeKernel(each->path()) && !each->is_directory()) {
        files.push_back(each->path());
      }
    }
    if (std::ssize(files) == first)
      throw InputError(fmt::format("{} holds no .cu or .cpp file", path.string()));
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

Grade gradeKernel(const std::filesystem::path& file, const Options& options) {
  Grade grade{file};
  const auto fail = [&](std::string_view mistake, std::string failure) {
    grade.mistakes.push_back(mistake);
    grade.failures.push_back(std::move(failure));
    return grade;
  };
  if (!kernelLanguageOf(file)) {
    grade.skipped = "its name ends in neither .cu nor .cpp; rename it";
    return grade;
  }
  std::string source;
  try {
    source = readKernelSource(file);
  } catch (const InputError& error) {
    return fail("unreadable", error.what());
  }
  KernelBuild build;
  try {
    build = buildKernel(file, std::move(source), options.device);
  } catch (const InputError& error) {
    grade.skipped = error.what();
    return grade;
  }

  const std::string name = file.filename();
  if (!build.untried.empty()) grade.skipped = "it compiles, but " + build.untried;
  grade.failures = build.failures(name);
  for (const Finding& finding : build.verdict.findings) grade.mistakes.push_back(finding.mistake);
  if (std::isfinite(build.verdict.error)) grade.forceError = build.verdict.error;
  try {
    if (build.isAtWorst(Finding::wrong)) timeKernel(build, options, grade);
  } catch (const InputError& error) {
    return fail("fails-at-size", error.what());
  } catch (const HarmFound& harm) {
    return fail(harm.finding.mistake, fmt::format("{}: {}", name, harm.finding.text));
  }
  return grade;
}

}  // namespace lockstep
