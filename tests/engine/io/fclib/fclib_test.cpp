#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "tests/support/fclib_fixtures.hpp"

namespace lockstep::test::fclib_test {
namespace {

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

TEST_F(Fclib, RefusesLawsThatAreIncomplete) {
  expectFclibRefusal({{"/fclib_global_rolling/spacedim", {2}}}, "3 or 5 with rolling friction");
  EXPECT_TRUE(looksLikeFclib("in.hdf5"));
  expectFclibRefusal(replacing(localSample(), "/fclib_local/V/n", {1}), "/s is missing");
  expectFclibRefusal(replacing(globalSample(), "/fclib_global/G/n", {1}), "/b is missing");
  expectFclibRefusal(replacing(globalSample(), "/fclib_global/vectors/b", {0}), "/G/m is missing");
  expectFclibRefusal(replacing(localSample(), "/fclib_local/vectors/mu_r", {1}), "/mu_r has 1 v");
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

}  // namespace
}  // namespace lockstep::test::fclib_test
