#include "engine/kernels/user_kernels.hpp"

#include <fmt/format.h>

#include "engine/io/file/files.hpp"
#include "engine/io/process/scratch_folder.hpp"
#include "sim/core/dynamic_library.hpp"

namespace lockstep {
namespace {

std::vector<const UserKernel*> versionsOf(const Platforms& platforms, const std::string& file) {
  std::vector<const UserKernel*> versions = platforms.userKernels();
  std::erase_if(versions, [&](const UserKernel* each) { return !isSameFile(each->file, file); });
  return versions;
}

CpuKernelEntry loadOnCpu(const UserKernel& kernel) {
  const ScratchFolder folder;
  const DynamicLibrary library(kernel.name, {folder.add("kernel.so", kernel.binary)},
                               "set TMPDIR to a folder in which programs may run");
  return reinterpret_cast<CpuKernelEntry>(library.find(kernelEntryOnCpu));
}

// The name of the row that a value of `kernel` stands for.
std::string rowFor(const std::string& value, Platforms& platforms, int device,
                   std::vector<std::string>& notes) {
  const std::optional<KernelLanguage> language = kernelLanguageOf(value);
  if (!language) {
    const UserKernel* const known = findUserKernel(platforms, value);
    return known != nullptr ? known->name : value;
  }
  std::string source = readKernelSource(value);
  const std::vector<const UserKernel*> versions = versionsOf(platforms, value);
  if (!versions.empty() && versions.back()->source == source) return versions.back()->name;
  if (const std::string lacking =
          language == KernelLanguage::cuda ? platforms.cuda(device).unavailableReason() : "";
      !lacking.empty())
    throw InputError(
        fmt::format("kernel {} cannot run: {}. A .cpp kernel runs on the CPU", value, lacking));

  const KernelBuild build = buildKernel(value, std::move(source), device);
  const std::vector<std::string> failures = build.failures(value);
  if (!build.isAtWorst(Finding::doubt))
    throw WrongKernel(fmt::format("{}", fmt::join(failures, "\n")), value);
  notes.insert(notes.end(), failures.begin(), failures.end());
  return addUserKernel(platforms, device, build).name;
}

}  // namespace

const UserKernel& addUserKernel(Platforms& platforms, int device, const KernelBuild& build) {
  const std::vector<const UserKernel*> versions = versionsOf(platforms, build.kernel.file);
  if (!versions.empty() && versions.back()->source == build.kernel.source) return *versions.back();

  auto kernel = std::make_shared<UserKernel>(build.kernel);
  kernel->version = static_cast<int>(versions.size()) + 1;
  kernel->name = versions.empty() ? kernel->file
                                  : fmt::format("{}@{}", versions.front()->name, kernel->version);
  // The working folder may change, and another file then have the same name.
  kernel->file = placeOf(kernel->file);
  if (findUserKernel(platforms, kernel->name) != nullptr) kernel->name = kernel->file;
  kernel->summary = fmt::format("Your kernel, version {}.", kernel->version);
  if (!build.correct())
    kernel->summary += fmt::format(" The check says that {}.", build.verdict.findings.front().text);
  if (kernel->language == KernelLanguage::cpp) kernel->entryOnCpu = loadOnCpu(*kernel);
  platforms.addKernel(kernel, device);
  return *kernel;
}

Layer withUserKernels(Layer typed, Platforms& platforms, int device,
                      std::vector<std::string>& notes) {
  const auto open = [&](Assignment& each) {
    if (each.name() == "kernel") each.value = rowFor(each.text(), platforms, device, notes);
  };
  for (Assignment& each : typed) open(each);
  if (const Schedule schedule = typed.schedule(); schedule.changes("kernel")) {
    std::vector<ScheduledChange> changes(schedule.begin(), schedule.end());
    for (ScheduledChange& each : changes) open(each.change);
    typed.setSchedule(std::move(changes));
  }
  return typed;
}

std::string exactNameOf(const UserKernel& kernel) {
  return kernel.version == 1 ? kernel.name + "@1" : kernel.name;
}

std::string typedNameOf(const Platforms& platforms, const std::string& row) {
  const UserKernel* const kernel = findUserKernel(platforms, row);
  if (kernel == nullptr) return row;
  return kernel == versionsOf(platforms, kernel->file).back() ? withoutVersion(row)
                                                              : exactNameOf(*kernel);
}

const UserKernel* findUserKernel(const Platforms& platforms, std::string_view name) {
  for (const UserKernel* kernel : platforms.userKernels()) {
    if (kernel->name == name || exactNameOf(*kernel) == name) return kernel;
  }
  return nullptr;
}

}  // namespace lockstep
