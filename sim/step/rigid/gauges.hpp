// Adds a successful step to the gauges. As in the ledger, rows of partial sums fix the order.
#pragma once

#include "sim/core/geometry/zone_share.hpp"
#include "sim/step/rigid/energy_ledger.hpp"

namespace lockstep {

inline int gaugeRowsFor(int bodies, int gauges) {
  return std::min(entryRowsFor(bodies), (1 << 19) / std::max(gauges, 1));
}

template <class Real>
class GaugeRow {
 public:
  LOCKSTEP_HD GaugeRow(const RigidSystem<Real>& system, int gauge, int row, int rows)
      : system_(system), gauge_(system.gauges.definitions[gauge]), row_(row), rows_(rows) {}

  [[nodiscard]] LOCKSTEP_HD GaugeTotals sum() const {
    GaugeTotals sum{};
    if (gauge_.target == GaugeDefinition::gone) return sum;
    switch (gauge_.kind) {
      case GaugeKind::joint:
        if (row_ == 0) addJoint(sum);
        break;
      case GaugeKind::flow:
        addFlow(sum);
        break;
      case GaugeKind::heap:
        addHeap(sum);
        break;
      case GaugeKind::bulk:
        addBulk(sum);
        break;
      default:
        addLoad(sum);
    }
    return sum;
  }

 private:
  // Calls visit(slot, body, mass).
  template <class Visit>
  LOCKSTEP_HD void forEachFreeSolid(Visit visit) const {
    for (int slot = row_; slot < system_.state.count; slot += rows_) {
      const int body = system_.grid.bodyOfSlot[slot];
      if (system_.isFixed(body) || system_.movers[slot].innerRadius == 0) continue;
      visit(slot, body, system_.massUnit * system_.state.now.position[body].w);
    }
  }

  // Calls visit(k, ends), with the solver's first side first.
  template <class Visit>
  LOCKSTEP_HD void forEachLoadedContact(Visit visit) const {
    for (int k = row_; k < system_.count(); k += rows_) {
      const int index = system_.contactPointOf(k);
      if (system_.problem.percussion[system_.blockOf(k)].x <= 0 || system_.isJointPoint(index))
        continue;
      const Ends ends = system_.ends[index];
      visit(k, ends.earlier < 0 ? Ends{ends.later, ends.earlier} : ends);
    }
  }

  [[nodiscard]] LOCKSTEP_HD Vec3d impulseOf(int k) const {
    const Vec3<Real> percussion = system_.problem.percussion[system_.blockOf(k)];
    return system_.massUnit *
           system_.delassus.contacts[k].toWorld(percussion).template as<double>();
  }

  LOCKSTEP_HD void addJoint(GaugeTotals& sum) const {
    const JointState& state = system_.ofThisStep(system_.joints.states)[gauge_.target];
    sum.add(GaugeTotals::force, system_.massUnit * system_.dt * state.force);
    sum.add(GaugeTotals::torque, system_.massUnit * system_.dt * state.torque);
    sum.terms[GaugeTotals::coordinate] = system_.dt * state.coordinate;
  }

  LOCKSTEP_HD void addLoad(GaugeTotals& sum) const {
    const bool isWall = gauge_.kind == GaugeKind::wall;
    const int own =
        isWall ? system_.state.count + gauge_.target : system_.grid.slotOfBody[gauge_.target];
    forEachLoadedContact([&](int k, Ends ends) {
      const int side = ends.earlier == own ? 0 : 1;
      if (side == 1 && Ends::slotOf(ends.later) != own) return;
      const Contact<Real>& contact = system_.delassus.contacts[k];
      const Vec3d arm = isWall ? system_.movers[ends.earlier].position +
                                     contact.leverArm(0).template as<double>() -
                                     system_.walls[gauge_.target].point
                               : contact.leverArm(side).template as<double>();
      const double sign = side == 0 ? 1 : -1;
      const Vec3d moment = system_.massUnit * momentOf(system_, k).template as<double>();
      sum.add(GaugeTotals::force, sign * impulseOf(k));
      sum.add(GaugeTotals::torque, sign * addCross(moment, arm, impulseOf(k)));
    });
  }

  LOCKSTEP_HD void addFlow(GaugeTotals& sum) const {
    const Zone& zone = gauge_.zone;
    const PeriodicBox& box = system_.periodic;
    forEachFreeSolid([&](int /*slot*/, int body, double mass) {
      Vec3d start = system_.atStart()[body].position;
      Vec3d end = system_.atEnd()[body].position;
      start -= box.periodsIn(start - zone.center);
      end -= box.periodsIn(end - start);
      const int passed = (zone.depthOf(start) > 0 ? 1 : 0) - (zone.depthOf(end) > 0 ? 1 : 0);
      sum.terms[GaugeTotals::massPassed] += passed * mass;
      sum.terms[GaugeTotals::bodiesPassed] += passed;
    });
  }

  LOCKSTEP_HD void addHeap(GaugeTotals& sum) const {
    const Zone& zone = gauge_.zone;
    forEachFreeSolid([&](int slot, int /*body*/, double mass) {
      const Vec3d position = system_.movers[slot].position;
      if (zone.depthOf(position) < 0) return;
      const Vec3d own = zone.toOwnAxes(position);
      sum.add(GaugeTotals::heapMass, (system_.dt * mass) * Vec3d{1, own.z + zone.halfExtents.z,
                                                                 length(Vec3d{own.x, own.y, 0})});
    });
  }

  // With periodic sides, its images across the nearer sides count too.
  [[nodiscard]] LOCKSTEP_HD double weightOf(int slot) const {
    const MidpointState<Real>& mover = system_.movers[slot];
    const PeriodicBox& box = system_.periodic;
    const Shape<Real> shape = system_.state.shape[system_.grid.bodyOfSlot[slot]];
    double weight = 0;
    box.forEachImage(mover.position, HUGE_VAL, [&](Vec3d shift) {
      const Vec3d center = mover.position + shift;
      if (shape.kind() == ShapeKind::sphere) {
        weight += shareOfBall(gauge_.zone, center, mover.innerRadius);
        return;
      }
      const RoundedBox<Real> around = system_.compounds.boxAround(shape);
      const Vec3<Real> half =
          around.halfExtents + Vec3<Real>{around.radius, around.radius, around.radius};
      weight += shareOfBox(gauge_.zone, center, system_.orientations[slot], half);
    });
    return weight;
  }

  // The stress of Love and Weber, with compression positive, and the flux of momentum.
  LOCKSTEP_HD void addBulk(GaugeTotals& sum) const {
    forEachFreeSolid([&](int slot, int body, double mass) {
      const double weight = system_.dt * weightOf(slot);
      const Vec3d velocity = system_.atEnd()[body].velocity;
      sum.terms[GaugeTotals::volume] += weight * system_.state.shape[body].volume();
      sum.terms[GaugeTotals::bodies] += weight;
      sum.terms[GaugeTotals::mass] += weight * mass;
      sum.add(GaugeTotals::momentum, (weight * mass) * velocity);
      sum.addStress((weight * mass) * velocity, velocity);
    });
    forEachLoadedContact([&](int k, Ends /*ends*/) {
      const Contact<Real> contact = system_.delassus.contacts[k];
      contact.forEachSide([&](int side) {
        const double weight = weightOf(contact.sides[side].body);
        sum.terms[GaugeTotals::contacts] += system_.dt * weight;
        sum.addStress((side == 0 ? -weight : weight) * impulseOf(k),
                      contact.leverArm(side).template as<double>());
      });
    });
  }

  const RigidSystem<Real>& system_;
  const GaugeDefinition& gauge_;
  int row_;
  int rows_;
};

template <class Real>
LOCKSTEP_HD void addToGauge(const RigidSystem<Real>& system, int index, GaugeTotals step) {
  const GaugeDefinition& gauge = system.gauges.definitions[index];
  // The zone's mean flow carries no stress.
  if (const double mass = step.terms[GaugeTotals::mass]; gauge.kind == GaugeKind::bulk && mass > 0)
    step.addStress((-1 / mass) * step.vector(GaugeTotals::momentum),
                   step.vector(GaugeTotals::momentum));
  step.time = system.dt;
  GaugeState& state = system.gauges.states[index];
  state.totals += step;
  if (system.handover->motionTime + system.dt / 2 < gauge.start) state.beforeStart = state.totals;
}

template <class Real, class Executor>
void readGauges(Executor& executor, RigidSystem<Real> system) {
  const int gauges = system.gauges.count;
  if (gauges == 0) return;
  const int stride = gaugeRowsFor(system.state.count, gauges);
  executor.forEach(gauges * stride, [=] LOCKSTEP_TASK(int i) {
    if (!system.status().faulted())
      system.gauges.rows[i] = GaugeRow<Real>(system, i / stride, i % stride, stride).sum();
  });
  for (int rows = stride, fewer = 0; fewer != 1; rows = fewer) {
    fewer = divideRoundingUp(rows, 16);
    executor.forEach(gauges * fewer, [=] LOCKSTEP_TASK(int i) {
      if (system.status().faulted()) return;
      GaugeTotals* const own = system.gauges.rows + i / fewer * stride;
      GaugeTotals sum{};
      for (int part = i % fewer; part < rows; part += fewer) sum += own[part];
      own[i % fewer] = sum;
      if (fewer == 1) addToGauge(system, i, sum);
    });
  }
}

}  // namespace lockstep
