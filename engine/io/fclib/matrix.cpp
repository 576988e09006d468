#include "engine/io/fclib/matrix.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "engine/io/hdf5/hdf5.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

// Reads the first `count` values. An array may be longer, with garbage at its end, so `nzmax` is
// never needed.
std::vector<double> readLeading(const Hdf5Reader& file, const std::string& name,
                                std::size_t count) {
  std::vector<double> values = file.numbers(name);
  values.resize(count);
  for (std::size_t k = 0; k < count; ++k) {
    if (!std::isfinite(values[k]))
      throw InputError(fmt::format("{}[{}] is {}, which is not finite", name, k, values[k]));
  }
  return values;
}

std::vector<int> readWholeNumbers(const Hdf5Reader& file, const std::string& name,
                                  std::size_t count, int lowest, int highest) {
  std::vector<int> numbers;
  numbers.reserve(count);
  for (const double value : readLeading(file, name, count)) {
    if (value < lowest || value > highest || value != std::floor(value)) {
      throw InputError(fmt::format("{}[{}] is {}, but must be a whole number from {} to {}", name,
                                   numbers.size(), value, lowest, highest));
    }
    numbers.push_back(static_cast<int>(value));
  }
  return numbers;
}

void requireAtLeast(const Hdf5Reader& file, const std::string& name, std::size_t count) {
  if (file.length(name) >= count) return;
  throw InputError(
      fmt::format("{} has {} values, but the matrix needs {}", name, file.length(name), count));
}

// Where each of the compressed rows or columns starts, and where the last one ends.
std::vector<int> readPointers(const Hdf5Reader& file, const std::string& name, std::size_t lines) {
  requireAtLeast(file, name, lines + 1);
  std::vector<int> starts = readWholeNumbers(file, name, lines + 1, 0, INT_MAX);
  if (starts[0] != 0)
    throw InputError(fmt::format("{} starts at {}, but FCLIB counts from 0", name, starts[0]));
  const auto drop = std::ranges::is_sorted_until(starts);
  if (drop != starts.end()) {
    throw InputError(fmt::format("{}[{}] is {} after {}, but pointers must ascend", name,
                                 drop - starts.begin(), *drop, drop[-1]));
  }
  return starts;
}

// The row or column of each entry.
std::vector<int> expandPointers(const std::vector<int>& starts) {
  std::vector<int> lines;
  lines.reserve(starts.back());
  for (std::size_t next = 1; next < starts.size(); ++next)
    lines.resize(starts[next], static_cast<int>(next - 1));
  return lines;
}

}  // namespace

int readFclibInteger(const Hdf5Reader& file, const std::string& name) {
  if (file.length(name) != 1)
    throw InputError(fmt::format("{} has {} values instead of one", name, file.length(name)));
  return readWholeNumbers(file, name, 1, INT_MIN, INT_MAX)[0];
}

std::vector<double> readFclibVector(const Hdf5Reader& file, const std::string& name) {
  return readLeading(file, name, file.length(name));
}

void requireFclibLength(const Hdf5Reader& file, const std::string& name, const ImpliedSize& size) {
  if (file.length(name) == static_cast<std::size_t>(size.count)) return;
  throw InputError(fmt::format("{} has {} values, but {} is {}", name, file.length(name),
                               size.origin, size.count));
}

void requireFclibShape(const Hdf5Reader& file, const std::string& matrix, const ImpliedSize& rows,
                       const ImpliedSize& columns) {
  const auto require = [&](const std::string& name, const ImpliedSize& size) {
    const int stated = readFclibInteger(file, name);
    if (stated != size.count)
      throw InputError(
          fmt::format("{} is {}, but {} is {}", name, stated, size.origin, size.count));
  };
  require(matrix + "/m", rows);
  require(matrix + "/n", columns);
}

std::vector<MatrixEntry> readFclibMatrix(const Hdf5Reader& file, const std::string& matrix) {
  const int rows = readFclibInteger(file, matrix + "/m");
  const int columns = readFclibInteger(file, matrix + "/n");
  const int storage = readFclibInteger(file, matrix + "/nz");
  if (storage < fclibCompressedRows) {
    throw InputError(fmt::format(
        "{}/nz is {}, but must be -1 (CSC), -2 (CSR) or a number of triplets", matrix, storage));
  }

  // `p` gives the column and `i` the row, except in compressed-row form. That holds for triplets
  // too, although fclib.h says the reverse.
  const bool byRows = storage == fclibCompressedRows;
  const bool compressed = byRows || storage == fclibCompressedColumns;
  const int pRange = byRows ? rows : columns;
  const int iRange = byRows ? columns : rows;

  std::vector<int> starts;
  if (compressed) starts = readPointers(file, matrix + "/p", pRange);
  const int count = compressed ? starts.back() : storage;
  if (!compressed) requireAtLeast(file, matrix + "/p", count);
  requireAtLeast(file, matrix + "/i", count);
  requireAtLeast(file, matrix + "/x", count);
  requireMemory(matrix, 2.0 * count * sizeof(MatrixEntry), "the host", usableHostMemory());

  const std::vector<int> p = compressed
                                 ? expandPointers(starts)
                                 : readWholeNumbers(file, matrix + "/p", count, 0, pRange - 1);
  const std::vector<int> i = readWholeNumbers(file, matrix + "/i", count, 0, iRange - 1);
  const std::vector<double> x = readLeading(file, matrix + "/x", count);
  std::vector<MatrixEntry> entries(count);
  for (int k = 0; k < count; ++k)
    entries[k] = byRows ? MatrixEntry{p[k], i[k], x[k]} : MatrixEntry{i[k], p[k], x[k]};
  return entries;
}

}  // namespace lockstep
