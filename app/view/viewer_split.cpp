// `versus`: the rival's run beside this one, through the same camera. It is coloured by each body's
// distance from where this run has it, unless both show a quantity.
#include <fmt/format.h>

#include <unordered_map>

#include "app/view/annotations/labels.hpp"
#include "app/view/viewer.hpp"
#include "render/distances.hpp"

namespace lockstep {
namespace {

std::vector<std::int32_t> placesIn(const BodyMetadata& others, const BodyMetadata& own) {
  bool inOrder = own.count() == others.count();
  for (int body = 0; body < own.count() && inOrder; ++body)
    inOrder = own.idOf(body) == others.idOf(body);
  if (inOrder) return {};
  std::unordered_map<std::int64_t, int> byId;
  for (int body = 0; body < others.count(); ++body) byId[others.idOf(body)] = body;
  std::vector<std::int32_t> places(own.count());
  for (int body = 0; body < own.count(); ++body) {
    const auto found = byId.find(own.idOf(body));
    places[body] = found != byId.end() ? found->second : -1;
  }
  return places;
}

// The options in which the two differ, with this side's values.
std::string sideLabel(const std::string& versus, const Readout& side) {
  const Options inUse = optionsInUse(side.options(), side.plan());
  std::vector<std::string> parts;
  for (const Assignment& each : rivalOptionsIn(versus)) {
    if (each.name() == "theta" && inUse.settings.kernel != treeKernel) continue;
    parts.push_back(fmt::format("{} {}", each.name(), inUse.text(each.name())));
  }
  return fmt::to_string(fmt::join(parts, "  \u00b7  "));
}

std::string errorsLabel(const Readout& side) {
  const std::optional<Readings>& readings = side.comparedReadings();
  std::vector<std::string> parts;
  if (side.workload().rigid)
    parts.push_back(fmt::format("residual {:.0e}", side.contactReport().solver.residual));
  if (readings && readings->forceError)
    parts.push_back(fmt::format("force error {:.0e}", *readings->forceError));
  if (readings)
    parts.push_back(fmt::format("energy error {:.0e}", std::abs(readings->energyError)));
  return fmt::to_string(fmt::join(parts, "   "));
}

}  // namespace

struct Viewer::Rival {
  Rival(const Readout& simulation, const Viewer& first, std::size_t number)
      : viewer(simulation, first), count(number) {}

  Viewer viewer;
  std::size_t count;
  std::optional<std::pair<std::size_t, std::size_t>> matchedAtEdits;
  render::Distances distances;
  std::optional<render::Framebuffer> half;
};

void Viewer::RivalDeleter::operator()(Rival* rival) const { std::default_delete<Rival>()(rival); }

void Viewer::updateRival(Readout& simulation) {
  Readout* const run = simulation.rival();
  if (run == nullptr) return rival_.reset();
  if (!rival_ || rival_->count != simulation.rivalCount()) {
    rival_.reset();
    rival_.reset(std::make_unique<Rival>(*run, *this, simulation.rivalCount()).release());
  }
  Viewer& other = rival_->viewer;
  shareViewWithRival();
  other.lagSteps_ = lagSteps_ * simulation.options().settings.dt / run->options().settings.dt;
  other.update(*run);
  if (other.scene_.viewSettings.coloring == Quantity::difference) {
    const std::pair edits(editsSeen_, other.editsSeen_);
    if (std::exchange(rival_->matchedAtEdits, edits) != edits)
      rival_->distances.match(placesIn(scene_.metadata, other.scene_.metadata));
    rival_->distances.measure(other.scene_.renderer, other.scene_.scenery, scene_.renderer,
                              1 / scene_.mapping.scale);
    other.colorMapper_.restyle(other.scene_);
  }
  for (const auto& [viewer, side] : {std::pair{this, &simulation}, {&other, run}}) {
    viewer->moment_->variants = sideLabel(simulation.options().versus, *side);
    viewer->moment_->work = errorsLabel(*side);
    viewer->pace_.offer(side->msPerStep());
  }
}

void Viewer::shareViewWithRival() {
  Viewer& other = rival_->viewer;
  ViewSettings& view = other.scene_.viewSettings;
  view = scene_.viewSettings;
  view.keyframes = nullptr;
  view.autoCamera = false;
  if (view.coloring == Quantity::none) {
    // From where a float's digits end to the size of the scene, so that growth shows.
    view.coloring = Quantity::difference;
    view.colorRange =
        view.colorRange.value_or(ValueRange{1e-6 / scene_.mapping.scale, 1 / scene_.mapping.scale});
  } else if (const std::optional<render::ColorScale> scale = colorScale();
             scale && scale->low < scale->high) {
    view.colorRange = {scale->low, scale->high};
  }
  other.rig_ = rig_;
}

void Viewer::ageRival(double seconds) {
  if (rival_) rival_->viewer.pace_.age(seconds);
}

void Viewer::drawSideBySide(const render::Framebuffer& framebuffer, int supersample,
                            int leastTextHeight) {
  const glm::ivec2 size = paneSize(framebuffer.size());
  if (!rival_->half || rival_->half->size() != size) rival_->half.emplace(size);
  Viewer& other = rival_->viewer;
  shareViewWithRival();
  other.colorMapper_.restyle(other.scene_);
  framebuffer.bind();
  glClearColor(0.2F, 0.22F, 0.27F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  for (Viewer* const side : {this, &other}) {
    side->drawPane(*rival_->half, supersample, leastTextHeight, true);
    framebuffer.bind();
    rival_->half->copyTo({side == this ? 0 : framebuffer.size().x - size.x, 0}, size);
  }
}

glm::ivec2 Viewer::paneSize(glm::ivec2 picture) const {
  const int gap = 2 + picture.x / 1500;
  return rival_ ? glm::ivec2(std::max(1, (picture.x - gap) / 2), picture.y) : picture;
}

}  // namespace lockstep
