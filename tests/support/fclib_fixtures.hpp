// Small FCLIB problems with known matrices, and ways to store and check them.
#pragma once

#include <map>

#include "engine/io/fclib/fclib.hpp"
#include "engine/io/file/files.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "sim/core/errors.hpp"
#include "tests/support/file_fixtures.hpp"

namespace lockstep::test::fclib_test {

using Numbers = std::vector<double>;
using DenseRows = std::vector<Numbers>;
using Datasets = std::map<std::string, Numbers>;

enum class Storage { columns, rows, triplets };
inline constexpr std::array everyStorage{Storage::columns, Storage::rows, Storage::triplets};

// Neither is symmetric, so that a transposition shows.
const DenseRows sampleW{{4, 1, 0, 2, 0, 0}, {0, 5, 2, 0, 0, -1}, {3, 0, 6, 0, 0, 0},
                        {0, 0, 0, 7, 1, 0}, {0, 0, 0, 0, 8, 0},  {0, 0, 0, -2, 0, 9}};
const Numbers sampleQ{-1, 2, 3, -4, 5, 6};
// Rows 0 and 2 are coupled, with the inverse {{1, -2}, {-1, 3}}.
const DenseRows sampleM{{3, 0, 2, 0}, {0, 2, 0, 0}, {1, 0, 1, 0}, {0, 0, 0, 4}};
const DenseRows sampleH{
    {1, 0, 0, 0, 0, 0}, {0, 2, 0, 0, 0, 2}, {0, 0, 1, 1, 0, 0}, {0, 0, 0, 0, 2, 0}};
const DenseRows reducedG{{1, 0, -2, -2, 0, 0}, {0, 2, 0, 0, 0, 2}, {-1, 0, 3, 3, 0, 0},
                         {-1, 0, 3, 3, 0, 0},  {0, 0, 0, 0, 1, 0}, {0, 2, 0, 0, 0, 2}};
const Numbers reducedC{-6, 4, 11, 4, 7, 8};

// As untidily as the format allows: indices descend, every entry comes in two halves, and the
// arrays end in rubbish.
inline void putMatrix(Datasets& file, const std::string& name, const DenseRows& matrix,
                      Storage storage) {
  const int m = static_cast<int>(matrix.size());
  const int n = static_cast<int>(matrix[0].size());
  const bool byRows = storage == Storage::rows;
  const bool triplets = storage == Storage::triplets;
  Numbers p(triplets ? 0 : 1);
  Numbers i;
  Numbers x;
  for (int line = 0; line < (byRows ? m : n); ++line) {
    for (int index = (byRows ? n : m) - 1; index >= 0; --index) {
      const double value = byRows ? matrix[line][index] : matrix[index][line];
      if (value == 0) continue;
      if (triplets) p.insert(p.end(), 2, line);
      i.insert(i.end(), 2, index);
      x.insert(x.end(), 2, value / 2);
    }
    if (!triplets) p.push_back(static_cast<double>(x.size()));
  }
  file[name + "/m"] = {1.0 * m};
  file[name + "/n"] = {1.0 * n};
  file[name + "/nz"] = {triplets ? static_cast<double>(x.size()) : byRows ? -2 : -1};
  file[name + "/nzmax"] = {1000};
  i.push_back(-7);
  x.push_back(NAN);
  file[name + "/p"] = p;
  file[name + "/i"] = i;
  file[name + "/x"] = x;
}

inline Datasets localSample(Storage storage = Storage::columns) {
  Datasets file{{"/fclib_local/spacedim", {3}},
                {"/fclib_local/vectors/q", sampleQ},
                {"/fclib_local/vectors/mu", {0.25, 0.5}}};
  putMatrix(file, "/fclib_local/W", sampleW, storage);
  return file;
}

inline Datasets globalSample(Storage storage = Storage::columns, const DenseRows& mass = sampleM) {
  Datasets file{{"/fclib_global/spacedim", {3}},
                {"/fclib_global/vectors/f", {1, 2, 3, 4}},
                {"/fclib_global/vectors/w", sampleQ},
                {"/fclib_global/vectors/mu", {0.25, 0.5}}};
  putMatrix(file, "/fclib_global/M", mass, storage);
  putMatrix(file, "/fclib_global/H", sampleH, storage);
  return file;
}

// Contact k joins the bodies k and `other(k)`, which have three degrees of freedom each.
inline Datasets manyBodies(int contacts, const std::function<int(int)>& other) {
  const double velocities = 3 * (contacts + 1);
  Datasets file{{"/fclib_global/spacedim", {3}},
                {"/fclib_global/vectors/f", Numbers(3 * (contacts + 1))},
                {"/fclib_global/vectors/w", Numbers(3 * contacts)},
                {"/fclib_global/vectors/mu", Numbers(contacts)},
                {"/fclib_global/M/m", {velocities}},
                {"/fclib_global/M/n", {velocities}},
                {"/fclib_global/M/nz", {velocities}},
                {"/fclib_global/H/m", {velocities}},
                {"/fclib_global/H/n", {3.0 * contacts}},
                {"/fclib_global/H/nz", {6.0 * contacts}}};
  Numbers diagonal;
  for (int k = 0; k < velocities; ++k) diagonal.push_back(k);
  file["/fclib_global/M/i"] = file["/fclib_global/M/p"] = diagonal;
  file["/fclib_global/M/x"] = Numbers(diagonal.size(), 1);
  Numbers& rows = file["/fclib_global/H/i"];
  Numbers& columns = file["/fclib_global/H/p"];
  for (int k = 0; k < 3 * contacts; ++k) {
    rows.push_back(k);
    rows.push_back(3 * other(k / 3) + k % 3);
    columns.insert(columns.end(), 2, k);
  }
  file["/fclib_global/H/x"] = Numbers(rows.size(), 1);
  return file;
}

inline Datasets replacing(Datasets file, const std::string& name, Numbers values) {
  file[name] = std::move(values);
  return file;
}

inline Datasets replacing(Datasets file, const std::string& name, int index, double value) {
  file.at(name).at(index) = value;
  return file;
}

struct Hdf5Encoding {
  hid_t integer = H5T_STD_I32LE;
  hid_t real = H5T_IEEE_F64LE;
  bool scalarsAndCompression = false;
};

inline void saveDatasets(const Datasets& datasets, const Hdf5Encoding& encoding = {}) {
  const Hdf5Handle file(H5Fcreate("in.hdf5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
  const Hdf5Handle linking(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(*linking, 1);
  for (const auto& [name, values] : datasets) {
    const bool real = name.ends_with("/x") || name.find("/vectors/") != std::string::npos;
    const hsize_t length = values.size();
    const bool scalar = encoding.scalarsAndCompression && length == 1;
    const Hdf5Handle space(scalar ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &length, nullptr));
    const Hdf5Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    if (encoding.scalarsAndCompression && !scalar) {
      H5Pset_chunk(*creation, 1, &length);
      H5Pset_deflate(*creation, 6);
    }
    const Hdf5Handle dataset(H5Dcreate2(*file, name.c_str(),
                                        real ? encoding.real : encoding.integer, *space, *linking,
                                        *creation, H5P_DEFAULT));
    ASSERT_GE(H5Dwrite(*dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()),
              0);
  }
}

inline FclibFile readDatasets(const Datasets& datasets, const Hdf5Encoding& encoding = {}) {
  saveDatasets(datasets, encoding);
  return readFclib("in.hdf5");
}

inline std::string fclibRefusal(const std::filesystem::path& path) {
  testing::internal::CaptureStderr();
  std::string message = "no InputError was thrown";
  try {
    readFclib(path);
  } catch (const InputError& error) {
    message = error.what();
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_THAT(message, testing::StartsWith(path.string() + ": "));
  return message;
}

inline void expectFclibRefusal(const Datasets& datasets, const std::string& cause) {
  saveDatasets(datasets);
  EXPECT_THAT(fclibRefusal("in.hdf5"), HasSubstr(cause));
}

inline Numbers scalarsOf(const std::vector<Vec3d>& vectors) {
  Numbers scalars;
  for (const Vec3d& v : vectors) scalars.insert(scalars.end(), {v.x, v.y, v.z});
  return scalars;
}

inline void expectOrderedBlocks(const BlockProblem& problem) {
  ASSERT_EQ(problem.rowStart.size(), problem.constant.size() + 1);
  for (int row = 0; row < problem.count(); ++row) {
    const std::vector columns(problem.columns.begin() + problem.rowStart[row],
                              problem.columns.begin() + problem.rowStart[row + 1]);
    EXPECT_EQ(std::ranges::adjacent_find(columns, std::greater_equal()), columns.end());
    EXPECT_THAT(columns, testing::Contains(row));
  }
}

inline void expectProblem(const BlockProblem& problem, const DenseRows& g, const Numbers& c) {
  const auto near = [](const Numbers& wanted) {
    return testing::Pointwise(testing::DoubleNear(1e-13), wanted);
  };
  expectOrderedBlocks(problem);
  ASSERT_THAT(scalarsOf(problem.constant), near(c));
  DenseRows dense(c.size(), Numbers(c.size()));
  for (int row = 0; row < problem.count(); ++row) {
    for (int k = problem.rowStart[row]; k < problem.rowStart[row + 1]; ++k) {
      const Mat3<double>& block = problem.blocks[k];
      const Numbers nine = scalarsOf({block.x, block.y, block.z});
      for (int e = 0; e < 9; ++e) dense[3 * row + e / 3][3 * problem.columns[k] + e % 3] = nine[e];
    }
  }
  for (std::size_t row = 0; row < c.size(); ++row) EXPECT_THAT(dense[row], near(g[row])) << row;
  EXPECT_EQ(problem.friction, (Numbers{0.25, 0.5}));
}

class Fclib : public InScratchFolder {};

}  // namespace lockstep::test::fclib_test
