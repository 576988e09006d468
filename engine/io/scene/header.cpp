#include "engine/io/scene/header.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "engine/io/toml/section.hpp"

namespace lockstep {
namespace {

constexpr int sceneFormatVersion = 1;
constexpr std::string_view savedSceneComment =
    "# A Lockstep scene: the bodies of its base, with these options.\n";

void readOption(const std::string& name, const TomlValue& value, std::vector<Assignment>& options) {
  if (value.type == TomlValue::Type::list && (name == "at" || name == "keyframe")) {
    for (const TomlValue& each : value.items) readOption(name, each, options);
  } else if (value.type == TomlValue::Type::string || value.type == TomlValue::Type::number ||
             value.type == TomlValue::Type::boolean) {
    options.emplace_back(name, value.text, value.origin());
  } else {
    value.fail(name + " must be a number, a string, true or false");
  }
}

void readKeyframe(const TomlValue& table, std::vector<Assignment>& options) {
  const TomlValue* const time = table.type == TomlValue::Type::table ? table.find("time") : nullptr;
  if (time == nullptr) table.fail("a keyframe is written [[keyframe]], and needs a time");
  if (table.items.size() == 1)
    table.fail("a keyframe needs a camera, or another option of the picture");
  for (const TomlValue& value : table.items) {
    if (&value == time) continue;
    // As in camera = [30, 20].
    std::vector<std::string> parts;
    for (const TomlValue& item : value.items) parts.push_back(item.text);
    const std::string text = parts.empty() ? value.text : fmt::to_string(fmt::join(parts, ","));
    if (text.find('\n') != std::string::npos) value.fail(value.key + " must be one line");
    options.emplace_back("keyframe", fmt::format("{}:{}={}", time->text, value.key, text),
                         value.origin());
  }
}

std::string readBase(const TomlValue& root, const TomlValue& base) {
  if (base.type != TomlValue::Type::string || base.text.empty())
    base.fail("base must be a built-in scene's name or a file's path, in quotes");
  for (const TomlValue& other : root.items) {
    if (other.key == "version" || other.key == "base" || other.key == "options" ||
        other.key == "keyframe")
      continue;
    other.fail(
        fmt::format("a scene with a base takes its bodies from there, and has only version, "
                    "[options] and [[keyframe]], not "
                    "{}",
                    other.key));
  }
  return base.text;
}

// A number is written without quotes only if it would read back as the same text.
std::string tomlValue(const std::string& text) {
  double number = NAN;
  std::from_chars(text.data(), text.data() + text.size(), number);
  // TOML's -0 is the integer 0.
  const bool readsBack = std::isfinite(number) && fmt::to_string(number) == text && text != "-0";
  return readsBack ? text : tomlString(text);
}

}  // namespace

SceneHeader readSceneHeader(const TomlValue& root) {
  if (const TomlValue* version = root.find("version");
      version != nullptr && finiteNumber(*version, "version") != sceneFormatVersion)
    version->fail(fmt::format("this Lockstep reads scene files of version {}", sceneFormatVersion));
  SceneHeader header;
  if (const TomlValue* base = root.find("base")) header.base = readBase(root, *base);
  std::vector<Assignment> given;
  if (const TomlValue* options = root.find("options")) {
    if (options->type != TomlValue::Type::table) options->fail("options must be a table");
    for (const TomlValue& value : options->items) {
      if (value.key == "base") value.fail("base must come before [options], at the top");
      readOption(value.key, value, given);
    }
  }
  if (const TomlValue* keyframes = root.find("keyframe")) {
    if (keyframes->type != TomlValue::Type::list)
      keyframes->fail("keyframe must be written [[keyframe]]");
    for (const TomlValue& table : keyframes->items) readKeyframe(table, given);
  }
  header.options = Layer(given);
  return header;
}

std::string formatSceneHeader(const SceneHeader& header) {
  std::string text = fmt::format("{}version = {}\nbase = {}\n\n[options]\n", savedSceneComment,
                                 sceneFormatVersion, tomlString(header.base));
  std::vector<std::string> changes;
  for (const auto& [name, value] : header.options.texts()) {
    if (name == "at") {
      changes.push_back(tomlString(value));
    } else if (name != "keyframe" || value == notUsed) {
      text += fmt::format("{} = {}\n", name, tomlValue(value));
    }
  }
  if (!changes.empty()) text += fmt::format("at = [\n  {},\n]\n", fmt::join(changes, ",\n  "));
  const Keyframes keyframes = header.options.get<Keyframes>("keyframe").value_or(nullptr);
  for (std::string last; const auto& [time, change] : valuesOf(keyframes)) {
    if (std::exchange(last, time.text()) != time.text())
      text += fmt::format("\n[[keyframe]]\ntime = {}\n", tomlValue(last));
    text += fmt::format("{} = {}\n", change.name(), tomlValue(change.text()));
  }
  return text;
}

bool hasOwnComments(std::string_view text) {
  if (text.starts_with(savedSceneComment)) text.remove_prefix(savedSceneComment.size());
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (quote == 0 && text[i] == '#') return true;
    if (quote == '"' && text[i] == '\\') {
      ++i;
    } else if (quote == 0 ? text[i] == '"' || text[i] == '\'' : text[i] == quote) {
      quote = quote == 0 ? text[i] : '\0';
    }
  }
  return false;
}

}  // namespace lockstep
