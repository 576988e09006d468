#include "app/view/annotations/labels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lockstep {
namespace {

std::string withUnit(std::string number, std::string_view unit) {
  return unit.empty() ? std::move(number) : fmt::format("{} {}", number, unit);
}

// The largest up to `most` that is 1, 2 or 5 times a power of ten.
double roundBelow(double most) {
  const double power = std::pow(10, std::floor(std::log10(most)));
  const double digit = most / power;
  return power * (digit >= 5 ? 5 : digit >= 2 ? 2 : 1);
}

std::vector<double> multiplesWithin(double low, double high, double step) {
  constexpr double slack = 1e-6;
  const double first = std::ceil(low / step - slack) + 0.0;
  std::vector<double> values;
  for (int i = 0; first + i <= high / step + slack; ++i) values.push_back((first + i) * step);
  return values;
}

std::vector<double> roundValuesOf(const render::ColorScale& scale) {
  const double decades = scale.logarithmic ? std::log10(scale.high) - std::log10(scale.low) : 0;
  if (decades < 0.7)
    return multiplesWithin(scale.low, scale.high, roundBelow((scale.high - scale.low) / 2));
  // Powers of ten, and halfway between them where they are few.
  std::vector<double> values = multiplesWithin(std::log10(scale.low), std::log10(scale.high),
                                               decades < 2 ? 0.5 : std::ceil(decades / 4));
  for (double& value : values)
    value = std::pow(10, std::floor(value)) * (value == std::floor(value) ? 1 : 3);
  return values;
}

}  // namespace

std::string timeLabel(double time, double perFrame, const UnitSystem& units) {
  const double typical = std::max(std::abs(time), 100 * std::abs(perFrame));
  const auto [factor, unit] = readableTimeUnit(units, typical);
  const int decade = static_cast<int>(std::floor(std::log10(typical * factor)));
  if (decade < -4 || decade > 6) return withUnit(fmt::format("{:.3e}", time * factor), unit);
  const int frameDecade = static_cast<int>(std::floor(std::log10(std::abs(perFrame) * factor)));
  const int decimals = std::max(0, std::clamp(-frameDecade - 1, 2 - decade, 4 - decade));
  return withUnit(fmt::format("{:.{}f}", time * factor + 0.0, decimals), unit);
}

RoundLength roundLength(double most, const UnitSystem& units) {
  const auto [factor, unit] = readableLengthUnit(units, most);
  const double round = roundBelow(most * factor);
  return {round / factor, withUnit(shortNumber(round), unit)};
}

std::string quantityLabel(Quantity quantity, const UnitSystem& units) {
  std::string name = quantity == Quantity::difference
                         ? "distance from the left"
                         : optionNamed("color").textIn({.viewSettings = {.coloring = quantity}});
  if (!units.physical()) return name;
  const UnitLabels labels = labelsOf(units);
  return name + ", " +
         (quantity == Quantity::speed        ? labels.velocity
          : quantity == Quantity::mass       ? labels.mass
          : quantity == Quantity::step       ? labels.time
          : quantity == Quantity::difference ? labels.length
                                             : accelerationUnit(labels));
}

std::string accelerationUnit(const UnitLabels& units) {
  if (units.length.empty()) return {};
  const bool plainTime = units.time.find(' ') == std::string::npos;
  return plainTime ? fmt::format("{}/{}\u00b2", units.length, units.time)
                   : fmt::format("({})\u00b2/{}", units.velocity, units.length);
}

std::string forceLabel(double force, const UnitSystem& units) {
  if (!units.physical()) return shortNumber(force);
  const UnitLabels labels = labelsOf(units);
  const std::string unit = labels.mass + " " + accelerationUnit(labels);
  return withUnit(shortNumber(force), unit == "kg m/s\u00b2" ? "N" : unit);
}

std::string shortNumber(double value) {
  const double size = std::abs(value);
  if (size == 0 || (size >= 0.001 && size < 99.5)) return fmt::format("{:.2g}", value);
  if (size >= 99.5 && size < 99'500) return fmt::format("{:.0f}", value);
  const std::string text = fmt::format("{:.1e}", value);
  const std::size_t e = text.find('e');
  const std::string digits = text.substr(0, text.substr(0, e).ends_with(".0") ? e - 2 : e);
  return fmt::format("{}e{}", digits, std::stoi(text.substr(e + 1)));
}

std::string countLabel(std::int64_t count) {
  std::string digits = std::to_string(count);
  for (auto place = std::ssize(digits) - 3; place > 0; place -= 3) digits.insert(place, ",");
  return digits;
}

std::vector<Tick> ticksOf(const render::ColorScale& scale) {
  const auto along = [&](double value) { return scale.logarithmic ? std::log(value) : value; };
  // Ticks of a narrow range differ only in their later digits.
  const bool narrow = scale.high - scale.low < 0.3 * scale.high;
  std::vector<Tick> ticks;
  for (const double value : roundValuesOf(scale)) {
    const double place = (along(value) - along(scale.low)) / (along(scale.high) - along(scale.low));
    ticks.push_back({std::clamp(static_cast<float>(place), 0.0F, 1.0F),
                     narrow ? fmt::format("{:.6g}", value) : shortNumber(value)});
  }
  return ticks;
}

std::string durationLabel(double ms) {
  const double size = std::abs(ms);
  const auto [value, unit] = size < 0.9995  ? std::pair{1e3 * ms, "\u00b5s"}
                             : size < 999.5 ? std::pair{ms, "ms"}
                                            : std::pair{ms / 1e3, "s"};
  return fmt::format("{:.{}f} {}", value,
                     std::abs(value) < 9.995   ? 2
                     : std::abs(value) < 99.95 ? 1
                                               : 0,
                     unit);
}

std::string variantsLabel(const Plan& plan) {
  const Settings& settings = plan.settings;
  std::vector<std::string> parts;
  const auto forces = sumsOwnForces(settings.integrator)
                          ? std::pair{"integrator", std::string(nameOf(settings.integrator))}
                          : std::pair{"kernel", settings.kernel};
  for (const auto& [name, variant] :
       {forces, {"solver", settings.solver}, {"sync", settings.sync}}) {
    if (variant != notUsed) parts.push_back(fmt::format("{} {}", name, variant));
  }
  parts.push_back(fmt::format("{} precision", nameOf(settings.precision)));
  return fmt::to_string(fmt::join(parts, "  \u00b7  "));
}

std::string chipLabel(const Platform& platform) {
  const std::string hardware = platform.hardware();
  return hardware.substr(0, hardware.find(','));
}

std::string workLabel(const Plan& plan, int bodies) {
  return fmt::format("{} {} on {}", countLabel(bodies), bodies == 1 ? "body" : "bodies",
                     chipLabel(*plan.platform));
}

}  // namespace lockstep
