// What the reader and the writer share in calling the HDF5 library.
#pragma once

#include <array>
#include <mutex>
#include <string>

#include "engine/io/hdf5/hdf5.hpp"

namespace lockstep {

constexpr std::size_t rowsInBlock = 1 << 16;

// Not every build of HDF5 is thread-safe, so all calls hold this lock. It is held for at most one
// block of rows, so that a long save does not block other threads.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lockHdf5();

// Why the last HDF5 call failed. The next call clears the error.
std::string lastHdf5Error();

hid_t nativeType(Hdf5Number number);

// Locking fails on some network disks, and on a file that a notebook has left open.
hid_t accessWithoutLocks();

// Selects some rows of a dataset. The memory space gets the same shape, because otherwise HDF5 maps
// the elements one by one, which is slow.
struct RowSelection {
  RowSelection(const Hdf5Handle& dataset, hsize_t first, hsize_t count, hsize_t width)
      : inFile(H5Dget_space(*dataset)), inMemory(H5Screate(H5S_SIMPLE)) {
    const int rank = H5Sget_simple_extent_ndims(*inFile);
    const hsize_t perRow = rank == 1 ? width : 1;
    const std::array<hsize_t, 2> start{first * perRow, 0};
    const std::array<hsize_t, 2> extents{count * perRow, width};
    H5Sselect_hyperslab(*inFile, H5S_SELECT_SET, start.data(), nullptr, extents.data(), nullptr);
    H5Sset_extent_simple(*inMemory, rank, extents.data(), nullptr);
  }

  Hdf5Handle inFile;
  Hdf5Handle inMemory;
};

}  // namespace lockstep
