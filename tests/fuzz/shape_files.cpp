// Meshes and packings. The input is the file's bytes.
#include <fmt/core.h>

#include "engine/io/mesh/mesh_file.hpp"
#include "engine/io/packing/packing.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/inputs.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/mesh_bytes.hpp"

namespace lockstep::fuzz {
namespace {

bool acceptsScene(const std::string& text) {
  put("shapes.toml", text);
  return accepts([] { loadAndStep("shapes.toml"); });
}

}  // namespace

Target meshTarget() {
  const auto run = [](std::string_view input) {
    bool isAccepted = false;
    for (const char* name : {"mesh.stl", "mesh.obj", "mesh.ply"}) {
      put(name, input);
      acceptsScene(fmt::format("[[hull]]\nfile = '{}'\nmass = 1\n", name));
      isAccepted |= accepts([&] {
        const MeshFile file = readMeshFile(name);
        check(areaOf(*file.surface.mesh) > 0 && isFinite(file.origin), "a mesh has an area");
        check(std::isfinite(volumeOf(*file.surface.mesh).value_or(0)), "a volume is finite");
        acceptsScene(fmt::format(
            "[[mesh]]\nfile = '{}'\n[[sphere]]\nposition = [0, 0, 0]\nradius = 1\nmass = 1\n",
            name));
      });
    }
    return isAccepted;
  };
  const test::FacetedSolid prism = test::lShapedPrism();
  const test::FacetedSolid corner = test::tetrahedronAt({});
  return {run,
          {test::asciiStlOf(corner), test::binaryStlOf(corner), test::objOf(prism),
           test::plyOf(prism, "ascii"), test::plyOf(prism, "binary_big_endian"),
           "mtllib none.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nf -3//1 -2//1 \\\n-1//1\n"}};
}

Target packingTarget() {
  const auto run = [](std::string_view input) {
    put("spheres.txt", input);
    return accepts([] {
      const Packing packing = readPacking("spheres.txt");
      check(packing.world.count() > 0, "a packing has solids");
      accepts([] { readPacking("spheres.txt", {.frame = 0, .columns = "id,x,y,z,diameter"}); });
      acceptsScene(fmt::format("[[packing]]\nfile = 'spheres.txt'\n{}",
                               packing.hasRadii ? "" : "radius = 1\n"));
      acceptsScene("[[compound]]\nfile = 'spheres.txt'\nmass = 1\n");
    });
  };
  const std::string box = "0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n";
  const std::string frame = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS ";
  return {
      run,
      {"Title, units = si\n2 atoms\n" + box +
           "Atoms # sphere\n2 1 1 9 0 0 0 0 0 1\n1 2 1 9 3 0 0 0 0 0\n"
           "Velocities\n1 1 0 0 0 0 2\n2 0 0 0 0 0 0\n",
       "Title\n1 atoms\n" + box + "1 0 0 xy xz yz\nMasses\n1 2.5\nAtoms\n1 1 0 0 0\n",
       "ITEM: UNITS\ncgs\n" + frame +
           "pp pp ff\n0 9\n0 9\n0 9\nITEM: ATOMS id xu yu zu radius mass\n1 12 0 0 1 2\n" + frame +
           "xy xz yz pp pp pp\n0 9 1\n0 9 0\n0 9 0\nITEM: ATOMS xsu ysu zsu diameter\n2 0 0 1\n",
       "# A clump\n0 0 0 1\n3 0 0 0.5\n", "x [mm];y [mm];z [mm];radius_mm\n0;0;0;1,5\n",
       "x,y,z,mass,qw,qx,qy,qz,shape,radius,hx,hy,hz\n0,0,0,1,1,0,0,0,box,0,1,2,3\n"}};
}

}  // namespace lockstep::fuzz
