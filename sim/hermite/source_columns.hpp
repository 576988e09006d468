// The CPU's force loop for `hermite`. Sources fill the SIMD lanes, since a block may have only one
// target.
#pragma once

#include <array>
#include <vector>

#include "sim/hermite/star.hpp"

namespace lockstep::hermite {

class SourceColumns {
 public:
  static constexpr int widestVector = 16;

  // The spare lanes hold massless sources far away.
  explicit SourceColumns(int count)
      : count_(count),
        stride_(roundUp(count, widestVector) + widestVector),
        values_(static_cast<std::size_t>(columns) * stride_) {
    for (int i = count; i < stride_; ++i) set(i, {.high = {1e18F, 0, 0}, .group = noStar});
  }

  // In the order of Source's members.
  enum Column : int {
    x,
    y,
    z,
    attraction,
    lowX,
    lowY,
    lowZ,
    group,
    vx,
    vy,
    vz,
    softening2,
    columns
  };

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const float* column(int which) const {
    return values_.data() + static_cast<std::size_t>(which) * stride_;
  }

  void set(int index, const Source& source) {
    const auto row = std::bit_cast<std::array<float, columns>>(source);
    for (std::size_t k = 0; k < row.size(); ++k) values_[k * stride_ + index] = row[k];
  }

  [[nodiscard]] Source get(int index) const {
    std::array<float, columns> row{};
    for (int k = 0; k < columns; ++k) row[k] = column(k)[index];
    return std::bit_cast<Source>(row);
  }

  [[nodiscard]] Surroundings surroundingsOf(const Source& target) const;

 private:
  int count_;
  int stride_;
  std::vector<float> values_;
};

}  // namespace lockstep::hermite
