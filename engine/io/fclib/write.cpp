#include <fmt/core.h>

#include <climits>
#include <numeric>

#include "engine/io/fclib/fclib.hpp"
#include "engine/io/fclib/matrix.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"
#include "sim/core/scene_data.hpp"

namespace lockstep {
namespace {

std::vector<double> asScalars(std::span<const Vec3d> vectors) {
  std::vector<double> scalars;
  for (const Vec3d& v : vectors) scalars.insert(scalars.end(), {v.x, v.y, v.z});
  return scalars;
}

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
  throw InputError(
      "this problem has joints, or rolling or spinning friction, and Lockstep writes only contacts "
      "and ropes as FCLIB");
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

// Writes compressed columns, the only storage for which libfclib's merit function is correct.
void addCompressedColumns(Hdf5Writer& file, const std::string& matrix,
                          const BlockProblem& problem) {
  const int size = 3 * problem.count();
  std::vector<int> starts(size + 1);
  for (const int column : problem.columns)
    for (int axis = 0; axis < 3; ++axis) starts[3 * column + axis + 1] += 3;
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<int> rows(starts.back());
  std::vector<double> values(starts.back());
  std::vector<int> next = starts;
  for (int row = 0; row < size; ++row) {
    for (int k = problem.rowStart[row / 3]; k < problem.rowStart[row / 3 + 1]; ++k) {
      for (int axis = 0; axis < 3; ++axis) {
        const int place = next[3 * problem.columns[k] + axis]++;
        rows[place] = row;
        values[place] = alongAxis(alongAxis(problem.blocks[k], row % 3), axis);
      }
    }
  }

  file.add(matrix + "/m", size);
  file.add(matrix + "/n", size);
  file.add(matrix + "/nz", fclibCompressedColumns);
  file.add(matrix + "/nzmax", starts.back());
  file.add(matrix + "/p", starts);
  file.add(matrix + "/i", rows);
  file.add(matrix + "/x", values);
}

}  // namespace

void requireFitForFclib(const World& world) {
  if (sceneDataOf(world).needsCouples()) refuseOtherBlocks();
}

void writeFclib(const std::filesystem::path& path, const BlockProblem& problem,
                std::span<const Vec3d> guess, std::string_view title) {
  if (!guess.empty() && guess.size() != problem.constant.size())
    throw std::invalid_argument("a guess needs one percussion for each contact");
  if (!problem.bounds.empty()) refuseOtherBlocks();
  requireWritable(path);
  requireRoomToWrite(path, problem);

  Hdf5Writer file;
  file.add("/fclib_local/spacedim", 3);
  addCompressedColumns(file, "/fclib_local/W", problem);
  file.add("/fclib_local/vectors/q", asScalars(problem.constant));
  file.add("/fclib_local/vectors/mu", problem.friction);
  file.addText("/fclib_local/info/title", std::string(title));
  file.addText("/fclib_local/info/description", "Written by Lockstep.");
  file.addText("/fclib_local/info/math_info", "W may be singular, so r need not be unique.");
  if (!guess.empty()) {
    file.add("/guesses/number_of_guesses", 1);
    file.add("/guesses/1/r", asScalars(guess));
    file.add("/guesses/1/u", asScalars(velocitiesUnder(problem, guess)));
  }
  file.save(path);
}

}  // namespace lockstep
