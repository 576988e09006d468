#include "app/gui/window/preferences.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>

#include "app/session/user_folders.hpp"
#include "engine/config/layer.hpp"
#include "engine/io/file/files.hpp"
#include "sim/core/errors.hpp"

namespace lockstep::gui {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int preferencesVersion = 1;
constexpr std::array<Variant, 5> pageNames{
    {{"simulation"}, {"view"}, {"capture"}, {"learn"}, {"edit"}}};

Json toJson(const Preferences& all) {
  const PanelSettings& panels = all.panels;
  return {{"version", preferencesVersion},
          {"size", fmt::format("{}x{}", all.windowSize.x, all.windowSize.y)},
          {"maximized", all.maximized},
          {"page", pageNames.at(static_cast<std::size_t>(panels.page)).name},
          {"panel", optionNamed("panel").textIn({.panel = panels.tab})},
          {"instruments_open", panels.instrumentsOpen},
          {"instruments_height", panels.instrumentsHeight},
          {"text_percent", panels.textPercent},
          {"options", all.options},
          {"recent_files", all.recentFiles}};
}

Preferences fromJson(const Json& stored) {
  if (const int version = stored.at("version"); version != preferencesVersion) {
    throw InputError(fmt::format("it has version {}, and this Lockstep knows only version {}",
                                 version, preferencesVersion));
  }
  Json json = toJson({});
  json.update(stored);
  const Options launch = optionsFrom(
      {{"size", json["size"].get<std::string>()}, {"panel", json["panel"].get<std::string>()}});
  Preferences all{{launch.size.width, launch.size.height},
                  json["maximized"],
                  {SidePage(parseChoice(json["page"].get<std::string>(), pageNames)), launch.panel,
                   json["instruments_open"],
                   std::max(json["instruments_height"].get<float>(), leastInstrumentsHeight),
                   std::clamp(json["text_percent"].get<int>(), 50, 300)},
                  json["options"],
                  json["recent_files"]};
  for (const auto& [name, value] : all.options) {
    if (!isPreference(*Assignment(name, value).option))
      throw InputError(name + " is not the window's to keep");
  }
  return all;
}

}  // namespace

void Preferences::addRecentFile(const fs::path& path) {
  constexpr std::size_t mostKept = 10;
  const std::string name = fs::absolute(path).lexically_normal().string();
  std::erase(recentFiles, name);
  recentFiles.insert(recentFiles.begin(), name);
  if (recentFiles.size() > mostKept) recentFiles.resize(mostKept);
}

bool isPreference(const Option& option) {
  return !option.is(trait::ofScene) && option.appliesAtOnce();
}

fs::path preferenceFile(const char* xdgConfigHome, const char* home) {
  const fs::path folder = userFolder(xdgConfigHome, home, ".config");
  return folder.empty() ? folder : folder / "window.json";
}

PreferenceStore::PreferenceStore(fs::path file) : file_(std::move(file)) {
  try {
    if (fs::exists(file_)) saved_ = current_ = fromJson(Json::parse(readFile(file_)));
  } catch (const std::exception& error) {
    // Strip the error code in brackets that starts nlohmann::json's messages.
    std::string cause = error.what();
    if (cause.starts_with("[json")) cause.erase(0, cause.find("] ") + 2);
    giveUp(fmt::format("cannot use {}: {}. It is left as it is", file_.string(), cause));
  }
}

void PreferenceStore::saveIfChanged() {
  if (file_.empty() || current_ == saved_) return;
  try {
    makePrivateFolders(file_.parent_path());
    replaceFile(file_, [&](std::ostream& out) {
      out << toJson(current_).dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
    });
    saved_ = current_;
  } catch (const fs::filesystem_error& error) {
    giveUp(fmt::format("cannot write {}: {}", file_.string(), error.code().message()));
  } catch (const std::exception& error) {
    giveUp(error.what());
  }
}

void PreferenceStore::giveUp(const std::string& cause) {
  complaint_ = cause + ", so this window's settings will not be kept";
  file_.clear();
}

}  // namespace lockstep::gui
