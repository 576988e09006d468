#include "engine/io/packing/packing.hpp"

#include <fmt/core.h>

#include "engine/io/file/input_bytes.hpp"
#include "engine/io/foreign_formats.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "engine/io/lammps/read.hpp"
#include "engine/io/mesh/mesh_file.hpp"
#include "engine/io/packing/sphere_table.hpp"
#include "engine/io/scene/units.hpp"
#include "engine/io/series.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/world_edit.hpp"

namespace lockstep {
namespace {

void checkStartOfPacking(std::string_view start) {
  if (startsAsHdf5(start) || isUtf16(start)) return;
  if (!startsAsLammps(start)) refuseForeignFormat(start);
  if (start.find('\0') != std::string_view::npos) {
    throw InputError(
        "it is neither text nor a checkpoint; LAMMPS's binary2txt and restart2data turn its "
        "binary files into text");
  }
}

Packing packingOfRun(InputFile run) {
  World& world = run.world;
  WorldEdit edit;
  auto fixed = world.kinematicBodies.begin();
  for (int i = 0; i < world.count(); ++i) {
    const bool isFixed = fixed != world.kinematicBodies.end() && fixed->body == i;
    if (isFixed) ++fixed;
    if (isFixed || !world.isRigid() || world.rigidBodies[i].shape.isPoint())
      edit.removed.push_back(i);
  }
  if (std::ssize(edit.removed) == world.count())
    throw InputError("it holds no free solids; a [[system]] takes point masses");
  applyEdit(edit, world);
  return {.format = run.format,
          .world = {.bodies = std::move(world.bodies),
                    .names = std::move(world.names),
                    .rigidBodies = std::move(world.rigidBodies),
                    .compounds = std::move(world.compounds)},
          .units = unitsOfScene(run.options, {})};
}

Packing packingOfText(std::string_view text, const PackingChoice& choice) {
  std::string converted;
  if (isUtf16(text)) text = converted = utf8FromUtf16(text);
  if (startsAsLammpsDump(text)) return readLammpsDump(text, choice);
  indexOfFrame(choice.frame, 1);
  return startsAsLammps(text) ? readLammpsData(text, choice.columns)
                              : readSphereTable(text, choice.columns);
}

}  // namespace

std::size_t indexOfFrame(int frame, std::size_t frames) {
  const auto count = static_cast<std::int64_t>(frames);
  if (frame >= -count && frame < count) return frame < 0 ? count + frame : frame;
  throw InputError(fmt::format("it has no frame {}, since it has {}, numbered from 0", frame,
                               frames == 1 ? "only one" : std::to_string(frames)));
}

Packing readPacking(const std::filesystem::path& path, const PackingChoice& choice) {
  const std::vector<std::filesystem::path> series = seriesInFolder(path);
  const std::filesystem::path file = series.empty() ? path : concerning(path.string(), [&] {
    return series[indexOfFrame(choice.frame, series.size())];
  });
  const PackingChoice within{series.empty() ? choice.frame : -1, choice.columns};
  // A checkpoint's reader names the file itself.
  std::optional<InputFile> run;
  if (looksLikeHdf5(file)) run = readInputFile(file, {.columns = choice.columns});
  return concerning(file.string(), [&] {
    if (run) {
      indexOfFrame(within.frame, 1);
      return packingOfRun(std::move(*run));
    }
    if (isMeshFile(file)) throw InputError("it is a mesh, which a [[mesh]] or a [[hull]] takes");
    const InputBytes content(file, checkStartOfPacking);
    if (startsAsHdf5(content.view()))
      throw InputError("it is a packed checkpoint; unpack it first");
    Packing packing = packingOfText(content.view(), within);
    if (packing.world.count() == 0) throw InputError("it holds no spheres");
    return packing;
  });
}

bool holdsPacking(const std::filesystem::path& path) {
  if (std::error_code ignored; !is_regular_file(path, ignored)) return false;
  try {
    const InputBytes content(path, checkStartOfPacking);
    const std::string converted = isUtf16(content.view()) ? utf8FromUtf16(content.view()) : "";
    const std::string_view text = converted.empty() ? content.view() : converted;
    return startsAsLammps(text) || startsAsMasslessSphereTable(text);
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace lockstep
