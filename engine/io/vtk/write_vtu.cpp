// VTK's XML format for an unstructured grid. The arrays are in base64, because a ParaView that is
// built with a later Expat than its own cannot read raw bytes after the XML.
#include <fmt/core.h>

#include <bit>
#include <span>

#include "engine/io/file/files.hpp"
#include "engine/io/snapshot_formats.hpp"
#include "engine/io/vtk/grid.hpp"

namespace lockstep {
namespace {

void writeBase64(std::ostream& out, std::span<const std::byte> bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    unsigned bits = 0;
    for (std::size_t i = 0; i < count; ++i)
      bits |= std::to_integer<unsigned>(bytes[first + i]) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=';
    if (text.size() >= writeBufferBytes) drain(text, out);
  }
  drain(text, out);
}

void writeDataArray(std::ostream& out, const VtkArray& array, std::string_view name,
                    std::size_t skipped = 0) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::array types{"UInt8", "Int32", "Int64", "Float32", "Float64"};
  out << fmt::format(R"(<DataArray type="{}" Name="{}" NumberOfComponents="{}" format="binary">)",
                     types.at(array.values.index()), name, array.width);
  const std::span<const std::byte> bytes = std::visit(
      [&](const auto& values) { return std::as_bytes(std::span(values).subspan(skipped)); },
      array.values);
  // The size comes first, in the same stream. One more byte completes its last group of three.
  const auto size = std::bit_cast<std::array<std::byte, 8>>(std::uint64_t{bytes.size()});
  std::vector start(size.begin(), size.end());
  if (!bytes.empty()) start.push_back(bytes.front());
  writeBase64(out, start);
  writeBase64(out, bytes.subspan(start.size() - size.size()));
  out << "</DataArray>\n";
}

}  // namespace

std::vector<std::string> writeVtu(const std::filesystem::path& path, const Snapshot& snapshot) {
  const VtkGrid grid = vtkGridOf(snapshot.world);
  replaceFile(path, [&](std::ostream& out) {
    // ParaView takes the times of a series from each file's TimeValue.
    out << fmt::format(R"(<?xml version="1.0"?>
<!-- {} -->
<VTKFile type="UnstructuredGrid" version="1.0" byte_order="LittleEndian" header_type="UInt64">
<UnstructuredGrid>
<FieldData>
<DataArray type="Float64" Name="TimeValue" NumberOfTuples="1" format="ascii">{}</DataArray>
</FieldData>
<Piece NumberOfPoints="{}" NumberOfCells="{}">
<PointData>
)",
                       textOf(snapshot.mark), snapshot.world.time, grid.points.rows(),
                       grid.types.rows());
    for (const VtkArray& array : grid.pointData) writeDataArray(out, array, array.name);
    out << "</PointData>\n<CellData>\n";
    for (const VtkArray& array : grid.cellData) writeDataArray(out, array, array.name);
    out << "</CellData>\n<Points>\n";
    writeDataArray(out, grid.points, "Points");
    out << "</Points>\n<Cells>\n";
    writeDataArray(out, grid.connectivity, "connectivity");
    writeDataArray(out, grid.offsets, "offsets", 1);
    writeDataArray(out, grid.types, "types");
    out << "</Cells>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>\n";
  });
  return {};
}

}  // namespace lockstep
