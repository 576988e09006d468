#include "engine/load/run_spec.hpp"

#include "sim/core/units/world_units.hpp"

namespace lockstep {

void convertUnits(RunSpec& scene, const UnitConversion& conversion) {
  if (conversion.changesNothing()) return;
  convertUnits(scene.world, conversion);
  for (std::string& note : convertUnits(scene.unmodelled, conversion))
    scene.notes.push_back(std::move(note));
  if (scene.progress) scene.progress->clockTime *= conversion.of(dimension::time);
  scene.savedOptions.reset();
}

}  // namespace lockstep
