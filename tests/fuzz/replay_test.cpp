// Keeps the targets working where there is no libFuzzer. Their findings are tests of the readers.
#include "tests/fuzz/targets.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

class FuzzTarget : public InScratchFolder, public testing::WithParamInterface<std::size_t> {};

// A target that refused its own seeds would never get past the first check.
TEST_P(FuzzTarget, AcceptsItsSeedsAndRefusesSomeOfTheirCorruptions) {
  const fuzz::Target target = fuzz::targets.at(GetParam()).make();
  int refusals = 0;
  for (const std::string& seed : target.seeds) {
    EXPECT_TRUE(target.run(seed)) << seed;
    for (std::size_t fifth = 0; fifth < 5; ++fifth) {
      std::string corrupt = seed.substr(0, fifth * seed.size() / 5);
      corrupt.resize(seed.size(), '\xfc');
      refusals += target.run(corrupt) ? 0 : 1;
    }
  }
  EXPECT_GT(refusals, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, FuzzTarget, testing::Range(std::size_t{0}, fuzz::targets.size()),
                         [](const auto& each) {
                           return std::string(fuzz::targets.at(each.param).name);
                         });

}  // namespace
}  // namespace lockstep::test
