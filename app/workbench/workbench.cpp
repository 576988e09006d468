#include "app/workbench/workbench.hpp"

#include <fmt/format.h>

#include "engine/io/file/files.hpp"
#include "engine/kernels/starters.hpp"

namespace lockstep {
namespace {

// Its name in the run's tables, which is short for a file in the working folder.
std::filesystem::path shortPathOf(const std::filesystem::path& file) {
  const std::filesystem::path near = placeOf(file).lexically_relative(placeOf("."));
  return near.empty() || *near.begin() == ".." ? placeOf(file) : near;
}

std::filesystem::path unusedBeside(const std::filesystem::path& file, std::string_view mark) {
  for (int number = 1;; ++number) {
    std::filesystem::path name = file;
    name.replace_filename(fmt::format("{}{}{}{}", file.stem().string(), mark,
                                      number > 1 ? fmt::format("-{}", number) : "",
                                      file.extension().string()));
    if (!exists(symlink_status(name))) return name;
  }
}

void writeText(const std::filesystem::path& file, const std::string& text) {
  requireWritable(file);
  replaceFile(file, [&](std::ostream& out) { out << text; });
}

}  // namespace

KernelDocument* Workbench::documentOf(const std::filesystem::path& file) {
  const auto found = std::ranges::find_if(
      documents_, [&](const KernelDocument& each) { return isSameFile(each.file, file); });
  return found == documents_.end() ? nullptr : &*found;
}

KernelDocument& Workbench::open(const std::filesystem::path& file) {
  const std::string source = readKernelSource(file);
  KernelDocument* document = documentOf(file);
  if (document == nullptr)
    document =
        &documents_.emplace_back(KernelDocument{shortPathOf(file), TextBuffer(source), source});
  watcher_.watch(document->file);
  return *document;
}

KernelDocument& Workbench::create(std::string_view starter, KernelLanguage language) {
  const std::filesystem::path file =
      unusedBeside(fmt::format("{}{}", starter.starts_with("exercise") ? starter : "mine",
                               language == KernelLanguage::cuda ? ".cu" : ".cpp"),
                   "");
  writeStarter(file, starter);
  return open(file);
}

void Workbench::save(KernelDocument& document) {
  const bool changedElsewhere =
      exists(document.file) && readKernelSource(document.file) != document.base;
  if (changedElsewhere && !std::exchange(document.warnedOfConflict, true)) {
    throw InputError(fmt::format("another program has changed {}; saving again replaces that",
                                 document.file.string()));
  }
  writeText(document.file, document.buffer.text());
  document.base = document.buffer.text();
  document.warnedOfConflict = false;
}

Workbench::News Workbench::poll(const Status& status) {
  for (; kernelsSeen_ < status.userKernels.size(); ++kernelsSeen_) {
    const UserKernel& kernel = *status.userKernels[kernelsSeen_];
    if (documentOf(kernel.file) != nullptr) continue;
    documents_.push_back({shortPathOf(kernel.file), TextBuffer(kernel.source), kernel.source});
    watcher_.watch(documents_.back().file, kernel.source);
  }
  News news;
  if (documents_.empty()) return news;
  const Options& options = status.options;
  watcher_.setRunSize({options.device, status.workload.bodies, options.settings.blockSize,
                       options.settings.threads});
  const std::filesystem::path building = watcher_.building();
  const std::vector<KernelWatcher::Version> versions = watcher_.takeVersions();
  for (KernelDocument& document : documents_) {
    const bool builds = document.file == building;
    if (std::exchange(document.building, builds) != builds) news.changesLook = true;
    for (const KernelWatcher::Version& version : versions) {
      if (version.file == document.file) takeUp(version, document, news);
    }
  }
  return news;
}

void Workbench::takeUp(const KernelWatcher::Version& version, KernelDocument& document,
                       News& news) {
  if (version.source && *version.source != document.base) {
    document.warnedOfConflict = false;
    // Text that was typed here and not saved stays.
    if (!document.unsaved()) document.buffer.replaceAll(document.base = *version.source);
  }
  const std::string name = document.file.filename();
  const KernelBuild* const build = (document.build = version.build).get();
  document.failures = build != nullptr ? build->failures(name) : std::vector<std::string>();
  if (!version.error.empty()) document.failures.push_back(version.error);
  if (build != nullptr && !build->untried.empty())
    document.failures.push_back(
        fmt::format("{} compiles, but cannot run: {}", name, build->untried));

  const bool runs = version.error.empty() && build != nullptr && build->isAtWorst(Finding::doubt);
  if (runs)
    news.commands.emplace_back(
        command::UseKernel{version.build, version.msAtRunSize, version.savedAt});
  // The rest of a compiler's errors often follow from the first, and are beside the code.
  if (!document.failures.empty()) news.notices.push_back({document.failures.front(), !runs});
  news.built = &document;
  news.changesLook = true;
}

std::vector<Notice> Workbench::keepUnsaved() {
  std::vector<Notice> notices;
  for (const KernelDocument& document : documents_) {
    if (!document.unsaved()) continue;
    try {
      const std::filesystem::path file = unusedBeside(document.file, "-unsaved");
      writeText(file, document.buffer.text());
      notices.push_back({"kept the changes that were not saved in " + file.string()});
    } catch (const std::exception& error) {
      notices.push_back({fmt::format("{}. The text that was not saved is:\n{}", error.what(),
                                     document.buffer.text()),
                         true});
    }
  }
  return notices;
}

}  // namespace lockstep
