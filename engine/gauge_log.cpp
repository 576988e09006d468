#include "engine/gauge_log.hpp"

#include <numbers>

namespace lockstep {
namespace {

using Reading = std::pair<const char*, double>;

// `span` is the integral over an interval, and `total` that up to its end.
std::vector<Reading> readingsOf(const Gauge& gauge, const GaugeTotals& span,
                                const GaugeTotals& total) {
  using Term = GaugeTotals;
  constexpr double degrees = 180 / std::numbers::pi;
  const auto over = [&](int term, double whole) {
    return whole > 0 ? span.terms[term] / whole : 0;
  };
  const auto mean = [&](int term) { return over(term, span.time); };
  if (gauge.kind == GaugeKind::flow) {
    return {{"mass_rate", mean(Term::massPassed)},
            {"rate", mean(Term::bodiesPassed)},
            {"mass", total.terms[Term::massPassed]},
            {"count", total.terms[Term::bodiesPassed]}};
  }
  if (gauge.kind == GaugeKind::heap) {
    // A cone's centre of mass is at a quarter of its height, and its mass lies on average at half
    // its radius.
    return {{"angle",
             degrees * std::atan(2 * over(Term::heightMoment, span.terms[Term::radialMoment]))},
            {"mass", mean(Term::heapMass)}};
  }
  if (gauge.kind == GaugeKind::bulk) {
    const auto density = [&](int term) { return mean(term) / gauge.zone.volume(); };
    const auto stress = [&](int i) { return density(Term::stress + i); };
    const auto velocity = [&](int i) { return over(Term::momentum + i, span.terms[Term::mass]); };
    return {{"packing_fraction", density(Term::volume)},
            {"coordination", over(Term::contacts, span.terms[Term::bodies])},
            {"pressure", (stress(0) + stress(1) + stress(2)) / 3},
            {"sxx", stress(0)},
            {"syy", stress(1)},
            {"szz", stress(2)},
            {"syz", stress(3)},
            {"szx", stress(4)},
            {"sxy", stress(5)},
            {"vx", velocity(0)},
            {"vy", velocity(1)},
            {"vz", velocity(2)}};
  }
  std::vector<Reading> loads;
  for (const char* name : {"fx", "fy", "fz", "tx", "ty", "tz"})
    loads.emplace_back(name, mean(static_cast<int>(loads.size())));
  if (gauge.kind != GaugeKind::joint) return loads;
  const JointKind kind = gauge.jointKind;
  if (kind == JointKind::hinge) loads.emplace_back("angle", degrees * mean(Term::coordinate));
  if (kind == JointKind::slider) loads.emplace_back("travel", mean(Term::coordinate));
  if (kind == JointKind::distance) loads.emplace_back("distance", mean(Term::coordinate));
  return loads;
}

GaugeTotals since(GaugeTotals later, const GaugeTotals& earlier) {
  later.addMultiple(-1, earlier);
  return later;
}

}  // namespace

void GaugeLog::add(Sample sample) {
  constexpr std::size_t mostStates = 1 << 18;
  if (!samples_.empty() && samples_.back().states.size() != sample.states.size()) clear();
  while (!samples_.empty() && samples_.back().step >= sample.step) samples_.pop_back();
  samples_.push_back(std::move(sample));
  if (samples_.size() * samples_.back().states.size() <= mostStates) return;
  for (std::size_t i = 2; i < samples_.size(); i += 2) samples_[i / 2] = std::move(samples_[i]);
  samples_.resize((samples_.size() + 1) / 2);
  ++thinnings_;
}

Measures GaugeLog::measures(const World& world, const Sample& now, std::size_t mostRows) const {
  std::vector<const Sample*> ends;
  // A power of two, so that a plot keeps its points while the run goes on.
  const std::size_t stride =
      std::bit_ceil(samples_.size() / std::max<std::size_t>(mostRows, 1) + 1);
  for (std::size_t i = 0; i < samples_.size() && mostRows > 0; i += stride) {
    if (samples_[i].step < now.step && samples_[i].states.size() == now.states.size())
      ends.push_back(&samples_[i]);
  }
  ends.push_back(&now);

  Measures result;
  for (std::size_t row = 1; row < ends.size(); ++row) {
    result.steps.push_back(ends[row]->step);
    result.times.push_back(ends[row]->time);
  }
  for (std::size_t i = 0; i < now.states.size(); ++i) {
    const Gauge& gauge = world.gauges[i];
    const auto& [totals, beforeStart] = now.states[i];
    const std::size_t first = result.series.size();
    const GaugeTotals counted = since(totals, beforeStart);
    for (const auto& [quantity, average] : readingsOf(gauge, counted, totals))
      result.series.push_back({gauge.name, quantity, counted.time > 0 ? average : NAN});
    for (std::size_t row = 1; row < ends.size(); ++row) {
      const GaugeTotals& total = ends[row]->states[i].totals;
      const std::vector<Reading> readings =
          readingsOf(gauge, since(total, ends[row - 1]->states[i].totals), total);
      for (std::size_t k = 0; k < readings.size(); ++k)
        result.series[first + k].values.push_back(readings[k].second);
    }
  }
  return result;
}

}  // namespace lockstep
