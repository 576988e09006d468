#include "app/gui/tools/gallery.hpp"

#include <fmt/format.h>
#include <stb_image.h>

#include "app/gui/lessons/lessons.hpp"
#include "app/gui/widgets/containers.hpp"
#include "app/gui/widgets/text.hpp"
#include "app/gui/widgets/theme.hpp"
#include "engine/load/built_in_scenes.hpp"

namespace lockstep::gui {

// scripts/thumbnails.sh makes them.
const render::Texture& Gallery::thumbnail(const std::string& name) {
  const auto [entry, isNew] = thumbnails_.try_emplace(name);
  if (!isNew) return entry->second;
  const std::string_view file = embeddedFile(name + ".jpg");
  glm::ivec2 size{};
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                            static_cast<int>(file.size()), &size.x, &size.y, nullptr, 4),
      stbi_image_free);
  entry->second = render::makeTexture(size, GL_RGBA8);
  glTextureSubImage2D(entry->second.id(), 0, 0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE,
                      pixels.get());
  return entry->second;
}

bool Gallery::tile(const Variant& topic, const std::string& picture, float width, bool isLight) {
  const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
  const glm::vec2 size = glm::round(glm::vec2(width, width * 9 / 16));
  const bool clicked = ImGui::InvisibleButton(picture.c_str(), {size.x, size.y + em(5)});
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const float rim = wholeEm(0.25F);
  if (ImGui::IsItemHovered())
    list.AddRectFilled(toImGui(corner - rim), toImGui(toGlm(ImGui::GetItemRectMax()) + rim),
                       hoverColor, em(0.5F));
  // The light theme turns each vertex's colour over, and must leave the picture as it is.
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Dear ImGui takes a texture's name as a pointer.
  list.AddImageRounded(reinterpret_cast<ImTextureID>(std::uintptr_t{thumbnail(picture).id()}),
                       toImGui(corner), toImGui(corner + size), {0, 0}, {1, 1},
                       isLight ? IM_COL32_BLACK : IM_COL32_WHITE, em(0.35F));
  ImGui::PushFont(strongFont());
  drawText(corner + glm::vec2(0, size.y + em(0.3F)), cutToWidth(topic.name, width), textColor);
  ImGui::PopFont();
  const glm::vec2 line = corner + glm::vec2(0, size.y + wholeEm(1.45F));
  list.AddText(nullptr, em(0.875F), toImGui(line), dimColor, topic.summary.data(),
               topic.summary.data() + topic.summary.size(), width);
  return clicked;
}

bool Gallery::draw(const PanelContext& context) {
  const bool isLight = context.view.options.viewSettings.theme == Theme::light;
  bool chose = false;
  const bool closed = sheet("Gallery", toGlm(ImGui::GetIO().DisplaySize) - em(3), [&] {
    column("tiles", 0, [&] {
      const float gap = wholeEm(0.9F);
      const float room = ImGui::GetContentRegionAvail().x;
      const int columns = std::max(1, static_cast<int>(room / em(14)));
      const float width = std::max(std::floor(room / static_cast<float>(columns)) - gap, 1.0F);
      const auto offer = [&](std::size_t place, const Variant& topic, const std::string& picture,
                             const Action& action) {
        place % columns == 0 ? ImGui::SetCursorPosX(gap / 2) : ImGui::SameLine(0, gap);
        if (!tile(topic, picture, width, isLight)) return;
        context.actions.push_back(action);
        chose = true;
      };
      heading("Scenes");
      for (std::size_t place = 0; const SceneRow& scene : builtInScenes()) {
        const std::string name(scene.variant.name);
        offer(place++, scene.variant, name, command::Open{name});
      }
      heading("Lessons");
      for (std::size_t place = 0; place < lessons(context.status.gpuUsable).size(); ++place)
        offer(place, lessons(context.status.gpuUsable)[place].topic,
              fmt::format("lesson-{}", place + 1), BeginLesson{place});
    });
  });
  return closed || chose;
}

}  // namespace lockstep::gui
