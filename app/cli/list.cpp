#include "app/bench/suites.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/json.hpp"
#include "app/workbench/sources.hpp"
#include "engine/kernels/starters.hpp"
#include "engine/load/load.hpp"

namespace lockstep::cli {
namespace {

Json entry(const Variant& variant, const std::string& reason = {}) {
  Json json{{"name", variant.name}, {"summary", variant.summary}, {"available", reason.empty()}};
  if (!reason.empty()) json["reason"] = reason;
  return json;
}

Json valuesOf(const Option& option, Platforms& platforms, const Options& options) {
  Json entries = Json::array();
  if (!option.type.axis) {
    for (const Choice& choice : choicesFor(option, platforms, options, {}))
      entries.push_back(entry(choice.variant, choice.unavailableReason));
    return entries;
  }
  for (const Platform* platform : platforms.all(options.device)) {
    for (const Variant& variant : platform->variants(*option.type.axis)) {
      entries.push_back(entry(variant, platform->unavailableReason()));
      entries.back()["backend"] = platform->name();
    }
  }
  return entries;
}

void printGroup(std::string_view title, const Json& entries) {
  fmt::print("{}\n", title);
  std::string reason;
  for (const Json& each : entries) {
    if (each.contains("reason")) reason = each["reason"];
    fmt::print("  {} {:<17}{}\n", each.contains("reason") ? '*' : ' ',
               fmt::format("{:<12}{}", each["name"].get<std::string>(), each.value("backend", "")),
               each["summary"].get<std::string>());
  }
  if (!reason.empty()) fmt::print("  * Unavailable here: {}.\n", reason);
  fmt::print("\n");
}

void printSource(const Assignment& variant, Axis axis, const Request& request) {
  const std::string backend = request.options.get<std::string>("backend").value_or("auto");
  std::vector<Variant> known;
  for (const VariantSource& source : variantSources()) {
    if (source.axis != axis || (backend != automatic && source.backend != backend)) continue;
    if (!contains(known, source.name)) known.push_back({source.name});
    if (source.name != variant.text()) continue;
    const std::string text = textOf(source);
    return request.json
               ? printJson({{"name", source.name}, {"backend", source.backend}, {"text", text}})
               : fmt::print("{}", text);
  }
  if (known.empty()) variant.fail("has no variants on that back end");
  variant.fail(fmt::format("must be one of {}, not '{}'", listNames(known), variant.text()));
}

}  // namespace

void list(const Request& request) {
  if (!request.scene.empty()) {
    const std::string_view text = sceneText(request.scene);
    return request.json ? printJson({{"name", request.scene}, {"text", text}})
                        : fmt::print("{}", text);
  }
  for (const Assignment& each : request.options) {
    if (const std::optional<Axis> axis = each.option->type.axis)
      return printSource(each, *axis, request);
  }
  Platforms platforms;
  const Options options = optionsFrom(
      request.options.only([](const Assignment& each) { return each.name() == "device"; }));
  Json groups;
  for (const SceneRow& scene : builtInScenes()) groups["scene"].push_back(entry(scene.variant));
  for (const Option& option : optionTable()) {
    if (option.type.axis || (!option.type.values.empty() && option.placeholder == "NAME"))
      groups[std::string(option.name)] = valuesOf(option, platforms, options);
  }
  for (const bench::SuiteRow& suite : bench::suiteTable)
    groups["suite"].push_back(entry(suite.variant));
  for (const Variant& starter : starterKernels) groups["starter"].push_back(entry(starter));
  if (request.json) return printJson(groups);
  for (const auto& [name, entries] : groups.items())
    printGroup(name == "scene"     ? "Scenes"
               : name == "suite"   ? "Benchmark suites"
               : name == "starter" ? "Kernels for `lockstep new --from`"
                                   : "--" + name,
               entries);
}

}  // namespace lockstep::cli
