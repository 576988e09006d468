// Times the integrators that give each part of a system the steps that it needs. Their steps differ
// in length and in cost, so a row is a span of simulated time, with the energy error that it left.
#include <fmt/core.h>

#include "app/bench/suites.hpp"
#include "engine/engine.hpp"

namespace lockstep::bench {
namespace {

struct SpanResult {
  double ms = 0;
  double energyError = 0;  // the largest
  World end;
};

// The energy is measured after each of the span's equal parts, and that is not timed.
SpanResult runSpan(Runner& runner, const RunSpec& scene, std::int64_t steps, int parts) {
  Engine engine(runner.platforms(), scene);
  engine.finish();
  SpanResult result;
  for (int part = 1; part <= parts; ++part) {
    Stopwatch stopwatch;
    while (engine.step() < steps * part / parts) {
      engine.advance(static_cast<int>(
          std::min<std::int64_t>(steps * part / parts - engine.step(), engine.unseenFrameSteps())));
      engine.finish();
      engine.takeTimeReports();
      result.ms += stopwatch.lap();
      runner.requirePatienceFor(result.ms);
    }
    result.energyError =
        std::max(result.energyError, std::abs(engine.measure().readings.energyError));
  }
  result.end = engine.currentWorld();
  return result;
}

SpanResult timeSpan(Runner& runner, const RunSpec& scene, double span, int parts, Result& row) {
  const std::int64_t steps = std::llround(span / scene.options.settings.dt);
  SpanResult result;
  row.timing = sampleTimes(runner.effort(), [&] {
    result = runSpan(runner, scene, steps, parts);
    return result.ms;
  });
  row.with(metric::energyError, result.energyError)
      .with(metric::stepMs, row.timing.medianMs / static_cast<double>(steps));
  return result;
}

RunSpec sceneOf(Runner& runner, const Platform& platform, const std::string& tables,
                Layer options) {
  options.add({"backend", platform.name()});
  options.add({"instruments", "off"});
  options.add({"threads", std::to_string(runner.threads())});
  return loadScene(Scene{.tables = tables}, options, runner.platforms());
}

void measureClusters(Runner& runner, const Platform& platform) {
  const bool onCpu = platform.name() == "cpu";
  const std::vector<int> usual = runner.quick() ? std::vector{onCpu ? 256 : 2048}
                                 : onCpu        ? std::vector{1024, 4096}
                                                : std::vector{1024, 16384, 100000};
  for (const int stars : runner.bodyCounts(usual)) {
    double singlesMs = 0;
    for (const double share : {0.0, 0.1}) {
      Result row = rowFor(platform, "hermite", stars, Precision::float64);
      runner.measure(row.with(metric::inBinaries, share), [&](Result& result) {
        const RunSpec scene =
            sceneOf(runner, platform,
                    fmt::format("[[system]]\nscene = \"plummer\"\nbodies = {}\nbinaries = {}\n",
                                stars, share),
                    {{"softening", "0"}, {"integrator", "hermite"}});
        result.correct = timeSpan(runner, scene, 1, 1, result).energyError < 1e-6;
        if (singlesMs > 0) result.with(metric::overSingles, result.timing.medianMs / singlesMs);
        singlesMs = result.timing.medianMs;
      });
    }
  }
}

// The time that shared steps take for that error, between the two nearest of their rows.
std::optional<double> sharedMsAt(double error, std::span<const Point> errorsAndTimes) {
  for (std::size_t i = 1; i < errorsAndTimes.size(); ++i) {
    const auto [coarse, fine] = std::pair{errorsAndTimes[i - 1], errorsAndTimes[i]};
    if (error <= coarse.x && error >= fine.x)
      return coarse.y * std::pow(error / coarse.x, *fitExponent(errorsAndTimes.subspan(i - 1, 2)));
  }
  return std::nullopt;
}

void measureGalaxies(Runner& runner, const Platform& platform, int bodies) {
  constexpr int parts = 4;
  const RunSpec usual =
      runner.scene("galaxies", platform, bodies, {{"kernel", "tree"}, {"instruments", "off"}});
  const double dt = usual.options.settings.dt;
  const double span = (runner.quick() ? 32 : 128) * dt;
  std::vector<Point> shared;
  const auto measure = [&](Integrator integrator, double steps, double eta) {
    RunSpec scene = usual;
    Settings& settings = scene.options.settings;
    settings.integrator = integrator;
    settings.dt = steps * dt;
    settings.stepTolerance = 0;
    settings.eta = eta;
    Result row = rowFor(platform, nameOf(integrator), bodies, settings.precision);
    row.with(metric::dt, settings.dt);
    if (integrator == Integrator::block) row.with(metric::eta, eta);
    runner.measure(row, [&](Result& result) {
      const double error = timeSpan(runner, scene, span, parts, result).energyError;
      result.correct = error < 0.01;
      if (integrator != Integrator::block) {
        shared.push_back({error, result.timing.medianMs});
      } else if (const std::optional<double> ms = sharedMsAt(error, shared)) {
        result.with(metric::overShared, *ms / result.timing.medianMs);
      }
    });
  };
  for (const double steps : {4.0, 2.0, 1.0}) measure(Integrator::leapfrog, steps, 0);
  for (const double eta : {0.32, 0.08}) measure(Integrator::block, 8, eta);
}

// The giant planets' masses and mean elements at J2000, from JPL.
constexpr const char* outerPlanets = R"(
[[body]]
mass = 1
position = [0, 0, 0]
[[body]]
mass = 9.5479e-4
orbit = { a = 5.2029, e = 0.0484, i = 1.304, node = 100.47, periapsis = 274.25, mean_anomaly = 19.67 }
[[body]]
mass = 2.8589e-4
orbit = { a = 9.5367, e = 0.0539, i = 2.486, node = 113.66, periapsis = 338.94, mean_anomaly = 317.36 }
[[body]]
mass = 4.3662e-5
orbit = { a = 19.189, e = 0.0473, i = 0.773, node = 74.02, periapsis = 96.94, mean_anomaly = 142.28 }
[[body]]
mass = 5.1514e-5
orbit = { a = 30.070, e = 0.0086, i = 1.770, node = 131.78, periapsis = 273.18, mean_anomaly = 259.92 }
)";

void measureOuterPlanets(Runner& runner, const Platform& platform) {
  for (const auto& [integrator, dt] :
       {std::pair{"wisdom-holman", "0.1"}, {"wisdom-holman", "0.5"}, {"adaptive", "10"}}) {
    Result row = rowFor(platform, integrator, 5, Precision::float64);
    row.with(metric::scene, std::string("outer")).with(metric::dt, std::stod(dt));
    runner.measure(
        row, [&, options = Layer{{"units", "au-year"}, {"integrator", integrator}, {"dt", dt}}](
                 Result& result) {
          const RunSpec scene = sceneOf(runner, platform, outerPlanets, options);
          result.correct =
              timeSpan(runner, scene, runner.quick() ? 1e3 : 1e5, 10, result).energyError < 1e-8;
        });
  }
}

// A few of the asteroids are followed again by `adaptive`, whose error is that of rounding.
void measureAsteroids(Runner& runner, const Platform& platform, int bodies, Result& row) {
  constexpr int steps = 512;
  constexpr int checked = 256;
  const RunSpec scene = runner.scene("solar", platform, bodies,
                                     {{"integrator", "wisdom-holman"}, {"instruments", "off"}});
  const double span = steps * scene.options.settings.dt;
  row.with(metric::dt, scene.options.settings.dt);
  const World end = timeSpan(runner, scene, span, 1, row).end;

  RunSpec few{.world = scene.world, .options = scene.options};
  few.world.bodies.resize(std::min(bodies, checked));
  few.options.backend = "cpu";
  few.options.settings.integrator = Integrator::adaptive;
  few.options.settings.dt = span;
  const World exact = runSpan(runner, few, 1, 1).end;
  double worst = 0;
  for (int i = 0; i < exact.count(); ++i)
    worst = std::max(worst, length(end.bodies[i].position - exact.bodies[i].position));
  row.with(metric::largestMiss, worst);
  row.correct = worst < 1e-5;
}

}  // namespace

void runStars(Runner& runner) {
  runner.begin(
      {"stars", "clusters", "Real stars",
       "One H\u00e9non time unit of a Plummer sphere of equal stars, without and with hard "
       "binaries. It is right if the energy error is under 1e-6."});
  for (const Platform* platform : runner.useAll()) measureClusters(runner, *platform);
}

void runBlocks(Runner& runner) {
  runner.begin({"blocks", "galaxies", "Block steps under the tree",
                "The same span of galaxies, by shared steps of several lengths and by block steps. "
                "It is right if the energy error is under 1%."});
  for (const Platform* platform : runner.useAll()) {
    const bool onCpu = platform->name() == "cpu";
    const int usual = runner.quick() ? (onCpu ? 1000 : 20000) : (onCpu ? 50000 : 4000000);
    const int bodies = runner.bodyCounts({usual}).front();
    runner.attempt(*platform, bodies, [&] { measureGalaxies(runner, *platform, bodies); });
  }
}

void runPlanets(Runner& runner) {
  runner.begin({"planets", "orbits", "Planets and asteroids",
                "The four giant planets for 100,000 years, which is right if the energy error is "
                "under 1e-8. Then 512 steps of solar, which are right if 256 of its bodies end "
                "within 1e-5 au of where adaptive takes them."});
  for (const Platform* platform : runner.useAll()) {
    const bool onCpu = platform->name() == "cpu";
    if (onCpu) measureOuterPlanets(runner, *platform);
    const int usual = runner.quick() ? (onCpu ? 200 : 20000) : (onCpu ? 10000 : 1000000);
    const int bodies = runner.bodyCounts({usual}).front();
    Result row = rowFor(*platform, "wisdom-holman", bodies, Precision::float64);
    runner.measure(row.with(metric::scene, std::string("solar")),
                   [&](Result& result) { measureAsteroids(runner, *platform, bodies, result); });
  }
}

}  // namespace lockstep::bench
