// Ephemerides, tables of orbital elements, and NEMO's snapshots. The input is the file's bytes.
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/orbit_texts.hpp"

namespace lockstep::fuzz {
namespace {

bool loadsAsBodies(std::string_view input) {
  put("bodies.in", input);
  return accepts([] { loadAndStep("bodies.in"); });
}

}  // namespace

Target orbitsTarget() {
  using test::HorizonsText;
  const HorizonsText labelled{.target = "7 Iris (A847 PA)",
                              .above = "GM= 1.1 RAD= 99",
                              .units = "KM-S",
                              .type = "GEOMETRIC osculating elements",
                              .frame = "ICRF",
                              .columns = "JDTDB\n EC QR IN\n OM W N\n TA A",
                              .records =
                                  "2451545.0 = A.D. 2000\n EC= 0.2 QR= 2.8e8 IN= 5\n OM= 10 W = 20 "
                                  "N = 3e-6\n TA= 30 A = 3.5e8"};
  return {
      loadsAsBodies,
      {HorizonsText{}.text(), labelled.text() + HorizonsText{}.text(),
       "MPCORB\n------\n" + test::mpcLine("(7) Iris", "K0012", 2, 0.5, {180, 90, 0, 90}) +
           test::mpcLine("2004 MN4", "J99CV", 1, 0, {0, 0, 0, 0}),
       "name,id,time,mass[kg],a_km,e,i,w,M\nSun,4,1,2e30,,,,,\nb,5,1,6e24,1e8,0.1,2,40,50\n",
       "full_name,epoch,e,q[au],tp\n1P/Halley,2451545,0.97,0.6,2446467\nX,2451000,1,2,2451100\n",
       "q;e;i;Omega;varpi;L\nau;;deg;deg;rad;rad\n1,5;1;0;0;1;2\n", "# a e f\n-2 1.5 30\n1 0 0\n"}};
}

Target nemoTarget() {
  test::NemoWriter standard{{.bigEndian = true}};
  standard.snapshot(0, 0, true, true, true);
  test::NemoWriter several;
  several.snapshot(0, 0, false, true, false);
  several.snapshot(1, 5, false, false, false);
  return {loadsAsBodies, {standard.bytes, several.bytes}};
}

}  // namespace lockstep::fuzz
