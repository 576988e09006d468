#include "app/gui/code/code_subject.hpp"

#include <fmt/core.h>

#include "engine/io/file/files.hpp"
#include "engine/kernels/user_kernels.hpp"

namespace lockstep::gui {

bool CodeSubject::onGpu() const {
  if (builtIn != nullptr) return builtIn->backend == "cuda";
  return (version != nullptr ? version->language : kernelLanguageOf(document->file)) ==
         KernelLanguage::cuda;
}

std::string CodeSubject::title() const {
  if (document != nullptr) return document->file.string() + (document->unsaved() ? " *" : "");
  if (version != nullptr) return exactNameOf(*version);
  return fmt::format("{} {} ({})", optionOf(builtIn->axis), builtIn->name, builtIn->backend);
}

std::string CodeSubject::text() const {
  if (document != nullptr) return document->buffer.text();
  return version != nullptr ? version->source : textOf(*builtIn);
}

CodeSubject runningOn(Axis axis, const Status& status) {
  const Settings& settings = status.plan.settings;
  if (axis == Axis::kernel && settings.userKernel) return {.version = settings.userKernel.get()};
  const std::array names{&settings.kernel, &settings.sync, &settings.solver, &settings.reduce};
  return {
      findSource(axis, status.plan.platform->name(), *names.at(static_cast<std::size_t>(axis)))};
}

const UserKernel* latestVersionOf(const std::filesystem::path& file, const Status& status) {
  const std::string place = placeOf(file);
  const auto found = std::find_if(status.userKernels.rbegin(), status.userKernels.rend(),
                                  [&](const UserKernel* each) { return each->file == place; });
  return found == status.userKernels.rend() ? nullptr : *found;
}

std::string_view optionOf(Axis axis) {
  return std::ranges::find(optionTable(), axis, [](const Option& each) { return each.type.axis; })
      ->name;
}

}  // namespace lockstep::gui
