#include <fmt/core.h>

#include <cmath>

#include "app/gui/tools/file_browser.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace lockstep::gui {
namespace {

constexpr std::array<Variant, 6> kindsToSave{{
    {"Scene", "The set-up: its options, colours and camera. It opens at the start of the run."},
    {"Checkpoint",
     "The current state, from which the run continues bit for bit. It is also a Gadget HDF5 "
     "snapshot."},
    {"CSV", "One row per body as it is now, with enough digits to read back exactly."},
    {"Tipsy", "The bodies as they are now, for PKDGRAV, ChaNGa and pynbody."},
    {"ParaView", "The bodies as they are now, with their shapes, the walls and the force chains."},
    {"OVITO", "A LAMMPS dump of the bodies, with files of force chains and walls beside it."},
}};

std::string bytesText(std::uintmax_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e6) return fmt::format("{:.0f} kB", std::ceil(size / 1e3));
  return size < 1e9 ? fmt::format("{:.1f} MB", size / 1e6) : fmt::format("{:.1f} GB", size / 1e9);
}

}  // namespace

void FileBrowser::draw(std::span<const std::string> recentFiles, Actions& actions) {
  constexpr const char* id = "files";
  if (open_ && !ImGui::IsPopupOpen(id)) ImGui::OpenPopup(id);
  if (!ImGui::IsPopupOpen(id)) return;
  bool shown = false;
  placeSheet({em(46), em(29)}, [&] {
    shown = ImGui::BeginPopupModal(id, nullptr,
                                   ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  });
  if (!shown) return;
  if (sheetHeading(saving_ ? "Save as" : "Open")) close();
  ImGui::Spacing();
  if (ImGui::BeginChild("lists", {0, -wholeEm(saving_ ? 5.8F : 3.9F)})) {
    column("places", wholeEm(12), [&] { drawPlaces(recentFiles, actions); });
    column("folder", 0, [&] { drawEntries(actions); });
  }
  ImGui::EndChild();
  ImGui::Spacing();
  if (saving_) chooseKind(segments(kindsToSave, kind_));
  drawField(actions);
  if (!open_) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void FileBrowser::drawPlaces(std::span<const std::string> recentFiles, Actions& actions) {
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, wholeEm(0.5F)});
  ImGui::AlignTextToFramePadding();
  label("Places", dimColor);
  int id = 0;
  const auto place = [&](std::string_view name, const std::filesystem::path& folder) {
    if (listItem(id++, name, folder == folder_, Icon::folder)) enter(folder);
    explain(folder.string());
  };
  std::error_code gone;
  place("Working folder", std::filesystem::current_path(gone));
  if (const auto home = homeFolder()) place("Home", *home);
  if (!recentFiles.empty()) {
    ImGui::Spacing();
    label("Recent", dimColor);
  }
  for (const std::filesystem::path path : recentFiles) {
    const bool clicked = listItem(id++, path.filename().string(), false, Icon::file);
    explain(path.string());
    if (clicked && saving_) setName(path.string());
    if (!clicked || saving_) continue;
    actions.emplace_back(command::Open{path.string()});
    close();
  }
  ImGui::PopStyleVar();
}

void FileBrowser::drawEntries(Actions& actions) {
  if (iconButton(Icon::up, "Go to the parent folder.", {}, {.background = controlColor}))
    enter(folder_.parent_path());
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  label(cutToWidth(folder_.string(), ImGui::GetContentRegionAvail().x));
  explain(folder_.string());

  std::optional<FolderEntry> clicked;
  ImGui::PushStyleColor(ImGuiCol_FrameBg, wellColor);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {wholeEm(0.5F), wholeEm(0.5F)});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {wholeEm(1), wholeEm(0.45F)});
  // A separate id gives each folder its own scroll position.
  ImGui::PushID(static_cast<int>(std::filesystem::hash_value(folder_)));
  if (ImGui::BeginListBox("##entries", {-FLT_MIN, -FLT_MIN})) {
    sharpenEdges();
    if (entries_.empty()) label("This folder is empty.", dimColor);
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(entries_.size())); clipper.Step();) {
      for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
        const FolderEntry& entry = entries_[i];
        const glm::vec2 corner = toGlm(ImGui::GetCursorScreenPos());
        const float room = ImGui::GetContentRegionAvail().x;
        if (listItem(i, cutToWidth(entry.name, room - em(6)), entry.name == name_.data(),
                     entry.isFolder ? Icon::folder : Icon::file))
          clicked = entry;
        const std::string size = entry.isFolder ? "" : bytesText(entry.bytes);
        drawText({corner.x + room - widthOf(size), corner.y}, size, dimColor);
      }
    }
    ImGui::EndListBox();
  }
  ImGui::PopID();
  ImGui::PopStyleVar(2);
  ImGui::PopStyleColor();

  if (!clicked) return;
  if (clicked->isFolder) return enter(folder_ / clicked->name);
  // A second click opens it.
  if (!saving_ && clicked->name == name_.data()) return submit(folder_ / clicked->name, actions);
  setName(clicked->name);
}

void FileBrowser::drawField(Actions& actions) {
  const float button = wholeEm(6.5F);
  const bool opensFolder = !saving_ && name_.front() == '\0';
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {wholeEm(0.6F), wholeEm(0.3F)});
  ImGui::SetNextItemWidth(-button - ImGui::GetStyle().ItemSpacing.x);
  if (!ImGui::IsAnyItemActive() && !ImGui::IsAnyMouseDown()) ImGui::SetKeyboardFocusHere();
  ImGui::PushID(nameVersion_);
  const bool submitted =
      ImGui::InputTextWithHint("##name", "A name, or a whole path", name_.data(), name_.size(),
                               ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::PopID();
  if (ImGui::IsItemEdited() && !submitted) {
    problem_.clear();
    toReplace_.clear();
  }
  explain(
      "A file name, or a path: relative to this folder, absolute, or from ~. Enter opens a "
      "folder.");
  ImGui::SameLine();
  const char* const verb = opensFolder          ? "Open series###go"
                           : !saving_           ? "Open###go"
                           : toReplace_.empty() ? "Save###go"
                                                : "Replace###go";
  const bool clicked = choiceButton(verb, true, button);
  explain(opensFolder
              ? "Open the numbered snapshots in this folder, with a slider to go through them."
          : saving_ ? "The extension selects the format. The run continues while the file is saved."
                    : "The format is detected from the content. If the file cannot be read, the "
                      "current scene continues.");
  ImGui::PopStyleVar();

  if (clicked && opensFolder) {
    actions.emplace_back(command::Open{folder_.string()});
    close();
  } else if ((submitted || clicked) && name_.front() != '\0') {
    submit(typedPath(folder_, name_.data()), actions);
  }
  const float room = ImGui::GetContentRegionAvail().x;
  if (!problem_.empty()) return wrappedLabel(problem_, errorColor);
  if (!toReplace_.empty()) {
    return label(cutToWidth(toReplace_.filename().string(), room / 2) +
                     " exists. Press Enter again to replace it.",
                 warningColor);
  }
  label(cutToWidth(saving_
                       ? kindsToSave.at(kind_).summary
                       : "Scenes, checkpoints, Gadget and Tipsy files, tables, and FCLIB problems.",
                   room),
        dimColor);
}

}  // namespace lockstep::gui
