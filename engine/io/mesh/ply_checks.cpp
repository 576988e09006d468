// PLY's header declares elements and their properties, whose values follow as text or in binary.
// The clean copy is text.
#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/io/file/word_cursor.hpp"
#include "engine/io/mesh/mesh_tally.hpp"
#include "engine/io/table/numbers.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

struct PlyType {
  std::string_view name;
  std::string_view sizedName;
  std::size_t size;
  double (*read)(const char* bytes);
};

template <class Number>
constexpr PlyType plyType(std::string_view name, std::string_view sizedName) {
  return {name, sizedName, sizeof(Number), [](const char* bytes) {
            Number number{};
            std::memcpy(&number, bytes, sizeof number);
            return static_cast<double>(number);
          }};
}

constexpr std::array plyTypes{
    plyType<std::int8_t>("char", "int8"),    plyType<std::uint8_t>("uchar", "uint8"),
    plyType<std::int16_t>("short", "int16"), plyType<std::uint16_t>("ushort", "uint16"),
    plyType<std::int32_t>("int", "int32"),   plyType<std::uint32_t>("uint", "uint32"),
    plyType<std::int64_t>("long", "int64"),  plyType<std::uint64_t>("ulong", "uint64"),
    plyType<float>("float", "float32"),      plyType<double>("double", "float64")};

struct PlyProperty {
  std::string_view name;
  const PlyType* type;
  const PlyType* countType;  // null unless it is a list

  [[nodiscard]] bool listsCorners() const {
    return countType != nullptr && (name == "vertex_indices" || name == "vertex_index");
  }
};

struct PlyElement {
  std::string_view name;
  std::int64_t count;
  std::vector<PlyProperty> properties{};
};

class PlyChecker {
 public:
  PlyChecker(std::string_view bytes, MeshTally& tally) : cursor_(bytes), tally_(tally) {}

  std::string check() {
    readHeader();
    for (const PlyElement& element : elements_) {
      for (std::int64_t row = 0; row < element.count && !element.properties.empty(); ++row) {
        try {
          readRow(element);
        } catch (const InputError& error) {
          throw InputError(fmt::format("{:.40} {} of {}: {}", element.name, row + 1, element.count,
                                       error.what()));
        }
      }
    }
    if (isText_ ? word_ < cursor_.words().size() || cursor_.next()
                : rest_.find_first_not_of("\r\n") != std::string_view::npos)
      throw InputError("it holds more than its header announces");
    const std::string faces =
        fmt::format("element face {}\nproperty list int int vertex_indices\n", faceCount_);
    return fmt::format(
        "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
        "property float z\n{}end_header\n{}{}",
        tally_.vertices, faceCount_ > 0 ? faces : "", vertices_, faces_);
  }

 private:
  [[nodiscard]] const PlyType* typeAt(std::size_t at) const {
    for (const PlyType& type : plyTypes) {
      if (type.name == cursor_.word(at) || type.sizedName == cursor_.word(at)) return &type;
    }
    cursor_.fail(fmt::format("'{:.40}' is not a type of PLY", cursor_.word(at)));
  }

  void readHeader() {
    if (!cursor_.next() || (cursor_.word(0) != "ply" && cursor_.word(0) != "PLY"))
      throw InputError("it does not start with 'ply'");
    std::string_view format;
    while (cursor_.next() && cursor_.word(0) != "end_header") {
      if (cursor_.word(0) == "format") format = cursor_.word(1);
      if (cursor_.word(0) == "element")
        elements_.push_back({cursor_.word(1), cursor_.whole(2, "the count")});
      if (cursor_.word(0) != "property") continue;
      if (elements_.empty()) cursor_.fail("a property comes before any element");
      elements_.back().properties.push_back(cursor_.word(1) == "list"
                                                ? PlyProperty{cursor_.word(4), typeAt(3), typeAt(2)}
                                                : PlyProperty{cursor_.word(2), typeAt(1), nullptr});
    }
    if (cursor_.words().empty()) throw InputError("it is cut short, since it has no 'end_header'");
    isText_ = format == "ascii";
    isBigEndian_ = format == "binary_big_endian";
    if (!isText_ && !isBigEndian_ && format != "binary_little_endian")
      throw InputError("its format is not ascii, binary_little_endian or binary_big_endian");
    word_ = cursor_.words().size();
    rest_ = cursor_.rest();
    for (const PlyElement& element : elements_) checkElement(element);
  }

  void checkElement(const PlyElement& element) {
    const auto has = [&](std::string_view name) {
      return std::ranges::count(element.properties, name, &PlyProperty::name) == 1;
    };
    if (element.name == "vertex") {
      if (!has("x") || !has("y") || !has("z")) throw InputError("its vertices lack x, y or z");
      vertexCount_ = element.count;
      if (std::ranges::count(elements_, "vertex", &PlyElement::name) > 1)
        throw InputError("it has two elements named vertex");
    }
    if (element.name == "face" && element.count > 0 &&
        std::ranges::count_if(element.properties, &PlyProperty::listsCorners) != 1)
      throw InputError("its faces lack the list vertex_indices");
    if (element.name == "tristrips" && element.count > 0)
      throw InputError("it has triangle strips; export it with faces");
  }

  double value(const PlyType& type) {
    constexpr const char* cutShort = "the file ends here; it is cut short, or a count is wrong";
    if (isText_) {
      if (word_ == cursor_.words().size()) {
        if (!cursor_.next()) throw InputError(cutShort);
        word_ = 0;
      }
      return parseTableNumber(cursor_.word(word_++)).value_or(NAN);
    }
    if (rest_.size() < type.size) throw InputError(cutShort);
    std::array<char, sizeof(double)> bytes{};
    rest_.copy(bytes.data(), type.size);
    rest_.remove_prefix(type.size);
    if (isBigEndian_) std::reverse(bytes.begin(), bytes.begin() + type.size);
    return type.read(bytes.data());
  }

  std::int64_t index(const PlyType& type, std::int64_t end, std::string_view what) {
    const double number = value(type);
    if (number >= 0 && number < static_cast<double>(end) && number == std::floor(number))
      return static_cast<std::int64_t>(number);
    throw InputError(fmt::format("{} is {}, which is not from 0 to {}", what, number, end - 1));
  }

  void readList(const PlyProperty& property, bool isFace) {
    const std::int64_t count = index(*property.countType, INT32_MAX, "the length of a list");
    if (!isFace) {
      for (std::int64_t i = 0; i < count; ++i) value(*property.type);
      return;
    }
    tally_.addFace(count);
    ++faceCount_;
    faces_ += std::to_string(count);
    for (std::int64_t i = 0; i < count; ++i) {
      fmt::format_to(std::back_inserter(faces_), FMT_COMPILE(" {}"),
                     index(*property.type, vertexCount_, "a vertex's number"));
    }
    faces_ += '\n';
  }

  void readRow(const PlyElement& element) {
    Vec3d vertex{NAN, NAN, NAN};
    for (const PlyProperty& property : element.properties) {
      if (property.countType != nullptr) {
        readList(property, element.name == "face" && property.listsCorners());
        continue;
      }
      const double number = value(*property.type);
      if (property.name == "x") vertex.x = number;
      if (property.name == "y") vertex.y = number;
      if (property.name == "z") vertex.z = number;
    }
    // A wrong count would otherwise shift the values that follow.
    if (isText_ && word_ < cursor_.words().size())
      cursor_.fail("it has more values than the header declares");
    if (element.name != "vertex") return;
    const auto [x, y, z] = tally_.addVertex(vertex);
    fmt::format_to(std::back_inserter(vertices_), FMT_COMPILE("{} {} {}\n"), x, y, z);
  }

  WordCursor cursor_;
  MeshTally& tally_;
  std::vector<PlyElement> elements_;
  bool isText_ = true;
  bool isBigEndian_ = false;
  std::size_t word_ = 0;   // the next of the cursor's, in text
  std::string_view rest_;  // in binary
  std::int64_t vertexCount_ = 0;
  std::int64_t faceCount_ = 0;
  std::string vertices_;
  std::string faces_;
};

}  // namespace

std::string checkPly(std::string_view bytes, MeshTally& tally) {
  return PlyChecker(bytes, tally).check();
}

}  // namespace lockstep
