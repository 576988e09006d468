// A gauge measures something in every inner step, and integrates it over time. So the difference of
// two readings gives an exact average, in which no impact and no crossing is missed.
#pragma once

#include <string>

#include "sim/core/geometry/zone.hpp"
#include "sim/core/machinery/joint.hpp"

namespace lockstep {

enum class GaugeKind : std::uint8_t { wall, body, joint, flow, bulk, heap };

struct GaugeDefinition {
  static constexpr int gone = -1;

  GaugeKind kind = GaugeKind::wall;
  int target = 0;    // the index of its wall, body or joint; once that is gone, it reads 0
  Zone zone{};       // a flow is counted out of a half-space
  double start = 0;  // on the clock of the motions; averages leave out the time before it
};

// The integrals. Each kind of gauge gives the terms its own meaning.
struct GaugeTotals {
  enum Load : int { force = 0, torque = 3, coordinate = 6 };
  enum Flow : int { massPassed, bodiesPassed };
  // The stress is times the volume, in the order xx, yy, zz, yz, zx, xy.
  enum Bulk : int { volume, bodies, contacts, mass, momentum, stress = momentum + 3 };
  // The moments of the mass above the zone's base, and about its axis.
  enum Heap : int { heapMass, heightMoment, radialMoment };
  static constexpr int count = stress + 6;

  double terms[count];
  double time;

  [[nodiscard]] LOCKSTEP_HD Vec3d vector(int first) const {
    return {terms[first], terms[first + 1], terms[first + 2]};
  }

  LOCKSTEP_HD void add(int first, Vec3d v) {
    terms[first] += v.x;
    terms[first + 1] += v.y;
    terms[first + 2] += v.z;
  }

  // Adds the symmetric part of a ⊗ b to the stress.
  LOCKSTEP_HD void addStress(Vec3d a, Vec3d b) {
    add(stress, componentProduct(a, b));
    add(stress + 3,
        0.5 * Vec3d{a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x});
  }

  LOCKSTEP_HD void addMultiple(double factor, const GaugeTotals& other) {
    for (int i = 0; i < count; ++i) terms[i] += factor * other.terms[i];
    time += factor * other.time;
  }
  LOCKSTEP_HD void operator+=(const GaugeTotals& other) { addMultiple(1, other); }
};

struct GaugeState {
  GaugeTotals totals;
  GaugeTotals beforeStart;  // the part of them that averages leave out
};

struct Gauge : GaugeDefinition {
  static constexpr int most = 256;

  GaugeState state{};
  std::string name{};
  JointKind jointKind = JointKind::ball;  // of its joint, which it may outlive
};

}  // namespace lockstep
