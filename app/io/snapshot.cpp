#include "app/io/snapshot.hpp"

#include <fmt/core.h>

#include "app/io/files.hpp"
#include "app/io/snapshot_formats.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/softening.hpp"

namespace lockstep {

double softeningToSave(const Body& body, const Snapshot& snapshot) {
  return snapshot.unmodelled.unknownUnits.empty() ? softeningOf(body, snapshot.settings)
                                                  : body.softening;
}

std::vector<std::string> writeSnapshot(const std::filesystem::path& path,
                                       const Snapshot& snapshot) {
  // The copy would pass for whole.
  const Unmodelled& unmodelled = snapshot.unmodelled;
  if (!unmodelled.incomplete.empty())
    throw InputError(
        fmt::format("cannot write {}, since {}", path.string(), unmodelled.incomplete));
  if (unmodelled.needsUnitsToSave && !unmodelled.unknownUnits.empty()) {
    throw InputError(fmt::format("cannot write {} without --units, since {}", path.string(),
                                 unmodelled.unknownUnits));
  }
  const std::string extension = extensionOf(path);
  if (extension == ".hdf5" || extension == ".h5") return writeGadgetHdf5(path, snapshot);
  return extension == ".tipsy" ? writeTipsy(path, snapshot) : writeBodiesCsv(path, snapshot);
}

}  // namespace lockstep
