// Units as people and programs write them, such as "km/s", "km s-1", "1e10 Msun" and "solMass".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

// The powers of the base units. Angles count, so that degrees cannot pass for a plain number.
struct Dimension {
  int length = 0;
  int mass = 0;
  int time = 0;
  int angle = 0;

  bool operator==(const Dimension&) const = default;
};

namespace dimension {
inline constexpr Dimension length{1, 0, 0};
inline constexpr Dimension mass{0, 1, 0};
inline constexpr Dimension time{0, 0, 1};
inline constexpr Dimension angle{0, 0, 0, 1};
inline constexpr Dimension velocity{1, 0, -1};
inline constexpr Dimension acceleration{1, 0, -2};
inline constexpr Dimension force{1, 1, -2};
inline constexpr Dimension torque{2, 1, -2};
inline constexpr Dimension massRate{0, 1, -1};
inline constexpr Dimension momentum{1, 1, -1};
inline constexpr Dimension density{-3, 1, 0};
inline constexpr Dimension specificEnergy{2, 0, -2};
inline constexpr Dimension frequency{0, 0, -1};
inline constexpr Dimension angularVelocity{0, 0, -1, 1};
inline constexpr Dimension gravitationalConstant{3, -1, -2};
}  // namespace dimension

namespace cgs {
inline constexpr double newtonsConstant = 6.6743e-8;
inline constexpr double parsec = 3.0856775814913673e18;
inline constexpr double astronomicalUnit = 1.495978707e13;
// Derived from G M, which is known far more precisely than G.
inline constexpr double solarMass = 1.32712440041e26 / newtonsConstant;
inline constexpr double speedOfLight = 2.99792458e10;
inline constexpr double day = 86400;
inline constexpr double year = 365.25 * day;
}  // namespace cgs

struct Unit {
  double cgs = 1;
  Dimension dimension;
};

// Nothing if the text is not a unit.
std::optional<Unit> parseUnit(std::string_view text);

// Parses a unit of this dimension and returns its size in cgs, or nothing. Because the dimension is
// known, it also accepts the short forms found in column names, such as "kms", "au_d" and "earth".
std::optional<double> parseUnitOf(Dimension wanted, std::string_view text);

// For messages: "a length, in a unit such as m, au or kpc".
std::string describe(Dimension wanted);

}  // namespace lockstep
