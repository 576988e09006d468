// STL lists triangles, as text or as records of 50 bytes. The clean copy is binary.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "engine/io/file/files.hpp"
#include "engine/io/file/word_cursor.hpp"
#include "engine/io/mesh/mesh_tally.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t stlTitleBytes = 80;
constexpr std::size_t stlHeaderBytes = 84;
constexpr std::size_t stlRecordBytes = 50;
using StlPoint = std::array<float, 3>;

// A record has a normal, which is not used, the corners, and two spare bytes.
void addStlTriangle(std::string& clean, const std::array<Vec3d, 3>& corners, MeshTally& tally) {
  std::array<char, stlRecordBytes> record{};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto [x, y, z] = tally.addVertex(corners.at(i));
    const StlPoint point{x, y, z};
    std::memcpy(&record.at((i + 1) * sizeof point), &point, sizeof point);
  }
  tally.addFace(corners.size());
  clean.append(record.data(), record.size());
}

void checkBinaryStl(std::string_view bytes, std::string& clean, MeshTally& tally) {
  if (bytes.size() < stlHeaderBytes)
    throw InputError("it is too short for a binary STL, and does not start with 'solid'");
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[stlTitleBytes], sizeof count);
  const std::size_t size = stlHeaderBytes + stlRecordBytes * count;
  // Some programs pad the end, by less than a record.
  if (bytes.size() < size || bytes.size() >= size + stlRecordBytes) {
    throw InputError(fmt::format(
        "as a binary STL it announces {} triangles, which take {} bytes, but it has {}{}", count,
        size, bytes.size(), bytes.size() < size ? "; it may be cut short" : ""));
  }
  for (std::size_t at = stlHeaderBytes; at < size; at += stlRecordBytes) {
    std::array<StlPoint, 4> p{};
    std::memcpy(&p, &bytes[at], sizeof p);
    const auto corner = [&](std::size_t i) { return Vec3d{p.at(i)[0], p.at(i)[1], p.at(i)[2]}; };
    addStlTriangle(clean, {corner(1), corner(2), corner(3)}, tally);
  }
}

void checkAsciiStl(WordCursor cursor, std::string& clean, MeshTally& tally) {
  bool isOpen = false;
  std::vector<Vec3d> corners;
  do {
    for (std::size_t at = 0; at < cursor.words().size(); ++at) {
      const std::string word = lowerCase(cursor.word(at));
      if (word == "vertex") {
        corners.push_back(
            {cursor.finite(at + 1, "x"), cursor.finite(at + 2, "y"), cursor.finite(at + 3, "z")});
        at += 3;
      } else if (word == "endfacet" || (word == "facet" && !corners.empty())) {
        if (corners.size() != 3)
          cursor.fail(fmt::format("a facet has {} vertices, and not 3", corners.size()));
        addStlTriangle(clean, {corners[0], corners[1], corners[2]}, tally);
        corners.clear();
      } else if (word == "normal") {
        at += 3;
      } else if (word == "solid" || word == "color" || word.starts_with("endsolid") ||
                 (word == "end" && lowerCase(cursor.word(at + 1)) == "solid")) {
        // The rest of the line is a name.
        if (!corners.empty()) cursor.fail("a facet lacks its 'endfacet'");
        isOpen = !word.starts_with("end");
        break;
      } else if (word == "facet") {
        isOpen = true;
      } else if (word != "outer" && word != "loop" && word != "endloop") {
        cursor.fail(fmt::format("'{:.40}' is not a word of STL{}", cursor.word(at),
                                cursor.rest().empty() ? "; it may be cut short" : ""));
      }
    }
  } while (cursor.next());
  if (isOpen || !corners.empty()) cursor.fail("it is cut short, since it lacks its 'endsolid'");
}

}  // namespace

std::string checkStl(std::string_view bytes, MeshTally& tally) {
  std::string clean(stlHeaderBytes, '\0');
  // A binary file's title may also start with "solid", but its count has a byte that no text has.
  const bool isText = std::ranges::none_of(bytes.substr(0, stlHeaderBytes + stlRecordBytes),
                                           [](char letter) { return letter >= 0 && letter < 2; });
  WordCursor cursor(isText ? bytes : "");
  if (cursor.next() && lowerCase(cursor.word(0)) == "solid") {
    checkAsciiStl(cursor, clean, tally);
  } else if (isText) {
    throw InputError("it is text, but does not start with 'solid' as an STL does");
  } else {
    checkBinaryStl(bytes, clean, tally);
  }
  if (tally.triangles == 0) throw InputError("it has no triangles");
  const auto count = static_cast<std::uint32_t>(tally.triangles);
  std::memcpy(&clean[stlTitleBytes], &count, sizeof count);
  return clean;
}

}  // namespace lockstep
