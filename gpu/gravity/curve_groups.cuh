// The bodies in order along a Hilbert curve, and cut into groups of one size. Each group is then
// about as compact as the bodies allow.
#pragma once

#include "gpu/runtime/device_executor.cuh"
#include "sim/core/arena.hpp"
#include "sim/tree/keys.hpp"

namespace lockstep::gpu {

struct alignas(16) CurveGroup {
  Vec3<float> center;
  float radius;
  float mass;
  float largestMass;
  float acceleration;  // a low estimate, without G, which is the scale for rounding errors
};

template <int bodiesPerLane>
struct CurveGroups {
  static constexpr int groupSize = bodiesPerLane * lanesPerWarp;
  // Sixteen bits on each axis are fine enough, and save the sort two passes.
  static constexpr unsigned unusedKeyBits = 12;

  ForceProblem<float> problem;
  int count;
  Vec4f* bodies;  // in whole groups, with massless copies of the last body at the end
  int* bodyAt;
  CurveGroup* groups;
  tree::KeyGrid<float>* grid;
  std::uint64_t* keys;
  std::uint64_t* spareKeys;
  int* spareOrder;

  CurveGroups(const ForceProblem<float>& whole, Arena<DeviceExecutor>& arena)
      : problem(whole), count(divideRoundingUp(problem.count, groupSize)) {
    arena.allocate(1, grid);
    arena.allocate(count, groups);
    arena.allocate(std::size_t{groupSize} * count, bodies, bodyAt, keys, spareKeys, spareOrder);
  }

  void enqueue(const DeviceExecutor& executor) const {
    const CurveGroups self = *this;
    executor.forEach(3 * tree::KeyGrid<float>::samplesOf(problem.count), [=] __device__(int task) {
      self.grid->fit(self.problem, task % 3, task / 3);
    });
    executor.forEach(problem.count, [=] __device__(int body) {
      self.keys[body] = self.grid->hilbertKey(self.problem.bodies[body].xyz()) >> unusedKeyBits;
      self.bodyAt[body] = body;
    });
    executor.sortInPlace(keys, bodyAt, spareKeys, spareOrder, problem.count,
                         3 * tree::bitsPerAxis - unusedKeyBits);
    executor.forEach(count * lanesPerWarp, [=] __device__(int thread) {
      self.gather(thread / lanesPerWarp, thread % lanesPerWarp);
    });
    executor.forEach(count * lanesPerWarp, [=] __device__(int thread) {
      self.estimateAcceleration(thread / lanesPerWarp, thread % lanesPerWarp);
    });
  }

  __device__ void gather(int group, int lane) const {
    Vec4f own[bodiesPerLane];
    for (int k = 0; k < bodiesPerLane; ++k) {
      const int place = group * groupSize + k * lanesPerWarp + lane;
      own[k] = problem.bodies[bodyAt[min(place, problem.count - 1)]];
      if (place >= problem.count) own[k].w = 0;
      bodies[place] = own[k];
    }
    const auto overGroup = [&](auto combine, auto value) {
      float result = value(own[0]);
      for (int k = 1; k < bodiesPerLane; ++k) result = combine(result, value(own[k]));
      return reduceWarp(result, combine);
    };
    const auto sum = [](float a, float b) { return a + b; };
    const auto largest = [](float a, float b) { return fmaxf(a, b); };
    const auto middle = [&](float Vec4f::*axis) {
      return (overGroup(largest, [&](Vec4f body) { return body.*axis; }) -
              overGroup(largest, [&](Vec4f body) { return -(body.*axis); })) /
             2;
    };
    const Vec3<float> center{middle(&Vec4f::x), middle(&Vec4f::y), middle(&Vec4f::z)};
    const CurveGroup described{
        center, overGroup(largest, [&](Vec4f body) { return length(body.xyz() - center); }),
        overGroup(sum, [](Vec4f body) { return body.w; }),
        overGroup(largest, [](Vec4f body) { return body.w; })};
    if (lane == 0) groups[group] = described;
  }

  // It must not be too high for any one body, such as a sun, which does not feel its own mass. So
  // each group counts with the weakest pull that it can have, which is none if the two overlap.
  __device__ void estimateAcceleration(int group, int lane) const {
    const Vec3<float> center = groups[group].center;
    const float radius = groups[group].radius;
    const auto pullAt = [&](float distance) {
      const float inverse = inverseRoot(multiplyAdd(distance, distance, problem.softening2));
      return distance * inverse * inverse * inverse;
    };
    Vec3<float> sum{};
    float sizes = 0;
    for (int index = lane; index < count; index += lanesPerWarp) {
      const CurveGroup& other = groups[index];
      const Vec3<float> d = other.center - center;
      const float d2 = dot(d, d);
      const float inverse = inverseRoot(d2 + std::numeric_limits<float>::min());
      const float radii = other.radius + radius;
      const float size =
          other.mass * fminf(pullAt(fmaxf(d2 * inverse - radii, 0)), pullAt(d2 * inverse + radii));
      sum = addScaled(sum, size, inverse * d);
      sizes += size;
    }
    // The second term keeps the scale above zero where the forces cancel.
    const auto estimate =
        static_cast<float>(length(sumOverWarp(sum).as<double>())) + sumOverWarp(sizes) / 10;
    if (lane == 0) groups[group].acceleration = estimate;
  }
};

}  // namespace lockstep::gpu
