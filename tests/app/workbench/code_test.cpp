// The sources, their changes and colours, and the machine code.
#include "app/workbench/machine_code.hpp"
#include "app/workbench/sources.hpp"
#include "app/workbench/syntax.hpp"
#include "gpu/runtime/device.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/kernel_fixtures.hpp"

namespace lockstep::test {
namespace {

TEST(Sources, EveryVariantHasItsOwn) {
  Platforms platforms;
  std::size_t variants = 0;
  for (const Platform* platform : platforms.all(0)) {
    for (const Axis axis : {Axis::kernel, Axis::sync, Axis::solver, Axis::reduce}) {
      for (const Variant& variant : platform->variants(axis)) {
        const VariantSource* const source = findSource(axis, platform->name(), variant.name);
        ASSERT_NE(source, nullptr) << variant.name;
        EXPECT_THAT(textOf(*source), HasSubstr(std::string(variant.name)));
        ++variants;
      }
    }
  }
  EXPECT_EQ(variantSources().size(), variants);
  const VariantSource& graph = *findSource(Axis::sync, "cuda", "graph");
  EXPECT_THAT(listingOf(textOf(graph)).at(firstLineOf(graph)).text,
              testing::StartsWith("// `graph`"));
}

TEST(Changes, AreTheFewestThatTurnOneIntoTheOther) {
  std::string shown;
  for (const ListingLine& line :
       changesBetween(listingOf("a\nb\nc\nd"), listingOf("a\n  c\nx\nd\ne"))) {
    shown += line.mark == LineMark::added ? "+" : line.mark == LineMark::removed ? "-" : "";
    shown += line.text + ',';
  }
  EXPECT_EQ(shown, "a,-b,  c,+x,d,+e,");
}

TEST(Highlighting, FollowsCommentsAndTexts) {
  Highlighter highlighter(Syntax::cpp);
  const auto colours = [&](std::string_view line) {
    std::string letters;
    for (const Token token : highlighter.tokensOf(line))
      letters += ".cktn\"p"[static_cast<int>(token)];
    return letters;
  };
  EXPECT_EQ(colours("for int x1 2.5f /* a"), "kkk.ttt....nnnn.cccc");
  EXPECT_EQ(colours("b */ \"//\" __x__ // c"), "cccc.\"\"\"\".ppppp.cccc");
}

TEST(InnerLoops, AreTheUnrolledOnesWithASquareRoot) {
  const MachineCode code = machineCodeOf(
      "/*0000*/ LDG.E R1, [R2] ;\n"
      "/*0010*/ LDS.128 R4, [R3] ;\n"
      "/*0020*/ MUFU.RSQ R5, R4 ;\n"
      "/*0030*/ MUFU.RSQ R6, R4 ;\n"
      "/*0040*/ FFMA R7, R5, R6, R7 ;\n"
      "/*0050*/ @P0 BRA 0x10 ;\n"
      "/*0060*/ MUFU.RSQ R5, R4 ;\n"
      "/*0070*/ @P1 BRA 0x60 ;\n"
      "/*0080*/ @P2 BRA 0x0 ;\n");
  ASSERT_TRUE(code.loop);
  EXPECT_EQ(describe(*code.loop, true),
            "The inner loop has 5 instructions: 1 arithmetic, 2 square root, 1 shared memory, 1 "
            "other. That is 2.5 for each pair of bodies that it computes.");
  EXPECT_EQ(code.lines.at(1).mark, LineMark::innerLoop);
}

TEST(InnerLoops, AreFoundInWhatTheCompilersMake) {
  const UserKernel onCpu{.assembly = compileCpp(starterWith("blocked.cpp")).assembly};
  EXPECT_TRUE(machineCodeOf(disassemble(onCpu, Dialect::assembly)).loop);
  UserKernel onGpu;
  std::string sass;
  try {
    TrialProcess process(KernelLanguage::cuda, 0);
    const Compilation compiled = compileCuda(starterWith("blocked.cu"), 90, process);
    onGpu = {.assembly = compiled.assembly, .binary = compiled.binaries->plain};
    sass = disassemble(onGpu, Dialect::sass);
  } catch (const InputError& error) {
    GTEST_SKIP() << error.what();
  }
  for (const std::string& text : {disassemble(onGpu, Dialect::assembly), sass}) {
    const InnerLoop loop = machineCodeOf(text).loop.value();
    // Sixteen sources for two targets, and twelve operations for each pair.
    EXPECT_EQ(loop.squareRoots(), 32);
    EXPECT_EQ(loop.counts[0], 12 * 32);
  }
}

using RunningCode = OnBackend;

TEST_P(RunningCode, IsReadFromTheProgram) {
  const int architecture = gpu::findDevice(0).architecture;
  for (const std::string& kernel : variants(Axis::kernel)) {
    const Engine simulation = start(makeCube(100, 1), "softening=0.1 kernel=" + kernel);
    const std::string symbol = simulation.backend().kernelSymbol();
    for (const Dialect dialect : {Dialect::assembly, Dialect::sass})
      EXPECT_TRUE(machineCodeOf(disassemble(symbol, architecture, dialect)).loop) << kernel;
  }
}

INSTANTIATE_TEST_SUITE_P(Cuda, RunningCode, testing::Values("cuda"));

}  // namespace
}  // namespace lockstep::test
