#include "app/view/solids/joint_links.hpp"

#include <algorithm>

#include "app/view/camera/coordinates.hpp"
#include "sim/scene/solids/region.hpp"

namespace lockstep {
namespace {

constexpr glm::vec3 brass{0.93F, 0.8F, 0.52F};
constexpr glm::vec3 brightSteel{0.74F, 0.77F, 0.82F};
constexpr glm::vec3 cord{0.86F, 0.84F, 0.78F};

// A joint's frame on one of its two sides.
struct JointEnd {
  int body;
  JointFrame frame;

  [[nodiscard]] Vec3d along(double distance) const {
    return addScaled(frame.anchor, distance, frame.axis(2));
  }
};

// Along a joint's axis, from its anchor.
struct AxialSpan {
  double low;
  double high;
};

// How far a shape reaches in a direction of its own axes.
double supportOf(const Shape<double>& shape, const Compounds& compounds, Vec3d direction) {
  if (!shape.isCompound()) {
    const auto [x, y, z] = componentProduct(direction, shape.halfExtents);
    return shape.radius + std::abs(x) + std::abs(y) + std::abs(z);
  }
  double furthest = 0;
  for (const ConvexPart& part : compounds[shape.compound]->parts) {
    for (const Vec3d& vertex : part.vertices)
      furthest = std::max(furthest, dot(vertex, direction) + part.radius);
  }
  return shape.outer * furthest;
}

class JointDrawing {
 public:
  JointDrawing(const Joint& joint, const World& world, const DisplayMapping& mapping,
               std::vector<render::Link>& links)
      : joint_(joint),
        world_(world),
        mapping_(mapping),
        links_(links),
        body_{joint.body, joint.onBody},
        base_{joint.base, joint.onBase} {
    double size = shapeOf(body_).innerRadius();
    if (base_.body != theWorld) size = std::min(size, shapeOf(base_).innerRadius());
    radius_ = std::min(0.3 * size, 0.014 / mapping.scale);
  }

  void draw() {
    const AxialSpan pin = joint_.kind == JointKind::hinge ? spanOfPin() : AxialSpan{0, 0};
    addArm(body_, pin);
    addArm(base_, pin);
    switch (joint_.kind) {
      case JointKind::ball:
        return addBead(body_, 0, 2 * radius_);
      case JointKind::hinge:
        return add(body_, pin.low, body_, pin.high, radius_, brass);
      case JointKind::slider:
        return addRail();
      case JointKind::fixed:
        return addBead(body_, 0, radius_);
      case JointKind::distance:
        add(base_, 0, body_, 0, (joint_.isTether() ? 0.2 : 0.55) * radius_,
            joint_.isTether() ? cord : brightSteel);
        addBead(base_, 0, 1.2 * radius_);
        return addBead(body_, 0, 1.2 * radius_);
    }
  }

 private:
  [[nodiscard]] const Shape<double>& shapeOf(const JointEnd& end) const {
    return world_.rigidBodies[end.body].shape;
  }

  [[nodiscard]] AxialSpan spanOf(const JointEnd& end) const {
    const Vec3d axis = end.frame.axis(2);
    const double center = -dot(end.frame.anchor, axis);
    return {center - supportOf(shapeOf(end), world_.compounds, -axis),
            center + supportOf(shapeOf(end), world_.compounds, axis)};
  }

  void add(const JointEnd& from, double fromAlong, const JointEnd& to, double toAlong,
           double radius, glm::vec3 color) {
    const auto shown = [&](const JointEnd& end, double distance) {
      return end.body == theWorld ? displayed(end.along(distance), mapping_)
                                  : toGlm(mapping_.scale * end.along(distance));
    };
    links_.push_back({shown(from, fromAlong), from.body, shown(to, toAlong), to.body, color,
                      static_cast<float>(mapping_.scale * radius)});
  }

  void addBead(const JointEnd& end, double distance, double radius) {
    add(end, distance, end, distance, radius, brass);
  }

  // From a body's centre to the nearest place of a joint that lies outside it.
  void addArm(const JointEnd& end, AxialSpan joint) {
    if (end.body == theWorld) return;
    const double nearest =
        std::clamp(-dot(end.frame.anchor, end.frame.axis(2)), joint.low, joint.high);
    if (clearance(end.along(nearest), shapeOf(end), {}, {0, 0, 0, 1}, world_.compounds, radius_) >=
        radius_)
      add({end.body, {}}, 0, end, nearest, 0.55 * radius_, brightSteel);
  }

  // It goes through the thinner body, and through the other too if that is not much thicker.
  [[nodiscard]] AxialSpan spanOfPin() const {
    AxialSpan thin = spanOf(body_);
    AxialSpan thick = base_.body != theWorld ? spanOf(base_) : thin;
    if (thick.high - thick.low < thin.high - thin.low) std::swap(thin, thick);
    if (thick.high - thick.low > 3 * (thin.high - thin.low)) thick = thin;
    return {std::min({thin.low, thick.low, 0.0}) - radius_,
            std::max({thin.high, thick.high, 0.0}) + radius_};
  }

  // A bead stands where the body meets a limit.
  void addRail() {
    const double withoutLimit = 0.3 / mapping_.scale;
    const double longest = 10 / mapping_.scale;
    const AxialSpan body = spanOf(body_);
    const double low =
        body.low - radius_ + (joint_.lowest > -longest ? joint_.lowest : -withoutLimit);
    const double high =
        body.high + radius_ + (joint_.highest < longest ? joint_.highest : withoutLimit);
    add(base_, low, base_, high, 0.55 * radius_, brightSteel);
    // For a body that has gone further than that.
    add(base_, 0, body_, 0, 0.5 * radius_, brightSteel);
    if (joint_.lowest > -longest) addBead(base_, low, 1.2 * radius_);
    if (joint_.highest < longest) addBead(base_, high, 1.2 * radius_);
  }

  const Joint& joint_;
  const World& world_;
  const DisplayMapping& mapping_;
  std::vector<render::Link>& links_;
  JointEnd body_;
  JointEnd base_;
  double radius_;  // of a pin
};

}  // namespace

std::vector<render::Link> linksOf(const World& world, double time, const DisplayMapping& mapping) {
  std::vector<render::Link> links;
  for (const Joint& joint : world.joints) {
    if (joint.wall < 0 && time < joint.until) JointDrawing(joint, world, mapping, links).draw();
  }
  return links;
}

}  // namespace lockstep
