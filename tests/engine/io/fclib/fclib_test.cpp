#include "engine/io/fclib/fclib.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

extern "C" {
#include <fclib.h>
}

#include <csignal>
#include <map>

#include "engine/io/file/files.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "sim/core/errors.hpp"
#include "tests/support/file_fixtures.hpp"

namespace lockstep::test {
namespace {

using Numbers = std::vector<double>;
using DenseRows = std::vector<Numbers>;
using Datasets = std::map<std::string, Numbers>;

enum class Storage { columns, rows, triplets };
constexpr std::array everyStorage{Storage::columns, Storage::rows, Storage::triplets};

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
void putMatrix(Datasets& file, const std::string& name, const DenseRows& matrix, Storage storage) {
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

Datasets localSample(Storage storage = Storage::columns) {
  Datasets file{{"/fclib_local/spacedim", {3}},
                {"/fclib_local/vectors/q", sampleQ},
                {"/fclib_local/vectors/mu", {0.25, 0.5}}};
  putMatrix(file, "/fclib_local/W", sampleW, storage);
  return file;
}

Datasets globalSample(Storage storage = Storage::columns, const DenseRows& mass = sampleM) {
  Datasets file{{"/fclib_global/spacedim", {3}},
                {"/fclib_global/vectors/f", {1, 2, 3, 4}},
                {"/fclib_global/vectors/w", sampleQ},
                {"/fclib_global/vectors/mu", {0.25, 0.5}}};
  putMatrix(file, "/fclib_global/M", mass, storage);
  putMatrix(file, "/fclib_global/H", sampleH, storage);
  return file;
}

// Contact k joins the bodies k and `other(k)`, which have three degrees of freedom each.
Datasets manyBodies(int contacts, const std::function<int(int)>& other) {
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

Datasets replacing(Datasets file, const std::string& name, Numbers values) {
  file[name] = std::move(values);
  return file;
}

Datasets replacing(Datasets file, const std::string& name, int index, double value) {
  file.at(name).at(index) = value;
  return file;
}

struct Hdf5Encoding {
  hid_t integer = H5T_STD_I32LE;
  hid_t real = H5T_IEEE_F64LE;
  bool scalarsAndCompression = false;
};

void saveDatasets(const Datasets& datasets, const Hdf5Encoding& encoding = {}) {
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

FclibFile readDatasets(const Datasets& datasets, const Hdf5Encoding& encoding = {}) {
  saveDatasets(datasets, encoding);
  return readFclib("in.hdf5");
}

std::string fclibRefusal(const std::filesystem::path& path) {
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

void expectFclibRefusal(const Datasets& datasets, const std::string& cause) {
  saveDatasets(datasets);
  EXPECT_THAT(fclibRefusal("in.hdf5"), HasSubstr(cause));
}

Numbers scalarsOf(const std::vector<Vec3d>& vectors) {
  Numbers scalars;
  for (const Vec3d& v : vectors) scalars.insert(scalars.end(), {v.x, v.y, v.z});
  return scalars;
}

void expectOrderedBlocks(const BlockProblem& problem) {
  ASSERT_EQ(problem.rowStart.size(), problem.constant.size() + 1);
  for (int row = 0; row < problem.count(); ++row) {
    const std::vector columns(problem.columns.begin() + problem.rowStart[row],
                              problem.columns.begin() + problem.rowStart[row + 1]);
    EXPECT_EQ(std::ranges::adjacent_find(columns, std::greater_equal()), columns.end());
    EXPECT_THAT(columns, testing::Contains(row));
  }
}

void expectProblem(const BlockProblem& problem, const DenseRows& g, const Numbers& c) {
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

// libfclib frees only what the problem points to.
void deleteProblem(fclib_local* problem) {
  fclib_delete_local(problem);
  std::free(problem);
}

class Fclib : public InScratchFolder {};

TEST_F(Fclib, ReadsLocalProblemsInEveryStorage) {
  for (const Storage storage : everyStorage) {
    const FclibFile file = readDatasets(localSample(storage));
    expectProblem(file.problem, sampleW, sampleQ);
    EXPECT_FALSE(file.global);
    EXPECT_EQ(file.title, "");
    EXPECT_TRUE(file.warnings.empty());
    EXPECT_TRUE(looksLikeFclib("in.hdf5"));
  }
}

TEST_F(Fclib, ReducesGlobalProblemsInEveryStorage) {
  for (const Storage storage : everyStorage) {
    const FclibFile file = readDatasets(globalSample(storage));
    expectProblem(file.problem, reducedG, reducedC);
    EXPECT_TRUE(file.global);
  }
}

TEST_F(Fclib, ReadsOtherWidthsByteOrdersAndLayouts) {
  for (const Hdf5Encoding& encoding : {Hdf5Encoding{H5T_STD_I64BE, H5T_IEEE_F32BE, true},
                                       Hdf5Encoding{H5T_IEEE_F64LE, H5T_IEEE_F64BE, false}}) {
    expectProblem(readDatasets(localSample(), encoding).problem, sampleW, sampleQ);
  }
}

TEST_F(Fclib, GivesEveryContactADiagonalBlock) {
  const Datasets empty = replacing(localSample(Storage::triplets), "/fclib_local/W/nz", {0});
  expectProblem(readDatasets(empty).problem, DenseRows(6, Numbers(6)), sampleQ);
}

TEST_F(Fclib, EmbedsPlanarProblems) {
  const DenseRows planar{{4, 1, 2, 0}, {0, 5, 0, 3}, {0, 0, 6, 0}, {0, 0, 1, 7}};
  const DenseRows embedded{{4, 1, 0, 2, 0, 0}, {0, 5, 0, 0, 3, 0}, {0, 0, 5, 0, 0, 0},
                           {0, 0, 0, 6, 0, 0}, {0, 0, 0, 1, 7, 0}, {0, 0, 0, 0, 0, 7}};
  Datasets local = replacing(localSample(), "/fclib_local/spacedim", {2});
  local["/fclib_local/vectors/q"] = {1, 2, 3, 4};
  putMatrix(local, "/fclib_local/W", planar, Storage::rows);
  const FclibFile file = readDatasets(local);
  expectProblem(file.problem, embedded, {1, 2, 0, 3, 4, 0});
  EXPECT_THAT(file.warnings, testing::ElementsAre(HasSubstr("in.hdf5: the problem is two-dim")));

  Datasets global = replacing(globalSample(), "/fclib_global/spacedim", {2});
  global["/fclib_global/vectors/w"] = {0, 0, 0, 1};
  putMatrix(global, "/fclib_global/H", sampleM, Storage::rows);  // so that G = Mᵀ
  expectProblem(readDatasets(global).problem,
                {{3, 0, 0, 1, 0, 0},
                 {0, 2, 0, 0, 0, 0},
                 {0, 0, 2, 0, 0, 0},
                 {2, 0, 0, 1, 0, 0},
                 {0, 0, 0, 0, 4, 0},
                 {0, 0, 0, 0, 0, 4}},
                {-7, 2, 0, -2, 5, 0});
}

TEST_F(Fclib, KeepsALongChainSparse) {
  constexpr int contacts = 100'000;
  const BlockProblem chain =
      readDatasets(manyBodies(contacts, [](int k) { return k + 1; })).problem;
  EXPECT_EQ(chain.blocks.size(), 3U * contacts - 2);
}

TEST_F(Fclib, RefusesAGThatWouldNotFit) {
  constexpr int contacts = 100'000;
  expectFclibRefusal(manyBodies(contacts, [](int) { return contacts; }),
                     "would take 760 GB, but the host has");
}

TEST_F(Fclib, RefusesOtherFiles) {
  write("text.hdf5", "x y z\n");
  write("empty.hdf5", "");
  saveDatasets(localSample());
  write("short.hdf5", readFile("in.hdf5").substr(0, 3000));
  saveDatasets({{"/PartType1/Masses", {1}}});
  const std::map<std::string, std::string> causes{
      {"absent.hdf5", "No such file"},   {".", "a folder"},
      {"text.hdf5", "not an HDF5 file"}, {"empty.hdf5", "not an HDF5 file"},
      {"short.hdf5", "it is cut short"}, {"in.hdf5", "HDF5 but not FCLIB"}};
  for (const auto& [path, cause] : causes) {
    EXPECT_THAT(fclibRefusal(path), HasSubstr(cause));
    EXPECT_FALSE(looksLikeFclib(path)) << path;
  }
}

using GlFclib = Fclib;

TEST_F(GlFclib, AFileThatIsCutShortOpensNoWindow) {
  saveDatasets(localSample());
  write("cut.hdf5", readFile("in.hdf5").substr(0, 3000));
  const Outcome outcome = shell("$L cut.hdf5 --json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("cut short"));
}

TEST_F(Fclib, RefusesOtherLaws) {
  expectFclibRefusal({{"/fclib_global_rolling/spacedim", {5}}}, "rolling friction");
  EXPECT_TRUE(looksLikeFclib("in.hdf5"));
  expectFclibRefusal(replacing(localSample(), "/fclib_local/V/n", {1}), "/V adds equality");
  expectFclibRefusal(replacing(globalSample(), "/fclib_global/G/n", {1}), "/G adds equality");
  expectFclibRefusal(replacing(globalSample(), "/fclib_global/vectors/b", {0}), "/b adds equality");
  expectFclibRefusal(replacing(localSample(), "/fclib_local/spacedim", {4}), "/spacedim is 4");
}

TEST_F(Fclib, NamesEachMissingDataset) {
  for (const Datasets& whole : {localSample(), globalSample()}) {
    for (const auto& [name, values] : whole) {
      if (name.ends_with("/nzmax")) continue;
      Datasets lacking = whole;
      lacking.erase(name);
      expectFclibRefusal(lacking, name + " is missing");
    }
  }
}

TEST_F(Fclib, RefusesSizesThatDisagree) {
  const Datasets local = localSample();
  const Datasets global = globalSample(Storage::triplets);
  expectFclibRefusal(replacing(local, "/fclib_local/W/m", {2e9}),
                     "/W/m is 2000000000, but 3 times the length of /fclib_local/vectors/mu is 6");
  expectFclibRefusal(replacing(local, "/fclib_local/W/n", {6, 6}), "/W/n has 2 values");
  expectFclibRefusal(replacing(local, "/fclib_local/vectors/q", {1}), "/q has 1 values");
  expectFclibRefusal(replacing(local, "/fclib_local/W/p", {0, 2}), "/W/p has 2 values");
  expectFclibRefusal(replacing(local, "/fclib_local/W/p", 6, 2e9), "/W/i has 27 values");
  expectFclibRefusal(replacing(local, "/fclib_local/W/x", {1, 2}), "/W/x has 2 values");
  expectFclibRefusal(replacing(global, "/fclib_global/M/nz", {2e9}), "/M/p has 12 values");
  expectFclibRefusal(replacing(global, "/fclib_global/H/m", {5}), "/H/m is 5");
  expectFclibRefusal(replacing(global, "/fclib_global/vectors/w", {}), "/w has 0 values");
}

TEST_F(Fclib, RefusesBadValues) {
  const Datasets local = localSample();
  const Datasets global = globalSample(Storage::triplets);
  expectFclibRefusal(replacing(local, "/fclib_local/W/nz", {-3}), "/W/nz is -3");
  expectFclibRefusal(replacing(local, "/fclib_local/W/i", 1, 6), "/W/i[1] is 6");
  expectFclibRefusal(replacing(global, "/fclib_global/H/i", 0, 4), "/H/i[0] is 4");
  expectFclibRefusal(replacing(global, "/fclib_global/H/p", 2, -1), "/H/p[2] is -1");
  expectFclibRefusal(replacing(local, "/fclib_local/W/p", 0, 1), "/W/p starts at 1");
  expectFclibRefusal(replacing(local, "/fclib_local/W/p", 2, 1), "pointers must ascend");
  expectFclibRefusal(replacing(local, "/fclib_local/W/x", 3, NAN), "/W/x[3] is nan");
  expectFclibRefusal(replacing(local, "/fclib_local/vectors/q", 5, INFINITY), "/q[5] is inf");
  expectFclibRefusal(replacing(local, "/fclib_local/vectors/mu", 1, -0.5), "/mu[1] is -0.5");
  expectFclibRefusal(replacing(global, "/fclib_global/H/x", 0, 1e200), "too large");
}

TEST_F(Fclib, AllocatesNothingForValuesThatAreOnlyAnnounced) {
  saveDatasets(localSample());
  Hdf5Editor("in.hdf5").set("/fclib_local/vectors/q", {}, 1, H5T_IEEE_F64LE, 6);
  EXPECT_EQ(scalarsOf(readFclib("in.hdf5").problem.constant), Numbers(6));
  Hdf5Editor("in.hdf5").set("/fclib_local/W/x", {}, 1, H5T_IEEE_F64LE, 10000000);
  EXPECT_THAT(fclibRefusal("in.hdf5"), HasSubstr("/W/x announces 10000000 rows, but holds none"));
}

TEST_F(Fclib, RefusesASingularMassButNotATinyOne) {
  const auto withCorner = [](double a, double b, double c, double d) {
    return globalSample(Storage::rows, {{a, b, 0, 0}, {c, d, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}});
  };
  expectFclibRefusal(withCorner(1, 0, 0, 0), "/M is singular, in the 1 × 1 block with row 1");
  expectFclibRefusal(withCorner(0, 1, 0, 0), "/M is singular");
  expectFclibRefusal(withCorner(1, 2, 2, 4), "/M is singular");
  expectFclibRefusal(withCorner(0.1, 0.7, 0.3, 2.1), "/M is singular");  // but for rounding
  EXPECT_NO_THROW(readDatasets(withCorner(1, 1e-12, 1e-12, 1e-20)));
}

TEST_F(Fclib, OpensAReadOnlyFileThatIsLockedElsewhere) {
  saveDatasets(localSample());
  const int other = open("in.hdf5", O_RDWR | O_CLOEXEC);
  ASSERT_EQ(flock(other, LOCK_EX), 0);
  std::filesystem::permissions("in.hdf5", std::filesystem::perms::owner_read);
  EXPECT_NO_THROW(readFclib("in.hdf5"));
  close(other);
}

TEST_F(Fclib, ReadsWhatItWrites) {
  writeFclib("out.hdf5", readDatasets(localSample()).problem, {}, "Nützi's boxes");
  const FclibFile file = readFclib("out.hdf5");
  expectProblem(file.problem, sampleW, sampleQ);
  EXPECT_EQ(file.title, "Nützi's boxes");
  EXPECT_FALSE(Hdf5Reader("out.hdf5").has("/guesses"));
}

TEST_F(Fclib, MakesTitlesPrintable) {
  writeFclib("out.hdf5", {}, {}, "\n\xA8 two\nlines \xED\xA0\x80 μ \xC3");
  EXPECT_EQ(readFclib("out.hdf5").title, "? two lines ??? μ ?");
}

TEST_F(Fclib, WritesAProblemWithoutContacts) {
  writeFclib("out.hdf5", {}, {}, "");
  const BlockProblem problem = readFclib("out.hdf5").problem;
  EXPECT_EQ(problem.count(), 0);
  EXPECT_EQ(problem.rowStart, std::vector{0});
  fclib_local* theirs = fclib_read_local("out.hdf5");
  ASSERT_NE(theirs, nullptr);
  EXPECT_EQ(theirs->W->n, 0);
  deleteProblem(theirs);
}

TEST_F(Fclib, AFullDiskLeavesTheEarlierFileWhole) {
  write("out.hdf5", "earlier");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const std::string failure = failureOf([] { writeFclib("out.hdf5", {}, {}, ""); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);

  EXPECT_EQ(failure, "cannot write out.hdf5: File too large");
  EXPECT_EQ(readFile("out.hdf5"), "earlier");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(".")), 1);
}

TEST_F(Fclib, LibfclibReadsWhatWeWrite) {
  const std::vector<Vec3d> guess{{1, 0, 0}, {0, 0, 2}};
  writeFclib("out.hdf5", readDatasets(localSample()).problem, guess, "Sample");

  fclib_local* theirs = fclib_read_local("out.hdf5");
  ASSERT_NE(theirs, nullptr);
  const fclib_matrix& w = *theirs->W;
  ASSERT_EQ(std::tuple(w.m, w.n, w.nz, theirs->spacedim), std::tuple(6, 6, -1, 3));
  DenseRows dense(6, Numbers(6));
  for (int column = 0; column < 6; ++column)
    for (int k = w.p[column]; k < w.p[column + 1]; ++k) dense.at(w.i[k])[column] += w.x[k];
  EXPECT_EQ(dense, sampleW);
  EXPECT_EQ(Numbers(theirs->q, theirs->q + 6), sampleQ);
  EXPECT_EQ(Numbers(theirs->mu, theirs->mu + 2), (Numbers{0.25, 0.5}));
  EXPECT_STREQ(theirs->info->title, "Sample");
  deleteProblem(theirs);

  int count = 0;
  fclib_solution* guesses = fclib_read_guesses("out.hdf5", &count);
  ASSERT_EQ(count, 1);
  EXPECT_EQ(Numbers(guesses->r, guesses->r + 6), scalarsOf(guess));
  EXPECT_EQ(Numbers(guesses->u, guesses->u + 6), (Numbers{3, 0, 6, -4, 5, 24}));
  fclib_delete_solutions(guesses, count);
}

// Compressed rows, in libfclib's structure.
class LibfclibMatrix {
 public:
  explicit LibfclibMatrix(const DenseRows& rows) {
    for (const Numbers& row : rows) {
      for (std::size_t column = 0; column < row.size(); ++column)
        columns_.push_back(static_cast<int>(column));
      values_.insert(values_.end(), row.begin(), row.end());
      starts_.push_back(static_cast<int>(values_.size()));
    }
    matrix_ = {.nzmax = starts_.back(),
               .m = static_cast<int>(rows.size()),
               .n = starts_[1],
               .p = starts_.data(),
               .i = columns_.data(),
               .x = values_.data(),
               .nz = -2};
  }

  fclib_matrix* get() { return &matrix_; }

 private:
  std::vector<int> starts_{0};
  std::vector<int> columns_;
  Numbers values_;
  fclib_matrix matrix_{};
};

TEST_F(Fclib, WeReadWhatLibfclibWrites) {
  LibfclibMatrix w(sampleW);
  LibfclibMatrix m(sampleM);
  LibfclibMatrix h(sampleH);
  Numbers mu{0.25, 0.5};
  Numbers q = sampleQ;
  Numbers f{1, 2, 3, 4};
  std::string title = "Theirs";
  fclib_info info{.title = title.data()};

  fclib_local local{.W = w.get(), .mu = mu.data(), .q = q.data(), .spacedim = 3, .info = &info};
  ASSERT_EQ(fclib_write_local(&local, "local.hdf5"), 1);
  expectProblem(readFclib("local.hdf5").problem, sampleW, sampleQ);
  EXPECT_EQ(readFclib("local.hdf5").title, title);

  fclib_global global{
      .M = m.get(), .H = h.get(), .mu = mu.data(), .f = f.data(), .w = q.data(), .spacedim = 3};
  ASSERT_EQ(fclib_write_global(&global, "global.hdf5"), 1);
  expectProblem(readFclib("global.hdf5").problem, reducedG, reducedC);
}

TEST_F(Fclib, RealProblemsSurviveARoundTrip) {
  const char* data = std::getenv("LOCKSTEP_TEST_DATA");
  if (data == nullptr) GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  int problems = 0;
  for (const auto& entry : std::filesystem::directory_iterator(std::string(data) + "/fclib")) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != ".hdf5") continue;
    SCOPED_TRACE(path);
    EXPECT_TRUE(looksLikeFclib(path));
    if (path.filename().string().starts_with("Chute")) {
      EXPECT_THAT(fclibRefusal(path), HasSubstr("rolling friction"));
      continue;
    }
    const FclibFile file = readFclib(path);
    EXPECT_GT(file.problem.count(), 0);
    expectOrderedBlocks(file.problem);
    writeFclib("once.hdf5", file.problem, {}, file.title);
    writeFclib("twice.hdf5", readFclib("once.hdf5").problem, {}, file.title);
    EXPECT_TRUE(readFile("once.hdf5") == readFile("twice.hdf5"));
    ++problems;
  }
  EXPECT_GT(problems, 0);
}

}  // namespace
}  // namespace lockstep::test
