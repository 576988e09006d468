#pragma once

#include <cmath>

#include "lockstep/lockstep.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {

// Opens simulations through the public library, on the back end under test.
class InLibrary : public OnBackend {
 protected:
  template <class Input>
  Simulation open(const Input& input, std::vector<Setting> settings = {}) {
    settings.push_back({"backend", GetParam()});
    return Simulation(input, settings);
  }

  Simulation plummer() { return open(std::string("plummer"), {{"bodies", 200}}); }

  // A light body on a circle of radius 1 and period 2π.
  static Scene orbit() {
    return {.pointMasses = {{.mass = 1, .name = "sun"},
                            {.position = {1, 0, 0}, .velocity = {0, 1, 0}}}};
  }

  static double distance(const Vector3& a, const Vector3& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  }
};

}  // namespace lockstep::test
