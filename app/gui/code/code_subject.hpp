// What the code pane shows: a built-in variant, one version of a user's kernel, or its file.
#pragma once

#include "app/workbench/sources.hpp"
#include "app/workbench/workbench.hpp"

namespace lockstep::gui {

// At most one of the three is set.
struct CodeSubject {
  const VariantSource* builtIn = nullptr;
  const UserKernel* version = nullptr;
  KernelDocument* document = nullptr;

  bool operator==(const CodeSubject&) const = default;
  [[nodiscard]] bool empty() const { return *this == CodeSubject(); }
  [[nodiscard]] bool isKernel() const {
    return builtIn == nullptr || builtIn->axis == Axis::kernel;
  }
  [[nodiscard]] bool onGpu() const;
  [[nodiscard]] std::string title() const;
  [[nodiscard]] std::string text() const;
};

// Empty if the run has no variant on that axis.
CodeSubject runningOn(Axis axis, const Status& status);

// Null if the run has no version of that file.
const UserKernel* latestVersionOf(const std::filesystem::path& file, const Status& status);

std::string_view optionOf(Axis axis);

}  // namespace lockstep::gui
