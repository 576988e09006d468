#include "sim/core/units/unit_system.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

TEST(Units, AreReadAsPeopleAndProgramsWriteThem) {
  struct Spellings {
    Dimension dimension;
    double cgs;
    std::vector<const char*> texts;
  };
  for (const auto& [dimension, size, texts] : std::vector<Spellings>{
           {dimension::velocity,
            1e5,
            {"km/s", "km / s", "km s-1", "km s^-1", "km.s**-1", "KM/S", "kms", "km_s", "kmps",
             "km_per_s", "km per second", "km s^{-1}", "km\u00b7s\u207b\u00b9", "1e3 m/s",
             "kms-1"}},
           {dimension::velocity, 100, {"m/s", "ms", "m_s", "mps"}},
           {dimension::velocity, 1.495978707e13 / 86400, {"AU / d", "au/day", "au_d", "aud"}},
           {dimension::mass,
            1.98841e43,
            {"1e10 Msun", "1e+10 solMass", "10^10 M_sun", "10**10 Msol", "1e10Msun",
             "$10^{10} M_\\odot$", "1e10 M\u2609", "1e10 x solar masses"}},
           {dimension::mass, 5.9722e27, {"earthMass", "Mearth", "earth"}},
           {dimension::length, 3.08568e24, {"Mpc", "megaparsecs", "1000 kpc"}},
           {dimension::length, 3.08568e15, {"mpc", "milliparsec"}},
           {dimension::mass, 1e6, {"Mg", "1000 KG"}},
           {dimension::mass, 1e-3, {"mg"}},
           {dimension::time, 1e6, {"Ms"}},
           {dimension::velocity, 1e8, {"Mm/s", "Mm s-1", "Mm_s"}},
           {dimension::time, 5022643, {"yr/2pi", "yr2pi", "yr/(2*pi)", "yr / 2 pi", "yr/2\u03c0"}},
           {dimension::velocity, 2978469, {"au/(yr/2pi)"}},
           {dimension::length, 1e8, {"Mm"}},
           {dimension::length, 0.1, {"mm"}},
           {dimension::time, 3.15576e13, {"Myr", "1e6 years"}},
           {dimension::time, 1e-3, {"ms"}},
           {dimension::density, 1e-3, {"kg/m^3", "kg m-3", "kg/m3", "kg/m\u00b3"}},
           {dimension::gravitationalConstant, 1e3, {"m^3/kg/s^2", "m3 / (kg s2)"}},
           {dimension::force, 1e8, {"kN", "1000 N", "0.001 MN", "1e6 mN", "tonne m/s^2"}},
           {dimension::torque, 1e7, {"N m", "Nm", "N*m", "1000 Nmm"}},
           {dimension::angularVelocity, 0.10472, {"rpm", "6 deg/s"}}}) {
    for (const char* text : texts)
      EXPECT_NEAR(parseUnitOf(dimension, text).value_or(0) / size, 1, 1e-5) << text;
  }
  for (const char* text : {"", "furlong", "km/", "km^", "(km", "km)", "0 km", "km^999", "kpc/h",
                           "deg", "kg", "1e999 km", "error", "MPC", "MM"})
    EXPECT_EQ(parseUnitOf(dimension::length, text), std::nullopt) << text;
}

TEST(Units, MakeASystemByNameOrInCgs) {
  for (const char* text : {"pc,Msun,km/s", "3.0857e18,1.989e33,1e5", "pc, 1.989e33, 1000 m/s"})
    EXPECT_EQ(nameOf(parseUnitSystem(text)), "pc") << text;
  for (const char* text : {"pc,Msun", "pc,Msun,km/s,", "Msun,pc,km/s", "1,-1,1", "1,0,1"})
    EXPECT_THAT(failureOf([&] { parseUnitSystem(text); }), HasSubstr("must be one of")) << text;
}

TEST(Units, OfAQuantityAreConvertedToTheRuns) {
  const UnitSystem gadget = parseUnitSystem("gadget");
  EXPECT_NEAR(parseMeasure("100Myr", dimension::time).in(gadget), 0.1022712, 1e-7);
  EXPECT_EQ(parseMeasure("50 pc", dimension::length).in(gadget), 0.05);
  EXPECT_EQ(parseMeasure("3e10Msun", dimension::mass).in(gadget), 3);
  EXPECT_EQ(parseMeasure("-2day", dimension::time).in(parseUnitSystem("au-day")), -2);
  EXPECT_EQ(parseMeasure("+1e-3", dimension::time).in({}), 1e-3);
  const auto refusal = [](const char* text, const UnitSystem& units) {
    return failureOf([&] { static_cast<void>(parseMeasure(text, dimension::time).in(units)); });
  };
  EXPECT_THAT(refusal("1yr", {}), HasSubstr("is 1yr, but the run has no physical units"));
  EXPECT_THAT(refusal("1MS", gadget), HasSubstr("Ms for megaseconds or ms for milliseconds"));
  for (const char* text : {"1pc", "yr", "1,5yr", "1 000 yr", "1.2.3yr", "nan", "1 fortnight"})
    EXPECT_THAT(refusal(text, gadget), HasSubstr("or a time, in a unit such as")) << text;
}

}  // namespace
}  // namespace lockstep::test
