// Gadget's HDF5 format, checkpoints and FCLIB: the sound files that the inputs edit.
#include <fmt/core.h>

#include <map>

#include "engine/io/fclib/fclib.hpp"
#include "engine/io/hdf5/hdf5.hpp"
#include "sim/constraints/contact_problem.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/hdf5_edits.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/sample_scenes.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::fuzz {
namespace {

// Datasets by their paths, and attributes as GROUP@NAME.
using Contents = std::map<std::string, std::vector<double>>;

std::filesystem::path saved(const std::string& name, Contents contents, Contents common) {
  contents.merge(common);
  Hdf5Writer file;
  for (const auto& [path, values] : contents) {
    const std::size_t at = path.find('@');
    if (at == std::string::npos) {
      file.add(path, values);
    } else {
      file.addAttribute(path.substr(0, at), path.substr(at + 1), values, Hdf5Number::float64);
    }
  }
  if (contents.contains("/fclib_local/spacedim")) file.addText("/fclib_local/info/title", "Été");
  file.save(name);
  return name;
}

void solveBriefly(BlockProblem blocks) {
  const int contacts = blocks.count();
  const ContactProblem problem{std::move(blocks), std::vector<Vec3d>(contacts)};
  const Platforms platforms;
  for (const Variant& solver : platforms.cpu().variants(Axis::solver)) {
    const Settings asked =
        optionsFrom(test::parse(fmt::format("threads=1 iterations=3 solver={}", solver.name)))
            .settings;
    const SolverRun run = platforms.cpu().prepareSolve(problem, asked)(asked.limits);
    check(std::ssize(run.solution.percussions) == contacts, "each contact gets a percussion");
  }
}

}  // namespace

Target gadgetHdf5Target() {
  const Contents bodies{{"/Header@NumPart_ThisFile", {1, 2, 0, 0, 0, 0}},
                        {"/Header@NumPart_Total", {1, 2, 0, 0, 0, 0}},
                        {"/Header@MassTable", {0, 0.5, 0, 0, 0, 0}},
                        {"/Header@NumFilesPerSnapshot", {1}},
                        {"/Header@Time", {0.5}},
                        {"/Header@Redshift", {1}},
                        {"/Header@BoxSize", {10}},
                        {"/PartType0/Coordinates", {0, 0, 0}},
                        {"/PartType0/Velocities", {0, 1, 0}},
                        {"/PartType0/Masses", {2}},
                        {"/PartType1/Coordinates", {1, 0, 0, 0, 2, 0}},
                        {"/PartType1/Velocities", {0, 0, 1, 1, 0, 0}},
                        {"/PartType1/ParticleIDs", {7, 8}}};
  const Contents inTwo{{"/Header@NumFilesPerSnapshot", {2}},
                       {"/Header@NumPart_Total", {2, 4, 0, 0, 0, 0}},
                       {"/Parameters@SofteningGas", {0.2}},
                       {"/Parameters@SofteningHalo", {0.1}},
                       {"/Parameters@SofteningHaloMaxPhys", {0.02}}};
  const Contents arepo{
      {"/Parameters@ComovingIntegrationOn", {1}},    {"/Parameters@SofteningTypeOfPartType0", {0}},
      {"/Parameters@SofteningComovingType0", {0.1}}, {"/Parameters@GravityConstantInternal", {0}},
      {"/Header@UnitLength_in_cm", {3e21}},          {"/Header@UnitMass_in_g", {2e43}},
      {"/Header@UnitVelocity_in_cm_per_s", {1e5}},   {"/PartType1/Softenings", {0.1, 0.2}}};
  const Contents gizmo{{"/Header@Fixed_ForceSoftening_Keplerian_Kernel_Extent", {0.1, 0.3}},
                       {"/Header@Gravitational_Constant_In_Code_Inits", {43007}},
                       {"/PartType0/Softening_KernelRadius", {0.3}}};
  const Contents swift{
      {"/Units@Unit length in cgs (U_L)", {3e24}},
      {"/Units@Unit mass in cgs (U_M)", {2e43}},
      {"/Units@Unit time in cgs (U_t)", {3e19}},
      {"/InternalCodeUnits@Unit length in cgs (U_L)", {3e21}},
      {"/PhysicalConstants/InternalUnits@newton_G", {43}},
      {"/GravityScheme@Maximal physical DM softening length (Plummer equivalent) [internal units]",
       {0.1}}};
  saved("snap.1.hdf5", inTwo, bodies);
  return editingTarget({saved("set.hdf5", inTwo, bodies), saved("arepo.hdf5", arepo, bodies),
                        saved("gizmo.hdf5", gizmo, bodies), saved("swift.hdf5", swift, bodies)},
                       "snap.0.hdf5", [] { loadAndStep("snap.0.hdf5"); });
}

Target checkpointTarget() {
  put("solids.toml", everySolid);
  writeSnapshot("solids.hdf5", snapshotOf("solids.toml", ""));
  writeSnapshot("planets.hdf5", snapshotOf("solar", "bodies=4"));
  writeSnapshot("stars.hdf5", snapshotOf("disk", "bodies=6 units=kpc type-softening=halo=1"));
  // The solids have most to edit.
  return editingTarget({"solids.hdf5", "solids.hdf5", "planets.hdf5", "stars.hdf5"}, "edited.hdf5",
                       [] { loadAndStep("edited.hdf5"); });
}

Target fclibTarget() {
  // Two contacts in the plane, by rows.
  const Contents local{{"/fclib_local/spacedim", {2}},
                       {"/fclib_local/vectors/mu", {0.25, 0.5}},
                       {"/fclib_local/vectors/q", {-1, 2, -3, 4}},
                       {"/fclib_local/vectors/s", {}},
                       {"/fclib_local/W/m", {4}},
                       {"/fclib_local/W/n", {4}},
                       {"/fclib_local/W/nz", {-2}},
                       {"/fclib_local/W/p", {0, 2, 3, 5, 6}},
                       {"/fclib_local/W/i", {0, 2, 1, 0, 2, 3}},
                       {"/fclib_local/W/x", {4, 1, 5, 1, 6, 7}}};
  // M as triplets, and H by columns.
  const Contents global{{"/fclib_global/spacedim", {3}},
                        {"/fclib_global/vectors/mu", {0.25, 0.5}},
                        {"/fclib_global/vectors/f", {1, 2, 3, 4}},
                        {"/fclib_global/vectors/w", {-1, 2, 3, -4, 5, 6}},
                        {"/fclib_global/M/m", {4}},
                        {"/fclib_global/M/n", {4}},
                        {"/fclib_global/M/nz", {6}},
                        {"/fclib_global/M/p", {0, 1, 2, 3, 0, 2}},
                        {"/fclib_global/M/i", {0, 1, 2, 3, 2, 0}},
                        {"/fclib_global/M/x", {3, 2, 1, 4, 1, 2}},
                        {"/fclib_global/H/m", {4}},
                        {"/fclib_global/H/n", {6}},
                        {"/fclib_global/H/nz", {-1}},
                        {"/fclib_global/H/p", {0, 1, 2, 3, 4, 5, 6}},
                        {"/fclib_global/H/i", {0, 1, 2, 2, 3, 1}},
                        {"/fclib_global/H/x", {1, 2, 1, 1, 2, 2}}};
  const std::filesystem::path formed = saved("global.hdf5", global, {});
  writeFclib("written.hdf5", readFclib(formed).problem, {}, "Two contacts");
  return editingTarget({saved("local.hdf5", local, {}), formed, "written.hdf5"}, "edited.hdf5", [] {
    FclibFile file = readFclib("edited.hdf5");
    checkProblem(file.problem);
    solveBriefly(std::move(file.problem));
  });
}

}  // namespace lockstep::fuzz
