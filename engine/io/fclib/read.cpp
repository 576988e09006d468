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

void refuseOtherLaws(const Hdf5Reader& file, const std::string& group) {
  if (group.ends_with("_rolling") || file.has(group + "/vectors/mu_r")) {
    throw InputError(fmt::format(
        "{} is a problem with rolling friction, and Lockstep solves only sliding friction", group));
  }
  const auto refuseConstraints = [](const std::string& name) {
    throw InputError(
        fmt::format("{} adds equality constraints, and Lockstep solves only contacts", name));
  };
  for (const std::string& matrix : {group + "/V", group + "/R", group + "/G"})
    if (file.has(matrix) && readFclibInteger(file, matrix + "/n") != 0) refuseConstraints(matrix);
  for (const std::string& vector : {group + "/vectors/s", group + "/vectors/b"})
    if (file.has(vector) && file.length(vector) != 0) refuseConstraints(vector);
}

// Reads a 2D or 3D problem, and always returns a 3D one.
class FclibProblemReader {
 public:
  FclibProblemReader(const Hdf5Reader& file, std::string group)
      : file_(file),
        group_(std::move(group)),
        dimensions_(readFclibInteger(file_, group_ + "/spacedim")) {
    if (dimensions_ != 2 && dimensions_ != 3)
      throw InputError(fmt::format("{}/spacedim is {}, but must be 2 or 3", group_, dimensions_));
    const ImpliedSize contacts = lengthOf(group_ + "/vectors/mu");
    unknowns_ = {dimensions_ * contacts.count,
                 fmt::format("{} times {}", dimensions_, contacts.origin)};
  }

  [[nodiscard]] bool isPlanar() const { return dimensions_ == 2; }

  [[nodiscard]] BlockProblem readLocal() const {
    requireFclibShape(file_, group_ + "/W", unknowns_, unknowns_);
    requireFclibLength(file_, group_ + "/vectors/q", unknowns_);

    std::vector<MatrixEntry> w = readFclibMatrix(file_, group_ + "/W");
    for (MatrixEntry& entry : w) entry = {inSpace(entry.row), inSpace(entry.column), entry.value};
    return assembleLocalProblem(w, readForEachContact(group_ + "/vectors/q"));
  }

  [[nodiscard]] BlockProblem readGlobal() const {
    const ImpliedSize velocities = lengthOf(group_ + "/vectors/f");
    requireFclibShape(file_, group_ + "/M", velocities, velocities);
    requireFclibShape(file_, group_ + "/H", velocities, unknowns_);
    requireFclibLength(file_, group_ + "/vectors/w", unknowns_);

    GlobalProblem global{.mass = readFclibMatrix(file_, group_ + "/M"),
                         .jacobian = readFclibMatrix(file_, group_ + "/H"),
                         .momentum = readFclibVector(file_, group_ + "/vectors/f"),
                         .offset = readForEachContact(group_ + "/vectors/w")};
    for (MatrixEntry& entry : global.jacobian) entry.column = inSpace(entry.column);
    return reduceGlobalProblem(std::move(global));
  }

  [[nodiscard]] std::vector<double> readFriction() const {
    const std::string name = group_ + "/vectors/mu";
    std::vector<double> friction = readFclibVector(file_, name);
    for (std::size_t k = 0; k < friction.size(); ++k) {
      if (friction[k] >= 0) continue;
      throw InputError(
          fmt::format("{}[{}] is {}, but friction cannot be negative", name, k, friction[k]));
    }
    return friction;
  }

 private:
  [[nodiscard]] ImpliedSize lengthOf(const std::string& name) const {
    constexpr std::size_t most = INT_MAX / 3;
    const std::size_t count = file_.length(name);
    if (count > most)
      throw InputError(fmt::format("{} has {} values, but the limit is {}", name, count, most));
    return {static_cast<int>(count), "the length of " + name};
  }

  [[nodiscard]] int inSpace(int index) const {
    return 3 * (index / dimensions_) + index % dimensions_;
  }

  [[nodiscard]] std::vector<Vec3d> readForEachContact(const std::string& name) const {
    const std::vector<double> values = readFclibVector(file_, name);
    std::vector<Vec3d> vectors(values.size() / dimensions_);
    for (int k = 0; k < unknowns_.count; ++k)
      alongAxis(vectors[k / dimensions_], k % dimensions_) = values[k];
    return vectors;
  }

  const Hdf5Reader& file_;
  std::string group_;
  int dimensions_;
  ImpliedSize unknowns_;
};

// Nothing drives the added tangent, so its percussion is zero. Copying the first tangent's diagonal
// entry keeps the block invertible and the solver's step size unchanged.
void addSecondTangents(BlockProblem& problem) {
  for (int row = 0; row < problem.count(); ++row) {
    for (int k = problem.rowStart[row]; k < problem.rowStart[row + 1]; ++k)
      if (problem.columns[k] == row) problem.blocks[k].z.z = problem.blocks[k].y.y;
  }
}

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
  refuseOtherLaws(file, group);

  const FclibProblemReader reader(file, group);
  FclibFile result{.global = group == "/fclib_global",
                   .title = asPrintableLine(file.text(group + "/info/title"))};
  result.problem = result.global ? reader.readGlobal() : reader.readLocal();
  result.problem.friction = reader.readFriction();
  if (hasOverflowed(result.problem))
    throw InputError(fmt::format("{} gives a G or c too large for double precision", group));
  if (reader.isPlanar()) {
    addSecondTangents(result.problem);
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
