#include "sim/cpu/relativity.hpp"

namespace lockstep {

void Relativity::addTo(const StateView<double>& state, ForceMoment /*moment*/) {
  const BodyArrays<double>& now = state.now;
  // Calls visit(source, offset to it, 1 / distance, G m / distance).
  const auto forEachSource = [&](int body, auto visit) {
    for (int source = 0; source < gravity_.sourceCount(); ++source) {
      const int other = gravity_.bodyOfSource(source);
      if (other == body) continue;
      const Vec3d d = now.position[other].xyz() - now.position[body].xyz();
      const double inverse = pairPotential<SofteningLaw::plummer>(
          d, std::max(gravity_.softening2Of(body), gravity_.softening2Of(other)));
      visit(other, d, inverse, gravity_.gravitationalConstant * now.position[other].w * inverse);
    }
  };

  newtonian_.resize(state.count);
  executor_.forEach(state.count, [&](int body) {
    newtonian_[body] = extend(now.acceleration[body].xyz());
    forEachSource(body, [&](int, Vec3d, double, double depth) { newtonian_[body].w += depth; });
  });
  executor_.forEach(state.count, [&](int body) {
    const Vec3d v = now.velocity[body].xyz();
    Vec3d sum{};
    forEachSource(body, [&](int other, Vec3d d, double inverse, double depth) {
      const Vec3d u = now.velocity[other].xyz();
      const Vec3d pulled = newtonian_[other].xyz();
      const double receding = dot(d, u) * inverse;
      const double along = dot(v, v) + 2 * dot(u, u) - 4 * dot(v, u) - 1.5 * receding * receding +
                           0.5 * dot(d, pulled) - 4 * newtonian_[body].w - newtonian_[other].w;
      sum += (depth * inverse * inverse) * (along * d - dot(d, 4.0 * v - 3.0 * u) * (v - u)) +
             (3.5 * depth) * pulled;
    });
    now.acceleration[body] = extend(addScaled(newtonian_[body].xyz(), inverseLight2_, sum));
  });
}

}  // namespace lockstep
