// Times whole steps of many spheres, and checks each result against known granular physics.
#include <fmt/core.h>

#include <algorithm>

#include "app/bench/suites.hpp"
#include "app/experiments/step_trial.hpp"
#include "sim/core/machinery/wall_loads.hpp"
#include "sim/scene/solids/piles.hpp"

namespace lockstep::bench {
namespace {

constexpr double earthGravity = 9.81;

// A world loaded on its own back end, with the options of the `pile` scene.
class Grains {
 public:
  Grains(Runner& runner, const Platform& platform, World world, const Layer& changes = {})
      : runner_(runner), world_(std::move(world)) {
    Settings wanted = runner.scene("pile", platform, 1, changes).options.settings;
    wanted.instruments = false;
    settings_ = platform.resolve(wanted, {world_.count(), true, 0});
    bytesBefore_ = platform.bytesInUse();
    backend_ = platform.load(world_, settings_);
  }

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] double bytesBefore() const { return bytesBefore_; }
  [[nodiscard]] ContactReport report() const { return backend_->contactReport(); }

  // Simulates `seconds`. Throws InputError, which skips the row, if that would take too long.
  void runFor(double seconds) {
    constexpr int batch = 8;
    const auto batches = static_cast<int>(std::lround(seconds / settings_.dt / batch));
    for (int done = 0; done < batches; ++done) {
      const double ms = msPerStep(*backend_, batch);
      if (done == 1) runner_.requirePatienceFor(ms * batch * batches);
    }
  }

  Timing time() {
    return sampleTimes(runner_.effort(), [&] { return msPerStep(*backend_, 4); });
  }

  const World& world() {
    backend_->download(world_);
    return world_;
  }

 private:
  Runner& runner_;
  World world_;
  Settings settings_;
  double bytesBefore_ = 0;
  std::unique_ptr<Backend> backend_;
};

World pileOf(const Runner& runner, const PileRecipe& recipe) {
  World world{.field = {0, 0, -earthGravity}};
  addPile(world, recipe, runner.options().seed);
  return world;
}

void measurePile(Runner& runner, const Platform& platform, const World& start,
                 const std::string& solver, Result& row) {
  Layer changes{{"solver", solver}};
  // With the scene's own iteration limit, Jacobi lets a deep pile sink into itself.
  if (solver == "jor-sparse") changes.add({"iterations", "400"});
  Grains grains(runner, platform, start, changes);
  grains.runFor(3);
  row.timing = grains.time();
  const double bytes = platform.bytesInUse() - grains.bytesBefore();

  const World& world = grains.world();
  double carried = 0;
  for (const WallLoad& load : wallLoads(world)) carried -= load.force.z;
  const double share = carried / (earthGravity * totalMass(world));
  const double speed = std::sqrt(2 * kineticEnergy(world) / totalMass(world));
  const ContactReport report = grains.report();
  row.with(metric::contacts, std::int64_t{report.contacts})
      .with(metric::stepIterations, std::int64_t{report.solver.iterations})
      .with(metric::megabytes, bytes / 1e6)
      .with(metric::penetration, report.maxPenetration)
      .with(metric::weightCarried, share)
      .with(metric::speed, speed)
      .with(metric::residual, report.solver.residual);
  row.correct = report.maxPenetration < 0.05 && std::abs(share - 1) < 0.02 && speed < 0.01;
}

void runPiles(Runner& runner) {
  runner.begin({"grains",
                "pile",
                "A pile of spheres at rest",
                "A whole step of the pile after 3 s of settling, by number of spheres. It is right "
                "if at rest, with no overlap of 5% and the walls carrying its weight within 2%.",
                {{&metric::medianMs, &metric::size}, {&metric::megabytes, &metric::size}}});
  for (const Platform* platform : runner.useAll()) {
    const bool onCpu = platform->name() == "cpu";
    const std::vector<int> sizes = runner.quick() ? std::vector{onCpu ? 100 : 10000}
                                   : onCpu        ? std::vector{300, 3000}
                                                  : std::vector{104858, 1048576};
    for (const int bodies : runner.bodyCounts(sizes)) {
      runner.attempt(*platform, bodies, [&] {
        const RunSpec scene = runner.scene("pile", *platform, bodies);
        for (const char* solver : {"jor-sparse", "sor-colored", "accelerated"}) {
          if (!runner.wants("solver", solver)) continue;
          runner.measure(
              rowFor(*platform, solver, bodies, scene.options.settings.precision),
              [&](Result& row) { measurePile(runner, *platform, scene.world, solver, row); });
        }
      });
    }
  }
}

// Measured in the middle half of the pile's width, and from 20 to 70% of its height.
double solidFractionOf(const World& world) {
  const double height = 2 * centerOfMass(world).z;
  const double half = length(world.walls.back().point) / 2;
  double solid = 0;
  for (int i = 0; i < world.count(); ++i) {
    const auto [x, y, z] = world.bodies[i].position;
    if (std::abs(x) < half && std::abs(y) < half && z > 0.2 * height && z < 0.7 * height)
      solid += world.rigidBodies[i].shape.volume();
  }
  return solid / (4 * half * half * 0.5 * height);
}

void runPacking(Runner& runner, const Platform& platform) {
  constexpr int bodies = 20000;
  World start = pileOf(runner, {.count = bodies, .smallestRadius = 0.045, .largestRadius = 0.055});
  start.materials = {{{.friction = 0, .restitution = 0}}};
  Grains grains(runner, platform, start);
  const Settings& settings = grains.settings();
  runner.measure(rowFor(platform, settings.solver, bodies, settings.precision), [&](Result& row) {
    grains.runFor(5);
    row.timing = grains.time();
    const double fraction = solidFractionOf(grains.world());
    row.with(metric::solidFraction, fraction)
        .with(metric::penetration, grains.report().maxPenetration);
    row.correct = std::abs(fraction - 0.64) < 0.015;
  });
}

// A bin 22 diameters wide, with a round hole in its floor. Lengths are in mean diameters.
World siloOf(const Runner& runner, double hole, int depth) {
  constexpr double diameter = 0.1;
  constexpr double thickness = 0.02;
  World world = pileOf(runner, {.count = 530 * depth,
                                .smallestRadius = 0.045,
                                .largestRadius = 0.055,
                                .aspect = depth / 22.0,
                                .deepest = HUGE_VAL});
  world.walls[0] = {.point = {0, 0, -thickness / 2},
                    .kind = WallKind::vessel,
                    .profile = {{(hole * diameter + thickness) / 2, 0}, {22 * diameter, 0}},
                    .thickness = thickness};
  return world;
}

// In spheres a second, once the flow is steady.
double flowOf(Grains& grains) {
  constexpr double seconds = 4;
  const auto fallen = [&] {
    const std::vector<Body>& bodies = grains.world().bodies;
    return static_cast<double>(std::count_if(bodies.begin(), bodies.end(),
                                             [](const Body& body) { return body.position.z < 0; }));
  };
  grains.runFor(1);
  const double before = fallen();
  grains.runFor(seconds);
  return (fallen() - before) / seconds;
}

// Fits Beverloo's law: flow^0.4 is linear in the hole's width, and is zero at k diameters.
void judgeSilos(std::span<Result> rows) {
  std::vector<Point> points;
  Point mean{};
  for (const Result& row : rows) {
    if (!row.skipped.empty() || row.find(metric::flow) == nullptr) return;
    points.push_back({row.number(metric::hole).value_or(0),
                      std::pow(row.number(metric::flow).value_or(0), 0.4)});
    mean = {mean.x + points.back().x / std::ssize(rows),
            mean.y + points.back().y / std::ssize(rows)};
  }
  double covariance = 0;
  double variance = 0;
  for (const auto [x, y] : points) {
    covariance += (x - mean.x) * (y - mean.y);
    variance += (x - mean.x) * (x - mean.x);
  }
  const double slope = covariance / variance;
  const double k = mean.x - mean.y / slope;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double overLaw = std::pow(points[i].y / (slope * (points[i].x - k)), 2.5);
    rows[i].with(metric::beverlooK, k).with(metric::overBeverloo, overLaw);
    rows[i].correct = rows[i].correct && std::abs(overLaw - 1) < 0.06 && k > 1 && k < 2.2;
  }
}

void runSilos(Runner& runner, const Platform& platform) {
  const std::size_t first = runner.results().size();
  for (const auto& [hole, depth] : {std::pair{6, 50}, {7, 50}, {8, 50}, {10, 50}, {8, 100}}) {
    Grains grains(runner, platform, siloOf(runner, hole, depth),
                  {{"dt", "0.0025"}, {"iterations", "50"}});
    Result row =
        rowFor(platform, grains.settings().solver, 530 * depth, grains.settings().precision);
    row.with(metric::hole, std::int64_t{hole}).with(metric::depth, std::int64_t{depth});
    runner.measure(row, [&](Result& result) {
      const double flow = flowOf(grains);
      result.with(metric::flow, flow).timing = grains.time();
      result.correct = flow > 0;
    });
    if (!runner.results().back().skipped.empty()) return;
  }
  judgeSilos(std::span(runner.results()).subspan(first));
}

// Runs on one back end only, the GPU if there is one, because these experiments test the physics.
void runOnce(Runner& runner, Experiment experiment, void (*run)(Runner&, const Platform&)) {
  runner.begin(std::move(experiment));
  const std::vector<const Platform*> platforms = runner.useAll();
  if (runner.quick() || runner.options().bodies) {
    runner.results() = {
        {.skipped = "it has sizes of its own, so --quick and --bodies leave it out"}};
  } else if (!platforms.empty()) {
    runner.attempt(*platforms.front(), 20000, [&] { run(runner, *platforms.front()); });
  }
}

}  // namespace

void runGrains(Runner& runner) {
  runPiles(runner);
  runOnce(runner,
          {"grains", "packing", "The density of a random packing",
           "A step of frictionless spheres that have settled for 5 s. It is right if they fill "
           "0.64 of the space, within 0.015."},
          runPacking);
  runOnce(runner,
          {"grains",
           "silo",
           "The flow out of a silo",
           "A step of a draining silo. It is right if all flows are within 6% of one curve "
           "C (D \u2212 k d)^2.5, whatever the depth, with k from 1 to 2.2.",
           {{&metric::flow, &metric::hole}}},
          runSilos);
}

}  // namespace lockstep::bench
