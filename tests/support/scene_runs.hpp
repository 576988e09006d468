// Runs scene files as a user does: with every setting that they do not give at its default.
#pragma once

#include <fmt/core.h>

#include "tests/support/rigid_worlds.hpp"

namespace lockstep::test {

inline constexpr const char* onEarth = "[world]\ngravity = [0, 0, -9.81]\n";
inline constexpr const char* floorPlane = "[[plane]]\npoint = [0, 0, 0]\nnormal = [0, 0, 1]\n";

class WithScenes : public OnBackend {
 protected:
  Engine open(const std::string& text, const std::string& options = "") {
    return {platforms(),
            loadScene(Scene{.tables = text},
                      parse("substeps=50 " + options + " backend=" + GetParam()), platforms())};
  }

  World runFor(double time, const std::string& text, const std::string& options = "") {
    Engine engine = open(text, options);
    return goOnFor(time, engine);
  }

  static World goOnFor(double time, Engine& engine) {
    return advanced(engine, std::llround(time / engine.options().settings.dt));
  }

  // Calls check(options) with each solver.
  void underEverySolver(const std::function<void(const std::string&)>& check) {
    for (const std::string& solver : variants(Axis::solver)) {
      SCOPED_TRACE(solver);
      check("solver=" + solver + " ");
    }
  }

  // Its average since its start.
  static double measured(Engine& engine, std::string_view name, std::string_view quantity) {
    for (const MeasureSeries& each : engine.measures().series) {
      if (each.name == name && each.quantity == quantity) return each.average;
    }
    throw std::out_of_range(fmt::format("no {} of {} is measured", quantity, name));
  }
};

}  // namespace lockstep::test
