#include "engine/kernels/starters.hpp"

#include <fmt/core.h>

#include "engine/io/file/files.hpp"
#include "engine/kernels/embedded.hpp"
#include "engine/kernels/kernel_build.hpp"

namespace lockstep {

void writeStarter(const std::filesystem::path& file, std::string_view starter) {
  if (!kernelLanguageOf(file)) {
    throw InputError(fmt::format(
        "a kernel's file ends in .cu for CUDA, or in .cpp for the CPU, unlike {}", file.string()));
  }
  if (!contains(starterKernels, starter)) {
    throw InputError(fmt::format("no starter kernel is named '{}'; there are {}", starter,
                                 listNames(starterKernels)));
  }
  if (exists(symlink_status(file)))
    throw InputError(fmt::format("{} is there already; give another name", file.string()));
  requireWritable(file);
  const std::string_view text = kernels::embeddedFile(std::string(starter) + extensionOf(file));
  replaceFile(file, [&](std::ostream& out) { out << text; });
}

}  // namespace lockstep
