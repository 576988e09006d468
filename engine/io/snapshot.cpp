#include "engine/io/snapshot.hpp"

#include <fmt/core.h>

#include "engine/io/file/files.hpp"
#include "engine/io/gadget/gadget4_run.hpp"
#include "engine/io/snapshot_formats.hpp"
#include "engine/io/tipsy/info.hpp"
#include "engine/io/tipsy/param.hpp"
#include "engine/io/tipsy/tipsy.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/softening.hpp"

namespace lockstep {

double softeningToSave(const Body& body, const Snapshot& snapshot) {
  return snapshot.unmodelled.unknownUnits.empty() ? softeningOf(body, snapshot.settings)
                                                  : body.softening;
}

std::vector<std::string> writeSnapshot(const std::filesystem::path& path,
                                       const Snapshot& snapshot) {
  // Refuse incomplete data, because the written file would look complete.
  const Unmodelled& unmodelled = snapshot.unmodelled;
  if (!unmodelled.incomplete.empty())
    throw InputError(
        fmt::format("cannot write {}, since {}", path.string(), unmodelled.incomplete));
  if (unmodelled.needsUnitsToSave && !unmodelled.unknownUnits.empty()) {
    throw InputError(fmt::format("cannot write {} without --units, since {}", path.string(),
                                 unmodelled.unknownUnits));
  }
  if (isForGadget4(path)) return writeGadget4Run(path, snapshot);
  const std::string extension = extensionOf(path);
  if (extension == ".hdf5" || extension == ".h5") return writeGadgetHdf5(path, snapshot);
  if (extension == ".vtkhdf") return writeVtkHdf(path, snapshot);
  if (extension == ".vtu") return writeVtu(path, snapshot);
  if (extension == ".dump") return writeDump(path, snapshot);
  return extension == ".tipsy" ? writeTipsy(path, snapshot) : writeBodiesCsv(path, snapshot);
}

std::vector<std::filesystem::path> filesOfSnapshot(const std::filesystem::path& path,
                                                   const Unmodelled& unmodelled) {
  if (isForGadget4(path)) {
    std::vector files = gadget4FilesBeside(path);
    files.insert(files.begin(), path);
    return files;
  }
  if (extensionOf(path) == ".dump") return filesOfDump(path);
  if (extensionOf(path) != ".tipsy") return {path};
  std::vector files{path, tipsyArrayPath(path, "iord"), tipsyInfoPath(path)};
  for (const GasField& field : unmodelled.gasFields) {
    if (isTipsyArrayName(field.name)) files.push_back(tipsyArrayPath(path, field.name));
  }
  return files;
}

std::optional<std::filesystem::path> fileSharedBySnapshots(const std::filesystem::path& path) {
  if (extensionOf(path) != ".tipsy") return std::nullopt;
  const std::optional<TipsyParameters> found = findTipsyParameters(path);
  if (found && found->isLocksteps) return found->path;
  const auto own = std::filesystem::path(path).replace_extension(".param");
  std::error_code ignored;
  return exists(own, ignored) && !is_regular_file(own, ignored) ? std::optional(own) : std::nullopt;
}

}  // namespace lockstep
