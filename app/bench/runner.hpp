// What every suite works through: the user's choices, the hardware, and the growing report.
#pragma once

#include <functional>
#include <map>

#include "app/bench/result.hpp"
#include "engine/load/load.hpp"

namespace lockstep::bench {

struct Request {
  Layer options;
  bool quick = false;
  std::optional<double> patienceSeconds;
  std::filesystem::path problemFolder;  // where to save the contact problems, or empty
};

class Runner {
 public:
  // Throws InputError if the options name something that cannot run.
  explicit Runner(Request request);

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] bool quick() const { return request_.quick; }
  [[nodiscard]] Effort effort() const { return {quick() ? 60.0 : 300.0}; }
  // For the suites that have many rows.
  [[nodiscard]] Effort briefEffort() const { return {effort().budgetMs / 3}; }
  [[nodiscard]] int threads() const;
  Platforms& platforms() { return platforms_; }
  Report& report() { return report_; }

  // The rows that follow belong to it.
  void begin(Experiment experiment);
  std::vector<Result>& results() { return report_.experiments.back().results; }

  // Null if the options rule that back end out, or if it cannot run, which is then noted as a skip.
  const Platform* use(std::string_view backend);
  // Those of the two that can be used, the GPU first.
  std::vector<const Platform*> useAll();

  // Whether the options leave this value of the option in.
  [[nodiscard]] bool wants(std::string_view option, std::string_view value) const;
  [[nodiscard]] std::vector<Precision> precisions() const;
  // The usual ones, unless --bodies gives one.
  [[nodiscard]] std::vector<int> bodyCounts(std::vector<int> usual) const;

  // A built-in scene under the user's options, and then these.
  RunSpec scene(std::string_view name, const Platform& platform, int bodies,
                const Layer& changes = {});
  const RooflineLimits& rooflineLimits(const Platform& platform);

  // Adds the row, once `work` has filled it in. An InputError from that skips the row, and a
  // failed step makes it wrong. Only then is it known whether its time is reliable.
  void measure(Result row, const std::function<void(Result&)>& work);
  // For what several rows share: an InputError from it skips the size.
  void attempt(const Platform& platform, int bodies, const std::function<void()>& work);
  [[nodiscard]] bool hasPatienceFor(double expectedMs) const;
  // Throws the reason to skip a row, if it is too long.
  void requirePatienceFor(double expectedMs) const;

  // Gives each row its speed-up over the first that `isBaseline(candidate, row)` accepts.
  void addSpeedUps(const Metric& metric,
                   const std::function<bool(const Result&, const Result&)>& isBaseline);
  // Over that variant at the same size and precision.
  void addSpeedUpsOver(std::string_view variant, const Metric& metric);

 private:
  [[nodiscard]] double patienceMs() const;

  Request request_;
  Options options_;
  Platforms platforms_;
  std::map<const Platform*, RooflineLimits> rooflineLimits_;
  Report report_;
};

// A step so short that nothing moves takes as long, and leaves `racy` nothing to spoil.
inline constexpr double motionlessDt = 1e-30;

inline bool sameWork(const Result& a, const Result& b) {
  return a.size == b.size && a.precision == b.precision;
}

inline Result rowFor(const Platform& platform, std::string_view variant, std::int64_t size,
                     Precision precision) {
  return {std::string(platform.name()), std::string(variant), size, std::string(nameOf(precision))};
}

// `amount` for each median time.
inline double perSecond(double amount, const Result& row) {
  return 1e3 * amount / row.timing.medianMs;
}

}  // namespace lockstep::bench
