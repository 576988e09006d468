#include "app/gui/tools/search_results.hpp"

#include <fmt/format.h>

#include <sstream>

#include "app/gui/lessons/lessons.hpp"
#include "app/gui/window/keys.hpp"
#include "engine/load/built_in_scenes.hpp"

namespace lockstep::gui {
namespace {

std::string folded(std::string text) {
  for (char& letter : text)
    letter =
        letter == '-' ? ' ' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

bool changesInWindow(const Option& option) { return option.effect != Effect::launch; }

void addOption(const Option& option, const Status& status, const Options& shown,
               std::vector<SearchResult>& all) {
  const std::string name(option.name);
  const std::string now = option.textIn(option.appliesAtOnce() ? shown : status.options);
  const bool isSwitch = option.type.parse == parser::onOff;
  if (!isSwitch && !option.type.axis && option.type.values.empty())
    return all.push_back({name, std::string(option.help), now});
  for (const auto& [value, reason] : status.choicesOf(option)) {
    if (!reason.empty() || value.name == now) continue;
    all.push_back({fmt::format("{} {}", name, value.name),
                   std::string(isSwitch || value.summary.empty() ? option.help : value.summary),
                   "now " + now, command::Change{name, std::string(value.name)}});
  }
}

// What the Edit page has under World.
constexpr std::array<Variant, 4> worldKeys{
    {{"gravity", "The uniform field, such as [0, 0, -9.81]"},
     {"friction", "Coulomb's coefficient, for every material"},
     {"restitution", "From 0, for no bounce, to 1, for every material"},
     {"rolling_friction", "A length, for every material"}}};

std::vector<SearchResult> everything(const Status& status, const Options& shown) {
  std::vector<SearchResult> all;
  for (const KeyBinding& binding : keyBindings()) {
    if (!binding.label.empty() && binding.label.find_first_of(" \u2013") == std::string_view::npos)
      all.push_back({std::string(binding.help), {}, std::string(binding.label), binding.action});
  }
  all.push_back({"Reset to defaults",
                 "Start the scene again with its own options, and forget the window's settings",
                 {},
                 ViewAction::resetToDefaults});
  all.push_back({"Simulation page", {}, "F2", SidePage::simulation});
  all.push_back({"View page", {}, "F3", SidePage::view});
  all.push_back({"Capture page", {}, "F4", SidePage::capture});
  for (std::size_t tab = 0; const Variant& instrument : optionNamed("panel").type.values) {
    all.push_back({fmt::format("Instrument {}", instrument.name), std::string(instrument.summary),
                   std::to_string(tab + 1), Panel(tab)});
    ++tab;
  }
  for (const Option& option : optionTable()) {
    if (changesInWindow(option)) addOption(option, status, shown, all);
  }
  if (status.workload.rigid) {
    for (const Variant& key : worldKeys)
      all.push_back({std::string(key.name), std::string(key.summary), "edit"});
  }
  for (const std::string& rival : status.usualRivals())
    all.push_back(
        {"versus " + rival, "Compare with it side by side", {}, command::Change{"versus", rival}});
  for (const SceneRow& scene : builtInScenes()) {
    const std::string name(scene.variant.name);
    all.push_back(
        {"Open " + name, std::string(scene.variant.summary), "scene", command::Open{name}});
  }
  for (std::size_t place = 0; const Lesson& lesson : lessons(status.gpuUsable))
    all.push_back({std::string(lesson.topic.name), std::string(lesson.topic.summary), "lesson",
                   BeginLesson{place++}});
  return all;
}

// "1 0 -9.81" and "1,0,-9.81" as TOML has them.
std::string asList(std::string_view typed) {
  if (typed.starts_with('[')) return std::string(typed);
  std::string spaced(typed);
  std::ranges::replace(spaced, ',', ' ');
  std::istringstream words(spaced);
  const std::vector<std::string> parts{std::istream_iterator<std::string>(words), {}};
  return fmt::format("[{}]", fmt::join(parts, ", "));
}

// As in "dt 0.01" or "dt=0.01".
std::optional<SearchResult> typedChange(std::string_view query, const Status& status) {
  const std::size_t gap = query.find_first_of(" =");
  const std::size_t value = query.find_first_not_of(" =", gap);
  if (value == std::string_view::npos) return std::nullopt;
  if (const auto* const key = std::ranges::find(worldKeys, query.substr(0, gap), &Variant::name);
      key != worldKeys.end() && status.workload.rigid) {
    const std::string_view typed = query.substr(value);
    return SearchResult{
        fmt::format("Set {} to {}", key->name, typed),
        std::string(key->summary),
        {},
        command::Edit{"change", fmt::format("{{ {} = {} }}", key->name,
                                            key->name == "gravity" ? asList(typed) : typed)}};
  }
  const auto option = std::ranges::find(optionTable(), query.substr(0, gap), &Option::name);
  if (option == optionTable().end() || !changesInWindow(*option)) return std::nullopt;
  const command::Change change{std::string(option->name), std::string(query.substr(value))};
  return SearchResult{fmt::format("Set {} to {}", change.option, change.value),
                      std::string(option->help),
                      {},
                      change};
}

}  // namespace

std::vector<SearchResult> search(std::string_view query, const Status& status,
                                 const Options& shown) {
  std::istringstream typed(folded(std::string(query)));
  const std::vector<std::string> words{std::istream_iterator<std::string>(typed), {}};
  const auto hasAll = [&](const std::string& text) {
    return std::ranges::all_of(
        words, [&](const std::string& word) { return text.find(word) != std::string::npos; });
  };
  std::vector<SearchResult> found = everything(status, shown);
  std::erase_if(found, [&](const SearchResult& each) {
    return !hasAll(folded(each.title + ' ' + each.detail));
  });
  const auto rank = [&](const SearchResult& each) {
    const std::string title = folded(each.title);
    return title == typed.str() ? 0 : title.starts_with(typed.str()) ? 1 : hasAll(title) ? 3 : 4;
  };
  std::ranges::stable_sort(found, {}, rank);
  if (std::optional<SearchResult> change = typedChange(query, status))
    found.insert(std::ranges::upper_bound(found, 2, {}, rank), std::move(*change));
  return found;
}

}  // namespace lockstep::gui
