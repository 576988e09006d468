// The tensor cores' instructions. A warp executes each one together, and holds each matrix spread
// over its lanes, as a "fragment".
//
// All fragments are made of 8 × 8 blocks, in which lane 4r + c has columns 2c and 2c + 1 of row r.
// Two halves, which are floats of 16 bits, fit in one register, so a block of them is one `Halves`.
#pragma once

#include <cuda_fp16.h>

#include "gpu/runtime/warp.cuh"

namespace lockstep::gpu {

using Halves = unsigned;

// Volta's instructions have other shapes.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 750
inline constexpr bool hasTensorCores = false;
#else
inline constexpr bool hasTensorCores = true;
#endif

// 16 × 16 halves.
struct LeftFactor {
  Halves topLeft, bottomLeft, topRight, bottomRight;
};

// 16 × 8 halves. It is held transposed: a block's rows are the factor's columns.
struct RightFactor {
  Halves top, bottom;
};

struct RightFactors {
  RightFactor at[2];
};

// 16 × 8 floats.
struct Product {
  float2 top, bottom;
};

__device__ inline Halves roundToHalves(float first, float second) {
  const __half2 both = __floats2half2_rn(first, second);
  return reinterpret_cast<const Halves&>(both);
}

// A half has 11 significant bits. So a float's leading 11, and what they leave, hold 22 of its 24.
struct Split {
  float high;
  float low;

  __device__ explicit Split(float value) {
    high = __uint_as_float(__float_as_uint(value) & 0xffffe000U);
    low = value - high;
  }
  __device__ Halves both() const { return roundToHalves(high, low); }
};

// Returns left × right + sum. The products are exact, and are added in single precision.
__device__ inline Product multiplyMatrices(LeftFactor left, RightFactor right, Product sum) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sum.top.x), "+f"(sum.top.y), "+f"(sum.bottom.x), "+f"(sum.bottom.y)
      : "r"(left.topLeft), "r"(left.bottomLeft), "r"(left.topRight), "r"(left.bottomRight),
        "r"(right.top), "r"(right.bottom));
#else
  // Turing takes half of the inner dimension at a time.
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, %2, %3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
      " {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, %2, %3};"
      : "+f"(sum.top.x), "+f"(sum.top.y), "+f"(sum.bottom.x), "+f"(sum.bottom.y)
      : "r"(left.topLeft), "r"(left.bottomLeft), "r"(left.topRight), "r"(left.bottomRight),
        "r"(right.top), "r"(right.bottom));
#endif
  return sum;
}

__device__ inline Halves transposed(Halves block) {
  asm("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(block));
  return block;
}

__device__ inline LeftFactor transposed(LeftFactor m) {
  return {transposed(m.topLeft), transposed(m.topRight), transposed(m.bottomLeft),
          transposed(m.bottomRight)};
}

// Four blocks from shared memory. Lane 8b + r gives the address of row r of block b.
template <class FourBlocks, bool transposeEach = false>
__device__ FourBlocks loadBlocks(const uint4* row) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(row));
  Halves a, b, c, d;
  if constexpr (transposeEach) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                 : "r"(address)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                 : "r"(address)
                 : "memory");
  }
  return {a, b, c, d};
}

// Shared memory in which each lane gives one row of a matrix, and then takes its part of fragments.
struct Rows16 {
  uint4 leftHalf[lanesPerWarp];
  uint4 rightHalf[lanesPerWarp];

  // Sixteen rows.
  __device__ LeftFactor leftFactor(int firstRow, int lane) const {
    return loadBlocks<LeftFactor>((lane < 16 ? leftHalf : rightHalf) + firstRow + lane % 16);
  }

  // Sixteen rows, as the columns of two factors.
  __device__ RightFactors rightFactors(int firstRow, int lane) const {
    return loadBlocks<RightFactors>((lane % 16 < 8 ? leftHalf : rightHalf) + firstRow +
                                    lane / 16 * 8 + lane % 8);
  }
};

struct Rows8 {
  uint4 whole[lanesPerWarp];

  // Sixteen rows in each.
  __device__ RightFactors rightFactors(int lane) const {
    return loadBlocks<RightFactors, true>(whole + lane);
  }
};

}  // namespace lockstep::gpu
