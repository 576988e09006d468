// Files go both ways between Lockstep and the format's own library.

extern "C" {
#include <fclib.h>
}

#include "tests/support/fclib_fixtures.hpp"

namespace lockstep::test::fclib_test {
namespace {

// libfclib frees only what the problem points to.
void deleteProblem(fclib_local* problem) {
  fclib_delete_local(problem);
  std::free(problem);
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

}  // namespace
}  // namespace lockstep::test::fclib_test
