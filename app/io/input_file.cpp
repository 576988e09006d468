#include "app/io/input_file.hpp"

#include <fmt/core.h>

#include "app/io/files.hpp"
#include "app/io/gadget.hpp"
#include "app/io/hdf5.hpp"
#include "app/io/tipsy.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

void requireContent(std::string_view bytes) {
  if (bytes.empty()) throw InputError("it is empty");
}

InputFile readBodyFile(const std::filesystem::path& path, const ReadHints& hints) {
  if (looksLikeHdf5(path)) return readGadgetHdf5(path, hints);
  const FileBytes content(path);
  const std::string_view bytes = content.view();
  requireContent(bytes);
  // First, since a Gadget file with three bodies of type 2 also looks like Tipsy.
  if (looksLikeGadgetBinary(bytes)) return readGadgetBinary(path, hints);
  if (looksLikeTipsy(bytes)) return readTipsy(path, bytes);
  if (bytes.starts_with("\x1f\x8b"))
    throw InputError("it is compressed with gzip; unpack it first");
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
    throw InputError("it is text in UTF-16; save it as UTF-8");
  if (bytes.find('\0') == std::string_view::npos) return parseTable(bytes, hints);
  throw InputError(
      "it is neither a Tipsy file nor a table in UTF-8 text, nor in one of Gadget's formats, which "
      "are those that Lockstep reads");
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
  std::string bytes = readFile(path);
  requireContent(bytes);
  return bytes;
}

InputFile readInputFile(const std::filesystem::path& path, const ReadHints& hints) {
  const auto located = [&](std::string_view text) {
    return fmt::format("{}: {}", path.string(), text);
  };
  try {
    InputFile file = isSceneFile(path)
                         ? parseSceneFile(readInputBytes(path), path.parent_path(), hints)
                         : readBodyFile(locateInputFile(path), hints);
    // The user has said what the numbers mean.
    if (hints.units && !file.unmodelled.needsUnitsToSave) file.unmodelled.unknownUnits.clear();
    if (!hints.columns.empty() && file.format != "table")
      throw InputError("columns names those of a table, which this is not");
    for (Assignment& option : file.options) option.origin = located(option.origin);
    for (std::string& warning : file.warnings) warning = located(warning);
    return file;
  } catch (const InputError& error) {
    throw InputError(located(error.what()));
  }
}

}  // namespace lockstep
