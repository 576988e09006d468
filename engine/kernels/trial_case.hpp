// Bodies to try a kernel on, with the accelerations that it should give them.
#pragma once

#include <vector>

#include "sim/device/vector.hpp"

namespace lockstep {

// Each body's error is relative to the sum of the sizes of its terms, which is what rounding scales
// with. A right kernel in single precision stays under 1e-6.
struct TrialErrors {
  static constexpr double ofRounding = 1e-5;
  // An unrefined inverse square root of a CPU stays under this. No mistake in the sum does.
  static constexpr double ofApproximation = 3e-3;

  bool finite = true;
  double largest = 0;
  double overall = 0;   // relative, in the L2 norm
  int firstWrong = -1;  // the first and the last body that is beyond any approximation
  int lastWrong = -1;
  bool wrongOnesAreZero = true;

  [[nodiscard]] bool wrong() const { return firstWrong >= 0; }
};

class TrialCase {
 public:
  static constexpr double usualSoftening = 0.05;
  enum class Masses { unequal, allOne };

  // Above a few thousand bodies, only a sample is checked.
  explicit TrialCase(int count, double softening = usualSoftening, Masses masses = Masses::unequal);

  [[nodiscard]] int count() const { return static_cast<int>(bodies_.size()); }
  [[nodiscard]] const std::vector<Vec4f>& bodies() const { return bodies_; }
  [[nodiscard]] float softeningSquared() const { return softeningSquared_; }

  [[nodiscard]] TrialErrors errorsOf(const std::vector<Vec4f>& accelerations) const;
  // The accelerations, with what one body contributes added once more.
  [[nodiscard]] std::vector<Vec4f> withSource(std::vector<Vec4f> accelerations, int source) const;

 private:
  struct Expected {
    int body;
    Vec3d acceleration;
    double sizeOfTerms;
  };

  [[nodiscard]] Vec3d term(int target, int source) const;

  std::vector<Vec4f> bodies_;
  float softeningSquared_;
  std::vector<Expected> expected_;
};

}  // namespace lockstep
