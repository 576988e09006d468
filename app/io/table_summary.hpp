// A spreadsheet's rows of sums and means, which would otherwise become bodies.
#pragma once

#include <span>

#include "app/io/table_text.hpp"
#include "sim/core/world.hpp"

namespace lockstep {

enum class Statistic { sum, mean, median, least, most, deviation, count, any };

// For a label that starts with a word such as Total, Mean or Max. All, which pandas writes
// for its margins, may be any of them.
std::optional<Statistic> statisticNamed(std::string_view label);
// By its first field that is not empty.
std::optional<Statistic> statisticLabelling(const TableFields& fields);

// Whether the numbers that a row has bear its label out, to the digits that a spreadsheet shows.
bool isStatisticOf(std::span<const Body> bodies, Statistic statistic, std::optional<double> mass,
                   std::optional<double> x);

// If the last body's mass, position and velocity are the sums or the means of the others', how many
// of those seven are not 0. Otherwise 0.
int statisticsInLastBody(std::span<const Body> bodies, Statistic statistic);

}  // namespace lockstep
