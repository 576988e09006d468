// Mistakes in the tables of shapes, joints and experiments.
#include "tests/support/fixtures.hpp"

namespace lockstep::test {
namespace {

using Mistakes = std::initializer_list<std::pair<std::string, const char*>>;

void expectEachRefused(const std::string& start, Mistakes mistakes) {
  for (const auto& mistake : mistakes)
    EXPECT_THAT(failureOf([&] { sceneOfText(start + mistake.first); }), HasSubstr(mistake.second));
}

TEST(SceneMistakes, OfMeshesHullsAndCompounds) {
  const std::string tube = "profile = [[1, 0], [1, 1]]\n";
  expectEachRefused(
      "[[mesh]]\n",
      {{"", "line 1: [[mesh]] needs a file, or vertices"},
       {"file = ''", "line 2: file must not be empty"},
       {"file = 'none.stl'", "none.stl: No such file"},
       {"vertices = [[0, 0, 0]]", "line 1: [[mesh]] needs triangles"},
       {"vertices = [[0, 0, 0]]\ntriangles = [[0, 1, 2]]", "line 3: triangles must hold"},
       {"screw = { radius = 1, pitch = 1e-300, length = 1 }",
        "line 2: it has 1.408e+303 triangles"},
       {"screw = { radius = 1e308, pitch = 1, length = 1 }", "line 2: "},
       {tube + "file = 'a.stl'", "takes only one of"},
       {tube + "scale = 1e150", "line 3: scale must be from 1e-30 to 1e30"},
       {tube + "motion = { velocity = [1, 0, 0], start = 5 }\nuntil = 2",
        "line 4: until must be later than the start of its motion"}});
  expectEachRefused("[[hull]]\nmass = 1\n",
                    {{"points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]",
                      "line 3: a hull's points must not"},
                     {"points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]\nscale = 1e300",
                      "line 4: scale must"}});
  expectEachRefused("[[compound]]\nmass = 1\n",
                    {{"", "line 1: [[compound]] needs parts, or a file of spheres"},
                     {"parts = [{ radius = 1 }]\nfile = 'a.csv'", "takes only one of parts, file"},
                     {"file = 'a.obj'", "it is a mesh, which a [[mesh]] or a [[hull]] takes"},
                     {"parts = [{ shape = 'box' }]", "line 3: a part needs half_extents"},
                     {"parts = [{ shape = 'capsule', radius = 1 }]", "a part needs a half_length"},
                     {"parts = [{ shape = 'sphere', radius = 1, half_length = 1 }]",
                      "half_length must go with a capsule"},
                     {"parts = [{ shape = 'cone' }]", R"(line 3: shape must be "sphere", )"}});
}

TEST(SceneMistakes, OfJoints) {
  const std::string hinge = "kind = 'hinge'\nbodies = [0]\naxis = [0, 0, 1]\n";
  expectEachRefused(
      "[options]\nunits = 'si'\n[[sphere]]\nposition = [0, 0, 0]\nradius = 1\nmass = "
      "1\n[[joint]]\n",
      {{"kind = 'Hinge'", "line 8: kind must be one of ball, hinge"},
       {"kind = 'hinge'\nbodies = [0]", "line 7: [[joint]] needs an axis"},
       {"kind = 'ball'\nbodies = [0, 0]", "line 7: a joint needs two different bodies"},
       {"kind = 'ball'\nbodies = [7]", "line 7: there is no body 7"},
       {"kind = 'ball'\nbodies = [0]\ncollide = true", "line 10: collide must go with two bodies"},
       {"kind = 'distance'\nbodies = [0]\nanchor = [3, 0, 0]\nlimits = [0, 1]", "must include 3"},
       {hinge + "limits = ['-30 cm', '30 cm']",
        "line 11: limits must be [lowest, highest] in degrees"},
       {hinge + "limits = [10, 30]", "line 11: limits must be [lowest, highest] around 0"},
       {hinge + "motor = { velocity = 1 }", "it takes angular_velocity, torque"},
       {hinge + "motor = { torque = 1e300 }", "line 11: torque must be of a moderate size"}});
}

TEST(SceneMistakes, OfFillsAndExperiments) {
  const std::string fill = "[[fill]]\ncount = 3\nradius = 0.1\n";
  const std::string ball = "ball = { center = [0, 0, 0], radius = 3 }\n";
  const std::string inlet = "[[inlet]]\nradius = 0.1\n" + ball;
  expectEachRefused(
      "", {{fill + ball + "vertices = 8", "line 5: vertices must go with shapes"},
           {fill + ball + "shapes = ['cube']", "line 5: shapes must be a list of"},
           {fill + "mesh = 'a.stl'", "line 4: mesh must be a table, such as { file ="},
           {fill + "mesh = { profile = [[1, 0], [1, 1]] }", "line 4: mesh must be closed"},
           {"[[rubble]]\ncount = 5", "line 1: [[rubble]] needs a center and a radius, or a mesh"},
           {inlet, "line 1: [[inlet]] needs a rate"},
           {inlet + "rate = 1\nstart = 3\nuntil = 2", "line 6: until must be later than start"},
           {"[[outlet]]", "line 1: [[outlet]] needs a region"},
           {"[[measure]]\nwall = 0", "line 1: there is no wall 0"},
           {"[[measure]]\nheap = { point = [0, 0, 0], radius = 1e308 }", "line 2: radius must be"},
           {"[world]\nperiodic = {}", "line 2: periodic needs x, y or z"},
           {"[world]\nrolling_friction = -1", "line 2: rolling_friction must not be negative"}});
}

}  // namespace
}  // namespace lockstep::test
