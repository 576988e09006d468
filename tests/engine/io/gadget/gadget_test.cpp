#include "engine/io/gadget/gadget.hpp"

#include <nlohmann/json.hpp>

#include "engine/io/fclib/fclib.hpp"
#include "engine/io/file/files.hpp"
#include "tests/support/file_fixtures.hpp"
#include "tests/support/gadget_bytes.hpp"

namespace lockstep::test {
namespace {

using Gadget = InScratchFolder;

void saveGadgetHdf5(const std::string& path, const std::vector<Body>& bodies = gadgetSample(),
                    int files = 1, std::size_t types = 6) {
  std::filesystem::remove(path);
  Hdf5Editor file(path);
  std::vector<double> counts(types);
  for (std::size_t type = 0; type < types; ++type) {
    std::vector<double> positions;
    std::vector<double> velocities;
    std::vector<double> ids;
    std::vector<double> masses;
    for (const Body& b : bodies) {
      if (b.type != static_cast<int>(type)) continue;
      positions.insert(positions.end(), {b.position.x, b.position.y, b.position.z});
      velocities.insert(velocities.end(), {b.velocity.x, b.velocity.y, b.velocity.z});
      ids.push_back(static_cast<double>(b.id));
      masses.push_back(b.mass);
    }
    counts[type] = static_cast<double>(ids.size());
    if (ids.empty()) continue;
    const std::string group = "/PartType" + std::to_string(type);
    file.set(group + "/Coordinates", positions, 3, H5T_IEEE_F32BE);
    file.set(group + "/Velocities", velocities, 3);
    file.set(group + "/ParticleIDs", ids, 1, H5T_STD_U32LE);
    if (type != 1) file.set(group + "/Masses", masses);
  }
  std::vector<double> table(types);
  table[1] = haloMass;
  file.setAttribute("/Header", "NumPart_ThisFile", counts);
  file.setAttribute("/Header", "MassTable", table);
  file.setAttribute("/Header", "NumFilesPerSnapshot", {static_cast<double>(files)});
  file.setAttribute("/Header", "Time", {0.25});
}

// With no guess at its units.
InputFile readAsStored(const std::string& path) { return readInputFile(path, {UnitSystem{}}); }

void expectGadgetSample(const InputFile& file, const std::string& format) {
  EXPECT_EQ(file.format, format);
  EXPECT_TRUE(sameBits(file.world, {.bodies = gadgetSample()}));
  EXPECT_EQ(file.world.time, 0.25);
  EXPECT_THAT(countByType(file.world), testing::ElementsAreArray(sampleCounts));
  EXPECT_EQ(file.world.bodies.at(1).component, Component::dark);
  EXPECT_EQ(optionsOf(file), "softening-law=spline");
  EXPECT_EQ(file.unmodelled.gasBodies, 1);
  EXPECT_THAT(file.warnings, testing::IsEmpty());
}

TEST_F(Gadget, BinaryFilesAreReadInEveryStyleWhateverTheirName) {
  for (unsigned bits = 0; bits < 32; ++bits) {
    SCOPED_TRACE(bits);
    const auto bit = [&](unsigned k) { return (bits >> k & 1U) != 0; };
    write("bodies.csv", gadgetBytes({bit(0), bit(1), bit(2), bit(3), bit(4)}));
    expectGadgetSample(readAsStored("bodies.csv"), bit(1) ? "gadget2" : "gadget1");
  }
}

TEST_F(Gadget, SeveralFilesAreReadFromAnyOfThemTheirBaseNameOrTheirFolder) {
  std::filesystem::create_directory("set");
  for (int part = 0; part < 3; ++part) {  // the last is empty
    const std::string number = std::to_string(part);
    write("snap_007." + number,
          gadgetBytes({.files = 3, .totals = sampleCounts}, gadgetPart(part)));
    write("bare." + number, gadgetBytes({.labelled = true, .files = 3}, gadgetPart(part)));
    saveGadgetHdf5("set/ic." + number + ".hdf5", gadgetPart(part), 3);
  }
  for (const char* name : {"snap_007", "snap_007.0", "snap_007.2"})
    expectGadgetSample(readAsStored(name), "gadget1");
  expectGadgetSample(readAsStored("bare.1"), "gadget2");
  for (const char* name : {"set", "set/ic", "set/ic.hdf5", "set/ic.1.hdf5"})
    expectGadgetSample(readAsStored(name), "gadget-hdf5");
  Platforms platforms;
  EXPECT_EQ(loadScene("snap_007", parse("backend=cpu"), platforms).world.count(), 7);

  write("joined", gadgetBytes({.files = 3, .totals = sampleCounts}));
  expectGadgetSample(readAsStored("joined"), "gadget1");

  write("lone", readFile("snap_007.0"));
  EXPECT_THAT(refusalOf("lone"), HasSubstr("one of 3 files, but has no number in its name"));
  write("snap_007.1", readFile("snap_007.0"));
  EXPECT_THAT(refusalOf("snap_007"), HasSubstr("but its header gives the totals 1 2 3 0 1 0"));
  std::filesystem::remove("snap_007.2");
  EXPECT_THAT(refusalOf("snap_007.0"),
              HasSubstr("snap_007.2, one of the snapshot's 3 files: No such file"));
}

TEST_F(Gadget, BinaryFilesThatAreCutShortOrMiscountedAreRefused) {
  const std::string good = gadgetBytes({});
  const auto patched = [&](std::size_t at, auto value) {
    ByteWriter with;
    with.put(value);
    return std::string(good).replace(at, sizeof value, with.bytes);
  };
  for (const auto& [bytes, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {good.substr(0, 100), "cut short: block 1 takes 264 bytes, but only 100 are left"},
           {good.substr(0, 264 + 92), "cut short: it ends without its VEL block"},
           {good.substr(0, good.size() - 1), "cut short: block 6"},
           {gadgetBytes({.labelled = true}).substr(0, 290), "cut short: the label of block 2"},
           {patched(8, 100000000), "counts 100000005 bodies for the POS block"},
           {patched(8, -1), "bodies for the POS block"},
           {patched(36, 0.0), "counts 7 bodies for the MASS block"},
           {patched(36, -1.0), "its mass table has -1 for type 1"},
           {patched(264 + 88, 5), "block 2 starts with the length 84, but ends with 5"},
           {patched(268, NAN), "body 4000000000 has"},
       }) {
    write("bad", bytes);
    EXPECT_THAT(refusalOf("bad"), HasSubstr(cause));
  }
}

TEST_F(Gadget, Hdf5MayHaveAnyNumberOfTypes) {
  for (const std::size_t types : {3, 6, 8}) {
    std::vector<Body> bodies = gadgetSample();
    bodies.back().type = static_cast<std::int8_t>(types - 1);
    saveGadgetHdf5("ic", bodies, 1, types);
    const World world = readInputFile("ic").world;
    EXPECT_TRUE(sameBits(world, {.bodies = bodies}));
    EXPECT_EQ(typeOf(world.bodies.back()), types - 1);
    EXPECT_FALSE(looksLikeFclib("ic"));
  }
}

TEST_F(Gadget, Hdf5GivesUnitsAndSofteningsAsEachCodeStatesThem) {
  struct Stated {
    const char* group;
    const char* name;
    double value;
  };
  const auto expect = [](const std::vector<Stated>& stated, const std::string& options,
                         double haloSoftening, const char* ownDataset = nullptr) {
    saveGadgetHdf5("ic");
    {
      Hdf5Editor file("ic");
      for (const auto& [group, name, value] : stated) file.setAttribute(group, name, {value});
      if (ownDataset != nullptr) file.set(std::string("/PartType1/") + ownDataset, {1.4, 9});
    }
    const InputFile file = readAsStored("ic");
    EXPECT_EQ(optionsOf(file), "softening-law=spline" + options);
    EXPECT_DOUBLE_EQ(file.world.bodies.at(1).softening, haloSoftening) << options;
  };
  const char* const p = "/Parameters";
  expect({}, "", -1);
  // GADGET-4, and then a cosmological run, in which the physical length caps the comoving one.
  std::vector<Stated> gadget4{
      {p, "UnitLength_in_cm", 3.085678e21}, {p, "UnitMass_in_g", 1.989e43},
      {p, "UnitVelocity_in_cm_per_s", 1e5}, {p, "GravityConstantInternal", 0},
      {p, "SofteningClassOfPartType1", 2},  {p, "SofteningComovingClass2", 0.5},
      {p, "SofteningMaxPhysClass2", 0.1}};
  expect(gadget4, " units=gadget", 0.5);
  gadget4.insert(gadget4.end(), {{p, "ComovingIntegrationOn", 1}, {"/Header", "Redshift", 3}});
  expect(gadget4, " units=gadget", 0.1);
  // Gadget-3.
  expect({{"/Units", "UnitLength_in_cm", 1},
          {"/Units", "UnitMass_in_g", 1},
          {"/Units", "UnitVelocity_in_cm_per_s", 1},
          {p, "GravityConstantInternal", 1},
          {p, "SofteningHalo", 0.3}},
         " units=nbody G=1", 0.3);
  // AREPO.
  expect({{p, "SofteningTypeOfPartType1", 0}, {p, "SofteningComovingType0", 2}}, "", 2);
  expect({{p, "SofteningTypeOfPartType0", 0}}, "", 0.5, "Softenings");
  // GIZMO.
  expect({{"/Header", "UnitLength_In_CGS", 3.085678e18},
          {"/Header", "UnitMass_In_CGS", 1.989e33},
          {"/Header", "UnitVelocity_In_CGS", 1e5},
          {"/Header", "Gravitational_Constant_In_Code_Inits", 0.0043}},
         " units=pc G=0.0043", 0.5, "Softening_KernelRadius");
  // SWIFT, which computed in lengths twice as long as those that it saved.
  const std::vector<Stated> swift{
      {"/Units", "Unit length in cgs (U_L)", 100},
      {"/Units", "Unit mass in cgs (U_M)", 1000},
      {"/Units", "Unit time in cgs (U_t)", 1},
      {"/InternalCodeUnits", "Unit length in cgs (U_L)", 200},
      {"/PhysicalConstants/InternalUnits", "newton_G", 1},
      {"/GravityScheme",
       "Maximal physical DM softening length (Plummer equivalent) [internal units]", 0.25}};
  expect(swift, " units=si G=8", 0.5);
  expect(swift, " units=si G=8", 1.4, "Softenings");
}

TEST_F(Gadget, Hdf5ThatDisagreesWithItsHeaderIsRefused) {
  const auto expect = [](const std::string& cause, const std::function<void(Hdf5Editor&)>& damage) {
    saveGadgetHdf5("bad");
    {
      Hdf5Editor file("bad");
      damage(file);
    }
    EXPECT_THAT(refusalOf("bad"), HasSubstr(cause));
  };
  const auto countHalo = [](double count) {
    return [=](Hdf5Editor& file) { file.setAttribute("/Header", "NumPart_ThisFile", {1, count}); };
  };
  expect("Coordinates has the shape (2, 3), where the file's counts call for (100000000, 3)",
         countHalo(1e8));
  expect("which is not a count", countHalo(-2));
  expect("/PartType1/Coordinates holds bodies, but the header counts none", countHalo(0));
  expect("/PartType2/Masses is missing", [](auto& file) { file.remove("/PartType2/Masses"); });
  expect("has a negative mass", [](auto& file) { file.set("/PartType0/Masses", {-1}); });
  expect("not a Gadget snapshot", [](auto& file) { file.remove("/Header"); });
  expect("announces 100000000 rows, but holds none", [&](auto& file) {
    countHalo(1e8)(file);
    file.remove("/PartType1");
    for (const char* name : {"/PartType1/Coordinates", "/PartType1/Velocities"})
      file.set(name, {}, 3, H5T_IEEE_F32LE, 100000000);
  });
  write("short", readFile("bad").substr(0, 2000));
  EXPECT_THAT(refusalOf("short"), HasSubstr("it is cut short"));
}

// As a code leaves it that is killed while it writes. HDF5 would give zeros for the rest.
TEST_F(Gadget, Hdf5ThatWasWrittenOnlyInPartIsRefused) {
  saveGadgetHdf5("part");
  Hdf5Editor("part").set("/PartType1/Coordinates", {}, 3, H5T_IEEE_F64LE, 2);
  {
    const Hdf5Handle file(H5Fopen("part", H5F_ACC_RDWR, H5P_DEFAULT));
    const Hdf5Handle dataset(H5Dopen2(*file, "/PartType1/Coordinates", H5P_DEFAULT));
    const Hdf5Handle first(H5Dget_space(*dataset));
    H5Sselect_elements(*first, H5S_SELECT_SET, 1, std::array<hsize_t, 2>{}.data());
    const double x = 1;
    H5Dwrite(*dataset, H5T_NATIVE_DOUBLE, *Hdf5Handle(H5Screate(H5S_SCALAR)), *first, H5P_DEFAULT,
             &x);
  }
  EXPECT_THAT(refusalOf("part"),
              HasSubstr("Coordinates announces 2 rows, but only 1 of its 6 chunks were written"));
}

TEST_F(Gadget, InfoTellsTypesUnitsSofteningsAndCheckpoints) {
  saveGadgetHdf5("ic");
  Hdf5Editor("ic").setAttribute("/Parameters", "SofteningHalo", {0.3});
  const auto plain = nlohmann::json::parse(shell("$L info ic --json").out);
  EXPECT_EQ(plain["bodies_by_type"].dump(), "[1,2,3,0,1,0]");
  EXPECT_EQ(plain["softening_range"].dump(), "[0.3,0.3]");
  EXPECT_EQ(plain["checkpoint"], false);
  EXPECT_FALSE(plain.contains("units"));

  ASSERT_EQ(
      shell("$L run ic --backend cpu --units gadget --gas collisionless --steps 3 --out on.hdf5")
          .status,
      0);
  const auto saved = nlohmann::json::parse(shell("$L info on.hdf5 --json").out);
  EXPECT_EQ(saved["units"], "gadget");
  EXPECT_EQ(saved["G"], 43007.1);
  EXPECT_EQ(saved["checkpoint"], true);
  EXPECT_EQ(saved["steps"], 3);
}

TEST(RealFiles, OfGadgetHaveTheirKnownMassAndEnergy) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  if (folder == nullptr)
    GTEST_SKIP() << "LOCKSTEP_TEST_DATA does not name a folder of outside data";
  const auto expect = [&](const char* name, const char* format, int bodies, double mass,
                          double kinetic) {
    InputFile file = readInputFile(std::filesystem::path(folder) / "bodies" / name);
    EXPECT_EQ(file.format, format);
    EXPECT_EQ(file.world.count(), bodies) << name;
    EXPECT_NEAR(totalMass(file.world), mass, 1e-9 * mass) << name;
    EXPECT_NEAR(kineticEnergy(file.world), kinetic, 1e-9 * kinetic) << name;
    return file;
  };
  expect("galaxy_littleendian.dat", "gadget1", 60000, 46.50394229, 420817.0329);
  expect("gassphere_bigendian.dat", "gadget1", 1472, 1.000000019, 0);
  expect("pot_acc.format2.gadget2", "gadget2", 1000, 9.999999939e-6, 6.750349758e-5);
  const InputFile file =
      expect("gadget4_n100_ntypes3.hdf5", "gadget-hdf5", 100, 1e11, 3.972343038e14);
  EXPECT_EQ(optionsOf(file), "softening-law=spline units=kpc");
  EXPECT_EQ(file.world.bodies.at(0).softening, 0.25);
}

}  // namespace
}  // namespace lockstep::test
