// The kernels' files that are open in the window. Whether one is saved here or in another editor,
// its new version is built, and swapped into the run if it is right.
#pragma once

#include <list>

#include "app/session/command.hpp"
#include "app/session/notice.hpp"
#include "app/session/status.hpp"
#include "app/workbench/kernel_watcher.hpp"
#include "app/workbench/text_buffer.hpp"

namespace lockstep {

struct KernelDocument {
  std::filesystem::path file;
  TextBuffer buffer;
  std::string base;  // the file's text, as the buffer last read or wrote it
  // Of the last version that was saved. There is no build for the one that the run started with.
  std::shared_ptr<const KernelBuild> build;
  std::vector<std::string> failures;
  bool building = false;
  bool warnedOfConflict = false;

  [[nodiscard]] bool unsaved() const { return buffer.text() != base; }
};

class Workbench {
 public:
  // These throw InputError. Opening builds the file, and so runs its code.
  KernelDocument& open(const std::filesystem::path& file);
  // Copies a starter to an unused name in the working folder, and opens that.
  KernelDocument& create(std::string_view starter, KernelLanguage language);
  // If another program has changed the file meanwhile, the first call only throws to say so.
  static void save(KernelDocument& document);

  struct News {
    std::vector<Command> commands;
    std::vector<Notice> notices;
    KernelDocument* built = nullptr;
    bool changesLook = false;
  };
  // It also opens the files of the kernels that the run has been given.
  News poll(const Status& status);

  std::list<KernelDocument>& documents() { return documents_; }
  // Null if it is not open.
  KernelDocument* documentOf(const std::filesystem::path& file);

  // Writes each text that was never saved beside its file, for the window to close.
  std::vector<Notice> keepUnsaved();

 private:
  static void takeUp(const KernelWatcher::Version& version, KernelDocument& document, News& news);

  std::list<KernelDocument> documents_;
  std::size_t kernelsSeen_ = 0;
  KernelWatcher watcher_;
};

}  // namespace lockstep
