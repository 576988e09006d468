#include <fmt/format.h>
#include <sys/resource.h>

#ifdef LOCKSTEP_SANITIZE
#include <sanitizer/lsan_interface.h>
#endif

#include <csignal>
#include <future>

#include "engine/io/file/files.hpp"
#include "engine/io/snapshot.hpp"
#include "sim/scene/particles/generators.hpp"
#include "tests/support/file_fixtures.hpp"

namespace lockstep::test {
namespace {

using Snapshots = InScratchFolder;
using testing::ElementsAre;
using testing::IsEmpty;

// Every field, in digits that tell any two doubles apart.
std::string everyField(const World& world) {
  std::string text;
  const auto say = [&](auto... values) { ((text += fmt::format("{} ", values)), ...); };
  const auto vectors = [&](auto... each) { (say(each.x, each.y, each.z), ...); };
  const auto motion = [&](const Motion& m) {
    vectors(m.velocity, m.angularVelocity, m.pivot);
    say(m.start, m.duration, m.frequency, m.eased, m.onCue);
  };
  say(world.time, world.computingLength, world.motionTime);
  vectors(world.field);
  for (const Body& b : world.bodies) {
    say("\nbody", b.id, b.mass, int(b.component), int(b.system), int(b.type), b.softening);
    vectors(b.position, b.velocity, b.acceleration);
  }
  for (const auto& [place, name] : world.names) say("\nname", place, name);
  for (const Vec3d v : world.adaptive.positionRemainders) say("\nposition", v.x, v.y, v.z);
  for (const Vec3d v : world.adaptive.velocityRemainders) say("\nvelocity", v.x, v.y, v.z);
  for (const RigidBody& s : world.rigidBodies) {
    say("\nsolid", s.shape.radius, s.orientation.w, s.material);
    vectors(s.shape.halfExtents, s.angularVelocity, s.orientation);
  }
  for (const KinematicBody& f : world.kinematicBodies) {
    say("\nfixed", f.body, f.homeOrientation.w);
    vectors(f.homePosition, f.homeOrientation);
    motion(f.motion);
  }
  for (const Wall& w : world.walls) {
    say("\nwall", int(w.kind), w.material, w.name, w.thickness, w.until, w.scale);
    vectors(w.point, w.axis);
    motion(w.motion);
    for (const auto [radius, height] : w.profile) say(radius, height);
  }
  for (const Joint& j : world.joints) {
    say("\njoint", int(j.kind), j.body, j.base, j.lowest, j.highest, j.wall, j.state.stop);
    vectors(j.onBody.anchor, j.onBase.anchor, j.state.force, j.state.torque);
  }
  for (const Material& m : world.materials) {
    say("\nmaterial", m.surface.friction, m.surface.restitution, m.surface.rolling);
    if (m.color) vectors(*m.color);
  }
  for (const MaterialPair& p : world.materialPairs)
    say("\npair", p.first, p.second, p.surface.friction, p.surface.restitution);
  for (const CachedContact& c : world.contacts) {
    say("\ncontact", c.body, c.partner, c.gap, int(c.state), int(c.color));
    vectors(c.force, c.leverArm, c.normal);
  }
  return text;
}

// Types take turns, so that Gadget's order is not the world's.
Snapshot mixedBodies(int count = 12) {
  Snapshot snapshot{.world = makePlummerSphere(count, 1)};
  World& world = snapshot.world;
  world.time = 0.7;
  for (Body& body : world.bodies) {
    const int k = static_cast<int>(body.id);
    body.id = 1000000 - 3 * k;
    body.component = std::array{Component::star, Component::dark, Component::gas}.at(k % 3);
    body.type = static_cast<std::int8_t>(k % 6 == 0 ? 2 : -1);
    body.system = static_cast<std::uint8_t>(k % 2);
    body.softening = k % 3 == 1 ? 0.125 * k : -1;
    body.acceleration = -0.3 * body.position;
  }
  snapshot.settings.softening = 0.25;
  snapshot.settings.ownSoftening = true;
  return snapshot;
}

Snapshot mixedSolids() {
  Snapshot snapshot;
  World& world = snapshot.world;
  const Motion swing{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, 0.1, 0.2, 0.3};
  const Motion cued{.angularVelocity = {0, 1, 0}, .start = HUGE_VAL, .eased = true, .onCue = true};
  world.add({.mass = 0.1, .position = {0, 0, 1}}, {Shape<double>::sphere(0.3), {1, 2, 3}});
  world.add({.mass = 2}, {Shape<double>::capsule(0.1, 0.4), {}, {0.6, 0, 0, 0.8}, 1});
  world.add({.position = {3, 0, 0}}, {Shape<double>::box({1, 2, 3})});
  world.kinematicBodies = {{2, {3, 0, 0.1}, {0, 0.8, 0, 0.6}, swing}};
  world.walls = {
      {.point = {0, 0, -1}, .name = "the flo\u00f6r"},
      {{}, {0, 1, 0}, WallKind::vessel, 1, cued, "", 7, {{0, 0}, {1, 0.1}, {2, 3}}, 0.01},
      {.point = {0, 0, 5}, .kind = WallKind::anchor, .name = "a=b"}};
  world.joints = {ropeOf(world, 2, 1, 4.5)};
  world.materials = {{{0.3, 0.1}}, {{0.7, 1}, Vec3d{0.1, 0.2, 0.3}}};
  world.materialPairs = {{0, 1, {0.05, 0.9}}};
  world.contacts = {{0, 1, {1, 2, 3}, {4, 5, 6}, {0, 0, 1}, -1e-5, ContactState::sliding, 3},
                    {0, 3, {0.1, 0, 0}, {0, 0.2, 0}, {1, 0, 0}, 0, ContactState::sticking, 0},
                    {1, 2, {}, {}, {0, 1, 0}, 1e-9, ContactState::open, 64}};
  world.names = {{2, "anvil"}};
  world.field = {0, 0.1, -9.81};
  world.motionTime = 0.30000000000000004;
  return snapshot;
}

World throughHdf5(const Snapshot& snapshot) {
  writeSnapshot("saved.hdf5", snapshot);
  return readInputFile("saved.hdf5").world;
}

TEST_F(Snapshots, ACheckpointGivesBackEveryBit) {
  Snapshot adaptive = mixedBodies();
  adaptive.world.adaptive = {std::vector(12, Vec3d{1e-17, 0, -2e-18}),
                             std::vector(12, Vec3d{0, 3e-19, 0})};
  adaptive.world.computingLength = 0.25;
  adaptive.world.bodies[1].id = -5;
  adaptive.world.bodies[2].id = (std::int64_t{1} << 62) + 1;
  adaptive.world.bodies[3].type = 9;
  adaptive.world.names = {{1, "\u03b1 Centauri B"}, {11, "Io"}};
  for (const Snapshot& snapshot : {adaptive, mixedSolids(), Snapshot{}})
    EXPECT_EQ(everyField(throughHdf5(snapshot)), everyField(snapshot.world));

  const Snapshot large = mixedBodies(200000);  // each type takes more than one block
  EXPECT_TRUE(sameBits(throughHdf5(large), large.world));
}

TEST_F(Snapshots, FloatsAreUsedOnlyWhereTheyLoseNothing) {
  for (const double scale : {1.0, 0x1p140, 0x1p-160}) {
    Snapshot snapshot;
    snapshot.world.add({.mass = 2e33, .position = scale * Vec3<float>{0.1F, 1, 3}.as<double>()});
    EXPECT_EQ(everyField(throughHdf5(snapshot)), everyField(snapshot.world));
    EXPECT_EQ(Hdf5Editor("saved.hdf5").datasetIs("/PartType4/Coordinates", H5T_NATIVE_FLOAT),
              scale == 1);
  }
}

TEST_F(Snapshots, OptionsAndProgressComeBack) {
  Snapshot snapshot = mixedBodies();
  snapshot.options = {{"units", "gadget"}, {"type-softening", "halo=1,disk=0.4"}, {"columns", ""}};
  snapshot.progress = {5000000000, 0.1, 7, {{1, -2}, {3, 4, 5}, 6, {7, 8, 9}, 10}};
  EXPECT_THAT(writeSnapshot("saved.H5", snapshot), IsEmpty());
  const InputFile file = readInputFile("saved.H5");
  EXPECT_EQ(file.format, "gadget-hdf5");
  EXPECT_EQ(optionsOf(file), "units=gadget type-softening=halo=1,disk=0.4 columns=");
  EXPECT_THAT(file.warnings, IsEmpty());
  const auto [steps, clockTime, stepsOnClock, start, hasBalance, nextId] =
      file.progress.value_or(RunProgress{});
  EXPECT_EQ(std::tuple(steps, clockTime, stepsOnClock), std::tuple(5000000000, 0.1, 7));
  EXPECT_THAT(
      (std::array{start.energy.kinetic, start.energy.potential, start.momentum.z,
                  start.momentumScale, start.angularMomentum.x, start.angularMomentumScale}),
      ElementsAre(1, -2, 5, 6, 7, 10));
}

TEST_F(Snapshots, Hdf5IsLaidOutAsGadget4ReadsIt) {
  Snapshot snapshot = mixedBodies();
  snapshot.units = parseUnitSystem("gadget");
  snapshot.settings.gravitationalConstant = 43007.1;
  writeSnapshot("ic.hdf5", snapshot);
  {
    const Hdf5Reader file("ic.hdf5");
    for (const char* counts : {"NumPart_ThisFile", "NumPart_Total"})
      EXPECT_THAT(file.attribute("/Header", counts), ElementsAre(4, 4, 2, 0, 2, 0));
    EXPECT_THAT(file.attribute("/Header", "MassTable"), ElementsAre(0, 0, 0, 0, 0, 0));
    EXPECT_EQ(file.number("/Header", "BoxSize"), 0);
    EXPECT_THAT(file.numbers("/PartType2/ParticleIDs"), ElementsAre(1000000, 999982));
    EXPECT_THAT(file.numbers("/PartType0/InternalEnergy"), ElementsAre(0, 0, 0, 0));
    EXPECT_FALSE(file.has("/PartType3"));
  }
  {
    Hdf5Editor file("ic.hdf5");
    EXPECT_TRUE(file.attributeIs("NumPart_ThisFile", H5T_NATIVE_UINT32, 1));
    EXPECT_TRUE(file.attributeIs("NumPart_Total", H5T_NATIVE_UINT64, 1));
    EXPECT_TRUE(file.attributeIs("NumFilesPerSnapshot", H5T_NATIVE_INT32, 0));
    for (const char* name : {"Time", "Redshift", "BoxSize"})
      EXPECT_TRUE(file.attributeIs(name, H5T_NATIVE_DOUBLE, 0)) << name;
    EXPECT_TRUE(file.datasetIs("/PartType1/ParticleIDs", H5T_NATIVE_UINT32));
    file.remove("/Lockstep");
  }
  const InputFile plain = readInputFile("ic.hdf5");
  EXPECT_FALSE(plain.progress);
  EXPECT_EQ(optionsOf(plain), "softening-law=spline units=gadget G=43007.1");
  EXPECT_EQ(plain.world.bodies.at(0).softening, 0.25);
  EXPECT_EQ(plain.world.bodies.at(5).softening, 0.5);
  EXPECT_EQ(plain.world.bodies.at(5).position, snapshot.world.bodies[4].position);
}

TEST_F(Snapshots, RepeatedIdsAreMadeUniqueForGadgetAlone) {
  Snapshot snapshot = mixedBodies();
  snapshot.world.bodies[7].id = snapshot.world.bodies[2].id;
  EXPECT_THAT(writeSnapshot("saved.hdf5", snapshot), ElementsAre(HasSubstr("share an id")));
  EXPECT_THAT(Hdf5Reader("saved.hdf5").numbers("/PartType1/ParticleIDs"), ElementsAre(2, 5, 8, 11));
  EXPECT_TRUE(sameBits(readInputFile("saved.hdf5").world, snapshot.world));
}

TEST_F(Snapshots, AnEditOfGadgetsPartIsTheTruth) {
  Snapshot snapshot = mixedBodies();
  snapshot.options = {{"dt", "0.5"}};
  writeSnapshot("saved.hdf5", snapshot);
  Hdf5Editor("saved.hdf5").set("/PartType2/Coordinates", {1, 2, 3, 4, 5, 6}, 3);
  const InputFile file = readInputFile("saved.hdf5");
  EXPECT_EQ(file.world.bodies.at(6).position, (Vec3d{4, 5, 6}));
  EXPECT_EQ(optionsOf(file), "dt=0.5");
  EXPECT_FALSE(file.progress);
  EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("changed after it was saved")));
}

TEST_F(Snapshots, ALaterVersionIsRefused) {
  writeSnapshot("saved.hdf5", mixedBodies());
  Hdf5Editor("saved.hdf5").setAttribute("/Lockstep", "version", {3});
  EXPECT_THAT(refusalOf("saved.hdf5"), HasSubstr("of version 3, from a later Lockstep"));
}

TEST_F(Snapshots, ADamagedCheckpointIsRefusedWithTheCause) {
  struct Damage {
    const char* dataset;
    std::vector<double> values;
    const char* cause;
  };
  writeSnapshot("good.hdf5", mixedSolids());
  const std::string good = readFile("good.hdf5");
  for (const Damage& damage : std::initializer_list<Damage>{
           {"bodies/component", {4, 4, 7}, "component[2] has 7"},
           {"bodies/type", {-1, 1, -1}, "saved with 0 1 0 0 0 2 bodies by type"},
           {"names/body", {3}, "body[0] has 3"},
           {"names/name", {1}, "does not hold strings"},
           {"solids/material", {0, 2, 0}, "material[1] has 2"},
           {"solids/material", {0, 0.5, 0}, "material[1] has 0.5"},
           {"solids/radius", {0.3, 0.1}, "radius has the shape (2)"},
           {"solids/radius", {0, 0.1, 0}, "solid 0 is not a sphere"},
           {"solids/radius", {NAN, 0.1, 0}, "radius[0] has nan"},
           {"solids/orientation", std::vector(12, 0.0), "solid 0 has an orientation"},
           {"fixed_bodies/body", {3}, "body[0] has 3"},
           {"fixed_bodies/body", {1}, "solid 2 has no mass"},
           {"walls/kind", {1, 1, 2}, "wall 0 is a vessel without"},
           {"joints/wall", {0}, "joint 0 is a rope without"},
           {"walls/name", {1, 2, 3}, "does not hold strings"},
           {"profiles/wall", {1, 1, 3}, "wall[2] has 3"},
           {"material_pairs/second", {-1}, "second[0] has -1"},
           {"contacts/partner", {1, 6, 2}, "partner[1] has 6"},
           {"contacts/partner", {3, 1, 2}, "contact 1 is out of order"},
           {"contacts/color", {3, 3, 0}, "contact 1 has the colour of another"},
           {"run/steps", {-1}, "steps[0] has -1"},
       }) {
    write("bad.hdf5", good);
    Hdf5Editor("bad.hdf5").set(std::string("/Lockstep/") + damage.dataset, damage.values);
    EXPECT_THAT(refusalOf("bad.hdf5"),
                testing::AllOf(HasSubstr("its checkpoint is damaged"), HasSubstr(damage.cause)));
  }
  write("bad.hdf5", good);
  Hdf5Editor("bad.hdf5").remove("/Lockstep/contacts");
  EXPECT_THAT(refusalOf("bad.hdf5"), HasSubstr("/Lockstep/contacts is missing"));
  write("bad.hdf5", good.substr(0, good.size() - 1));
  EXPECT_THAT(refusalOf("bad.hdf5"), HasSubstr("it is cut short"));
}

// Any other exception fails the test, as a crash does.
TEST_F(Snapshots, ASpoiltByteAnywhereIsRefusedOrHarmless) {
#ifdef LOCKSTEP_SANITIZE
  // HDF5 1.10 does not free an object's header whose checksum is wrong.
  const __lsan::ScopedDisabler leaksOfHdf5;
#endif
  writeSnapshot("good.hdf5", mixedSolids());
  const std::string good = readFile("good.hdf5");
  int refused = 0;
  for (std::size_t at = 9; at < good.size(); at += good.size() / 60) {
    std::string bytes = good;
    bytes[at] = static_cast<char>(~bytes[at]);
    write("bad.hdf5", bytes);
    refused += refusalOf("bad.hdf5") != "it was read" ? 1 : 0;
  }
  EXPECT_GT(refused, 30);
}

TEST_F(Snapshots, ThreadsWriteAndReadAtOnce) {
  const Snapshot snapshot = mixedSolids();
  writeSnapshot("shared.hdf5", snapshot);
  const auto work = [&] {
    for (int round = 0; round < 4; ++round) {
      writeSnapshot("shared.hdf5", snapshot);
      EXPECT_TRUE(sameBits(readInputFile("shared.hdf5").world, snapshot.world));
    }
  };
  std::future<void> other = std::async(std::launch::async, work);
  work();
  other.get();
}

// As a full disk does, it makes writes fail beyond a size.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit lower{bytes, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &lower);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &usual_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  rlimit usual_{};
  void (*handler_)(int);
};

TEST_F(Snapshots, AFullDiskLeavesTheEarlierFilesAndNothingElse) {
  const Snapshot snapshot = mixedBodies(5000);
  // It starts OpenMP, as any run has. LLVM's sizes a shared memory file then, which the limit bars.
  bulkOf(snapshot.world, 1);
  write("kept.tipsy.iord", "earlier");
  for (const std::string name : {"kept.hdf5", "kept.tipsy", "kept.csv"}) {
    write(name, "earlier");
    for (const rlim_t room : {100, 100000}) {
      const std::string failure = failureOf([&] {
        const FileSizeLimit limit(room);
        writeSnapshot(name, snapshot);
      });
      EXPECT_EQ(failure, "cannot write " + name + ": File too large");
    }
  }
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(".")) {
    EXPECT_EQ(readFile(entry.path()), "earlier");
    ++files;
  }
  EXPECT_EQ(files, 4);
}

// Unless it is ignored, the limit's signal kills the program in the middle of a write.
TEST_F(Snapshots, AKillWhileSavingLeavesTheEarlierFile) {
  for (const std::string name : {"kept.hdf5", "kept.tipsy", "kept.csv"}) {
    write(name, "earlier");
    const Outcome outcome = shell(
        "(ulimit -c 0; ulimit -f 50; $L run cube --backend cpu --bodies 2000 --steps 0 --out " +
        name + ")");
    EXPECT_NE(outcome.status, 0);
    EXPECT_EQ(readFile(name), "earlier");
  }
}

TEST_F(Snapshots, TipsyIsStandardAndKeepsIdsFamiliesAndSoftenings) {
  Snapshot snapshot = mixedBodies();
  snapshot.world.bodies[4].id = std::int64_t{1} << 60;
  EXPECT_THAT(writeSnapshot("out.tipsy", snapshot), ElementsAre(HasSubstr("keeps all types")));
  const std::string bytes = readFile("out.tipsy");
  ByteWriter header{.bigEndian = true};
  header.put(0.7, 12, 3, 4, 4, 4, 0);
  EXPECT_EQ(bytes.substr(0, 32), header.bytes);
  EXPECT_EQ(bytes.size(), 32 + 4 * 4 * (12 + 9 + 11));
  // The second dark body's softening of 0.5 is Newtonian beyond 1.4, or two of Tipsy's lengths.
  ByteWriter softening{.bigEndian = true};
  softening.put(0.7F);
  EXPECT_EQ(bytes.substr(32 + 4 * (4 * 12 + 9 + 7), 4), softening.bytes);

  const Body saved = snapshot.world.bodies[4];
  const Body read = readInputFile("out.tipsy").world.bodies.at(5);
  EXPECT_EQ(read.id, saved.id);
  EXPECT_EQ(read.component, Component::dark);
  EXPECT_EQ(read.velocity.as<float>(), saved.velocity.as<float>());
  EXPECT_NEAR(read.softening, 0.5, 1e-7);
}

TEST_F(Snapshots, TipsyKeepsTheOrbitsOfAnyGAndRefusesWhatFloatsCannotHold) {
  Snapshot snapshot;
  snapshot.world.add({.mass = 3});
  snapshot.settings.gravitationalConstant = 4;
  EXPECT_THAT(writeSnapshot("out.tipsy", snapshot), IsEmpty());
  EXPECT_EQ(totalMass(readInputFile("out.tipsy").world), 3);
  // As other programs see it, with G = 1.
  std::filesystem::remove("out.tipsy-info");
  EXPECT_EQ(totalMass(readInputFile("out.tipsy").world), 12);
  snapshot.world.bodies[0].mass = 1e45;
  EXPECT_THAT(failureOf([&] { writeSnapshot("out.tipsy", snapshot); }), HasSubstr("too large"));
}

}  // namespace
}  // namespace lockstep::test
