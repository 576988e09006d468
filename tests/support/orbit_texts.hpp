// Files of orbits, laid out as their makers do, with numbers of our own.
#pragma once

#include <fmt/core.h>

#include "tests/support/file_fixtures.hpp"

namespace lockstep::test {

struct HorizonsText {
  std::string target = "Jupiter Barycenter (5)";
  std::string center = "Sun (10)";
  std::string above{};
  std::string units = "AU-D";
  std::string type = "GEOMETRIC cartesian states";
  std::string frame = "Ecliptic of J2000.0";
  std::string columns = "JDTDB, Calendar Date (TDB), X, Y, Z, VX, VY, VZ,";
  std::string records =
      "2451545.0, A.D. 2000-Jan-01 12:00:00.0000, 3, 4, 0.0E+00, -6.0E-03, 4.5E-03, 0,\n"
      "2451546.0, A.D. 2000-Jan-02 12:00:00.0000, 2.994, 4.0045, 0, -6.0E-03, 4.5E-03, 0,";

  [[nodiscard]] std::string text() const {
    return fmt::format(
        "{8}\n{0}\n{8}\nTarget body name: {1}      {{source: DE441}}\n"
        "Center body name: {2}      {{source: DE441}}\nCenter-site name: BODY CENTER\n{8}\n"
        "Output units    : {3}\nOutput type     : {4}\nReference frame : {5}\n{8}\n{6}\n{8}\n"
        "$$SOE\n{7}\n$$EOE\n{8}\n",
        above, target, center, units, type, frame, columns, records, std::string(79, '*'));
  }
};

// With the angles mean anomaly, periapsis, node and inclination.
inline std::string mpcLine(std::string_view name, std::string_view epoch, double a, double e,
                           std::array<double, 4> angles) {
  return fmt::format(
      "00007    5.5   0.15 {} {:9.5f}  {:9.5f}  {:9.5f}  {:9.5f}  {:9.7f}  0.25000000 "
      "{:11.7f}{:63}{}\n",
      epoch, angles[0], angles[1], angles[2], angles[3], e, a, "", name);
}

struct NemoWriter : ByteWriter {
  void item(char type, std::string_view tag, std::initializer_list<int> shape = {}) {
    put(static_cast<std::uint16_t>(shape.size() > 0 ? 0x0b92 : 0x0992), type, '\0');
    if (type != ')') bytes.append(tag).push_back('\0');
    for (const int length : shape) put(length);
    if (shape.size() > 0) put(0);
  }

  // Two bodies, whose places and velocities count up from `first`.
  void snapshot(double time, double first, bool wide, bool withMasses, bool together) {
    const auto reals = [&](std::string_view tag, std::initializer_list<int> shape,
                           std::initializer_list<double> values, double offset) {
      item(wide ? 'd' : 'f', tag, shape);
      for (const double value : values) putReal(value + offset, wide);
    };
    item('(', "SnapShot");
    item('(', "Parameters");
    item('i', "Nobj");
    put(2);
    reals("Time", {}, {time}, 0);
    item(')', "");
    item('(', "Particles");
    item('i', "CoordSystem");
    put(0x010302);
    if (withMasses) reals("Mass", {2}, {0.25, 0.75}, 0);
    if (together) {
      reals("PhaseSpace", {2, 2, 3}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, first);
    } else {
      reals("Position", {2, 3}, {0, 1, 2, 6, 7, 8}, first);
      reals("Velocity", {2, 3}, {3, 4, 5, 9, 10, 11}, first);
    }
    item(')', "");
    item(')', "");
  }
};

}  // namespace lockstep::test
