#include "engine/io/input_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/io/file/files.hpp"
#include "engine/io/file/input_bytes.hpp"
#include "engine/io/foreign_formats.hpp"
#include "engine/io/gadget/gadget.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "engine/io/mesh/mesh_file.hpp"
#include "engine/io/nemo/nemo.hpp"
#include "engine/io/orbits/element_table.hpp"
#include "engine/io/orbits/ephemeris.hpp"
#include "engine/io/packing/sphere_table.hpp"
#include "engine/io/table/outline.hpp"
#include "engine/io/tipsy/tipsy.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

void requireText(std::string_view bytes) {
  const std::size_t zero = bytes.find('\0');
  if (zero == std::string_view::npos) return;
  const std::string_view before = bytes.substr(0, zero);
  const auto isControl = [](char letter) { return letter > 0 && letter < '\t'; };
  if (const auto lines = std::ranges::count(before, '\n');
      lines > 0 && std::ranges::none_of(before, isControl))
    throw InputError(fmt::format("line {}: it has a zero byte, which no text holds", lines + 1));
  throw InputError(
      "it is neither a Tipsy file nor a table in UTF-8 or UTF-16 text, nor in one of Gadget's "
      "formats or NEMO's, which are those that Lockstep reads");
}

void checkStartOfBodies(std::string_view start) {
  if (startsAsHdf5(start) || looksLikeGadgetBinary(start) || looksLikeTipsy(start) ||
      startsAsNemo(start) || startsAsHorizons(start) || startsAsMpcOrbits(start))
    return;
  refuseForeignFormat(start);
  if (isUtf16(start)) return;
  requireText(start);
  requireRowsSoon(start);
}

void checkStartOfScene(std::string_view start) {
  if (!isUtf16(start) && start.find('\0') != std::string_view::npos)
    throw InputError("it is not text, as a scene file is");
}

InputFile readBodyFile(const std::filesystem::path& path, const ReadHints& hints) {
  if (isMeshFile(path)) {
    throw InputError(
        "it is a mesh, which has no bodies; name it as the file of a [[mesh]] or a [[hull]] in a "
        "scene file");
  }
  if (looksLikeHdf5(path)) return readGadgetHdf5(path, hints);
  const InputBytes content(path, checkStartOfBodies);
  std::string_view bytes = content.view();
  if (startsAsHdf5(bytes)) return readGadgetHdf5(path, hints);
  if (startsAsNemo(bytes)) return readNemo(bytes);
  // Test for Gadget first, because a Gadget file with three bodies of type 2 also looks like Tipsy.
  if (looksLikeGadgetBinary(bytes)) return readGadgetBinary(path, hints);
  // Strip .gz, because the companion files are named after the uncompressed file.
  if (looksLikeTipsy(bytes))
    return readTipsy(path.extension() == ".gz" ? path.parent_path() / path.stem() : path, bytes);
  std::string converted;
  if (isUtf16(bytes)) bytes = converted = utf8FromUtf16(bytes);
  requireText(bytes);
  const std::string_view start = bytes.substr(0, InputBytes::startBytes);
  if (startsAsHorizons(start)) return readHorizons(bytes, hints);
  if (startsAsMpcOrbits(start)) return readMpcOrbits(bytes);
  if (startsAsElementTable(start, hints.columns)) return readElementTable(bytes, hints);
  try {
    return parseTable(bytes, hints);
  } catch (const InputError& error) {
    if (!startsAsMasslessSphereTable(bytes)) throw;
    throw InputError(fmt::format(
        "{}; or, for solid spheres, name it as the file of a [[packing]] in a scene file",
        error.what()));
  }
}

bool isFirstOfSet(const std::filesystem::path& path) {
  return path.extension() == ".0" || (path.stem().extension() == ".0" && looksLikeHdf5(path));
}

}  // namespace

std::filesystem::path locateInputFile(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    std::vector<fs::path> firsts;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored))
      if (isFirstOfSet(entry.path())) firsts.push_back(entry.path());
    return firsts.size() == 1 ? firsts.front() : path;
  }
  const std::string name = path.string();
  const fs::path beforeExtension =
      fs::path(path).replace_extension(".0" + path.extension().string());
  for (const fs::path& candidate :
       std::initializer_list<fs::path>{path, name + ".0", name + ".0.hdf5", beforeExtension}) {
    if (fs::exists(candidate, ignored)) return candidate;
  }
  return path;
}

bool isSceneFile(const std::filesystem::path& path) { return extensionOf(path) == ".toml"; }

std::string readInputBytes(const std::filesystem::path& path) {
  const InputBytes content(path, checkStartOfScene);
  return isUtf16(content.view()) ? utf8FromUtf16(content.view()) : std::string(content.view());
}

InputFile readInputFile(const std::filesystem::path& path, const ReadHints& hints) {
  const auto located = [&](std::string_view text) {
    return fmt::format("{}: {}", path.string(), text);
  };
  try {
    InputFile file = readBodyFile(locateInputFile(path), hints);
    // The user has said what the numbers mean.
    if (hints.units && !file.unmodelled.needsUnitsToSave) file.unmodelled.unknownUnits.clear();
    if (!hints.columns.empty() && file.format != "table" && file.format != "elements")
      throw InputError("columns names those of a table, which this is not");
    locateIn(path.string(), file.options);
    for (std::string& warning : file.warnings) warning = located(warning);
    return file;
  } catch (const InputError& error) {
    throw InputError(located(error.what()));
  }
}

}  // namespace lockstep
