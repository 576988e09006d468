#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <numeric>

#include "engine/io/fclib/assemble.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

// ξ = G P + c
std::vector<Vec3d> velocitiesUnder(const BlockProblem& problem,
                                   std::span<const Vec3d> percussions) {
  std::vector<Vec3d> velocities = problem.constant;
  for (int row = 0; row < problem.count(); ++row) {
    for (int k = problem.rowStart[row]; k < problem.rowStart[row + 1]; ++k)
      velocities[row] += problem.blocks[k] * percussions[problem.columns[k]];
  }
  return velocities;
}

[[noreturn]] void refuseOtherBlocks() {
  throw InputError("this problem has motors or spinning friction, and FCLIB has no laws for those");
}

void requireRoomToWrite(const std::filesystem::path& path, const BlockProblem& problem) {
  const std::size_t entries = 9 * problem.blocks.size();
  if (entries > INT_MAX) {
    throw InputError(fmt::format("cannot write {}: G has {} entries, but FCLIB counts only to {}",
                                 path.string(), entries, INT_MAX));
  }
  // The file's contents are in memory twice while it is saved.
  requireMemory("writing " + path.string(), 2.0 * entries * (sizeof(int) + sizeof(double)),
                "the host", usableHostMemory());
}

// Which of a problem's rows are FCLIB's unknowns. The others are idle.
class UnknownsOfRows {
 public:
  static constexpr int idle = -1;

  explicit UnknownsOfRows(const BlockProblem& problem)
      : laws_{.layout = {.rolling = std::ranges::any_of(problem.bounds, resistsRolling)}},
        unknowns_(3 * problem.constant.size(), idle) {
    FclibLayout& layout = laws_.layout;
    std::vector<int> equalityRows;
    for (int k = 0; k < problem.count(); ++k) {
      const Bounds<double> bounds = problem.bounds.empty() ? Bounds<double>{} : problem.bounds[k];
      const bool isFree = bounds.lower == -HUGE_VAL && bounds.upper == HUGE_VAL;
      const bool isZero = bounds.lower == 0 && bounds.upper == 0;
      if (bounds.isContact()) {
        for (int axis = 0; axis < 3; ++axis)
          unknowns_[3 * k + axis] = layout.contactUnknowns() + axis;
        ++layout.contacts;
        laws_.friction.push_back(problem.friction[k]);
        laws_.rollingFriction.push_back(0);
      } else if (isZero && bounds.bearer != noBearer) {
        if (!layout.rolling) continue;
        const int first = unknowns_[3 * static_cast<std::size_t>(bounds.bearer)];
        for (int axis = 1; axis < 3; ++axis) unknowns_[3 * k + axis] = first + 2 + axis;
        laws_.rollingFriction[first / layout.unknownsPerContact()] = bounds.radius;
      } else if ((isZero || isFree) && (bounds.radius == 0 || bounds.radius == HUGE_VAL)) {
        for (int axis = 0; axis < 3; ++axis) {
          if ((axis == 0 ? isFree : bounds.radius > 0) && !isBlank(problem, k, axis))
            equalityRows.push_back(3 * k + axis);
        }
      } else {
        refuseOtherBlocks();
      }
    }
    for (const int row : equalityRows)
      unknowns_[row] = layout.contactUnknowns() + layout.equalities++;
  }

  [[nodiscard]] const FclibLaws& laws() const { return laws_; }
  [[nodiscard]] int of(int block, int axis) const { return unknowns_[3 * block + axis]; }

  // The values of the contacts' unknowns, and those of the equalities'.
  [[nodiscard]] std::array<std::vector<double>, 2> split(std::span<const Vec3d> vectors) const {
    const int first = laws_.layout.contactUnknowns();
    std::array parts{std::vector<double>(first), std::vector<double>(laws_.layout.equalities)};
    for (int row = 0; row < std::ssize(unknowns_); ++row) {
      const int unknown = unknowns_[row];
      if (unknown == idle) continue;
      (unknown < first ? parts[0][unknown] : parts[1][unknown - first]) =
          alongAxis(vectors[row / 3], row % 3);
    }
    return parts;
  }

 private:
  static bool resistsRolling(const Bounds<double>& bounds) {
    return bounds.bearer != noBearer && bounds.radius > 0;
  }
  // A joint that holds fewer than six freedoms fills its blocks with such rows.
  static bool isBlank(const BlockProblem& problem, int block, int axis) {
    for (int k = problem.rowStart[block]; k < problem.rowStart[block + 1]; ++k)
      if (!(alongAxis(problem.blocks[k], axis) == Vec3d{})) return false;
    return alongAxis(problem.constant[block], axis) == 0;
  }

  FclibLaws laws_;
  std::vector<int> unknowns_;
};

struct UnknownRange {
  int first;
  int count;

  [[nodiscard]] bool has(int unknown) const { return unknown >= first && unknown < first + count; }
};

// Writes a part of G as compressed columns, the only storage for which libfclib's merit function is
// correct.
void addCompressedColumns(Hdf5Writer& file, const std::string& matrix, const BlockProblem& problem,
                          const UnknownsOfRows& unknowns, UnknownRange rowRange,
                          UnknownRange columnRange) {
  const auto forEachEntry = [&](auto visit) {
    for (int scalar = 0; scalar < 3 * problem.count(); ++scalar) {
      const int row = unknowns.of(scalar / 3, scalar % 3);
      if (!rowRange.has(row)) continue;
      for (int k = problem.rowStart[scalar / 3]; k < problem.rowStart[scalar / 3 + 1]; ++k) {
        for (int axis = 0; axis < 3; ++axis) {
          const int column = unknowns.of(problem.columns[k], axis);
          if (!columnRange.has(column)) continue;
          visit(MatrixEntry{row - rowRange.first, column - columnRange.first,
                            alongAxis(alongAxis(problem.blocks[k], scalar % 3), axis)});
        }
      }
    }
  };
  std::vector<int> starts(columnRange.count + 1);
  forEachEntry([&](const MatrixEntry& entry) { ++starts[entry.column + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<int> rows(starts.back());
  std::vector<double> values(starts.back());
  std::vector<int> next = starts;
  forEachEntry([&](const MatrixEntry& entry) {
    const int place = next[entry.column]++;
    rows[place] = entry.row;
    values[place] = entry.value;
  });

  file.add(matrix + "/m", rowRange.count);
  file.add(matrix + "/n", columnRange.count);
  file.add(matrix + "/nz", fclibCompressedColumns);
  file.add(matrix + "/nzmax", starts.back());
  file.add(matrix + "/p", starts);
  file.add(matrix + "/i", rows);
  file.add(matrix + "/x", values);
}

}  // namespace

void requireFitForFclib(const World& world) {
  const auto spins = [](const auto& each) { return each.surface.spinning > 0; };
  const auto drives = [](const Joint& each) {
    return each.motor.least != 0 || each.motor.most != 0;
  };
  if (std::ranges::any_of(world.materials, spins) ||
      std::ranges::any_of(world.materialPairs, spins) || std::ranges::any_of(world.joints, drives))
    refuseOtherBlocks();
}

void writeFclib(const std::filesystem::path& path, const BlockProblem& problem,
                std::span<const Vec3d> guess, std::string_view title) {
  if (!guess.empty() && guess.size() != problem.constant.size())
    throw std::invalid_argument("a guess needs one percussion for each contact");
  const UnknownsOfRows unknowns(problem);
  requireWritable(path);
  requireRoomToWrite(path, problem);

  const auto& [layout, friction, rollingFriction] = unknowns.laws();
  const UnknownRange contacts{0, layout.contactUnknowns()};
  const UnknownRange equalities{contacts.count, layout.equalities};
  const std::string group = layout.rolling ? "/fclib_local_rolling" : "/fclib_local";
  const auto [q, s] = unknowns.split(problem.constant);
  Hdf5Writer file;
  file.add(group + "/spacedim", layout.unknownsPerContact());
  addCompressedColumns(file, group + "/W", problem, unknowns, contacts, contacts);
  file.add(group + "/vectors/q", q);
  file.add(group + "/vectors/mu", friction);
  if (layout.rolling) file.add(group + "/vectors/mu_r", rollingFriction);
  if (layout.equalities > 0) {
    addCompressedColumns(file, group + "/V", problem, unknowns, contacts, equalities);
    addCompressedColumns(file, group + "/R", problem, unknowns, equalities, equalities);
    file.add(group + "/vectors/s", s);
  }
  file.addText(group + "/info/title", std::string(title));
  file.addText(group + "/info/description", "Written by Lockstep.");
  file.addText(group + "/info/math_info", "W may be singular, so r need not be unique.");
  if (!guess.empty()) {
    const auto [r, multipliers] = unknowns.split(guess);
    file.add("/guesses/number_of_guesses", 1);
    file.add("/guesses/1/r", r);
    file.add("/guesses/1/u", unknowns.split(velocitiesUnder(problem, guess)).front());
    if (layout.equalities > 0) file.add("/guesses/1/l", multipliers);
  }
  file.save(path);
}

}  // namespace lockstep
