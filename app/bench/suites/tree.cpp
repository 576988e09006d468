#include "app/bench/suites.hpp"
#include "app/experiments/step_trial.hpp"
#include "engine/accuracy.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::bench {
namespace {

constexpr int treeSamples = 2048;

class TreeRows {
 public:
  TreeRows(Runner& runner, const Platform& platform, std::string_view scene, int bodies)
      : runner_(runner),
        platform_(platform),
        name_(scene),
        scene_(runner.scene(scene, platform, bodies)) {
    // The bodies stay still, so one exact sum serves every row. The tree is still built and
    // traversed in each step.
    scene_.options.settings.dt = motionlessDt;
  }

  void measure(double theta) {
    Settings settings = scene_.options.settings;
    settings.kernel = treeKernel;
    settings.theta = theta;
    Result row = rowFor(platform_, treeKernel, scene_.world.count(), settings.precision);
    row.with(metric::scene, name_).with(metric::theta, theta);
    runner_.measure(row, [&](Result& result) {
      fill(platform_.resolve(settings, workloadOf(scene_.world)), result);
    });
  }

 private:
  void fill(const Settings& settings, Result& row) {
    const double bytesBefore = platform_.bytesInUse();
    StepTrial trial(platform_, settings, scene_.world);
    trial.backend().measureDiagnostics();
    // On the CPU, the trial's own copy of the world counts as memory in use, so subtract it.
    const double ownCopy = platform_.name() == "cpu" ? sizeof(Body) : 0;
    const double bytesPerBody =
        (platform_.bytesInUse() - bytesBefore) / scene_.world.count() - ownCopy;
    row.timing = trial.time(1, runner_.effort());

    if (!exact_) exact_.emplace(trial.afterOneStep(), settings, treeSamples);
    const std::vector<double> errors = exact_->errorsOf(trial.afterOneStep());
    const double median = errors.at(errors.size() / 2);
    const double percentile99 = errors.at(errors.size() * 99 / 100);
    row.correct =
        median <= forceToleranceFor(settings) / 5 && percentile99 <= forceToleranceFor(settings);
    row.with(metric::medianError, median)
        .with(metric::error99, percentile99)
        .with(metric::bytesPerBody, bytesPerBody);
  }

  Runner& runner_;
  const Platform& platform_;
  std::string name_;
  RunSpec scene_;
  std::optional<ExactForces> exact_;
};

}  // namespace

void runTree(Runner& runner) {
  runner.begin({"tree",
                "accuracy",
                "The tree's speed and accuracy",
                "A whole step under the tree, with its sort and build, by scene, number of bodies "
                "and theta.",
                {{&metric::medianError, &metric::medianMs, true, &metric::theta},
                 {&metric::error99, &metric::medianMs, true, &metric::theta}}});
  const double usual = runner.options().settings.theta;
  for (const Platform* platform : runner.useAll()) {
    const bool onGpu = platform->name() != "cpu";
    const std::vector<int> sizes = runner.quick() ? std::vector{onGpu ? 1 << 17 : 10000}
                                   : onGpu        ? std::vector{1 << 20, 1 << 24}
                                                  : std::vector{100000};
    for (const int bodies : runner.bodyCounts(sizes)) {
      const bool sweeps = bodies <= 1 << 20 && !runner.request().options.has("theta");
      for (const char* scene : {"cube", "plummer"}) {
        runner.attempt(*platform, bodies, [&] {
          if (bodies == 0) throw InputError("there are no bodies");
          TreeRows rows(runner, *platform, scene, bodies);
          for (const double theta :
               sweeps ? std::vector{0.4, 0.5, usual, 0.8, 1.0} : std::vector{usual})
            rows.measure(theta);
        });
      }
    }
  }
}

}  // namespace lockstep::bench
