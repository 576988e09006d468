#include "engine/config/options.hpp"

#include "engine/config/option_choices.hpp"

namespace lockstep {

Source Options::sourceOf(std::string_view option) const {
  const auto origin = origins.find(optionNamed(option).name);
  return origin == origins.end() ? Source::byDefault : origin->second.source;
}

void Options::markChosen(std::string_view option, std::string reason) {
  origins[optionNamed(option).name] = {Source::chosen, std::move(reason)};
}

std::string Options::text(std::string_view option) const {
  return optionNamed(option).textIn(*this);
}

Assignment Options::assignment(std::string_view option) const {
  const Option& descriptor = optionNamed(option);
  return {descriptor, descriptor.valueIn(*this)};
}

std::vector<Output> outputsOf(const Options& options) {
  std::vector<Output> outputs;
  for (const Option& option : optionTable()) {
    if (!option.is(trait::output)) continue;
    if (const std::string path = option.textIn(options); !path.empty())
      outputs.push_back({option.name, path});
  }
  return outputs;
}

std::vector<Output> outputsNamedByFile(const Options& options) {
  std::vector<Output> outputs = outputsOf(options);
  std::erase_if(outputs,
                [&](const Output& each) { return options.sourceOf(each.option) == Source::user; });
  return outputs;
}

std::string_view nameOf(Precision precision) {
  return choices::precisions.at(static_cast<std::size_t>(precision)).name;
}

}  // namespace lockstep
