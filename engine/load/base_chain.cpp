#include "engine/load/base_chain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/load/built_in_scenes.hpp"
#include "engine/load/input.hpp"

namespace lockstep {
namespace {

// A file's name must not be taken for a built-in scene's.
std::string inputNamedBy(const std::string& base, const std::filesystem::path& file) {
  return isBuiltInScene(base) ? base : (file.parent_path() / base).string();
}

}  // namespace

BaseChain baseChainOf(const std::string& input) {
  BaseChain chain{input};
  std::vector<Layer> layers;
  while (isSceneFile(chain.root)) {
    const auto isRoot = [&](const std::string& file) {
      std::error_code ignored;
      return std::filesystem::equivalent(file, chain.root, ignored);
    };
    if (std::ranges::any_of(chain.files, isRoot)) {
      throw InputError(fmt::format("{}: its bases go round in a circle: {}, {}", input,
                                   fmt::join(chain.files, ", "), chain.root));
    }
    SceneHeader header;
    try {
      header = headerOfScene(chain.root);
    } catch (const InputError& error) {
      if (chain.files.empty()) throw;
      throw InputError(fmt::format("{}: its base: {}", chain.files.back(), error.what()));
    }
    if (header.base.empty()) break;
    if (chain.files.size() == mostNestedBases)
      throw InputError(fmt::format("{}: bases may be nested {} deep", input, mostNestedBases));
    layers.insert(layers.begin(), std::move(header.options));
    chain.files.push_back(chain.root);
    chain.root = inputNamedBy(header.base, chain.files.back());
  }
  for (const Layer& layer : layers) chain.options = onTopOf(chain.options, layer);
  for (Assignment& each : chain.options) each.origin.source = Source::derivedScene;
  return chain;
}

Layer onTopOf(Layer lower, const Layer& upper) {
  const UnitSystem from = lower.get<UnitSystem>("units").value_or(UnitSystem{});
  const UnitSystem to = upper.get<UnitSystem>("units").value_or(UnitSystem{});
  if (from.physical() && to.physical()) {
    lower.scale = from;
    if (nameOf(from) != nameOf(to) && !lower.has("input-units"))
      lower.add({optionNamed("input-units"), from});
  }
  Layer both = merge(std::move(lower), upper);
  both.scale = {};
  return both;
}

}  // namespace lockstep
