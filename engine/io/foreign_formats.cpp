#include "engine/io/foreign_formats.hpp"

#include <fmt/core.h>

#include <array>

#include "engine/io/lammps/read.hpp"
#include "engine/io/toml/tree.hpp"
#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t anywhere = std::string_view::npos;

struct Signature {
  std::string_view bytes;
  std::size_t at;
  std::string_view format;
  std::string_view remedy = "save its bodies as CSV";
};

constexpr std::string_view unpack = "unpack it first";

// The first match wins, so formats based on zip or XML come before plain zip and XML.
constexpr auto signatures = std::to_array<Signature>({
    {"xl/workbook.", anywhere, "an Excel workbook"},
    {"xl/worksheets/", anywhere, "an Excel workbook"},
    {"mimetypeapplication/vnd.oasis.opendocument", 30, "an OpenDocument file"},
    {"\xd0\xcf\x11\xe0", 0, "an Excel or Word file"},
    {"\x93NUMPY", 0, "a NumPy array", "numpy.savetxt writes a table"},
    {".npy\x01\0"sv, anywhere, "a NumPy archive", "numpy.savetxt writes a table"},
    {"PK\x03\x04", 0, "a zip archive", unpack},
    {"ustar\0"sv, 257, "a tar archive", unpack},
    {"ustar  \0"sv, 257, "a tar archive", unpack},
    {"7z\xbc\xaf", 0, "a 7-Zip archive", unpack},
    {"Rar!\x1a", 0, "a RAR archive", unpack},
    {"1AY&SY", 4, "packed with bzip2", unpack},
    {"\xfd\x37zXZ", 0, "packed with xz", unpack},
    {"\x28\xb5\x2f\xfd", 0, "packed with zstd", unpack},
    {"\x04\x22\x4d\x18", 0, "packed with lz4", unpack},
    {"\x1f\x9d", 0, "packed with compress", unpack},
    {"\x1f\x8b\x08", 0, "packed with gzip twice", unpack},
    {"SIMPLE  =", 0, "a FITS file"},
    {"PAR1\x15", 0, "a Parquet file"},
    {"ARROW1\0"sv, 0, "an Arrow or Feather file"},
    {"SQLite format 3\0"sv, 0, "an SQLite database"},
    {"MATLAB 5.0 MAT-file", 0, "a MATLAB file"},
    {"CDF\x01", 0, "a NetCDF file"},
    {"CDF\x02", 0, "a NetCDF file"},
    {"\x80\x04\x95", 0, "a Python pickle"},
    {"\x80\x05\x95", 0, "a Python pickle"},
    {"RDX3\n", 0, "a file of R's objects", "write.csv writes a table"},
    {"X\n\0\0\0"sv, 0, "a file of R's objects", "write.csv writes a table"},
    {"%PDF-", 0, "a PDF document"},
    {"\x89PNG", 0, "a PNG picture"},
    {"\xff\xd8\xff", 0, "a JPEG picture"},
    {"\xff\xfe\0\0"sv, 0, "text in UTF-32", "save it as UTF-8"},
    {"REBOUND Binary File", 0, "a REBOUND archive"},
    {"(Particle", 0, "a Starlab snapshot"},
    {"Properties=species:", anywhere, "an extended XYZ file"},
    {"\nByte-by-byte Description of file", anywhere, "a table in the layout of CDS or the AAS"},
    {R"(\n$$SOE)", anywhere, "an answer of JPL Horizons in JSON", "ask for it with format=text"},
    {"<HEADER>", 0, "a table in HEASARC's TDAT format"},
    {"[[ ", 0, "a printed array", "numpy.savetxt writes a table"},
    {"\\begin{tabular}", anywhere, "a LaTeX table"},
    {"\\begin{deluxetable}", anywhere, "a LaTeX table"},
    {"# vtk DataFile", 0, "a VTK file"},
    {"<VTKFile", anywhere, "a VTK file"},
    {"\nend_header", anywhere, "a PLY mesh under another name", "end its name in .ply"},
    {"facet normal ", anywhere, "an STL mesh under another name", "end its name in .stl"},
    {"ISO-10303-21;", 0, "a STEP file", "export it as STL"},
    {"LammpS RestartT", 0, "a restart file of LAMMPS", "write_data gives a data file"},
    {"<VOTABLE", anywhere, "a VOTable"},
    {"<table", anywhere, "an HTML page"},
    {"<!DOCTYPE html", 0, "an HTML page"},
    {"<?xml", 0, "an XML file"},
    {"{\"", 0, "a JSON file"},
    {"{\n", 0, "a JSON file"},
    {"[{", 0, "a JSON file"},
    {"[\n", 0, "a JSON file"},
});

// Ignores a match in a comment, since a table may mention the format that it was converted from.
bool standsOutsideComments(std::string_view start, std::string_view bytes) {
  const std::size_t at = start.find(bytes);
  if (at == std::string_view::npos) return false;
  const std::size_t line = start.rfind('\n', at) + 1;
  return start.find('\0') != std::string_view::npos || start.find_first_of("#%!", line) != line;
}

// The headings identify a scene even if it has a syntax error.
bool looksLikeScene(std::string_view start) {
  for (const std::string_view heading : {"[[body]]", "[[system]]", "[options]"}) {
    if (standsOutsideComments(start, heading)) return true;
  }
  try {
    return !parseToml(start).items.empty();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void refuseForeignFormat(std::string_view start) {
  if (startsAsLammps(start)) {
    throw InputError(
        fmt::format("it is a {} of LAMMPS or LIGGGHTS, which has no walls or materials; name it as "
                    "the file of a [[packing]] in a scene file",
                    startsAsLammpsDump(start) ? "dump" : "data file"));
  }
  for (const auto& [bytes, at, format, remedy] : signatures) {
    if (at == anywhere ? standsOutsideComments(start, bytes)
                       : at < start.size() && start.substr(at).starts_with(bytes))
      throw InputError(fmt::format("it is {}, which Lockstep does not read; {}", format, remedy));
  }
  if (looksLikeScene(start)) {
    throw InputError(
        "it looks like a scene, which is known by its file's name and cannot come through a pipe; "
        "save it, and end its name in .toml");
  }
}

}  // namespace lockstep
