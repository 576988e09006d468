// The edits that `at` takes, and so that scene files and checkpoints may hold.
#include "engine/engine.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/targets.hpp"

namespace lockstep::fuzz {
namespace {

// A small scene's name, and then a line for each VERB=TABLE.
bool runEdits(std::string_view input) {
  static Platforms platforms;
  const std::vector<std::string_view> lines = split(input, "\n");
  // They would only take time.
  const auto isLarge = [](std::string_view line) {
    const auto has = [&](std::string_view word) {
      return line.find(word) != std::string_view::npos;
    };
    return has("count") || (has("system") && !has("bodies = 9,"));
  };
  if (lines.empty() || (lines[0] != "cradle" && lines[0] != "figure8") ||
      std::ranges::any_of(lines, isLarge))
    return false;
  Engine engine(platforms, loadScene(std::string(lines[0]), {{"backend", "cpu"}, {"threads", "1"}},
                                     platforms));
  bool acceptsAll = true;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const std::size_t equals = line.find('=');
    const int before = engine.world().count();
    const bool isMade = accepts(
        [&] { engine.makeHappen(eventOf(line.substr(0, equals), line.substr(equals + 1))); });
    check(isMade || engine.world().count() == before, "an edit that is refused changes nothing");
    checkWorld(engine.currentWorld());
    acceptsAll = acceptsAll && isMade;
  }
  return acceptsAll;
}

}  // namespace

Target editsTarget() {
  return {
      runEdits,
      {"cradle\nadd={ plane = { point = [0, 0, -9], normal = [0, 0, 1], name = \"floor\" } }\n"
       "copy={ wall = \"floor\", point = [0, 0, -8] }\nchange={ wall = \"floor\", normal = [0, 1, "
       "9] }\n"
       "remove={ wall = \"floor\" }\nchange={ gravity = [0, 0, -1], friction = 0.3, material = 0 }",
       "cradle\nhold={ body = 1, position = [0, 0, 1], duration = 0.1 }\nrelease={}\n"
       "stir={ position = [0, 0, 0], radius = 9, velocity = [1, 0, 0] }\nremove={ body = 0 }\n"
       "change={ body = 2, grow = 2, mass = 3, rotation = [0, 0, 9] }\ncopy={ body = 2, position = "
       "[0, 3, 0] }\n"
       "add={ box = { position = [4, 0, 0], half_extents = [1, 1, 1], density = 9, friction = 1 } "
       "}",
       "figure8\nadd={ body = { mass = 1, position = [4, 0, 0], name = \"a\" } }\nrefresh={}\n"
       "add={ system = { scene = \"plummer\", bodies = 9, offset = [9, 0, 0] } }\nland={ until = "
       "1e-9 }\n"
       "change={ body = \"a\", velocity = [0, 1, 0] }"}};
}

}  // namespace lockstep::fuzz
