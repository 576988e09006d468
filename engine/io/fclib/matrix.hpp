// Reads the vectors and sparse matrices of an FCLIB file. Every error is an InputError that names
// the dataset.
#pragma once

#include <string>
#include <vector>

namespace lockstep {

class Hdf5Reader;

// Values of a matrix's `nz`, which otherwise counts its triplets.
inline constexpr int fclibCompressedColumns = -1;
inline constexpr int fclibCompressedRows = -2;

// Entries may come in any order, and duplicates are summed.
struct MatrixEntry {
  int row;
  int column;
  double value;
};

// A size that the file implies, and its origin for messages, such as "the length of /vectors/f".
struct ImpliedSize {
  int count;
  std::string origin;
};

int readFclibInteger(const Hdf5Reader& file, const std::string& name);
std::vector<double> readFclibVector(const Hdf5Reader& file, const std::string& name);

// These read no array, so that sizes can be compared before anything large is allocated.
void requireFclibLength(const Hdf5Reader& file, const std::string& name, const ImpliedSize& size);
void requireFclibShape(const Hdf5Reader& file, const std::string& matrix, const ImpliedSize& rows,
                       const ImpliedSize& columns);

// From compressed columns, compressed rows or triplets.
std::vector<MatrixEntry> readFclibMatrix(const Hdf5Reader& file, const std::string& matrix);

}  // namespace lockstep
