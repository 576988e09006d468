// VTKHDF 2.0: an unstructured grid, with its time.
#include "engine/io/hdf5/hdf5.hpp"
#include "engine/io/snapshot_formats.hpp"
#include "engine/io/vtk/grid.hpp"

namespace lockstep {
namespace {

// The array must last until the file is saved.
void addVtkArray(Hdf5Writer& file, const std::string& group, const VtkArray& array) {
  using enum Hdf5Number;
  constexpr std::array types{uint8, int32, int64, float32, float64};
  const Hdf5Rows rows{group + array.name, array.rows(), array.width};
  const auto add = [&]<class Number>(const std::vector<Number>& values) {
    auto fill = [next = values.begin()](auto block) mutable {
      next = std::ranges::copy_n(next, std::ssize(block), block.begin()).in;
    };
    if constexpr (std::is_integral_v<Number>) {
      file.addSignedIntegers(rows, types.at(array.values.index()), fill);
    } else {
      file.addRows(rows, types.at(array.values.index()), fill);
    }
  };
  std::visit(add, array.values);
}

}  // namespace

std::vector<std::string> writeVtkHdf(const std::filesystem::path& path, const Snapshot& snapshot) {
  const VtkGrid grid = vtkGridOf(snapshot.world);
  Hdf5Writer file;
  file.addAttribute("/VTKHDF", "Version", std::array{2.0, 0.0}, Hdf5Number::int64);
  file.addTextAttribute("/VTKHDF", "Type", "UnstructuredGrid");
  file.add("/VTKHDF/NumberOfPoints", static_cast<int>(grid.points.rows()));
  file.add("/VTKHDF/NumberOfCells", static_cast<int>(grid.types.rows()));
  file.add("/VTKHDF/NumberOfConnectivityIds", static_cast<int>(grid.connectivity.rows()));
  for (const VtkArray* array : {&grid.points, &grid.connectivity, &grid.offsets, &grid.types})
    addVtkArray(file, "/VTKHDF/", *array);

  // VTK ignores the time of a lone step. So there are two at the same time, which share their data.
  const std::string steps = "/VTKHDF/Steps";
  constexpr std::array atStart{0, 0};
  file.addAttribute(steps, "NSteps", 2, Hdf5Number::int32);
  file.add(steps + "/Values", std::array{snapshot.world.time, snapshot.world.time});
  file.add(steps + "/NumberOfParts", std::array{1, 1});
  for (const char* name : {"Part", "Point", "Cell", "ConnectivityId"})
    file.add(steps + "/" + name + "Offsets", atStart);
  for (const VtkArray& array : grid.pointData) {
    addVtkArray(file, "/VTKHDF/PointData/", array);
    file.add(steps + "/PointDataOffsets/" + array.name, atStart);
  }
  for (const VtkArray& array : grid.cellData) {
    addVtkArray(file, "/VTKHDF/CellData/", array);
    file.add(steps + "/CellDataOffsets/" + array.name, atStart);
  }
  file.addText(runMarkDataset, textOf(snapshot.mark));
  file.save(path);
  return {};
}

}  // namespace lockstep
