// Compiling needs no GPU.
#include "engine/kernels/starters.hpp"
#include "tests/support/kernel_fixtures.hpp"

namespace lockstep::test {
namespace {

class Nvrtc : public testing::Test {
 protected:
  void SetUp() override {
    try {
      compiled("");
    } catch (const InputError& error) {
      GTEST_SKIP() << error.what();
    }
  }

  Compilation compiled(const std::string& source, int architecture = 75) {
    return compileCuda(source, architecture, process_);
  }

 private:
  TrialProcess process_{KernelLanguage::cuda, 0};
};

TEST_F(Nvrtc, CompilesEveryStarter) {
  for (const Variant& starter : starterKernels) {
    const Compilation result = compiled(starterWith(std::string(starter.name) + ".cu"));
    ASSERT_TRUE(result.binaries) << starter.name << result.messages.at(0).text;
    EXPECT_THAT(result.assembly, HasSubstr(".entry forces"));
    EXPECT_TRUE(result.binaries->plain.starts_with("\177ELF"));
  }
}

TEST_F(Nvrtc, TakesTheUsualHeadersAndAGpuThatItDoesNotKnow) {
  const std::string source = "#include <cuda_runtime.h>\n#include <cmath>\n#include <stdint.h>\n" +
                             starterWith("naive.cu", {{"rsqrtf", "1 / std::sqrt"}});
  const Compilation result = compiled(source, 990);
  ASSERT_TRUE(result.binaries) << result.messages.at(0).text;
  EXPECT_EQ(result.binaries->plain, result.assembly);
}

TEST_F(Nvrtc, ErrorsHaveTheirLines) {
  const Compilation result = compiled(starterWith("naive.cu", {{"part.y +=", "sun.y +="}}));
  EXPECT_FALSE(result.binaries);
  EXPECT_EQ(result.messages.at(0).line, 28);
  EXPECT_THAT(result.messages.at(0).text, HasSubstr("\"sun\" is undefined"));
  EXPECT_THAT(
      compiled(starterWith("naive.cu", {{"float softeningSquared", "double softeningSquared"}}))
          .messages.at(0)
          .text,
      HasSubstr("forces must take"));
}

TEST(CppCompiler, ErrorsHaveTheirLines) {
  const Compilation result = compileCpp(starterWith("naive.cpp", {{"ay +=", "aw +="}}));
  EXPECT_FALSE(result.binaries);
  EXPECT_EQ(result.messages.at(0).line, 23);
  EXPECT_TRUE(result.messages.at(0).isError);
  EXPECT_THAT(compileCpp("extern \"C\" void forces(double*) {}").messages.at(0).text,
              HasSubstr("forces must take"));
}

using KernelFiles = InScratchFolder;

TEST_F(KernelFiles, ReadTheSameHoweverTheyWereSaved) {
  using namespace std::string_literals;
  for (const std::string& bytes : {"a\nb\n"s, "a\r\nb\r\n"s, "a\rb\r"s,
                                   "\xEF\xBB\xBF"
                                   "a\nb\n"s,
                                   "\xFF\xFE"
                                   "a\0\r\0\n\0b\0\n\0"s}) {
    write("k.cu", bytes);
    EXPECT_EQ(readKernelSource("k.cu"), "a\nb\n");
  }
  write("k.cu", std::string(300000, ' '));
  EXPECT_THAT(failureOf([] { readKernelSource("k.cu"); }), HasSubstr("at most 256 KB"));
  EXPECT_THAT(failureOf([] { readKernelSource("/dev/zero"); }), HasSubstr("not a file"));
}

}  // namespace
}  // namespace lockstep::test
