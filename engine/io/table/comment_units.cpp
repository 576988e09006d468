#include "engine/io/table/comment_units.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "engine/io/file/files.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/units/unit_case.hpp"

namespace lockstep {
namespace {

struct UnitKind {
  Dimension dimension;
  std::optional<double> StatedUnits::*unit;
  std::string_view name;
  std::string_view words;  // words that refer to the quantity, each between spaces
};

constexpr auto unitKinds = std::to_array<UnitKind>({
    {dimension::length, &StatedUnits::length, "length",
     " length lengths position positions pos coordinate coordinates distance distances x z xyz l "},
    {dimension::mass, &StatedUnits::mass, "mass", " mass masses m "},
    {dimension::velocity, &StatedUnits::velocity, "velocity",
     " velocity velocities vel speed speeds v vx vz "},
    {dimension::time, &StatedUnits::time, "time", " time times t "},
});

bool isAmong(std::string_view words, const std::string& word) {
  return words.find(' ' + word + ' ') != std::string_view::npos;
}

// Each punctuation mark becomes a separate word, except brackets after a slash, as in yr/(2pi).
std::vector<std::string> wordsOf(std::string_view line) {
  constexpr std::string_view marks = ",;:=[]()";
  std::string spaced;
  bool inDivisor = false;
  for (const char letter : withPlainSpaces(line)) {
    inDivisor = inDivisor || (letter == '(' && spaced.ends_with('/'));
    const bool isMark = !inDivisor && marks.find(letter) != std::string_view::npos;
    inDivisor = inDivisor && letter != ')';
    spaced += isMark ? std::string{' ', letter, ' '} : std::string{letter == '"' ? ' ' : letter};
  }
  std::vector<std::string> words;
  for (std::string_view word : splitFields(spaced, ' ')) {
    if (word.ends_with('.')) word.remove_suffix(1);
    const std::string lower = lowerCase(word);
    const bool namesUnit = lower.starts_with("unit") || lower.ends_with("unit");
    // Split words such as length_unit at the underscore.
    const std::size_t cut = namesUnit ? word.find('_') : std::string_view::npos;
    words.emplace_back(word.substr(0, cut));
    if (cut != std::string_view::npos) words.emplace_back(word.substr(cut + 1));
  }
  std::erase(words, "");
  return words;
}

struct Mention {
  const UnitKind* kind;
  double cgs;
  std::size_t words;
};

// The longest unit that starts with the first word.
std::optional<Mention> mentionAt(std::span<const std::string> words) {
  constexpr std::size_t mostWords = 4;
  std::optional<Mention> longest;
  std::string phrase;
  for (std::size_t count = 1; count <= std::min(mostWords, words.size()); ++count) {
    if (isAmong(" , ; : = [ ] ( ) ", words[count - 1])) break;
    phrase += (count > 1 ? " " : "") + words[count - 1];
    // In pc/h, the h is the Hubble parameter and not an hour.
    if (lowerCase(phrase).ends_with("pc/h")) return std::nullopt;
    const std::optional<Unit> unit = parseUnit(phrase);
    const auto* const kind =
        std::ranges::find(unitKinds, unit.value_or(Unit{}).dimension, &UnitKind::dimension);
    // In "1 pc 2 Msun" the 2 belongs to the next unit, and "m1" is a name, not m to the power 1.
    const bool endsInName =
        !parseTableNumber(words[count - 1]) && (!phrase.ends_with('1') || phrase.ends_with("-1"));
    if (unit && kind != unitKinds.end() && endsInName) longest = {kind, unit->cgs, count};
  }
  return longest;
}

std::vector<Mention> unitsOfSystemNamed(const std::string& word) {
  if (!isAmong(" si mks cgs gadget au-year au-day ", word)) return {};
  const UnitSystem units = parseUnitSystem(word == "mks" ? "si" : word);
  std::vector<Mention> mentions;
  for (const UnitKind& kind : std::span(unitKinds).first(3))
    mentions.push_back({&kind, unitOf(units, kind.dimension), 1});
  return mentions;
}

struct Statements {
  std::vector<Mention> mentions;
  std::vector<bool> isUnit;  // for each word
};

// A unit counts if it follows a word for its quantity or the word "units", or if the line lists a
// whole system.
Statements statementsIn(const std::vector<std::string>& words,
                        std::span<const std::string> written) {
  std::vector<bool> isUnit(words.size());
  const bool speaksOfUnits = std::ranges::count(words, "units") > 0;
  std::vector<Mention> stated;
  std::vector<Mention> bare;
  std::vector<const UnitKind*> subjects;  // the quantities named in this clause
  bool clauseHasUnit = false;
  bool listing = false;
  bool followsUnit = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const std::string before = at > 0 ? words[at - 1] : ":";
    const std::string after = at + 1 < words.size() ? words[at + 1] : "";
    if (speaksOfUnits && (after == "units" || (listing && isAmong(" : = are in ", before)))) {
      for (const Mention& mention : unitsOfSystemNamed(word)) {
        stated.push_back(mention);
        isUnit[at] = true;
      }
    }
    const std::optional<Mention> mention = mentionAt(written.subspan(at));
    const bool introduced = isAmong(" in of [ ( ", before);
    const bool linked = introduced || followsUnit || isAmong(" , ; : = and are is units ", before);
    const bool isOfSubject = mention && std::ranges::count(subjects, mention->kind) > 0;
    // A single letter may be a column's name instead of a unit.
    const bool isColumn = mention && mention->words == 1 && !isOfSubject &&
                          (word == "y" || (word == "g" && after == "=") ||
                           (word == "m" && isAmong(" x : = [ ( in ", after)) ||
                           (word.size() == 1 && std::ranges::count(words, "x") > 0));
    followsUnit = mention && linked && !isColumn;
    if (followsUnit) {
      // "mass = 1e5 Msun" is a total, unless the clause says that it is a unit.
      const bool hasFactor = word.front() >= '0' && word.front() <= '9';
      if (listing || (isOfSubject && (introduced || clauseHasUnit || !hasFactor))) {
        stated.push_back(*mention);
      } else if (!hasFactor) {
        bare.push_back(*mention);
      }
      for (std::size_t i = 0; i < mention->words; ++i) isUnit[at + i] = true;
      at += mention->words - 1;
      continue;
    }
    if (word == ";" || (word == "," && !stated.empty())) subjects.clear();
    clauseHasUnit = word == "unit" || (clauseHasUnit && word != ";");
    listing = listing || word == "units";
    for (const UnitKind& kind : unitKinds) {
      if (isAmong(kind.words, word)) subjects.push_back(&kind);
    }
  }
  const auto has = [&](Dimension wanted) {
    const auto isIt = [&](const Mention& each) { return each.kind->dimension == wanted; };
    return std::ranges::any_of(stated, isIt) || std::ranges::any_of(bare, isIt);
  };
  if (has(dimension::length) && has(dimension::mass) &&
      (has(dimension::velocity) || has(dimension::time)))
    stated.insert(stated.end(), bare.begin(), bare.end());
  return {stated, isUnit};
}

// The part of a line between two commas.
struct Item {
  std::string unread;  // its words that are not units, quantities or connecting words
  int unreadWords = 0;
  bool listed = false;  // after the word "units"
  bool hasUnit = false;
  const UnitKind* subject = nullptr;  // as in "positions in furlongs"
};

std::vector<Item> itemsOf(const std::vector<std::string>& words,
                          std::span<const std::string> written, const std::vector<bool>& isUnit) {
  std::vector<Item> items(1);
  const UnitKind* subject = nullptr;
  bool listing = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const auto* const kind = std::ranges::find_if(
        unitKinds, [&](const UnitKind& each) { return isAmong(each.words, word); });
    if (isUnit[at]) {
      items.back().hasUnit = true;
      subject = nullptr;
    } else if (isAmong(" , ; and units ", word)) {
      listing = listing || word == "units";
      items.push_back({.listed = listing});
      subject = nullptr;
    } else if (kind != unitKinds.end()) {
      subject = kind;
    } else if (!isAmong(" : = [ ] ( ) in of is are unit the with g y vy ", word) &&
               !parseTableNumber(word)) {
      Item& item = items.back();
      if (item.unreadWords++ > 0) item.unread += ' ';
      item.unread += written[at];
      if (subject != nullptr && isAmong(" in [ ( ", words[at - 1])) item.subject = subject;
    }
  }
  return items;
}

// Finds an unrecognised word where a unit belongs, in a line that states other units or is clearly
// a list of them.
std::string unknownUnitIn(const std::vector<Item>& items, const Statements& statements,
                          const StatedUnits& all) {
  const auto isLoneWord = [](const Item& item) {
    return item.listed && !item.hasUnit && item.unreadWords == 1;
  };
  const bool statesUnits =
      !statements.mentions.empty() || std::ranges::count_if(items, isLoneWord) >= 3;
  const bool complete = all.length && all.mass && (all.velocity || all.time);
  for (const Item& item : items) {
    if (item.unreadWords == 0) continue;
    const bool fillsGap =
        item.subject != nullptr && item.unreadWords == 1 && !complete && !(all.*item.subject->unit);
    if (statesUnits && (isLoneWord(item) || fillsGap || (item.listed && !complete)))
      return item.unread;
    if (fillsGap && !doubtAboutCase(item.unread).empty()) return item.unread;
  }
  return {};
}

// Reads "G = number", but only if nothing follows it, since that may be a formula or other units.
std::optional<double> gravityIn(std::string_view line, const std::vector<std::string>& words) {
  if (line.find('G') == std::string_view::npos) return std::nullopt;
  for (std::size_t at = 0; at + 2 < words.size(); ++at) {
    if (words[at] != "g" || words[at + 1] != "=") continue;
    const std::optional<double> value = parseTableNumber(words[at + 2]);
    const bool ends = at + 3 == words.size() || isAmong(" , ; ) and ", words[at + 3]);
    // In "G = 4,3", the comma is a decimal mark.
    const bool goesOn = at + 4 < words.size() && parseTableNumber(words[at + 4]);
    if (value > 0 && std::isfinite(*value) && ends && !goesOn) return value;
  }
  return std::nullopt;
}

}  // namespace

CommentUnits readCommentUnits(std::span<const TableLine> lines, const StatedUnits& known) {
  constexpr std::size_t longestLine = 400;
  CommentUnits found{known};
  struct ReadLine {
    const TableLine* line;
    std::vector<Item> items;
    Statements statements;
  };
  std::vector<ReadLine> read;
  for (const TableLine& line : lines) {
    if (line.text.size() > longestLine) continue;
    const std::vector<std::string> written = wordsOf(line.text);
    std::vector<std::string> words = written;
    for (std::string& word : words) word = lowerCase(word);
    if (const auto constant = gravityIn(line.text, words)) found.gravitationalConstant = constant;
    for (std::size_t at = 2; at < words.size(); ++at) {
      found.massesAreGm |= isAmong(" gm g*m ", words[at]) &&
                           isAmong(" is are = as ", words[at - 1]) &&
                           isAmong(" mass masses m ", words[at - 2]);
    }
    const Statements statements = statementsIn(words, written);
    read.push_back({&line, itemsOf(words, written, statements.isUnit), statements});
    for (const Mention& mention : statements.mentions) {
      if (known.*mention.kind->unit) continue;
      std::optional<double>& unit = found.units.*mention.kind->unit;
      // Allow a second time unit, as for ages or steps. It matters little once velocities have a
      // unit.
      if (unit && mention.kind->dimension == dimension::time && found.units.velocity) continue;
      if (unit && std::abs(*unit - mention.cgs) > 1e-3 * mention.cgs) {
        throw InputError(fmt::format(
            "line {}: it states a second unit of {}; say which the columns have with --columns, as "
            "in mass[Msun],x[pc],y,z,vx[km/s],vy,vz",
            line.number, mention.kind->name));
      }
      if (!unit) unit = mention.cgs;
    }
  }
  for (const auto& [line, items, statements] : read) {
    const std::string unknown = unknownUnitIn(items, statements, found.units);
    if (unknown.empty()) continue;
    throw InputError(
        fmt::format("line {}: '{:.40}' is not a known unit of length, mass, velocity or time{}; "
                    "--columns can give the "
                    "units, as in mass[Msun],x[pc],y,z,vx[km/s],vy,vz",
                    line->number, unknown, doubtAboutCase(unknown)));
  }
  return found;
}

}  // namespace lockstep
