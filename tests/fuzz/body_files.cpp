// Tables, Tipsy and Gadget's binary formats. The input is the file's bytes.
#include <fmt/core.h>

#include "engine/io/file/files.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/file_fixtures.hpp"
#include "tests/support/gadget_bytes.hpp"
#include "tests/support/packed_bytes.hpp"

namespace lockstep::fuzz {

Target tableTarget() {
  const auto run = [](std::string_view input) {
    return accepts([&] {
      // From the fuzzer's own buffer, whose end the sanitizer guards, unlike a mapped file's.
      accepts([&] { checkWorld(parseTable(input).world); });
      accepts([&] { checkWorld(parseTable(input, {.columns = "-,m,x[pc],y,z"}).world); });
      put("table.csv", input);
      loadAndStep("table.csv");
    });
  };
  const std::string ofSpreadsheet =
      "\xEF\xBB\xBFStars\r\nName;Mass [kg];pos_x;y/pc;z;eps\r\n\"A \"\"b\"\"\";1,5;0;0;0;1\r\n"
      "c;2;\xE2\x88\x92"
      "1;0;0;\r\nTotal;3,5\r\n";
  const char* const withUnits =
      "# masses in 1e10 Msun; G = 2\nGM x_pc y z vx vy vz\n- pc pc au km/s km/s m/s\n1 0 0 0 "
      "0 0 0\n";
  return {run,
          {bytesOf(snapshotOf("plummer", "bodies=3"), "seed.csv"),
           bytesOf(snapshotOf("disk", "bodies=6 type-softening=halo=1"), "seed.csv"),
           bytesOf(snapshotOf("cradle", ""), "seed.csv"),
           bytesOf(snapshotOf("solar", "bodies=3"), "seed.csv"), withUnits,
           "# %ECSV 1.0\n# - {name: m, unit: kg}\n# - name: x\n#   unit: km\nm x y z\n1 0 0 0\n",
           "2 0.5\n1 0 0 0 0 0 0\n1.0D-3 1 0.1-100 0 0 +1 0  # a planet\n",
           "# columns: m x y z vx vy vz\n1\t0\t0\t0\t0\t0\t0\n% 1 1 1 1 1 1 1\n", ofSpreadsheet,
           "```\n|id|m|x|y|z|type|\n|-|-|-|-|-|-|\n| 7 | 1 | 0 | 0 | 0 | 4 |\n```\n",
           "\"m\" \"x\" \"y\" \"z\"\n\"1\" 1 0 0 0\n\"2\" \"1,500.5\" 1 0 0\n\nSource: none\n",
           ",0,1,2,3,4,5,6\n0,1,0,0,0,0,0,0\n1,3,2,0,0,0,0,0\nMean,2,1,0,0,0,0,0\n",
           "|name|m|x|y|z|\n|char|int|int|int|int|\n A #1 1 0 0 0\n HD 2 1 1 0 0\n",
           "2 0.02 1 5 0.01\n1 0 0 0 0 0 0\n1 1 0 0 0 0 0\n",
           "0 2 0.5\n-1 1 0 0 0 0 0 0\n-1 1 1 0 0 0 0 0\n",
           "#\tm\tx\ty\tz\n7\t1\t0\t0\t0\n9\t1\t1\t0\t0\n", test::gzipped("m,x,y,z\n1,0,0,0\n"),
           test::inUtf16(u"m x y z\n1 0 0 0\n")}};
}

Target tipsyTarget() {
  const auto run = [](std::string_view input) {
    putPieces(input, {"bodies.tipsy", "bodies.tipsy.iord", "bodies.param", "bodies.tipsy-info"});
    return accepts([] { loadAndStep("bodies.tipsy"); });
  };
  Snapshot snapshot = snapshotOf("disk", "bodies=4");
  snapshot.world.bodies.front().type = 0;
  const std::string standard = bytesOf(snapshot, "seed.tipsy");
  test::ByteWriter binaryIds;
  binaryIds.put(4, 9, 8, 7, 6);
  // One dark body in doubles, with no padding.
  test::ByteWriter wide;
  wide.put(0.5, 1, 3, 0, 1, 0, 2.0, 1.0, 2.0, 3.0, 0.0, 0.0, 1.0, 0.1, 0.0);
  test::ByteWriter bonsai;
  bonsai.put(0.5, 1, 3, 0, 1, 0, 2, 1.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F, std::int64_t{7});
  return {run,
          {bonsai.bytes, test::gzipped(standard),
           fmt::format("{}{}{}", standard, nextFile, readFile("seed.tipsy.iord")),
           fmt::format(
               "{1}{0}{0}dKpcUnit = 1\ndMsolUnit = 2e5\nbComove = 1\ndHubble0 = 2\nbPeriodic = 1",
               nextFile, wide.bytes),
           fmt::format("{1}{0}{0}{0}{2}", nextFile, standard, readFile("seed.tipsy-info")),
           fmt::format("{}{}{}", standard, nextFile, binaryIds.bytes), wide.bytes}};
}

Target gadgetTarget() {
  const auto run = [](std::string_view input) {
    putPieces(input, {"snap.0", "snap.1", "snap.2"});
    return accepts([] { loadAndStep("./snap"); });
  };
  using test::gadgetBytes;
  const test::GadgetStyle inTwo{.files = 2, .totals = test::sampleCounts};
  return {run,
          {gadgetBytes({}), gadgetBytes({.bigEndian = true, .labelled = true}),
           gadgetBytes({.doubles = true, .longIds = true, .modernHeader = true}),
           gadgetBytes({.redshift = 3, .boxSize = 100}),
           fmt::format("{}{}{}", gadgetBytes(inTwo, test::gadgetPart(0)), nextFile,
                       gadgetBytes(inTwo, test::gadgetPart(1)))}};
}

}  // namespace lockstep::fuzz
