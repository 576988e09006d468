// What is chosen on the cards that most people have, from the figures that NVIDIA gives for them.
#include "gpu/backend/cuda_platform.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

struct Card {
  std::string_view name;
  gpu::Device device;
  double singleLanes;
  double doubleLanes;
  int sharedBytes;          // of a multiprocessor
  int reservedSharedBytes;  // by the driver, for each block
};

gpu::Device cardWith(int multiprocessors, int architecture, int singleToDoubleRate, double bytes) {
  return {.multiprocessors = multiprocessors,
          .architecture = architecture,
          .singleToDoubleRate = singleToDoubleRate,
          .freeBytes = bytes,
          .hasWatchdog = true};
}

std::vector<Card> commonCards() {
  return {{"GTX 1650", cardWith(14, 75, 32, 3.5e9), 896, 28, 65536, 0},
          {"RTX 3060", cardWith(28, 86, 64, 11e9), 3584, 56, 102400, 1024},
          {"RTX 4060", cardWith(24, 89, 64, 7e9), 3072, 48, 102400, 1024},
          {"RTX 5090", cardWith(170, 120, 64, 30e9), 21760, 340, 102400, 1024},
          {"H100", cardWith(132, 90, 2, 78e9), 16896, 8448, 233472, 1024}};
}

Settings chosenOn(const Card& card, const std::string& options, int bodies) {
  return gpu::makeCudaPlatform(card.device)
      ->resolve(optionsFrom(parse(options)).settings, {bodies});
}

int mostSummedDirectly(const Card& card, const std::string& options) {
  double bodies = 1000;
  while (chosenOn(card, options, static_cast<int>(1.01 * bodies)).kernel != treeKernel)
    bodies *= 1.01;
  return static_cast<int>(bodies);
}

TEST(Cards, TheLongestDirectStepIsAsMuchWorkForALaneOnEach) {
  for (const Card& card : commonCards()) {
    const double inSingle = mostSummedDirectly(card, "precision=single");
    const double inDouble = mostSummedDirectly(card, "precision=double");
    EXPECT_NEAR(inSingle * inSingle / card.singleLanes, 5.6e6, 0.5e6) << card.name;
    EXPECT_NEAR(inDouble * inDouble / card.doubleLanes, 1.6e8, 0.35e8) << card.name;
  }
}

TEST(Cards, TheDefaultSceneIsAsMuchWorkForALaneOnEachAndIsSummedDirectly) {
  for (const Card& card : commonCards()) {
    const auto platform = gpu::makeCudaPlatform(card.device);
    const int inSingle = platform->smoothBodyCount(Precision::float32);
    const int inDouble = platform->smoothBodyCount(Precision::float64);
    EXPECT_NEAR(1.0 * inSingle * inSingle / card.singleLanes, 6.4e5, 0.3e5) << card.name;
    EXPECT_NEAR(1.0 * inDouble * inDouble / card.doubleLanes, 1.1e6, 0.25e6) << card.name;
    EXPECT_EQ(chosenOn(card, "precision=single", inSingle).kernel,
              card.name == "H100" ? "tensor" : "symmetric")
        << card.name;
    EXPECT_EQ(chosenOn(card, "precision=double", inDouble).kernel, "symmetric") << card.name;
  }
}

TEST(Cards, TensorGivesWayWhereItCannotRunAndToTheTreeSoonerAmongSolids) {
  const Card h100 = commonCards().back();
  EXPECT_EQ(chosenOn(h100, "", 50'000).kernel, "symmetric");
  EXPECT_EQ(chosenOn(h100, "", 300'000).kernel, "tensor");
  EXPECT_EQ(chosenOn(h100, "sync=grid", 100'000).kernel, "symmetric");
  EXPECT_EQ(chosenOn(h100, "block-size=64", 100'000).kernel, "symmetric");
  EXPECT_THAT(failureOf([&] { chosenOn(h100, "kernel=tensor sync=grid", 1000); }),
              HasSubstr("tensor sorts the bodies"));
  EXPECT_EQ(gpu::makeCudaPlatform(h100.device)->resolve({}, {100'000, true}).kernel, treeKernel);
}

TEST(Cards, SlowDoublePrecisionSoonerOutweighsTheLaunches) {
  const Card geForce = commonCards().at(2);
  EXPECT_EQ(chosenOn(geForce, "precision=single substeps=10", 1000).sync, "grid");
  EXPECT_EQ(chosenOn(geForce, "precision=double substeps=10", 1000).sync, "graph");
  EXPECT_EQ(chosenOn(geForce, "precision=single", 1000).kernel, "blocked");
  EXPECT_EQ(chosenOn(geForce, "precision=double", 1000).kernel, "symmetric");
}

TEST(Cards, TheTilesThatTheContactKernelsCountOnFitInSharedMemory) {
  // A double for each warp of a block, and memory is handed out in units of up to 256 bytes.
  constexpr int forBlock = roundUp(bytesPerTile + 64, 256);
  for (const Card& card : commonCards()) {
    EXPECT_EQ(tilesPerMultiprocessor(card.device.architecture),
              std::min(4, card.sharedBytes / (forBlock + card.reservedSharedBytes)))
        << card.name;
  }
}

TEST(Cards, TheAdviceForAGpuWithoutCodeCanBeFollowed) {
  EXPECT_THAT(gpu::adviceOnMissingCode(61, 12), HasSubstr("needs a Volta"));
  EXPECT_EQ(gpu::adviceOnMissingCode(70, 13),
            "rebuild with CUDA 12 and -DCMAKE_CUDA_ARCHITECTURES=70");
  EXPECT_EQ(gpu::adviceOnMissingCode(86, 13), "rebuild with -DCMAKE_CUDA_ARCHITECTURES=86");
}

}  // namespace
}  // namespace lockstep::test
