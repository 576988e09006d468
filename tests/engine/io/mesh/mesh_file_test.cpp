#include "engine/io/mesh/mesh_file.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <regex>

#include "engine/io/mesh/polygons.hpp"
#include "tests/support/mesh_bytes.hpp"
#include "tests/support/scene_runs.hpp"

namespace lockstep::test {
namespace {

class MeshFiles : public InScratchFolder {
 protected:
  // Beside the files that it names.
  static RunSpec sceneHere(std::string_view text) {
    write("scene.toml", text);
    return readScene("scene.toml");
  }

  static std::string with(const std::string& text, const char* pattern, const char* replacement) {
    return std::regex_replace(text, std::regex(pattern), replacement);
  }

  static void expectSolid(const std::string& name, const std::string& bytes, double area,
                          double volume) {
    SCOPED_TRACE(bytes);
    write(name, bytes);
    const auto [mesh, scale] = readMeshFile(name).surface;
    EXPECT_TRUE(isWatertight(*mesh));
    EXPECT_NEAR(scale * scale * areaOf(*mesh), area, 1e-6 * area);
    EXPECT_NEAR(std::pow(scale, 3) * volumeOf(*mesh).value_or(0), volume, 1e-6 * volume);
  }
  static void expectTetrahedron(const std::string& name, const std::string& bytes) {
    expectSolid(name, bytes, 1.5 + std::sqrt(0.75), 1.0 / 6);
  }

  static std::string refusal(const std::string& name, const std::string& bytes) {
    write(name, bytes);
    return failureOf([&] { readMeshFile(name); });
  }

  const FacetedSolid corner_ = tetrahedronAt({});
};

TEST_F(MeshFiles, StlIsReadAsProgramsWriteIt) {
  const std::string text = asciiStlOf(corner_);
  std::string shouted = text;
  std::ranges::transform(text, shouted.begin(), [](char letter) { return std::toupper(letter); });
  for (const std::string& bytes :
       {text, shouted, "\xEF\xBB\xBF" + with(text, "\n", "\r\n"), with(text, "\n", "\r"),
        with(text, "normal 0 0 0", "normal nan -1.IND00 nan"), with(text, " 1\n", " +1.0E+00\n"),
        with(text, "endfacet\n facet", "endfacet\nendsolid\nsolid \u00e9 vertex\nfacet"),
        text + text, binaryStlOf(corner_), binaryStlOf(corner_) + "\n"})
    expectTetrahedron("PART.STL", bytes);
}

TEST_F(MeshFiles, ObjAndPlyAreReadAsProgramsWriteThem) {
  const std::string obj = objOf(lShapedPrism());
  write("other.mtl", "newmtl a\n");
  for (const std::string& bytes :
       {obj, "mtllib missing.mtl\nusemtl a\no one\n" + with(obj, "\nf", "\ng part\ns off\nf"),
        with(obj, "(f \\d+) (\\d+)", "$1//1 \\\n$2/1/1"), with(obj, "\n", " # a note\r\n"),
        with(obj, "(v .*)", "$1 0.5 0.5 0.5"), obj + "l 1 9\np 1\nf 1 1 2\n"})
    expectSolid("a.obj", bytes, 14, 3);
  expectTetrahedron("a.obj", with(objOf(corner_), "f 2 3 4", "f -3 -2 -1"));
  const std::vector read = filesReadBy([] {
    write("a.obj", "mtllib other.mtl\n" + objOf(lShapedPrism()));
    readMeshFile("a.obj");
  });
  EXPECT_EQ(read.size(), 1);
  for (const char* format : {"ascii", "binary_little_endian", "binary_big_endian"})
    expectSolid("a.ply", plyOf(lShapedPrism(), format), 14, 3);
  expectSolid("a.ply", with(plyOf(lShapedPrism(), "ascii"), "\n", "\r\n"), 14, 3);
}

TEST_F(MeshFiles, SliversAndRoundedCopiesLeaveItClosed) {
  const std::string split = with(objOf(corner_), "f 1 2 3", "v 0.5 0 0\nf 1 5 3\nf 5 2 3");
  expectTetrahedron("a.obj", split + "f 1 5 2\n");
  expectTetrahedron("a.obj", with(objOf(corner_), "f 1 2 3", "v 1e-7 -1e-7 -1e-7\nf 5 2 3"));
  write("a.obj", with(split, "v 0.5 0 0", "v 0.5 5e-7 0"));
  const SizedMesh cracked = readMeshFile("a.obj").surface;
  EXPECT_FALSE(isWatertight(*cracked.mesh));
  EXPECT_TRUE(volumeOf(*cracked.mesh));
}

TEST(Polygons, AreCoveredOnceFromAnyCorner) {
  using Outline = std::vector<std::pair<double, double>>;
  for (auto [outline, area] : std::initializer_list<std::pair<Outline, double>>{
           {{{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}, 3},
           {{{0, 0}, {2, 1}, {0, 2}, {0.5, 1}}, 1.5},
           {{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 1}, {2, 1}, {1, 1}, {1, 2}, {1, 3}, {0, 3}}, 5},
           {{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8}}) {
    for (std::size_t turn = 0; turn < 4 * outline.size(); ++turn) {
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
      if (turn % outline.size() == 0) std::ranges::reverse(outline);
      const Vec3d up = turn < 2 * outline.size() ? Vec3d{0, 1, 0} : Vec3d{0, 0.6, 0.8};
      TriangleSoup soup;
      std::vector<int> corners;
      for (const auto& [x, y] : outline) {
        corners.push_back(static_cast<int>(corners.size()));
        soup.vertices.push_back((Vec3d{x, 0, 0} + y * up).as<float>().as<double>());
      }
      addPolygon(soup, corners);
      const auto [mesh, scale] = meshFrom(soup);
      EXPECT_NEAR(scale * scale * areaOf(*mesh), area, 1e-5) << turn;
    }
  }
}

TEST_F(MeshFiles, AMeshFarFromTheOriginKeepsItsDigitsAndItsPlace) {
  const FacetedSolid far = tetrahedronAt({5e6 + 0.1, -4e7, 0.3});
  expectTetrahedron("a.stl", asciiStlOf(far));
  expectTetrahedron("a.ply", plyOf(far, "binary_little_endian"));
  expectTetrahedron("a.obj", objOf(far));
  const World world =
      sceneHere(
          "[[hull]]\nfile = 'a.obj'\nmass = 1\n[[mesh]]\nfile = 'a.obj'\nscale = 2\n"
          "rotation = [0, 0, 180]\nposition = [1e7, -8e7, 0]\n")
          .world;
  EXPECT_LT(length(world.bodies[0].position - Vec3d{5e6 + 0.35, -4e7 + 0.25, 0.55}), 1e-6);
  EXPECT_LT(length(world.walls[0].point - Vec3d{-1.2, -1, 1.6}), 1e-6);
}

TEST_F(MeshFiles, ACloudOfPointsMakesAHullButNoWall) {
  const FacetedSolid cloud{corner_.vertices, {}};
  for (const auto& [name, bytes] :
       {std::pair{"a.obj", objOf(cloud)}, {"a.ply", plyOf(cloud, "ascii")}}) {
    EXPECT_THAT(refusal(name, bytes), HasSubstr("it has no faces"));
    EXPECT_NEAR(totalMass(sceneHere(fmt::format("[[hull]]\nfile = '{}'\ndensity = 6", name)).world),
                1, 1e-9);
  }
}

TEST_F(MeshFiles, BrokenOnesAreRefusedWithTheCause) {
  const std::string stl = asciiStlOf(corner_);
  const std::string obj = objOf(corner_);
  const std::string ply = plyOf(corner_, "ascii");
  const std::string binary = binaryStlOf(corner_);
  for (const auto& [name, bytes, cause] : std::initializer_list<std::array<std::string, 3>>{
           {"a.stl", "", "a.stl: it is empty"},
           {"a.stl", "solid a\nendsolid a\n", "it has no triangles"},
           {"a.stl", "<html></html>", "does not start with 'solid'"},
           {"a.stl", with(stl, "vertex 0 0 1", "vertex 0 nan 1"), "line 13: y is 'nan'"},
           {"a.stl", with(stl, "vertex 0 0 1", ""), "line 15: a facet has 2 vertices"},
           {"a.stl", binary + binary, "announces 4 triangles"},
           {"a.stl", std::string(binary).replace(80, 4, "\xff\xff\xff\xff"),
            "4294967295 triangles"},
           {"a.stl", binaryStlOf(tetrahedronAt({0, NAN, 0})), "vertex 1 is not finite"},
           {"a.obj", obj + "f 1 2 5\n", "line 9: a face has the vertex 5, but there are only 4"},
           {"a.obj", obj + "f 0 1 2\n", "line 9: '0' is not the number of a vertex"},
           {"a.obj", obj + "f 1 2 -5\n", "'-5' is not the number of a vertex"},
           {"a.obj", obj + "f 1 2", "line 9: a face has 2 corners"},
           {"a.obj", obj + "v 1 2", "line 9: it ends before z"},
           {"a.obj", obj + "v 1e30 0 0", "more than 1e18"},
           {"a.obj", obj + "surf 0 1 0 1 1 2 3 4", "free-form"},
           {"a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "no triangle with any area"},
           {"a.obj", "# nothing\n", "it has no vertices"},
           {"a.obj", binary, "not text"},
           {"a.ply", with(ply, "face 4", "face 3"), "more than its header announces"},
           {"a.ply", with(ply, "face 4", "face 4000000000"), "face 5 of 4000000000: the file ends"},
           {"a.ply", with(ply, "vertex 4", "vertex -4"), "line 4: the count is '-4'"},
           {"a.ply", with(ply, "3 1 2 3", "3 1 2 4"), "face 4 of 4: a vertex's number is 4"},
           {"a.ply", with(ply, "double z", "double w"), "lack x, y or z"},
           {"a.step", stl, "must end in .stl, .obj or .ply"}})
    EXPECT_THAT(refusal(name, bytes), HasSubstr(cause));
}

TEST_F(MeshFiles, OneThatIsCutShortAnywhereIsRefused) {
  const std::string stl = asciiStlOf(corner_);
  const std::string ply = plyOf(corner_, "ascii");
  for (const auto& [name, bytes] : {std::pair{"a.stl", stl.substr(0, stl.rfind(" part"))},
                                    {"a.stl", binaryStlOf(corner_)},
                                    {"a.ply", ply.substr(0, ply.size() - 2)},
                                    {"a.ply", plyOf(corner_, "binary_big_endian")}}) {
    for (std::size_t size = 0; size < bytes.size(); size += size + 9 < bytes.size() ? 3 : 1)
      EXPECT_THAT(refusal(name, bytes.substr(0, size)), testing::StartsWith(name)) << size;
  }
}

constexpr const char* withoutRealMeshes =
    "LOCKSTEP_TEST_DATA does not name a folder of outside data";

std::string realMesh(std::string_view name) {
  const char* const folder = std::getenv("LOCKSTEP_TEST_DATA");
  return folder != nullptr ? fmt::format("{}/meshes/{}", folder, name) : "";
}

TEST_F(MeshFiles, InfoMeasuresRealOnes) {
  if (realMesh("").empty()) GTEST_SKIP() << withoutRealMeshes;
  for (const auto& [name, triangles, area, volume] :
       {std::tuple{"drum_binary.stl", 5760, 145140.995, 659726.094},
        {"funnel.obj", 532, 378897.916, 924087.777},
        {"hourglass.obj", 1280, 4928.05445, 0},
        {"internal_mixer.obj", 2892, 7.20557696, 0},
        {"chute_ascii.stl", 1616, 0.146323164, 0},
        {"ryugu.obj", 5932, 2.69748966, 0.376881305}}) {
    const auto facts = nlohmann::json::parse(shell("$L info --json " + realMesh(name)).out);
    EXPECT_EQ(facts.at("triangles"), triangles) << name;
    EXPECT_NEAR(facts.at("area").get<double>(), area, 1e-7 * area) << name;
    EXPECT_EQ(facts.at("closed"), volume > 0) << name;
    EXPECT_NEAR(facts.value("volume", 0.0), volume, 1e-7 * volume) << name;
  }
}

TEST_F(MeshFiles, RubbleAndGrainsFillTheShapeOfRyugu) {
  const std::string path = realMesh("ryugu.obj");
  if (path.empty()) GTEST_SKIP() << withoutRealMeshes;
  const auto [mesh, scale] = readMeshFile(path).surface;
  for (const std::string table : {"[[rubble]]", "[[fill]]\nradius = 20"}) {
    const World world =
        sceneHere(fmt::format("[options]\nunits = 'si'\n{}\ncount = 2000\ndensity = 1\n"
                              "mesh = {{ file = '{}', scale = '1 km' }}\n",
                              table, path))
            .world;
    ASSERT_EQ(world.count(), 2000);
    for (int i = 0; i < world.count(); ++i) {
      const Vec3d point = (1e-3 / scale) * world.bodies[i].position;
      const double height = mesh->encloses(point) ? 0 : 1e3 * scale * mesh->distanceTo(point, 1);
      ASSERT_LT(height, world.rigidBodies[i].shape.radius) << table;
    }
    EXPECT_LT(length(centerOfMass(world)), 20);
    if (table == "[[rubble]]") {
      EXPECT_NEAR(totalMass(world) / 0.376881305e9, 0.58, 0.02);
    }
  }
}

class RealMeshes : public WithScenes {
 protected:
  static bool crosses(const TriangleMesh& mesh, Vec3d from, Vec3d to) {
    const Vec3d path = to - from;
    bool found = false;
    mesh.view().forEachNear(from, length(path), [&](Vec3d a, Vec3d b, Vec3d c) {
      const Vec3d normal = cross(b - a, c - a);
      const double share = dot(normal, a) / dot(normal, path);
      const auto [least, most] =
          std::minmax({dot(path, cross(a, b)), dot(path, cross(b, c)), dot(path, cross(c, a))});
      found = found || (share >= 0 && share <= 1 && (least >= 0 || most <= 0));
    });
    return found;
  }

  // Follows each centre through each step, until nearly all have fallen below `exit`.
  void expectPassage(const std::string& path, double gravity, std::string_view fill, double exit) {
    Engine engine = open(fmt::format(
        "[world]\ngravity = [0, 0, {}]\n[[mesh]]\nfile = '{}'\n[[fill]]\ncount = 60\n{}\n",
        -gravity, path, fill));
    World before = engine.currentWorld();
    const Wall wall = before.walls.at(0);
    const auto staying = [&] {
      return std::ranges::count_if(before.bodies,
                                   [&](const Body& b) { return b.position.z > exit; });
    };
    const auto inMesh = [&](const Body& body) { return (1 / wall.scale) * body.position; };
    ASSERT_TRUE(
        crosses(*wall.mesh, inMesh(before.bodies[0]), inMesh(before.bodies[0]) - Vec3d{0, 0, 2}));
    // A sphere that nothing keeps from rolling may circle a bowl for long.
    while (staying() > 3 && before.time < 6) {
      World after = advanced(engine, 1);
      ASSERT_EQ(after.count(), 60);
      for (int i = 0; i < after.count(); ++i) {
        ASSERT_FALSE(crosses(*wall.mesh, inMesh(before.bodies[i]), inMesh(after.bodies[i])))
            << "sphere " << i << " at time " << after.time;
      }
      before = std::move(after);
    }
    EXPECT_LE(staying(), 3);
  }
};
LOCKSTEP_ON_BOTH_BACKENDS(RealMeshes);

TEST_P(RealMeshes, SpheresRunThroughWithNoneLost) {
  if (realMesh("").empty()) GTEST_SKIP() << withoutRealMeshes;
  expectPassage(realMesh("funnel.obj"), 981,
                "radius = 1.5\nbox = { center = [40, 0, 110], half_extents = [20, 20, 10] }", -5);
  expectPassage(realMesh("hourglass.obj"), 981,
                "radius = 0.3\nbox = { center = [6, 0, 9], half_extents = [3, 3, 1.5] }", -1);
  expectPassage(
      realMesh("chute_ascii.stl"), 9.81,
      "radius = 0.005\nbox = { center = [-0.03, 0, -0.02], half_extents = [0.02, 0.06, 0.02] }",
      -0.26);
}

}  // namespace
}  // namespace lockstep::test
