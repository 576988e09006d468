// The side panel's Edit page: the tool in the hand, what is selected, and the world around it.
#include <fmt/format.h>

#include "app/gui/panels/parts.hpp"
#include "app/gui/widgets/quantity_fields.hpp"
#include "app/gui/widgets/text.hpp"
#include "app/gui/widgets/tooltips.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "sim/core/body_id.hpp"

namespace lockstep::gui {
namespace {

std::string nameOfWall(const Surroundings::ListedWall& wall) {
  return wall.name.empty() ? fmt::format("wall {}, a {}", wall.index, lockstep::nameOf(wall.kind))
                           : wall.name;
}

class EditPage {
 public:
  EditPage(const PanelContext& context, HandSettings& hand)
      : context_(context),
        status_(context.status),
        hand_(hand),
        around_(context.status.surroundings.get()) {}

  void draw() {
    tool();
    const Surroundings::ListedWall* const wall =
        around_ != nullptr ? around_->wall(hand_.wall) : nullptr;
    ImGui::PushID("selected");
    if (wall != nullptr) selectedWall(*wall);
    if (wall == nullptr && context_.view.inspection) selectedBody(*context_.view.inspection);
    ImGui::PopID();
    if (around_ != nullptr) world(wall);
    if (!status_.history.isEdited && !status_.history.canRedo) return;
    ImGui::Dummy({0, em(0.2F)});
    constexpr std::array<Variant, 2> buttons{
        {{"Undo", "Take the run back to just before the last edit (Ctrl+Z)."},
         {"Redo", "Make that edit again, and go on to where it was undone (Ctrl+Shift+Z)."}}};
    if (const std::optional<std::size_t> clicked = buttonRow(buttons))
      context_.actions.emplace_back(*clicked == 0 ? Command(command::Undo{}) : command::Redo{});
  }

 private:
  void tool() {
    heading("Tool");
    if (const auto clicked =
            segments(toolsFor(status_.workload), static_cast<std::size_t>(hand_.tool)))
      hand_.tool = Tool(*clicked);
    wrappedLabel(tools.at(static_cast<std::size_t>(hand_.tool)).summary, dimColor);
    if (hand_.tool == Tool::add) thingToAdd();
    if (hand_.tool != Tool::stir) return;
    constexpr std::string_view help =
        "How far from the pointer the bodies are stirred, as a share of the picture.";
    hand_.reach = slider(beginRow("reach", help), hand_.reach,
                         {0.02F, 0.3F, 0.01F,
                          [](float share) { return fmt::format("{:.0f}%", 100 * share); }})
                      .value_or(hand_.reach);
    explain(help);
  }

  void thingToAdd() {
    const Variant& chosen = things.at(static_cast<std::size_t>(hand_.thing));
    if (beginDropdown(beginRow("add", "What a click or a drag adds."), chosen.name)) {
      for (const Thing thing : thingsFor(status_.workload, status_.plan.settings)) {
        const Variant& each = things.at(static_cast<std::size_t>(thing));
        if (listItem(static_cast<int>(thing), each.name, thing == hand_.thing)) hand_.thing = thing;
        explain(each.summary);
      }
      ImGui::EndCombo();
    } else {
      explain(chosen.summary);
    }
    if (hand_.thing == Thing::wall) return;
    autoOrPositive("mass", hand_.mass, dimension::mass, "Its mass; auto suits the scene.");
    if (hand_.thing != Thing::star && hand_.thing != Thing::planet) {
      autoOrPositive("size", hand_.size, dimension::length,
                     "A ball's radius, half a cube's side or a rod's length, or the radius that "
                     "holds half a system's mass; auto suits the scene.");
    }
  }

  void autoOrPositive(std::string_view name, std::optional<double>& value, Dimension dimension,
                      std::string_view help) {
    const auto text =
        textField(name, value ? fmt::format("{:.6g}", *value) : std::string(automatic), help);
    if (!text) return;
    try {
      const double number = text->empty() || *text == automatic
                                ? NAN
                                : parseMeasure(*text, dimension).in(status_.options.units);
      if (number <= 0) throw InputError("must be above 0, or auto");
      value = std::isnan(number) ? std::nullopt : std::optional(number);
    } catch (const InputError& error) {
      context_.actions.emplace_back(Notice{fmt::format("{} {}", name, error.what()), true});
    }
  }

  void change(std::string_view subject, std::string_view key,
              const std::optional<std::string>& value) {
    if (!value) return;
    context_.actions.emplace_back(command::Edit{
        "change",
        fmt::format("{{ {}{}{} = {} }}", subject, subject.empty() ? "" : ", ", key, *value)});
  }

  void selectedBody(const Inspection& inspection) {
    const auto& [body, name, solid, isFixed] = inspection;
    const std::string subject = fmt::format("body = {}", body.id);
    heading(name.empty() ? "Body " + formatId(body.id) : name);
    ImGui::PushID(subject.c_str());
    change(subject, "position",
           vectorField("position", body.position, "Its x, y and z. The z axis points up."));
    if (!isFixed) {
      change(subject, "velocity", vectorField("velocity", body.velocity, "Along x, y and z."));
      change(subject, "mass",
             numberField("mass", body.mass, "It may have a unit, where the run has them."));
    }
    if (solid) {
      change(subject, "grow", numberField("grow by", 1, "A factor on its size. Its mass stays."));
      if (!isFixed) change(subject, "rotation", rotationField());
      change(subject, "material", materialField(solid->material));
    }
    ImGui::PopID();
    copyOrDelete();
  }

  static std::optional<std::string> rotationField() {
    return vectorField("turn to", {},
                       "Its new orientation: degrees about x, y or z, from upright.");
  }

  void selectedWall(const Surroundings::ListedWall& wall) {
    const std::string subject = fmt::format("wall = {}", wall.index);
    heading(capitalized(nameOfWall(wall)));
    ImGui::PushID(subject.c_str());
    change(subject, "point", vectorField("point", wall.point, "A point of it, before any motion."));
    if (wall.kind != WallKind::mesh)
      change(subject, "normal",
             vectorField(wall.kind == WallKind::plane ? "normal" : "axis", wall.axis,
                         "The way that it faces, of any length."));
    change(subject, "material", materialField(wall.material));
    ImGui::PopID();
    copyOrDelete();
  }

  void copyOrDelete() {
    constexpr std::array<Variant, 2> buttons{{{"Copy", "Add another beside it (Ctrl+D)."},
                                              {"Delete", "Take it out of the run (Delete)."}}};
    if (const std::optional<std::size_t> clicked = buttonRow(buttons))
      context_.actions.emplace_back(*clicked == 0 ? ViewAction::copySelected
                                                  : ViewAction::removeSelected);
  }

  // `chosen` is empty for all of them.
  bool pickMaterial(std::optional<int>& chosen, bool offersAll) {
    constexpr std::string_view help =
        "The scene's materials are numbered from 0, which is that of [world].";
    const auto text = [&](std::optional<int> index) {
      return index ? fmt::format("{}: friction {:.3g}", *index,
                                 around_->materials.at(*index).friction)
                   : "all";
    };
    if (chosen >= std::ssize(around_->materials)) chosen.reset();
    if (around_->materials.size() < 2) return false;
    if (!beginDropdown(beginRow("material", help), text(chosen))) {
      explain(help);
      return false;
    }
    const std::optional<int> before = chosen;
    if (offersAll && listItem(-1, "all", !before)) chosen.reset();
    for (int index = 0; index < std::ssize(around_->materials); ++index) {
      if (listItem(index, text(index), before == index)) chosen = index;
    }
    ImGui::EndCombo();
    return chosen != before;
  }

  std::optional<std::string> materialField(int material) {
    std::optional<int> chosen = material;
    if (around_ == nullptr || !pickMaterial(chosen, false) || !chosen) return std::nullopt;
    return std::to_string(*chosen);
  }

  void world(const Surroundings::ListedWall* selected) {
    heading("World");
    change("", "gravity",
           vectorField("gravity", around_->field,
                       "The uniform field: an acceleration along x, y and z."));
    pickMaterial(hand_.material, true);
    const std::string subject = hand_.material ? fmt::format("material = {}", *hand_.material) : "";
    const Surface<double>& surface = around_->materials.at(hand_.material.value_or(0));
    change(subject, "friction",
           numberField("friction", surface.friction,
                       "Coulomb's coefficient. Two materials meet with the smaller of theirs."));
    change(subject, "restitution",
           numberField("restitution", surface.restitution, "From 0, for no bounce, to 1."));
    change(subject, "rolling_friction",
           numberField(
               "rolling", surface.rolling,
               "Rolling friction: a length, which times the normal force is the most torque."));
    if (around_->walls.empty()) return;
    constexpr std::string_view help =
        "Select a wall, to move, copy or delete it. A click on a plane does too.";
    if (!beginDropdown(beginRow("wall", help),
                       selected != nullptr ? nameOfWall(*selected) : "none"))
      return explain(help);
    if (listItem(-1, "none", selected == nullptr)) hand_.wall.reset();
    for (const Surroundings::ListedWall& wall : around_->walls) {
      if (listItem(wall.index, nameOfWall(wall), &wall == selected)) hand_.wall = wall.index;
    }
    ImGui::EndCombo();
  }

  const PanelContext& context_;
  const Status& status_;
  HandSettings& hand_;
  const Surroundings* around_;
};

}  // namespace

void drawEditPage(const PanelContext& context, HandSettings& hand) {
  EditPage(context, hand).draw();
}

}  // namespace lockstep::gui
