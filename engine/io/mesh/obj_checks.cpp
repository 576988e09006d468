// OBJ has a statement on each line. The clean copy names no material, so no other file is opened.
#include <fmt/compile.h>

#include <algorithm>

#include "engine/io/file/word_cursor.hpp"
#include "engine/io/mesh/mesh_tally.hpp"
#include "engine/io/table/numbers.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// The corners of the face on this line, and on those that a backslash joins to it. Each is a
// vertex's number, from 1 or back from the last so far, and may go on with /texture/normal.
std::vector<std::int64_t> readObjFace(WordCursor& cursor, std::int64_t vertices) {
  std::vector<std::int64_t> corners;
  for (std::size_t at = 1; at < cursor.words().size(); ++at) {
    std::string_view word = cursor.word(at);
    const bool goesOn = word.ends_with('\\') && at + 1 == cursor.words().size();
    if (goesOn) word.remove_suffix(1);
    if (!word.empty()) {
      const std::int64_t index = parseTableInteger(word.substr(0, word.find('/'))).value_or(0);
      if (index == 0 || index < -vertices)
        cursor.fail(fmt::format("'{:.40}' is not the number of a vertex; they count from 1", word));
      corners.push_back(index < 0 ? vertices + 1 + index : index);
    }
    if (goesOn && !cursor.next()) cursor.fail("it is cut short within a face");
    if (goesOn) at = SIZE_MAX;
  }
  return corners;
}

}  // namespace

std::string checkObj(std::string_view bytes, MeshTally& tally) {
  if (bytes.find('\0') != std::string_view::npos)
    throw InputError("it has a zero byte, so it is not text as a Wavefront OBJ is");
  std::string vertices;
  std::string faces;
  std::pair<std::int64_t, std::int64_t> highest{};  // vertex, and the line that names it
  for (WordCursor cursor(bytes); cursor.next();) {
    const std::string_view keyword = cursor.word(0);
    if (keyword == "v") {
      const auto [x, y, z] =
          tally.addVertex({cursor.finite(1, "x"), cursor.finite(2, "y"), cursor.finite(3, "z")});
      fmt::format_to(std::back_inserter(vertices), FMT_COMPILE("v {} {} {}\n"), x, y, z);
    } else if (keyword == "f") {
      const std::vector corners = readObjFace(cursor, static_cast<std::int64_t>(tally.vertices));
      try {
        tally.addFace(corners.size());
      } catch (const InputError& error) {
        cursor.fail(error.what());
      }
      if (std::ranges::max(corners) > highest.first)
        highest = {std::ranges::max(corners), cursor.line()};
      faces += 'f';
      for (const std::int64_t corner : corners)
        fmt::format_to(std::back_inserter(faces), FMT_COMPILE(" {}"), corner);
      faces += '\n';
    } else if (keyword == "surf") {
      cursor.fail("it has a free-form surface; export it as polygons");
    } else if (keyword.front() < 'a' || keyword.front() > 'z' ||
               (keyword.size() > 1 && (keyword[0] == 'v' || keyword[0] == 'f') &&
                isNumber(keyword.substr(1)))) {
      cursor.fail(fmt::format("'{:.40}' is not a statement of OBJ", keyword));
    }
  }
  if (std::cmp_greater(highest.first, tally.vertices)) {
    throw InputError(fmt::format("line {}: a face has the vertex {}, but there are only {}",
                                 highest.second, highest.first, tally.vertices));
  }
  // assimp refuses a very short file.
  return "# Vertices and faces\n" + vertices + faces;
}

}  // namespace lockstep
