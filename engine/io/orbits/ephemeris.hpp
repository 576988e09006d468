// Files that give bodies of the solar system at a date. They are all read into au, solar masses and
// days, in the ecliptic of J2000, with the Julian date as their time.
#pragma once

#include "engine/io/input_file.hpp"

namespace lockstep {

// NAIF's codes, which Horizons uses. A planet's barycentre is 1 to 9, and its bodies 101 to 999.
inline constexpr std::int64_t sunCode = 10;
std::int64_t codeOfAsteroid(std::int64_t number);
// Such as "Earth (399)", "1 Ceres (A801 AA)", "(2004 MN4)" or "1P/Halley".
CatalogEntry entryAsJplNames(std::string_view text);

inline constexpr double sameEpoch = 1e-8;  // in days

// With no bodies yet.
InputFile newEphemeris(std::string format, double julianDate, CatalogEntry center);
void addToEphemeris(InputFile& file, const CatalogEntry& entry, Body body);
CatalogEntry entryOf(const InputFile& file, int body);
// In solar masses, for the Sun, the planets, their barycentres and the Moon.
std::optional<double> massOfMajorBody(std::int64_t code);
double massOfGm(double cubicKilometresPerSquareSecond);
// G, in those units.
double solarAttraction();

// Joins such files into one system, whatever each is centred on.
class EphemerisJoiner {
 public:
  // Moves its bodies to the origin of the first file, and drops those that an earlier one has. All
  // the files must stay in place meanwhile. Throws InputError if they do not fit together.
  void join(InputFile& file);
  // That of the first file that has one.
  [[nodiscard]] std::optional<double> epoch() const { return epoch_; }

 private:
  struct Known {
    Vec3d position;
    Vec3d velocity;
    Body* body = nullptr;  // null for a barycentre that only serves as a centre
  };

  [[nodiscard]] Known offsetOf(const InputFile& file) const;
  void requireCountedOnce(std::int64_t code, const std::string& name);

  std::optional<double> epoch_;
  std::map<CatalogEntry, Known> known_;
  std::map<std::int64_t, std::string> massive_;
};

// Their InputErrors lack the file's name.
bool startsAsHorizons(std::string_view start);
InputFile readHorizons(std::string_view text, const ReadHints& hints);
bool startsAsMpcOrbits(std::string_view start);
InputFile readMpcOrbits(std::string_view text);

}  // namespace lockstep
