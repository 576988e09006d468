#include <nlohmann/json.hpp>

#include "engine/io/file/files.hpp"
#include "gpu/runtime/device.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using Json = nlohmann::json;

class CommandLine : public InScratchFolder {
 protected:
  // Fails if standard output holds anything but one object.
  static Json json(const std::string& command) {
    const Outcome outcome = shell(command + " --json");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return Json::parse(outcome.out);
  }

  static std::string firstLine(const char* path) {
    const std::string text = readFile(path);
    return text.substr(0, text.find('\n'));
  }
};

TEST_F(CommandLine, RunReportsTheKeysThatScriptsUse) {
  const Json stars =
      json("$L run plummer --bodies 300 --steps 20 --dt -0.005 --backend cpu --out stars.csv");
  EXPECT_EQ(stars.at("bodies"), 300);
  EXPECT_EQ(stars.at("steps"), 20);
  EXPECT_EQ(stars.at("time"), -0.1);
  EXPECT_EQ(stars.at("backend"), "cpu");
  EXPECT_EQ(stars.at("kernel"), "simd");
  EXPECT_EQ(stars.at("sync"), "none");
  EXPECT_EQ(stars.at("solver"), "none");
  EXPECT_EQ(stars.at("precision"), "single");
  EXPECT_GT(stars.at("ms_per_step"), 0);
  EXPECT_GT(stars.at("kinetic_energy"), 0);
  EXPECT_LT(stars.at("potential_energy"), 0);
  EXPECT_LT(stars.at("energy_error"), 1e-4);
  EXPECT_FALSE(stars.contains("transfer") || stars.contains("contacts"));
  EXPECT_EQ(firstLine("stars.csv"),
            "id,mass,x,y,z,vx,vy,vz,ax,ay,az,softening,time,gravitational_constant,potential");

  const Json pile = json(
      "$L run pile --bodies 30 --steps 6 --at 4:solver=sor --out pile.csv --timings times.csv");
  EXPECT_EQ(pile.at("solver"), "sor");
  EXPECT_GE(pile.at("contacts"), 30);
  for (const char* key : {"iterations", "residual", "max_penetration"})
    EXPECT_TRUE(pile.at(key).is_number()) << key;
  EXPECT_EQ(firstLine("pile.csv"),
            "id,mass,x,y,z,vx,vy,vz,wx,wy,wz,qw,qx,qy,qz,shape,radius,time,"
            "gravitational_constant,unit_length_cm,unit_mass_g,unit_velocity_cm_s");
  EXPECT_EQ(shell("cut -d, -f1,6 times.csv").out,
            "frame,solver\n0,accelerated\n1,accelerated\n2,sor\n");
}

TEST_F(CommandLine, RunReportsThePhysicsOfACircularPair) {
  write("pair.csv", "2,-1,0,0,0,-1,0\n2,1,0,0,0,1,0\n");
  const Json pair = json(
      "$L run pair.csv --units au-day --G 2 --softening 0 --softening-law spline "
      "--kernel tree --theta 0.5 --precision double --dt 1e-3 --steps 10");
  EXPECT_EQ(pair.at("G"), 2);
  EXPECT_EQ(pair.at("units"), "au-day");
  EXPECT_EQ(pair.at("integrator"), "leapfrog");
  EXPECT_EQ(pair.at("softening_law"), "spline");
  EXPECT_EQ(pair.at("theta"), 0.5);
  EXPECT_LE(pair.at("force_error_median"), pair.at("force_error_largest"));
  EXPECT_NEAR(pair.at("angular_momentum").at(2), 4, 1e-12);
  EXPECT_LT(pair.at("angular_momentum_error"), 1e-12);
  EXPECT_NEAR(pair.at("virial_ratio"), 1, 1e-6);
  EXPECT_NEAR(pair.at("lagrangian_radii").at(4), 1, 0.02);
}

TEST_F(CommandLine, InfoSaysWhatAFileHoldsWhateverItsName) {
  write("-a 'b\" c.csv", "1,0,0,0,2,0,0\n3,4,0,0,0,0,0\n");
  const Outcome outcome = shell(R"($L info --json -- "-a 'b\" c.csv")");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(
      Json::parse(outcome.out),
      Json::parse(
          R"({"format": "table", "bodies": 2, "mass": 4, "center_of_mass": [3, 0, 0], "kinetic_energy": 2, "time": 0})"));
}

TEST_F(CommandLine, BadInputExitsWithTwoAndPrintsNoResult) {
  write("short.csv", "1,2,3,4\n");
  write("good.csv", "1,2,3,4,5,6,7\n");
  for (const auto& [arguments, message] :
       std::initializer_list<std::pair<std::string, const char*>>{
           {"run short.csv", "short.csv: line 1"},
           {"info absent.bin", "absent.bin: No such file"},
           {"run galaxy", "the scenes are galaxies, plummer"},
           {"run", "INPUT is required"},
           {"run cube --colour red", "--colour"},
           {"run cube --steps 1 --until 1", "not both"},
           {"run cube --out nowhere/bodies.csv", "cannot write nowhere/bodies.csv"},
           {"run cube --backend cuda --device 99", "the cuda back end cannot run: "},
           {"run good.csv --timings ./good.csv", "would be lost"},
           {"run cube --every 5", "--every needs --out"},
           {"run cube --out a.csv --diagnostics a.csv", "would be lost"},
           {"run cube --trace t.csv", "trace must be a name that ends in .json"},
           {"run cube --block-size 2048", "block-size must be a whole number from 1 to 1024"},
           {"run cube --kernel tiled --backend cpu", "tiled needs the cuda back end"},
       }) {
    const Outcome outcome = shell("$L " + arguments + " --json");
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "") << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(CommandLine, AFailedRunExitsWithOneAndSavesTheLastGoodState) {
  write("runaway.csv", "1,0,0,0,0,0,0\n0,1,0,0,1e37,0,0\n");
  const Outcome outcome =
      shell("$L run runaway.csv --precision single --dt 1e3 --steps 5 --out last.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the position of body 1"));
  EXPECT_EQ(readInputFile("last.csv").world.bodies.at(1).position.x, 1);
}

TEST_F(CommandLine, WithNoGpuItRunsOnTheCpuAndSaysWhyOnce) {
  const Outcome outcome = shell("CUDA_VISIBLE_DEVICES= $L run cube --bodies 20 --steps 3");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::MatchesRegex("lockstep: running on the CPU, because [^\n]+\n"));
}

TEST_F(CommandLine, WithAnOldDriverItRunsOnTheCpuAndSaysWhyOnce) {
  if (!gpu::builtWithCuda) GTEST_SKIP() << "this build has no CUDA";
  const Outcome outcome = shell(
      R"(LD_LIBRARY_PATH=$(dirname "$L")/tests/old-driver $L run cube --bodies 20 --steps 3)");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err,
              testing::MatchesRegex("lockstep: running on the CPU, because the NVIDIA driver "
                                    "supports CUDA 11.4 [^\n]+ update the driver\n"));
}

using CudaCommandLine = CommandLine;

TEST_F(CudaCommandLine, WithNoCodeForTheGpuItRunsOnTheCpuAndSaysWhyOnce) {
  const std::string reason = gpu::findDevice(0).unavailableReason;
  if (!reason.empty()) GTEST_SKIP() << reason;
  // The driver then takes neither the machine code nor the PTX.
  const Outcome outcome =
      shell("CUDA_FORCE_PTX_JIT=1 CUDA_DISABLE_PTX_JIT=1 $L run cube --bodies 20 --steps 3");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err,
              testing::MatchesRegex(
                  "lockstep: running on the CPU, because this build holds no code [^\n]+\n"));
}

using GlCommandLine = CommandLine;

TEST_F(GlCommandLine, WithNoDisplayItNamesRun) {
  const Outcome outcome = shell("env -u DISPLAY -u WAYLAND_DISPLAY $L --bodies 10");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("no display"), HasSubstr("lockstep run")));
}

TEST_F(GlCommandLine, ABadFileIsRefusedBeforeAWindowOpens) {
  write("short.csv", "1,2,3,4\n");
  const Outcome outcome = shell("$L short.csv --json");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("short.csv: line 1"));
}

TEST_F(GlCommandLine, RunNeedsOpenGlOnlyToDraw) {
  const std::string withoutGl =
      "__EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent $L run cube --bodies 20 --steps 3";
  EXPECT_EQ(shell(withoutGl).status, 0);
  const Outcome drawing = shell(withoutGl + " --screenshot a.png");
  EXPECT_EQ(drawing.status, 1);
  EXPECT_THAT(drawing.err, HasSubstr("no EGL device offers OpenGL"));
}

TEST_F(CommandLine, ListAndDoctorGiveReasons) {
  const Json list = json("CUDA_VISIBLE_DEVICES= $L list");
  EXPECT_EQ(list.at("scene").at(0).at("name"), "galaxies");
  EXPECT_GE(list.at("kernel").size(), 13);
  for (const Json& kernel : list.at("kernel")) {
    EXPECT_EQ(kernel.at("available"), kernel.at("backend") == "cpu");
    EXPECT_EQ(kernel.contains("reason"), kernel.at("backend") == "cuda");
  }
  const Json doctor =
      json("program=$(command -v $L); CUDA_VISIBLE_DEVICES= PATH=/nonexistent $program doctor");
  EXPECT_EQ(doctor.at("cpu").at("ok"), true);
  EXPECT_EQ(doctor.at("cuda").at("ok"), false);
  EXPECT_THAT(doctor.at("ffmpeg").at("detail"), HasSubstr("apt install ffmpeg"));
}

TEST_F(CommandLine, ATraceHoldsEachFramesStagesAndMarksEachSwitch) {
  const Json summary = json(
      "$L run cube --bodies 50 --backend cpu --steps 9 --substeps 3 --at 3:kernel=serial --twin on "
      "--trace t.json");
  EXPECT_EQ(summary.at("bodies_differing"), 0);
  EXPECT_LT(summary.at("force_error"), 1e-6);

  const Json trace = Json::parse(readFile("t.json"));
  std::vector<std::string> lastFrame;
  std::vector<std::string> others;
  double end = 0;
  for (const Json& event : trace.at("traceEvents")) {
    if (event.at("name") == "thread_name") others.push_back(event.at("args").at("name"));
    if (event.at("ph") == "i") others.push_back(event.at("name"));
    if (event.at("ph") != "X") continue;
    EXPECT_GE(event.at("ts"), end);
    end = event.at("ts").get<double>() + event.at("dur").get<double>();
    if (event.at("args").at("frame") == 2) lastFrame.push_back(event.at("name"));
  }
  EXPECT_THAT(lastFrame, testing::ElementsAre("integrate", "forces", "integrate", "integrate",
                                              "forces", "integrate", "later substeps"));
  EXPECT_THAT(others, testing::ElementsAre("host: steps", "serial"));
}

}  // namespace
}  // namespace lockstep::test
