#include "app/bench/gravity_suite.hpp"

#include <algorithm>

#include "app/control/scenes.hpp"
#include "app/control/timing_history.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

struct Size {
  int bodies;
  Precision precision;
};

std::vector<Size> sizesFor(const Platform& platform, const Assignments& user, bool quick) {
  using enum Precision;
  const Options options = optionsFrom(user);
  if (options.bodies) return {{*options.bodies, options.settings.precision}};
  std::vector<Size> sizes{{1024, float32}, {4096, float32}};
  const auto add = [&](std::initializer_list<Size> more) { sizes.insert(sizes.end(), more); };
  const bool onCpu = platform.name() == "cpu";
  if (!quick || !onCpu) add({{16384, float32}});
  if (!quick && !onCpu) add({{100000, float32}, {1 << 20, float32}});
  add({{onCpu || quick ? 4096 : 131072, float64}});
  if (assigns(user, "precision"))
    std::erase_if(sizes, [&](Size size) { return size.precision != options.settings.precision; });
  return sizes;
}

// The relative L2 error over a sample of the bodies, against a sum in double that shares no code
// with the kernels.
double sampledForceError(const World& world, const Settings& settings) {
  constexpr int samples = 256;
  double error2 = 0;
  double exact2 = 0;
#pragma omp parallel for reduction(+ : error2, exact2)
  for (int i = 0; i < world.count(); i += world.count() / samples + 1) {
    Vec3d exact{};
    for (int j = 0; j < world.count(); ++j) {
      const Vec3d d = world.bodies[j].position - world.bodies[i].position;
      const double r2 = dot(d, d) + settings.softening * settings.softening;
      if (j != i)
        exact += (settings.gravitationalConstant * world.bodies[j].mass / (r2 * std::sqrt(r2))) * d;
    }
    const Vec3d error = world.bodies[i].acceleration - exact;
    error2 += dot(error, error);
    exact2 += dot(exact, exact);
  }
  return exact2 > 0 ? std::sqrt(error2 / exact2) : error2;
}

bool sameBits(const World& a, const World& b) {
  return std::equal(a.bodies.begin(), a.bodies.end(), b.bodies.begin(),
                    [](const Body& p, const Body& q) {
                      return p.position == q.position && p.velocity == q.velocity &&
                             p.acceleration == q.acceleration;
                    });
}

// By the host's clock, from the first launch until the last step is done.
double msPerStep(Backend& backend, int steps) {
  Stopwatch stopwatch;
  backend.advance(steps, 0);
  backend.finish();
  return stopwatch.lap() / steps;
}

void measure(const Plan& plan, const World& start, bool quick, GravityResult& result) {
  std::unique_ptr<Backend> backend;
  double roughMs = 0;
  const auto afterOneStep = [&] {
    backend.reset();
    backend = plan.platform->load(start, plan.settings);
    roughMs = msPerStep(*backend, 1);
    World world = start;
    backend->download(world);
    return world;
  };
  const World first = afterOneStep();
  result.forceError = sampledForceError(first, plan.settings);
  result.repeatable = sameBits(first, afterOneStep());

  // A sample is a frame long enough to hide the clock. The first of that length is the warm-up.
  const int steps = static_cast<int>(std::clamp(20 / roughMs, 1.0, 100.0));
  if (steps > 1) msPerStep(*backend, steps);
  std::vector<double> samples;
  const double budgetMs = quick ? 100 : 500;
  for (double spent = 0; samples.size() < 3 || (spent < budgetMs && samples.size() < 25);
       spent += steps * samples.back()) {
    samples.push_back(msPerStep(*backend, steps));
  }
  const auto [fastest, slowest] = std::minmax_element(samples.begin(), samples.end());
  result.medianMs = median(samples);
  result.spread = (*slowest - *fastest) / result.medianMs;
}

void runSize(Platforms& platforms, Assignments user, const Platform& platform, Size size,
             bool quick, const std::function<void(const GravityResult&)>& report) {
  user.push_back({"backend", std::string(platform.name())});
  user.push_back({"bodies", std::to_string(size.bodies)});
  user.push_back({"precision", std::string(nameOf(size.precision))});
  const Scene scene = loadScene("cube", user, platforms);
  const Workload workload{size.bodies, false, 0};
  Settings settings = scene.options.settings;
  const std::string wanted = platform.resolve(settings, workload).kernel;
  settings.kernel = automatic;
  const std::string automaticKernel = platform.resolve(settings, workload).kernel;

  for (const Variant& kernel : platform.variants(Axis::kernel)) {
    if (assigns(user, "kernel") && kernel.name != wanted) continue;
    settings.kernel = kernel.name;
    GravityResult result{std::string(platform.name()), settings, size.bodies,
                         kernel.name == automaticKernel};
    try {
      result.settings = platform.resolve(settings, workload);
      measure({&platform, result.settings}, scene.world, quick, result);
    } catch (const InputError& reason) {
      result.skipped = reason.what();
    }
    report(result);
  }
}

}  // namespace

void runGravitySuite(Platforms& platforms, const Assignments& user, bool quick,
                     const std::function<void(const GravityResult&)>& report) {
  Options options = optionsFrom(user);
  choosePlatform(platforms, options);  // so that a variant which cannot run is an error, not a skip
  if (options.bodies == 0 || options.settings.gravitationalConstant == 0)
    throw InputError("the gravity suite needs bodies, and a G above 0");
  const std::string named = options.backend;
  for (const Platform* platform : platforms.all(options.device)) {
    if (named != automatic && named != platform->name()) continue;
    options.backend = platform->name();
    try {
      choosePlatform(platforms, options);
    } catch (const InputError& reason) {
      // A back end that the named variants rule out was not asked for.
      if (!assigns(user, "kernel") && !assigns(user, "sync"))
        report({.backend = options.backend, .skipped = reason.what()});
      continue;
    }
    for (const Size size : sizesFor(*platform, user, quick))
      runSize(platforms, user, *platform, size, quick, report);
  }
}

}  // namespace lockstep
