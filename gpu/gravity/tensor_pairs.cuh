// A group of targets meets tiles of 32 sources on the tensor cores. tensor.cu gives the idea.
//
// With the group's centre as the origin, let x be a target's position over the group's radius. Let
// R be a source's softened distance, n its position over R, and s the radius over R. Then
//
//   r² / R² = 1 − 2 s n·x + s² |x|²                 a dot product of five numbers from each body
//   w       = (r² / R²)^(−3/2)
//   a       = Σ w (m / R²) (n − s x)                on the target, summed over the sources
//   a       = −(1 / R²) Σ w m (n − s x)             on the source, summed over the targets
//
// So each sum needs w times four "moments" of the other side. All of these numbers are of order 1
// or less, and so fit the range of a half in any scene.
#pragma once

#include "gpu/gravity/curve_groups.cuh"
#include "gpu/gravity/tensor_cores.cuh"

namespace lockstep::gpu {

// Shared memory, in which a row for each body becomes fragments, and back.
struct FragmentExchange {
  Rows16 numbers;
  Rows8 moments;
  Vec4f sums[lanesPerWarp];
};

// Bodies that lie at one place would round their w alike, and their errors would add up. So each
// body stretches its distances by a factor of its own, within 0.4% of 1, and that is taken out of
// the sums again. It is called dithering.
__device__ inline float ditherOf(int place) {
  const float fraction = __uint_as_float(0x3f800000U | place * 2654435769U >> 9);
  return multiplyAdd(fraction, 0x1p-7F, 1 - 0x1.8p-7F);
}

// A source as its lane sees it from the group.
struct SourceView {
  Vec3<float> n;
  float s;
  float one;       // R² / R², with the dither
  float inverse2;  // 1 / R²
  float force;     // m / R²

  __device__ SourceView(Vec4f body, int place, const CurveGroup& group, float softening2) {
    const Vec3<float> offset = body.xyz() - group.center;
    const float distance2 = softenedDistance2(offset, softening2);
    const float inverse = inverseRoot(distance2) * ditherOf(place);
    n = inverse * offset;
    s = inverse * group.radius;
    inverse2 = inverse * inverse;
    one = distance2 * inverse2;
    force = body.w * inverse2;
  }

  // Rounding w − 1 to a half costs a term about 3e-4 s of its size, at random. If no term times s²
  // is over this share of a body's acceleration, then those errors add up to about 2e-6 of it.
  static constexpr float largestShare = 5e-5F;
  static constexpr float largestS = 0.6F;

  // Whether the rounding errors are small enough for both sides. It is false for a NaN.
  __device__ bool isSafe(const CurveGroup& group, float ownAcceleration) const {
    // The 1 stands for the dither, and also keeps each force within the range of a half.
    const float excess = multiplyAdd(s * s, 1 / largestShare, 1.0F);
    return s < largestS && one < 2 && force * excess <= group.acceleration &&
           group.largestMass * inverse2 * excess <= ownAcceleration;
  }
};

// `tiles` tiles of 32 targets.
template <int tiles>
class TensorPairs {
 public:
  __device__ TensorPairs(const CurveGroup& group, const Vec4f* bodies, int firstPlace, int lane,
                         FragmentExchange& exchange)
      : lane_(lane),
        exchange_(exchange),
        forceScale_(inverseOrZero(group.acceleration / largestHalf)),
        massUnit_(group.largestMass / largestHalf) {
#pragma unroll
    for (int tile = 0; tile < tiles; ++tile) {
      const Target target(group, bodies, firstPlace + tile * lanesPerWarp + lane);
      const float u = target.dither * target.dither;
      const Split x(u * target.x.x), y(u * target.x.y), z(u * target.x.z);
      const Split square(u * dot(target.x, target.x)), one(u);
      const auto twice = [](float part) { return roundToHalves(part, part); };
      const float mass = target.mass * inverseOrZero(massUnit_) * u * target.dither;
      const Vec4f moments = extend(mass * target.x, mass);
      add(targetTotals_, moments);

      giveRow({twice(x.high), twice(y.high), twice(z.high), twice(square.high)},
              {twice(one.high), twice(one.low), roundToHalves(x.low, y.low),
               roundToHalves(z.low, square.low)},
              moments);
      const RightFactors both = exchange_.moments.rightFactors(lane);
#pragma unroll
      for (int half = 0; half < 2; ++half)
        targets_[2 * tile + half] = {exchange_.numbers.leftFactor(16 * half, lane), both.at[half]};
    }
    targetTotals_ = overWarp(targetTotals_);
  }

  // Returns the acceleration of this lane's source.
  __device__ __forceinline__ Vec3<float> meetTile(const SourceView& source) {
    const Vec3<float> cross = (-2 * source.s) * source.n;
    const Split x(cross.x), y(cross.y), z(cross.z), square(source.s * source.s), one(source.one);
    const float force = source.force * forceScale_;
    const Vec4f moments = extend(force * source.n, force * source.s);
    add(sourceTotals_, moments);
    // These pair up with the targets' parts as high × high, high × low and low × high.
    giveRow(
        {x.both(), y.both(), z.both(), square.both()},
        {one.both(), one.both(), roundToHalves(x.high, y.high), roundToHalves(z.high, square.high)},
        moments);
    const RightFactors numbers[2]{exchange_.numbers.rightFactors(0, lane_),
                                  exchange_.numbers.rightFactors(16, lane_)};
    const RightFactors sourceMoments = exchange_.moments.rightFactors(lane_);

    Product reactions[2]{};
#pragma unroll
    for (Targets& targets : targets_) {
      // Tensor cores round their sums towards zero, so long ones are left to ordinary additions.
      Product actions{};
#pragma unroll
      for (int half = 0; half < 2; ++half) {
        const Product a = multiplyMatrices(targets.numbers, numbers[half].at[0], {});
        const Product b = multiplyMatrices(targets.numbers, numbers[half].at[1], {});
        const LeftFactor weights{weightsOf(a.top), weightsOf(a.bottom), weightsOf(b.top),
                                 weightsOf(b.bottom)};
        actions = multiplyMatrices(weights, sourceMoments.at[half], actions);
        reactions[half] = multiplyMatrices(transposed(weights), targets.moments, reactions[half]);
      }
      add(targets.sums, joined(actions));
    }

    Vec4f sums = ownRow(joined(reactions[0]), joined(reactions[1]));
    add(sums, targetTotals_);
    return (source.inverse2 * massUnit_) * addScaled(source.s * sums.xyz(), -sums.w, source.n);
  }

  // Calls take(place, acceleration) for each of this lane's targets.
  template <class Take>
  __device__ void finish(const CurveGroup& group, const Vec4f* bodies, int firstPlace, Take take) {
    const Vec4f totals = overWarp(sourceTotals_);
#pragma unroll
    for (int tile = 0; tile < tiles; ++tile) {
      __syncwarp();
      Vec4f sums = ownRow(targets_[2 * tile].sums, targets_[2 * tile + 1].sums);
      add(sums, totals);
      const int place = firstPlace + tile * lanesPerWarp + lane_;
      const Target target(group, bodies, place);
      const float scale =
          group.acceleration / largestHalf * target.dither * target.dither * target.dither;
      take(place, scale * addScaled(sums.xyz(), -sums.w, target.x));
    }
  }

 private:
  // Moments are scaled up to this, so that small ones keep their digits.
  static constexpr float largestHalf = 0x1p15F;

  struct Target {
    Vec3<float> x;
    float mass;
    float dither;

    __device__ Target(const CurveGroup& group, const Vec4f* bodies, int place)
        : x(inverseOrZero(group.radius) * (bodies[place].xyz() - group.center)),
          mass(bodies[place].w),
          dither(ditherOf(place)) {}
  };

  // Sixteen targets.
  struct Targets {
    LeftFactor numbers;
    RightFactor moments;
    float2 sums;  // lane 4r + c has moment c for the targets r and r + 8
  };

  __device__ void giveRow(uint4 leftHalf, uint4 rightHalf, Vec4f moments) const {
    __syncwarp();
    exchange_.numbers.leftHalf[lane_] = leftHalf;
    exchange_.numbers.rightHalf[lane_] = rightHalf;
    exchange_.moments.whole[lane_] = {Split(moments.x).both(), Split(moments.y).both(),
                                      Split(moments.z).both(), Split(moments.w).both()};
    __syncwarp();
  }

  // The whole of a pair's own work. Only w − 1 is rounded, which is small for a distant source,
  // and so is its error. The 1 is made up for by the moments' totals.
  static __device__ Halves weightsOf(float2 squares) {
    const float a = inverseRoot(squares.x);
    const float b = inverseRoot(squares.y);
    return roundToHalves(multiplyAdd(a * a, a, -1.0F), multiplyAdd(b * b, b, -1.0F));
  }

  // Adds the sums of each moment's high and low part.
  static __device__ float2 joined(Product sums) {
    return {sums.top.x + sums.top.y, sums.bottom.x + sums.bottom.y};
  }

  // The four sums of this lane's body.
  __device__ Vec4f ownRow(float2 first16, float2 second16) const {
    float* const mine = reinterpret_cast<float*>(exchange_.sums) + lane_;
    mine[0] = first16.x;
    mine[lanesPerWarp] = first16.y;
    mine[2 * lanesPerWarp] = second16.x;
    mine[3 * lanesPerWarp] = second16.y;
    __syncwarp();
    return exchange_.sums[lane_];
  }

  static __device__ void add(float2& sum, float2 term) { sum = {sum.x + term.x, sum.y + term.y}; }
  static __device__ void add(Vec4f& sum, Vec4f term) {
    sum = extend(sum.xyz() + term.xyz(), sum.w + term.w);
  }
  static __device__ Vec4f overWarp(Vec4f v) {
    return extend(sumOverWarp(v.xyz()), sumOverWarp(v.w));
  }

  int lane_;
  FragmentExchange& exchange_;
  float forceScale_;
  float massUnit_;
  Targets targets_[2 * tiles];
  Vec4f targetTotals_{};
  Vec4f sourceTotals_{};  // of this lane's sources
};

}  // namespace lockstep::gpu
