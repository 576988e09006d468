#include "engine/io/gadget/gadget4_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/io/file/files.hpp"
#include "engine/io/gadget/gadget.hpp"
#include "engine/io/snapshot_formats.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/softening.hpp"

namespace lockstep {
namespace {

// The largest of each type, since GADGET-4 has one for a type. A type with no bodies gets the
// largest of all.
std::vector<double> softeningsByType(const Snapshot& snapshot, std::vector<std::string>& notes) {
  std::vector<double> lengths(countByType(snapshot.world).size(), -1);
  bool differ = false;
  for (const Body& body : snapshot.world.bodies) {
    double& length = lengths[typeOf(body)];
    const double own = softeningToSave(body, snapshot);
    differ = differ || (length >= 0 && length != own);
    length = std::max(length, own);
  }
  if (differ)
    notes.emplace_back("GADGET-4 has one softening for a type, and gets the largest of each");
  std::ranges::replace(lengths, -1.0, std::ranges::max(lengths));
  return lengths;
}

std::string buildOptionsOf(const Snapshot& snapshot, std::size_t types) {
  const bool wideIds = std::ranges::any_of(
      snapshot.world.bodies, [](const Body& body) { return body.id < 0 || body.id > INT32_MAX; });
  return fmt::format(
      "# GADGET-4's build options, for gravity in open space. Written by Lockstep.\n"
      "SELFGRAVITY\nNTYPES={0}\nNSOFTCLASSES={0}\nDOUBLEPRECISION=1\nPOSITIONS_IN_64BIT\n{1}{2}",
      types, wideIds ? "IDS_64BIT\n" : "",
      snapshot.settings.precision == Precision::float64 ? "OUTPUT_IN_DOUBLEPRECISION\n" : "");
}

// GADGET-4 wants each of its parameters, even those that this run has no use for.
std::string parametersOf(const std::filesystem::path& path, const Snapshot& snapshot,
                         const std::vector<double>& softenings) {
  std::string text = "% GADGET-4's parameters. Written by Lockstep.\n";
  const auto heading = [&](std::string_view words) { text += fmt::format("\n% {}\n", words); };
  const auto put = [&](std::string_view name, const auto& value) {
    text += fmt::format("{:<34}{}\n", name, value);
  };
  const double start = snapshot.world.time;
  const double dt = std::abs(snapshot.settings.dt);

  heading(
      "Set these for your run and your machine. The memory is in MB for each MPI rank, and the "
      "limit in seconds.");
  put("TimeMax", start + 1000 * dt);
  put("TimeBetSnapshot", 100 * dt);
  put("MaxMemSize", 1800);
  put("TimeLimitCPU", 86400);
  put("NumFilesPerSnapshot", 1);

  heading("From the Lockstep run");
  put("InitCondFile", path.stem().string());
  put("ICFormat", 3);
  put("TimeBegin", start);
  put("MaxSizeTimestep", dt);
  const UnitSystem units = snapshot.units.physical() ? snapshot.units : UnitSystem{1, 1, 1};
  put("UnitLength_in_cm", units.lengthCm);
  put("UnitMass_in_g", units.massGrams);
  put("UnitVelocity_in_cm_per_s", units.velocityCmPerSecond);
  put("GravityConstantInternal", snapshot.settings.gravitationalConstant);
  for (std::size_t type = 0; type < softenings.size(); ++type) {
    put(fmt::format("SofteningClassOfPartType{}", type), type);
    put(fmt::format("SofteningComovingClass{}", type), softenings[type]);
    put(fmt::format("SofteningMaxPhysClass{}", type), softenings[type]);
  }

  heading("Output");
  put("OutputDir", path.stem().string() + ".output");
  put("SnapshotFileBase", "snapshot");
  put("SnapFormat", 3);
  put("TimeOfFirstSnapshot", start);
  put("TimeBetStatistics", 10 * dt);
  put("OutputListOn", 0);
  put("OutputListFilename", "unused");
  put("MaxFilesWithConcurrentIO", 1);
  put("CpuTimeBetRestartFile", 3600);

  heading("Accuracy, and the sharing of work");
  put("ErrTolIntAccuracy", 0.01);
  put("MinSizeTimestep", 0);
  put("TypeOfOpeningCriterion", 1);
  put("ErrTolForceAcc", 0.002);
  put("ErrTolTheta", 0.5);
  put("ErrTolThetaMax", 0.9);
  put("TopNodeFactor", 2.5);
  put("ActivePartFracForNewDomainDecomp", 0.01);

  heading("No expansion, and no box");
  for (const char* name :
       {"ComovingIntegrationOn", "Omega0", "OmegaLambda", "OmegaBaryon", "Hubble", "BoxSize"})
    put(name, 0);
  put("HubbleParam", 1);

  heading("Gas. InitGasTemp is for particles whose InternalEnergy is 0.");
  put("InitGasTemp", 0);
  put("MinEgySpec", 0);
  put("DesNumNgb", 64);
  put("MaxNumNgbDeviation", 1);
  put("ArtBulkViscConst", 1);
  put("CourantFac", 0.15);
  return text;
}

}  // namespace

bool isForGadget4(const std::filesystem::path& snapshot) {
  return snapshot.extension() == ".hdf5" && extensionOf(snapshot.stem()) == ".gadget4";
}

std::vector<std::filesystem::path> gadget4FilesBeside(const std::filesystem::path& snapshot) {
  const auto ending = [&](const char* extension) {
    return std::filesystem::path(snapshot).replace_extension(extension);
  };
  return {ending(".param.txt"), ending(".Config.sh")};
}

void requireFitForGadget4(const std::filesystem::path& path, const World& world,
                          const Settings& settings) {
  const auto refuseIf = [&](bool wrong, std::string_view cause) {
    if (wrong)
      throw InputError(fmt::format("cannot write {} for GADGET-4, since {}", path.string(), cause));
  };
  refuseIf(world.isRigid(), "that has no solids");
  refuseIf(world.bodies.empty(), "there are no bodies");
  refuseIf(settings.gravitationalConstant == 0, "G is 0 or unknown; give --units or --G");
  std::map<int, double> largest;
  for (const Body& body : world.bodies) {
    double& length = largest[typeOf(body)];
    length = std::max(length, softeningOf(body, settings));
  }
  refuseIf(std::ranges::any_of(largest, [](const auto& each) { return each.second == 0; }),
           "its steps follow from the softening; give a --softening above 0");
  refuseIf(path.filename().string().find_first_of(" \t\r\n%") != std::string::npos,
           "its parameter file cannot hold a name with a space or a % in it");
}

std::vector<std::string> writeGadget4Run(const std::filesystem::path& path,
                                         const Snapshot& snapshot) {
  requireFitForGadget4(path, snapshot.world, snapshot.settings);
  std::vector<std::string> notes;
  const std::vector<double> softenings = softeningsByType(snapshot, notes);
  if (snapshot.settings.softeningLaw != SofteningLaw::spline)
    notes.emplace_back(
        "GADGET-4 softens by the spline, and this run by Plummer's law; --softening-law spline "
        "makes them agree");
  if (countByType(snapshot.world).front() > 0)
    notes.emplace_back("GADGET-4 gives the gas pressure");
  if (snapshot.unmodelled.periodicBox > 0)
    notes.emplace_back("GADGET-4 is set up for open space, and not for the bodies' periodic box");

  std::ranges::move(writeGadgetHdf5(path, snapshot), std::back_inserter(notes));
  const std::vector<std::filesystem::path> files = gadget4FilesBeside(path);
  replaceFile(files[0],
              [&](std::ostream& out) { out << parametersOf(path, snapshot, softenings); });
  replaceFile(files[1],
              [&](std::ostream& out) { out << buildOptionsOf(snapshot, softenings.size()); });
  return notes;
}

}  // namespace lockstep
