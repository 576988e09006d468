#include "app/view/publisher.hpp"

#include "app/view/body_metadata.hpp"
#include "app/view/render_choices.hpp"
#include "app/view/solids/walls.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

ShownContacts showContacts(Readout& simulation, const DisplayMapping& mapping,
                           render::Renderer& renderer) {
  const Overlay overlay = simulation.options().overlay;
  std::vector<ContactMark> marks;
  if (overlay != Overlay::bodies && simulation.world().isRigid()) {
    simulation.finish();
    marks = simulation.backend().contactMarks(mapping);
  }
  renderer.showContacts(toRender(overlay), std::as_bytes(std::span(marks)));
  return {overlay, render::meanForce(std::as_bytes(std::span(marks)))};
}

void showCells(Readout& simulation, const DisplayMapping& mapping, render::Renderer& renderer) {
  std::vector<CellMark> cells;
  if (simulation.options().cells && simulation.plan().settings.kernel == treeKernel) {
    simulation.finish();
    cells = simulation.backend().treeCells(mapping, simulation.options().cellChoice);
  }
  std::vector<render::WireBox> boxes;
  boxes.reserve(cells.size());
  for (const auto& [low, high, bodies] : cells)
    boxes.push_back({{low.x, low.y, low.z, 1}, {high.x, high.y, high.z, 1}});
  renderer.showBoxes(boxes);
}

}  // namespace

void Publisher::publish(std::span<const Vec4f> bodies, std::vector<render::WallPose> walls,
                        render::Renderer& renderer) {
  contacts_ = {};
  wallPoses_ = std::move(walls);
  renderer.placeWalls(wallPoses_);
  renderer.showContacts(render::Overlay::bodies, {});
  renderer.showBoxes({});
  renderer.upload(std::as_bytes(bodies));
}

std::optional<Span> Publisher::publish(Readout& simulation, DisplayMapping mapping,
                                       render::Renderer& renderer) {
  if (mapping.quantity == Quantity::difference) mapping.quantity = Quantity::none;
  wallPoses_ = wallPosesAt(simulation.world(), simulation.time() - mapping.lag, mapping);
  renderer.placeWalls(wallPoses_);
  contacts_ = simulation.world().isOfSolids() ? showContacts(simulation, mapping, renderer)
                                              : ShownContacts{};
  showCells(simulation, mapping, renderer);
  const Platform& platform = *simulation.plan().platform;
  const std::string& wanted = simulation.options().transfer;
  if (platform.sharesBuffers() && wanted != "copy") {
    share(platform, renderer.bodyBuffer());
  } else {
    releaseSharedBuffer();
  }
  if (wanted == "interop" && !shared_)
    throw InputError("transfer interop cannot run: " + interopUnavailableReason_);

  transfer_ = shared_ ? "interop" : "copy";
  if (shared_) {
    simulation.backend().publishInPlace(mapping, *shared_);
    return std::nullopt;
  }
  const std::span<const Vec4f> positions = simulation.backend().publishToHost(mapping);
  return timeOnHost(Lane::hostDrawing, Stage::publish, "upload to OpenGL",
                    [&] { renderer.upload(std::as_bytes(positions)); });
}

void Publisher::share(const Platform& platform, GLuint buffer) {
  if (shared_ || !interopUnavailableReason_.empty()) return;
  try {
    shared_ = platform.share(buffer);
  } catch (const InputError& refusal) {
    interopUnavailableReason_ = refusal.what();
  }
}

}  // namespace lockstep
