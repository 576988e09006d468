// An input that has been read, but whose bodies may still have to be generated. load.cpp takes each
// kind through the same stages.
#pragma once

#include <memory>

#include "engine/io/scene/header.hpp"
#include "engine/load/run_spec.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {

// A `conversion` takes the input's numbers to the run's units, which the options are in.
class Input {
 public:
  virtual ~Input() = default;

  // Changes the input's own options to suit this machine.
  virtual void adapt(const Layer& user, Platforms& platforms) = 0;
  // Settles `bodies`, and the options that follow from it. Returns the work to come, if that is
  // known before the bodies are made.
  virtual std::optional<Workload> size(Options& options, const UnitConversion& conversion) = 0;
  // In the input's units. It can be called once.
  virtual World build(const Options& options, const UnitConversion& conversion) = 0;
  // Chooses from the bodies what no layer gives.
  virtual void choose(RunSpec& scene, Platforms& platforms) const = 0;

  InputFile file;                       // with no bodies, unless it is a file of bodies
  std::optional<Options> savedOptions;  // of a checkpoint, before `adapt` left any out
};

// Each throws an InputError that names the input. `user` says how to read a file that lacks units
// or column names.
std::unique_ptr<Input> readFileInput(const std::string& path, const Layer& user);
// A built-in scene wins over a file of its name.
std::unique_ptr<Input> readInput(const std::string& name, const Layer& user);
std::unique_ptr<Input> readInput(const Scene& scene, const Layer& user);
// Of a scene file, built in or on disk.
SceneHeader headerOfScene(const std::string& name);

// The layer under the user's: the defaults and what the input states, in the units of its numbers.
Layer ownLayer(const Layer& stated, const Layer& user);

}  // namespace lockstep
