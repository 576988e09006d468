#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <climits>

#include "engine/io/fclib/assemble.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "engine/io/file/text.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// Sanitises text from the file, so that it is safe for a terminal or for JSON.
std::string asPrintableLine(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const std::size_t bytes = utf8Length(text);
    const bool control = static_cast<unsigned char>(text[0]) < ' ' || text[0] == '\x7F';
    line += control ? " " : bytes == 0 ? "?" : text.substr(0, bytes);
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line.erase(0, line.find_first_not_of(' '));
}

// The group that holds the problem, or an empty name.
std::string findFclibGroup(const Hdf5Reader& file) {
  for (const char* group :
       {"/fclib_local", "/fclib_global", "/fclib_local_rolling", "/fclib_global_rolling"}) {
    if (file.has(group)) return group;
  }
  return {};
}

// Reads a 2D or 3D problem, and always returns a 3D one.
class FclibProblemReader {
 public:
  FclibProblemReader(const Hdf5Reader& file, std::string group)
      : file_(file), group_(std::move(group)), global_(group_.starts_with("/fclib_global")) {
    layout_.rolling = group_.ends_with("_rolling") || file_.has(vector("mu_r"));
    // It counts a contact's unknowns.
    const int stated = readFclibInteger(file_, group_ + "/spacedim");
    layout_.dimensions = stated == (layout_.rolling ? 3 : 2) ? 2 : 3;
    if (stated != layout_.unknownsPerContact()) {
      throw InputError(fmt::format("{}/spacedim is {}, but must be {}", group_, stated,
                                   layout_.rolling ? "3 or 5 with rolling friction" : "2 or 3"));
    }
    contacts_ = lengthOf(vector("mu"));
    layout_.contacts = contacts_.count;
    unknowns_ = {layout_.contactUnknowns(), fmt::format("{} times {}", stated, contacts_.origin)};

    const std::string offsets = vector(global_ ? "b" : "s");
    const auto hasColumns = [&](const std::string& matrix) {
      return file_.has(group_ + matrix) && readFclibInteger(file_, group_ + matrix + "/n") != 0;
    };
    if (file_.has(offsets) || (global_ ? hasColumns("/G") : hasColumns("/V") || hasColumns("/R")))
      equalities_ = lengthOf(offsets);
    layout_.equalities = equalities_.count;
    hasEqualities_ = equalities_.count > 0 || hasColumns(global_ ? "/G" : "/V");
  }

  [[nodiscard]] FclibFile read() const {
    return {.problem = global_ ? readGlobal() : readLocal(), .layout = layout_, .global = global_};
  }

 private:
  // With equalities, the matrix is [W V; Vᵀ R], and the vector [q; s].
  [[nodiscard]] BlockProblem readLocal() const {
    requireFclibShape(file_, group_ + "/W", unknowns_, unknowns_);
    requireFclibLength(file_, vector("q"), unknowns_);

    std::vector<MatrixEntry> w = readFclibMatrix(file_, group_ + "/W");
    if (hasEqualities_) {
      requireFclibShape(file_, group_ + "/V", unknowns_, equalities_);
      requireFclibShape(file_, group_ + "/R", equalities_, equalities_);
      const int first = unknowns_.count;
      for (const auto& [row, column, value] : readFclibMatrix(file_, group_ + "/V"))
        w.insert(w.end(), {{row, first + column, value}, {first + column, row, value}});
      for (const auto& [row, column, value] : readFclibMatrix(file_, group_ + "/R"))
        w.push_back({first + row, first + column, value});
    }
    return assembleLocalProblem(readLaws(), std::move(w), readConstants("q", "s"));
  }

  // With equalities, the Jacobian is [H G], and the offset [w; b].
  [[nodiscard]] BlockProblem readGlobal() const {
    const ImpliedSize velocities = lengthOf(vector("f"));
    requireFclibShape(file_, group_ + "/M", velocities, velocities);
    requireFclibShape(file_, group_ + "/H", velocities, unknowns_);
    requireFclibLength(file_, vector("w"), unknowns_);

    GlobalProblem global{.mass = readFclibMatrix(file_, group_ + "/M"),
                         .jacobian = readFclibMatrix(file_, group_ + "/H"),
                         .momentum = readFclibVector(file_, vector("f")),
                         .offset = readConstants("w", "b")};
    if (hasEqualities_) {
      requireFclibShape(file_, group_ + "/G", velocities, equalities_);
      for (const auto& [row, column, value] : readFclibMatrix(file_, group_ + "/G"))
        global.jacobian.push_back({row, unknowns_.count + column, value});
    }
    return reduceGlobalProblem(readLaws(), std::move(global));
  }

  [[nodiscard]] FclibLaws readLaws() const {
    return {layout_, readFriction("mu"),
            layout_.rolling ? readFriction("mu_r") : std::vector<double>()};
  }

  [[nodiscard]] std::vector<double> readFriction(const char* name) const {
    requireFclibLength(file_, vector(name), contacts_);
    std::vector<double> friction = readFclibVector(file_, vector(name));
    for (std::size_t k = 0; k < friction.size(); ++k) {
      if (friction[k] >= 0) continue;
      throw InputError(fmt::format("{}[{}] is {}, but friction cannot be negative", vector(name), k,
                                   friction[k]));
    }
    return friction;
  }

  [[nodiscard]] std::vector<double> readConstants(const char* ofContacts,
                                                  const char* ofEqualities) const {
    std::vector<double> values = readFclibVector(file_, vector(ofContacts));
    if (hasEqualities_)
      std::ranges::copy(readFclibVector(file_, vector(ofEqualities)), std::back_inserter(values));
    return values;
  }

  [[nodiscard]] std::string vector(const char* name) const { return group_ + "/vectors/" + name; }

  [[nodiscard]] ImpliedSize lengthOf(const std::string& name) const {
    // A contact and an equality take up to nine rows together.
    constexpr std::size_t most = INT_MAX / 9;
    const std::size_t count = file_.length(name);
    if (count > most)
      throw InputError(fmt::format("{} has {} values, but the limit is {}", name, count, most));
    return {static_cast<int>(count), "the length of " + name};
  }

  const Hdf5Reader& file_;
  std::string group_;
  bool global_;
  bool hasEqualities_;
  FclibLayout layout_;
  ImpliedSize contacts_;
  ImpliedSize unknowns_;
  ImpliedSize equalities_{};
};

bool hasOverflowed(const BlockProblem& problem) {
  const auto finiteBlock = [](const Mat3<double>& block) {
    return isFinite(block.x) && isFinite(block.y) && isFinite(block.z);
  };
  return !std::ranges::all_of(problem.blocks, finiteBlock) ||
         !std::ranges::all_of(problem.constant, isFinite<double>);
}

FclibFile readFclibContent(const Hdf5Reader& file) {
  const std::string group = findFclibGroup(file);
  if (group.empty())
    throw InputError("it is HDF5 but not FCLIB: it has neither /fclib_local nor /fclib_global");

  FclibFile result = FclibProblemReader(file, group).read();
  result.title = asPrintableLine(file.text(group + "/info/title"));
  if (hasOverflowed(result.problem))
    throw InputError(fmt::format("{} gives a G or c too large for double precision", group));
  if (result.layout.dimensions == 2) {
    result.warnings.emplace_back(
        "the problem is two-dimensional, so each contact gets a second tangent, which stays idle");
  }
  return result;
}

}  // namespace

bool looksLikeFclib(const std::filesystem::path& path) {
  if (!looksLikeHdf5(path)) return false;
  try {
    return !findFclibGroup(Hdf5Reader(path)).empty();
  } catch (const std::exception&) {
    return false;
  }
}

FclibFile readFclib(const std::filesystem::path& path) {
  const auto located = [&](std::string_view text) {
    return fmt::format("{}: {}", path.string(), text);
  };
  try {
    FclibFile file = readFclibContent(Hdf5Reader(path));
    for (std::string& warning : file.warnings) warning = located(warning);
    return file;
  } catch (const InputError& error) {
    throw InputError(located(error.what()));
  }
}

}  // namespace lockstep
