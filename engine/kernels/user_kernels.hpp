// Gives the platforms their rows for users' kernels. A plan only looks a kernel up by name, and
// these are called only with what the user has typed or opened. So no scene, checkpoint or saved
// setting can have code compiled or loaded.
#pragma once

#include "engine/config/plan.hpp"
#include "engine/kernels/kernel_build.hpp"

namespace lockstep {

struct WrongKernel : InputError {
  WrongKernel(const std::string& failures, std::string path)
      : InputError(failures), file(std::move(path)) {}
  std::string file;
};

// Returns the new row, or the last one if that has the same source. The build must not be harmful.
const UserKernel& addUserKernel(Platforms& platforms, int device, const KernelBuild& build);

// Builds each file that `kernel` names, in a scheduled change too, and puts the name of its row in
// its place. Throws WrongKernel, or another InputError. Doubts go to
// `notes`.
Layer withUserKernels(Layer typed, Platforms& platforms, int device,
                      std::vector<std::string>& notes);

// The value of `kernel` that means this row, and not whatever its file holds now.
std::string exactNameOf(const UserKernel& kernel);

// Null if neither platform has a row of that name, or of that exact name.
const UserKernel* findUserKernel(const Platforms& platforms, std::string_view name);

// What selects a kernel's row again: the file for its latest version, which any process can load,
// and else the exact name.
std::string typedNameOf(const Platforms& platforms, const std::string& row);

}  // namespace lockstep
