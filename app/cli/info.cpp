#include <algorithm>
#include <set>

#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/cli/solving.hpp"
#include "app/session/autosave/kept_runs.hpp"
#include "app/session/console.hpp"
#include "engine/io/fclib/fclib.hpp"
#include "engine/io/gadget/gadget.hpp"
#include "engine/io/mesh/mesh_file.hpp"
#include "engine/io/packing/packing.hpp"
#include "engine/io/series.hpp"
#include "engine/load/base_chain.hpp"
#include "engine/load/load.hpp"

namespace lockstep::cli {

namespace {

void describeProblem(const Request& request) {
  const FclibFile file = readFclib(request.input);
  for (const std::string& warning : file.warnings) tell(warning);
  Json facts{
      {"format", "fclib"}, {"form", file.global ? "global" : "local"}, {"title", file.title}};
  facts.update(cli::factsOf(file.layout));
  facts["blocks"] = file.problem.blocks.size();
  printFacts(facts, request.json);
}

Json listOf(Vec3d v) { return {v.x, v.y, v.z}; }

void describeMesh(const Request& request) {
  const MeshFile file = readMeshFile(request.input);
  const auto& [mesh, scale] = file.surface;
  const std::optional<double> volume = isWatertight(*mesh) ? volumeOf(*mesh) : std::nullopt;
  Box3d extent;
  for (const Vec3d& vertex : mesh->vertices()) extent.add(file.origin + scale * vertex);
  Json facts{{"format", "mesh"},
             {"triangles", mesh->triangles().size()},
             {"low", listOf(extent.low)},
             {"high", listOf(extent.high)},
             {"area", scale * scale * areaOf(*mesh)},
             {"closed", volume.has_value()}};
  if (volume) facts["volume"] = scale * scale * scale * *volume;
  printFacts(facts, request.json);
}

Json factsOfPacking(const std::filesystem::path& path, const Layer& user) {
  const Packing packing =
      readPacking(path, {.columns = user.get<std::string>("columns").value_or("")});
  const World& world = packing.world;
  Box3d extent;
  std::set<int> types;
  double smallest = HUGE_VAL;
  double largest = 0;
  for (int i = 0; i < world.count(); ++i) {
    const double radius = world.rigidBodies[i].shape.outerRadius();
    extent.add(world.bodies[i].position, radius);
    types.insert(world.rigidBodies[i].material);
    smallest = std::min(smallest, radius);
    largest = std::max(largest, radius);
  }
  Json facts{{"format", packing.format}, {"bodies", world.count()}};
  if (packing.hasMasses) {
    facts["mass"] = totalMass(world);
    facts["center_of_mass"] = listOf(centerOfMass(world));
  }
  if (packing.hasRadii) facts["radius_range"] = {smallest, largest};
  facts["low"] = listOf(extent.low);
  facts["high"] = listOf(extent.high);
  facts["types"] = types;
  facts["frames"] = packing.frames;
  if (packing.units.physical()) facts["units"] = nameOf(packing.units);
  if (packing.box) {
    facts["box_low"] = listOf(packing.box->low);
    facts["box_high"] = listOf(packing.box->low + packing.box->size);
  }
  return facts;
}

// Of the lengths that the bodies bring, or null if none does.
Json softeningRange(const World& world) {
  double least = HUGE_VAL;
  double most = -1;
  for (const Body& body : world.bodies) {
    if (body.softening < 0) continue;
    least = std::min(least, body.softening);
    most = std::max(most, body.softening);
  }
  return most < 0 ? Json() : Json{least, most};
}

Json factsOfBodies(const std::filesystem::path& path, const Layer& user) {
  // A scene with a base may start from a built-in one, whose size depends on the machine.
  const bool hasBase = !baseChainOf(path).files.empty();
  Platforms platforms;
  const RunSpec file = hasBase ? loadScene(path, user, platforms) : readScene(path, user);
  const Options& options = file.options;
  for (const std::string& note : file.notes) tell(note);
  for (const std::string& cause : {file.unmodelled.unknownUnits, file.unmodelled.incomplete}) {
    if (!cause.empty()) tell(path.string() + ": " + cause);
  }
  Json facts{{"format", hasBase ? "scene" : file.format},
             {"bodies", file.world.count()},
             {"mass", totalMass(file.world)},
             {"center_of_mass", listOf(centerOfMass(file.world))},
             {"kinetic_energy", kineticEnergy(file.world)},
             {"time", file.world.time}};
  // The rest only where the file has something to say of it.
  const auto isTyped = [](const Body& body) { return body.type >= 0; };
  if ((file.format != "table" && !isSceneFile(path)) ||
      std::ranges::any_of(file.world.bodies, isTyped))
    facts["bodies_by_type"] = countByType(file.world);
  const bool statesUnits = hasBase || options.isGiven("units");
  if (statesUnits) facts["units"] = nameOf(options.units);
  if (statesUnits || options.sourceOf("G") != Source::byDefault)
    facts["G"] = options.settings.gravitationalConstant;
  if (Json range = softeningRange(file.world); !range.is_null())
    facts["softening_range"] = std::move(range);
  if (!hasBase && file.format == "gadget-hdf5") facts["checkpoint"] = file.progress.has_value();
  if (file.progress) facts["steps"] = file.progress->steps;
  return facts;
}

// A table is one of bodies if it can be.
Json factsOf(const std::filesystem::path& path, const Layer& user) {
  try {
    return factsOfBodies(path, user);
  } catch (const InputError&) {
    if (!holdsPacking(path)) throw;
    return factsOfPacking(path, user);
  }
}

}  // namespace

void info(const Request& request) {
  if (looksLikeFclib(request.input)) return describeProblem(request);
  if (isMeshFile(request.input)) return describeMesh(request);
  const std::vector<std::filesystem::path> series = seriesInFolder(request.input);
  if (series.empty())
    return printFacts(factsOf(inputNamed(request.input), request.options), request.json);
  Json facts{{"snapshots", series.size()},
             {"first_snapshot", series.front().string()},
             {"last_snapshot", series.back().string()}};
  facts.update(factsOf(series.back(), request.options));
  printFacts(facts, request.json);
}

}  // namespace lockstep::cli
