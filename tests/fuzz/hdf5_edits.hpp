// Random bytes would test libhdf5's checksums and little else. So here an input chooses one of a
// few sound files, and then edits the values, shapes and types in it, or takes parts away.
#pragma once

#include <filesystem>

#include "tests/fuzz/targets.hpp"

namespace lockstep::fuzz {

// `open` reads the file `edited`, and throws InputError to refuse it.
Target editingTarget(const std::vector<std::filesystem::path>& samples,
                     const std::filesystem::path& edited, const std::function<void()>& open);

}  // namespace lockstep::fuzz
