#include "app/view/annotations/labels.hpp"

#include "app/view/annotations/plain_text.hpp"
#include "app/view/color/color_range.hpp"
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

TEST(Labels, TimeIsInAFamiliarUnit) {
  EXPECT_EQ(timeLabel(1.5, 0.001, parseUnitSystem("gadget")), "1.467 Gyr");
  EXPECT_EQ(timeLabel(0.05, 0.001, parseUnitSystem("gadget")), "48.9 Myr");
  EXPECT_EQ(timeLabel(730.5, 1, parseUnitSystem("au-day")), "2.00 yr");
  EXPECT_EQ(timeLabel(-0.25, -0.01, parseUnitSystem("si")), "-0.25 s");
  EXPECT_EQ(timeLabel(0, 0.04, {}), "0.00");
  EXPECT_EQ(timeLabel(2.5e20, 1e17, {}), "2.500e+20");
}

TEST(Labels, TheScaleBarIsRoundInItsOwnUnit) {
  const RoundLength inParsecs = roundLength(0.7, parseUnitSystem("kpc"));
  EXPECT_EQ(inParsecs.label, "500 pc");
  EXPECT_NEAR(inParsecs.length, 0.5, 1e-12);
  const RoundLength inAu = roundLength(4e11, parseUnitSystem("si"));
  EXPECT_EQ(inAu.label, "2 au");
  EXPECT_NEAR(inAu.length, 2.991957414e11, 1);
  EXPECT_EQ(roundLength(0.19, parseUnitSystem("si")).label, "10 cm");
  EXPECT_EQ(roundLength(3e-5, {}).label, "2e-5");
}

TEST(Labels, LegendsGiveTheWorldsUnits) {
  EXPECT_EQ(quantityLabel(Quantity::speed, {}), "speed");
  EXPECT_EQ(quantityLabel(Quantity::mass, parseUnitSystem("gadget")), "mass, 1e10 Msun");
  EXPECT_EQ(quantityLabel(Quantity::acceleration, parseUnitSystem("si")),
            "acceleration, m/s\u00b2");
  EXPECT_EQ(quantityLabel(Quantity::acceleration, parseUnitSystem("kpc")),
            "acceleration, (km/s)\u00b2/kpc");
  EXPECT_EQ(shortNumber(99.7), "100");
  EXPECT_EQ(shortNumber(0.01234), "0.012");
  EXPECT_EQ(shortNumber(1.26e43), "1.3e43");
}

TEST(Labels, TicksAreRoundAndInTheirPlaces) {
  const auto ticks = [](double low, double high, bool logarithmic) {
    std::string text;
    for (const auto& [place, label] : ticksOf({{}, low, high, logarithmic}))
      text += label + "@" + std::to_string(std::lround(100 * place)) + " ";
    return text;
  };
  EXPECT_EQ(ticks(0, 250, false), "0@0 100@40 200@80 ");
  EXPECT_EQ(ticks(1e-6, 100, true), "1e-6@0 1e-4@25 0.01@50 1@75 100@100 ");
  EXPECT_EQ(ticks(1, 10, true), "1@0 3@48 10@100 ");
  EXPECT_EQ(ticks(10.1, 10.35, false), "10.1@0 10.2@40 10.3@80 ");
}

TEST(Labels, AnyBytesBecomePlainText) {
  EXPECT_EQ(plainText("\u03b1 100%s ##1\n\U0001F30D", 99), "\u03b1 100%s ##1\n\U0001F30D");
  EXPECT_EQ(plainText("Herm\xe8s and M\xfcnchen", 99), "Herm?s and M?nchen");
  EXPECT_EQ(plainText("overlong \xc0\xaf, surrogate \xed\xa0\x80, cut \xe2\x82", 99),
            "overlong ??, surrogate ???, cut ??");
  EXPECT_EQ(plainLine(std::string("a\0b\tc\r\nd\x1b[", 10), 99), "a b c  d [");
  EXPECT_EQ(plainLine("\u03b1\u03b2\u03b3", 3), "\u03b1\u03b2\u03b3");
  EXPECT_EQ(plainLine("\u03b1\u03b2\u03b3", 2), "\u03b1\u03b2\u2026");
}

TEST(Labels, TheColourRangeDriftsAndIgnoresOutliers) {
  std::vector<float> logarithms(1000, 1);
  logarithms[0] = 9;
  logarithms[1] = -HUGE_VALF;
  ColorRange range;
  range.follow(Quantity::speed, logarithms, HUGE_VAL);
  EXPECT_NEAR(range.scale(Quantity::speed, {}).high, 10, 1e-6);
  range.follow(Quantity::speed, {1.3F}, 0);
  EXPECT_NEAR(range.scale(Quantity::speed, {}).high, 10, 1e-6);
  range.follow(Quantity::speed, {1.3F}, 1);
  EXPECT_NEAR(range.scale(Quantity::speed, {}).high, 10.5, 0.3);

  range.follow(Quantity::speed, logarithms, HUGE_VAL, {2});
  EXPECT_NEAR(range.scale(Quantity::speed, {}).high, 100, 1e-6);
  range.follow(Quantity::speed, {-HUGE_VALF}, 1);
  EXPECT_FALSE(range.hasValues());

  range.follow(Quantity::mass, {2, 2}, HUGE_VAL);
  const render::ColorScale equalMasses = range.scale(Quantity::mass, {});
  EXPECT_LT(equalMasses.low, 80);
  EXPECT_NEAR(equalMasses.low * equalMasses.high, 1e4, 1e-6);
}

}  // namespace
}  // namespace lockstep::test
