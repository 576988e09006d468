// What a Gadget file's numbers mean, and the physics in it that Lockstep lacks.
#include "app/session/session.hpp"
#include "engine/io/file/files.hpp"
#include "sim/scene/random.hpp"
#include "sim/scene/suggestions.hpp"
#include "tests/support/gadget_bytes.hpp"
#include "tests/support/runs_from_files.hpp"

namespace lockstep::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

class GadgetPhysics : public RunsFromFiles {
 protected:
  // A Plummer sphere of 1e10 solar masses and 1.6 kpc, in Gadget's units times these.
  static std::vector<Body> halo(double mass, double length, double speed, Vec3d center = {}) {
    std::vector<Body> bodies = makePlummerSphere(200, 1).bodies;
    for (Body& body : bodies) {
      body.type = 2;
      body.mass *= mass;
      body.position = 1.6 * length * body.position + center;
      body.velocity = speed * std::sqrt(43007.1 / 1.6) * body.velocity;
    }
    return bodies;
  }
  static double virialRatioOf(const RunSpec& scene) {
    return estimateVirialRatio(scene.world, scene.options.settings.gravitationalConstant);
  }

  // With the mean density of a universe of Omega0 = 0.3, in Mpc/h and 1e10 Msun/h.
  static void writeBox(const std::string& path) {
    Random random(1);
    std::vector<Body> bodies(120, {.mass = 0.3 * 27.75 * 1e3 / 120, .type = 2});
    for (Body& body : bodies)
      body.position = 10.0 * Vec3d{random.uniform(), random.uniform(), random.uniform()};
    write(path, gadgetBytes({.redshift = 3, .boxSize = 10, .hubbleParameter = 0.5}, bodies));
  }

  static void writeGas(const std::string& path, GadgetStyle style = {}) {
    style.gasBlocks = {{100, 200}, {3, 4}, {0.5, 0.25}};
    write(path, gadgetBytes(style, {{.id = 1, .mass = 1, .type = 0},
                                    {2, 1, {1, 0, 0}, {0, 1, 0}, {}, Component::gas, 0, 0}}));
  }
  static std::vector<double> gasFieldOf(const std::string& path, const char* name) {
    const InputFile file = readInputFile(path);
    const GasField* const field = file.unmodelled.gasField(name);
    return field != nullptr ? field->values : std::vector<double>{};
  }

  const double settled_ = estimateVirialRatio({.bodies = halo(1, 1, 1)}, 43007.1);
};

TEST_F(GadgetPhysics, UnitsAreGuessedWhereOneSystemFits) {
  for (const auto& [name, bodies] : {std::pair{"gadget", halo(1, 1, 1)},
                                     {"kpc", halo(1e10, 1, 1)},
                                     {"gadget-mpc", halo(1, 1e-3, 1)},
                                     {"pc", halo(1e10, 1e3, 1)},
                                     {"nbody", halo(1, 1, 1 / std::sqrt(43007.1))}}) {
    write("ic", gadgetBytes({}, bodies));
    const RunSpec scene = load("ic");
    EXPECT_EQ(nameOf(scene.options.units), name);
    EXPECT_NEAR(virialRatioOf(scene), settled_, 1e-3);
  }
  EXPECT_NEAR(gravitationalConstantIn(parseUnitSystem("gadget-mpc")), 43.02, 0.005);
}

TEST_F(GadgetPhysics, UnitsThatTheFileCannotTellAreAskedFor) {
  // At rest, hot, cool, and as cold as would be settled in Mpc, were it not so slow.
  for (const double speed : {0.0, 4.0, 0.3, std::sqrt(1e-3)}) {
    write("ic", gadgetBytes({}, halo(1, 1, speed)));
    EXPECT_THAT(refusalToRun("ic"), HasSubstr("give --units")) << speed;
  }
  EXPECT_EQ(run("ic", "units=gadget steps=1").settings.gravitationalConstant, 43007.1);
  EXPECT_EQ(run("ic", "G=2 steps=1").settings.gravitationalConstant, 2);
  EXPECT_EQ(shell("$L run ic --steps 0").status, 2);
  EXPECT_EQ(shell("$L info ic").status, 0);
  write("s.toml", "system = [{ file = 'ic' }]");
  EXPECT_THAT(refusalToRun("s.toml"), HasSubstr("give the [[system]] a key units"));

  // A copy does not make any up.
  const double softening = load("ic", "units=gadget").options.settings.softening;
  for (const std::string copy : {"c.hdf5", "c.csv", "c.tipsy"}) {
    ASSERT_EQ(shell("$L run ic --steps 0 --out " + copy).status, 0);
    EXPECT_THAT(refusalToRun(copy), HasSubstr("give --units")) << copy;
    const Settings told = load(copy, "units=gadget").options.settings;
    EXPECT_EQ(std::pair(told.gravitationalConstant, told.softening), std::pair(43007.1, softening));
  }
}

TEST_F(GadgetPhysics, ACosmologicalHaloIsMadePhysical) {
  const double radius = bulkOf({.bodies = halo(1, 1, 1)}, 0.5).radius;
  for (const double h : {1.0, 0.7}) {
    // At a = 0.25, and astride a face of the box.
    std::vector<Body> bodies = halo(h, 4 * h, 2, {0, 5000, 5000});
    for (Body& body : bodies) body.position.x += body.position.x < 0 ? 10000 : 0;
    write("z3",
          gadgetBytes({.doubles = true, .redshift = 3, .boxSize = 10000, .hubbleParameter = h},
                      bodies));
    const RunSpec scene = load("z3");
    EXPECT_NEAR(totalMass(scene.world), 1, 1e-12);
    EXPECT_NEAR(bulkOf(scene.world, 0.5).radius, radius, 1e-9);
    EXPECT_NEAR(virialRatioOf(scene), settled_, 0.005);
    // Flat, with Omega0 = 0.3, the universe is then 2.1125 Gyr old for h = 0.7.
    EXPECT_NEAR(scene.world.time * 0.97779 * h / 0.7, 2.1125, 1e-3);
    EXPECT_EQ(refusalToRun("z3"), "nothing was thrown");
  }
}

TEST_F(GadgetPhysics, ABoxExpandsAndIsSteppedOnlyAsIsolated) {
  writeBox("box");
  const RunSpec scene = load("box");
  EXPECT_EQ(nameOf(scene.options.units), "gadget-mpc");
  // H(z = 3) is 50 km/s/Mpc times the root of 0.3 * 64 + 0.7.
  const Body& body = scene.world.bodies.front();
  EXPECT_LT(length(body.velocity - 223.047 * (body.position - centerOfMass(scene.world))), 0.01);

  for (const std::string path : {"box", "b.hdf5", "b.csv", "b.tipsy"}) {
    if (path != "box") writeSnapshot(path, run("box", "steps=0"));
    EXPECT_THAT(refusalToRun(path), testing::AllOf(HasSubstr("fill a periodic box of side 5,"),
                                                   HasSubstr("give --isolated")));
    EXPECT_NEAR(totalMass(load(path).world), 2 * 8325, 0.01);
  }
  EXPECT_EQ(shell("$L run --isolated box --steps 1 --out on.csv && $L run on.csv --steps 1").status,
            0);
}

TEST_F(GadgetPhysics, GasKeepsItsFieldsThroughEveryConversion) {
  for (const bool labelled : {false, true}) {
    writeGas("gas", {.labelled = labelled});
    std::string from = "gas";
    for (const char* to : {"a.hdf5", "b.csv", "c.tipsy", "d.hdf5"})
      writeSnapshot(to, run(std::exchange(from, to), "steps=0 G=2"));
    const Hdf5Reader file("d.hdf5");
    EXPECT_THAT(file.numbers("/PartType0/InternalEnergy"), ElementsAre(100, 200));
    EXPECT_THAT(file.numbers("/PartType0/Density"), ElementsAre(3, 4));
    EXPECT_THAT(file.numbers("/PartType0/SmoothingLength"), ElementsAre(0.5, 0.25));
  }
  Hdf5Editor("d.hdf5").set("/PartType0/MagneticField", {1, 2, 3, 4, 5, 6}, 3);
  writeSnapshot("e.hdf5", run("d.hdf5", "steps=0"));
  EXPECT_THAT(gasFieldOf("e.hdf5", "MagneticField"), ElementsAre(1, 2, 3, 4, 5, 6));

  write("s.toml", "options.units = 'cgs'\nsystem = [{ file = 'gas', units = 'si' }]");
  writeSnapshot("cgs.hdf5", run("s.toml", "steps=0"));
  EXPECT_THAT(gasFieldOf("cgs.hdf5", "InternalEnergy"), ElementsAre(1e6, 2e6));
  // 100 (km/s)² is 4,751 K in ionised gas.
  writeSnapshot("hot.tipsy", run("gas", "steps=0 units=gadget"));
  EXPECT_THAT(gasFieldOf("hot.tipsy", "Temperature"),
              ElementsAre(DoubleNear(4751, 1), DoubleNear(9502, 1)));
  writeGas("z3", {.redshift = 3});
  writeSnapshot("z3.hdf5", run("z3", "steps=0 units=gadget"));
  EXPECT_THAT(gasFieldOf("z3.hdf5", "InternalEnergy"), ElementsAre(100, 200));
  EXPECT_THAT(gasFieldOf("z3.hdf5", "Density"), ElementsAre(192, 256));
}

TEST_F(GadgetPhysics, GasIsSteppedOnlyAsCollisionless) {
  writeGas("gas");
  const Outcome refused = shell("$L run gas --steps 1 --out never.hdf5");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("has no pressure; give --gas collisionless"));
  EXPECT_FALSE(std::filesystem::exists("never.hdf5"));
  for (const std::string copy : {"g.hdf5", "g.csv", "g.tipsy"}) {
    ASSERT_EQ(shell("$L run gas --steps 0 --out " + copy).status, 0);
    EXPECT_THAT(refusalToRun(copy), HasSubstr("--gas collisionless"));
  }
  // A checkpoint remembers the answer, and drops the densities of the old places.
  writeSnapshot("on.hdf5", run("gas", "gas=collisionless steps=1"));
  EXPECT_EQ(refusalToRun("on.hdf5"), "nothing was thrown");
  EXPECT_THAT(gasFieldOf("on.hdf5", "InternalEnergy"), ElementsAre(100, 200));
  EXPECT_THAT(gasFieldOf("on.hdf5", "Density"), testing::IsEmpty());
}

TEST_F(GadgetPhysics, TheWindowWaitsForEachAnswer) {
  std::vector<Body> bodies = halo(1, 1, 0);
  bodies.front().type = 0;
  write("ic", gadgetBytes({}, bodies));
  Session window(platforms_, load("ic"), parse("backend=cpu"));
  for (const command::Change& answer :
       {command::Change{"units", "gadget"}, {"gas", "collisionless"}}) {
    EXPECT_TRUE(window.status().paused);
    EXPECT_EQ(window.status().step, 0);
    EXPECT_EQ(window.status().refusal.value_or(StepRefusal{}).option, answer.option);
    window.post(answer);
    while (!window.takeTurn(0, std::chrono::seconds(1))) continue;
  }
  EXPECT_FALSE(window.status().refusal);
  EXPECT_GT(window.status().step, 0);
  EXPECT_EQ(window.status().options.settings.gravitationalConstant, 43007.1);
}

TEST_F(GadgetPhysics, Hdf5MayStateUnitsWithItsDatasetsOrLackVelocities) {
  writeSnapshot("ic.hdf5", {.world = {.bodies = halo(1, 1, 0)}});
  {
    Hdf5Editor file("ic.hdf5");
    file.remove("/Lockstep");
    file.remove("/Parameters");
    file.setTextAttribute("/PartType2/Coordinates", "units", "pc");
    file.setTextAttribute("/PartType2/Masses", "units", "Msun");
    file.setTextAttribute("/PartType2/Velocities", "unit", "km / s");
  }
  EXPECT_EQ(nameOf(load("ic.hdf5").options.units), "pc");
  Hdf5Editor("ic.hdf5").remove("/PartType2/Velocities");
  EXPECT_EQ(readInputFile("ic.hdf5").world.count(), 200);
  EXPECT_THAT(refusalToRun("ic.hdf5", "units=pc"), HasSubstr("lacks the velocities"));
}

}  // namespace
}  // namespace lockstep::test
