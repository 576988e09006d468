#include "engine/config/plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/backend/cuda_platform.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/user_kernel.hpp"
#include "sim/cpu/cpu_backend.hpp"

namespace lockstep {
namespace {

constexpr Variant automaticVariant{automatic,
                                   "The fastest for this scene and this machine, by fixed rules."};

// Whether the platform has the value that the options give this option.
bool offers(const Platform& platform, const Option& option, const Options& options) {
  if (option.name == "transfer") return options.transfer != "interop" || platform.sharesBuffers();
  if (option.name == "integrator") return platform.has(options.settings.integrator);
  if (!option.type.axis) return true;
  const std::string value = option.textIn(options);
  return value == automatic || contains(platform.variants(*option.type.axis), value);
}

const Option* firstLacking(const Platform& platform, const Options& options) {
  for (const Option& option : optionTable()) {
    if (!offers(platform, option, options)) return &option;
  }
  return nullptr;
}

void requireKnownNames(const std::vector<const Platform*>& platforms, const Options& options) {
  for (const Option& option : optionTable()) {
    if (!option.type.axis) continue;
    std::vector<Variant> known{automaticVariant};
    for (const Platform* platform : platforms) {
      for (const Variant& variant : platform->variants(*option.type.axis)) {
        if (!contains(known, variant.name)) known.push_back(variant);
      }
    }
    if (contains(known, option.textIn(options))) continue;
    if (const std::string file = withoutVersion(option.textIn(options));
        option.name == "kernel" && (file.ends_with(".cu") || file.ends_with(".cpp"))) {
      throw InputError(fmt::format(
          "{0} is code, which runs only if you name it yourself, as with --kernel {0}", file));
    }
    throw InputError(fmt::format("{} must be one of {}, not '{}'", option.name, listNames(known),
                                 option.textIn(options)));
  }
}

Options resolveChanges(Platforms& platforms, Layer before, const Layer& changes) {
  Options options = resolve(merge(std::move(before), changes));
  if (changes.has("precision")) requirePrecisionToSuit(options.settings);
  if (!changes.has("backend") || options.backend == automatic) return options;
  const Platform& platform =
      options.backend == platforms.cpu().name() ? platforms.cpu() : platforms.cuda(options.device);
  while (const Option* lacking = firstLacking(platform, options)) {
    // Another integrator would be other physics, so that is left to be refused.
    if (lacking->name == "integrator" || changes.has(lacking->name)) break;
    options = optionsFrom({{lacking->name, automatic}}, options);
  }
  return options;
}

}  // namespace

Platforms::Platforms(ProgressCallback tell) : cpu_(makeCpuPlatform()), tellProgress_(tell) {}

const Platform& Platforms::cuda(int device) {
  std::unique_ptr<Platform>& platform = cuda_[device];
  if (!platform) platform = gpu::makeCudaPlatform(gpu::findDevice(device));
  return *platform;
}

void Platforms::addKernel(const std::shared_ptr<const UserKernel>& kernel, int device) {
  if (kernel->language == KernelLanguage::cuda) cuda(device);
  (kernel->language == KernelLanguage::cuda ? cuda_[device] : cpu_)->addKernel(kernel);
  userKernels_.push_back(kernel.get());
}

std::string withoutVersion(std::string kernel) {
  const std::size_t mark = kernel.find_last_not_of("0123456789");
  if (mark != std::string::npos && kernel[mark] == '@') kernel.resize(mark);
  return kernel;
}

const Platform& choosePlatform(Platforms& platforms, const Options& options) {
  const Platform& cpu = platforms.cpu();
  const Option* const beyondCpu = firstLacking(cpu, options);
  if (options.backend == cpu.name() && beyondCpu == nullptr) return cpu;

  requireKnownNames(platforms.all(options.device), options);
  const Platform& cuda = platforms.cuda(options.device);
  const Option* const beyondCuda = firstLacking(cuda, options);
  const auto named = [&](const Option* option) {
    return fmt::format("{} {}", option->name, option->textIn(options));
  };
  if (options.backend == cpu.name())
    throw InputError(named(beyondCpu) + " needs the cuda back end, not cpu");
  if (beyondCuda == nullptr && cuda.unavailableReason().empty()) return cuda;
  if (options.backend == automatic && beyondCpu == nullptr) return cpu;

  // With no GPU, giving up the CPU's variant would not help.
  if (beyondCuda != nullptr && (beyondCpu == nullptr || cuda.unavailableReason().empty())) {
    throw InputError(
        fmt::format("{} needs the cpu back end, {}", named(beyondCuda),
                    beyondCpu != nullptr ? "but " + named(beyondCpu) + " needs cuda" : "not cuda") +
        (beyondCuda->name == "integrator" ? "; the others run on both" : ""));
  }
  throw InputError(fmt::format("{} cannot run: {}",
                               beyondCpu != nullptr ? named(beyondCpu) : "the cuda back end",
                               cuda.unavailableReason()));
}

namespace {

// A block of `hermite` costs a GPU its barriers, in which a CPU sums the forces of this many stars.
const Platform& platformFor(Platforms& platforms, const Options& options,
                            const Workload& workload) {
  constexpr int fewStars = 400;
  const bool suitsCpu =
      options.backend == automatic && options.settings.integrator == Integrator::hermite &&
      workload.bodies < fewStars && firstLacking(platforms.cpu(), options) == nullptr;
  return suitsCpu ? platforms.cpu() : choosePlatform(platforms, options);
}

}  // namespace

Plan makePlan(Platforms& platforms, const Options& options, const Workload& workload) {
  const Platform& platform = platformFor(platforms, options, workload);
  Plan plan{&platform, platform.resolve(options.settings, workload)};
  if (options.settings.relativity && !options.units.physical())
    throw InputError(
        "relativity takes the speed of light from the units; give --units, such as au-day");
  plan.settings.speedOfLight = options.settings.relativity
                                   ? cgs::speedOfLight / unitOf(options.units, dimension::velocity)
                                   : 0;
  plan.settings.tellProgress = platforms.tellProgress();
  return plan;
}

Options optionsInUse(Options options, const Plan& plan) {
  options.settings = plan.settings;
  options.backend = plan.platform->name();
  return options;
}

void requirePrecisionToSuit(const Settings& settings) {
  if (!followsEncounters(settings.integrator) || settings.precision == Precision::float64) return;
  throw InputError(
      fmt::format("integrator {} computes in double; for single, use integrator leapfrog",
                  nameOf(settings.integrator)));
}

Options afterChanges(Platforms& platforms, const Options& before, const Layer& changes) {
  return resolveChanges(platforms, layerOf(before), changes);
}

std::vector<Choice> choicesFor(const Option& option, Platforms& platforms, const Options& options,
                               const Workload& workload) {
  std::vector<Variant> variants(option.type.values.begin(), option.type.values.end());
  if (option.type.axis) {
    variants = platformFor(platforms, options, workload).variants(*option.type.axis);
    // With none here, the other platform's show what it would offer.
    if (variants.empty()) variants = platforms.cuda(options.device).variants(*option.type.axis);
    variants.insert(variants.begin(), automaticVariant);
  }

  const Layer present = layerOf(options);
  std::vector<Choice> choices;
  for (const Variant& variant : variants) {
    choices.push_back({variant, {}});
    try {
      makePlan(platforms, resolveChanges(platforms, present, {{option.name, variant.name}}),
               workload);
    } catch (const InputError& error) {
      choices.back().unavailableReason = error.what();
    }
  }
  return choices;
}

std::string reasonUnavailableOnSchedule(Platforms& platforms, Options options,
                                        const std::function<void(const Options&)>& check) {
  try {
    check(options);
    for (const auto& [step, change] : Schedule(options.schedule)) {
      if (change.option->effect != Effect::live) continue;
      options = afterChange(platforms, options, change);
      check(options);
    }
  } catch (const InputError& error) {
    return error.what();
  }
  return {};
}

std::string reasonUnavailable(Platforms& platforms, const Options& options,
                              const Workload& workload) {
  return reasonUnavailableOnSchedule(
      platforms, options, [&](const Options& each) { makePlan(platforms, each, workload); });
}

Variant nextChoice(const Option& option, std::vector<Choice> choices, std::string_view current,
                   int direction) {
  std::erase_if(choices, [](const Choice& choice) { return choice.variant.name == automatic; });
  if (direction < 0) std::reverse(choices.begin(), choices.end());

  const auto at = std::find_if(choices.begin(), choices.end(), [&](const Choice& choice) {
    return choice.variant.name == current;
  });
  if (at == choices.end()) {
    const std::string& reason = choices.front().unavailableReason;
    throw InputError(fmt::format("there is no {} to switch: {}", option.name,
                                 reason.empty() ? "this scene uses none" : reason));
  }
  std::rotate(choices.begin(), at + 1, choices.end());
  const auto next = std::find_if(choices.begin(), choices.end() - 1, [](const Choice& choice) {
    return choice.unavailableReason.empty();
  });
  if (next->variant.name == current)
    throw InputError(
        fmt::format("no other {} can run: {}", option.name, choices.front().unavailableReason));
  return next->variant;
}

std::string switchedNote(const Option& option, const Variant& to) {
  return fmt::format("{} {}: {}", option.name, to.name, to.summary);
}

}  // namespace lockstep
