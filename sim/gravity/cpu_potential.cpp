#include <numeric>

#include "sim/gravity/body_columns.hpp"
#include "sim/gravity/cpu_kernels.hpp"

namespace lockstep {

template <class Real>
double cpuPotentialEnergy(const ForceProblem<Real>& problem, int threads) {
  const BodyColumns<Real> bodies(problem, problem.count);
  std::vector<double> withLaterBodies(problem.count);

#pragma omp parallel for num_threads(threads) schedule(dynamic, 32)
  for (int i = 0; i < problem.count; ++i) {
    const Vec4<Real> target = problem.bodies[i];
    double total = 0;
    for (int first = i + 1; first < problem.count; first += sourcesPerSum) {
      const int end = std::min(first + sourcesPerSum, problem.count);
      Real sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int j = first; j < end; ++j) {
        const Real dx = bodies.x[j] - target.x;
        const Real dy = bodies.y[j] - target.y;
        const Real dz = bodies.z[j] - target.z;
        sum += bodies.mass[j] / std::sqrt(dx * dx + dy * dy + dz * dz + problem.softening2);
      }
      total += sum;
    }
    withLaterBodies[i] = total * target.w;
  }
  return -problem.gravitationalConstant *
         std::accumulate(withLaterBodies.begin(), withLaterBodies.end(), 0.0);
}

template double cpuPotentialEnergy(const ForceProblem<float>&, int);
template double cpuPotentialEnergy(const ForceProblem<double>&, int);

}  // namespace lockstep
