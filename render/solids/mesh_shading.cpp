#include "render/solids/mesh_shading.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <numeric>

namespace lockstep::render {
namespace {

// A surface that bends by less than 35° at an edge is taken to be smooth there.
constexpr double smoothCosine = 0.82;

// Corner 3t + k is the kth of triangle t.
int nextCorner(int corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }

// One triangle's side, from its lower vertex to its higher.
struct Side {
  std::pair<int, int> vertices;
  std::pair<int, int> corners;
  bool reversed;  // against the triangle's order
};

std::vector<Side> sortedSides(const Mesh& mesh) {
  std::vector<Side> sides;
  sides.reserve(3 * mesh.triangles.size());
  for (int corner = 0; corner < 3 * std::ssize(mesh.triangles); ++corner) {
    const int next = nextCorner(corner);
    const int from = mesh.triangles[corner / 3][corner % 3];
    const int to = mesh.triangles[next / 3][next % 3];
    sides.push_back(from < to ? Side{{from, to}, {corner, next}, false}
                              : Side{{to, from}, {next, corner}, true});
  }
  std::ranges::sort(sides, {}, &Side::vertices);
  return sides;
}

// A union-find structure.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }
  int of(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(int first, int second) {
    const int set = of(first);
    parents_[of(second)] = set;
  }

 private:
  std::vector<int> parents_;
};

// Leaves out the networks of creases with many loose ends. Those are the roughness
// of a scanned surface, and would look like scratches.
std::vector<glm::vec3> endsOfFeatures(const Mesh& mesh,
                                      const std::vector<std::pair<int, int>>& edges) {
  DisjointSets networks(mesh.vertices.size());
  std::vector<int> meeting(mesh.vertices.size());
  for (const auto& [from, to] : edges) {
    networks.join(from, to);
    ++meeting[from];
    ++meeting[to];
  }
  struct Network {
    int edges = 0;
    int looseEnds = 0;
  };
  std::vector<Network> tallies(mesh.vertices.size());
  for (const auto& [from, to] : edges) {
    Network& network = tallies[networks.of(from)];
    ++network.edges;
    network.looseEnds += (meeting[from] == 1 ? 1 : 0) + (meeting[to] == 1 ? 1 : 0);
  }
  std::vector<glm::vec3> ends;
  for (const auto& [from, to] : edges) {
    const Network& network = tallies[networks.of(from)];
    if (25 * network.looseEnds < network.edges)
      ends.insert(ends.end(), {mesh.vertices[from], mesh.vertices[to]});
  }
  return ends;
}

glm::dvec3 turnedTowards(glm::dvec3 side, glm::dvec3 v) { return glm::dot(side, v) < 0 ? -v : v; }

}  // namespace

ShadedMesh shade(const Mesh& mesh) {
  const int cornerCount = 3 * static_cast<int>(mesh.triangles.size());
  const auto at = [&](int corner) {
    return glm::dvec3(mesh.vertices[mesh.triangles[corner / 3][corner % 3]]);
  };
  const auto areaOf = [&](int corner) {
    const int first = corner - corner % 3;
    return glm::cross(at(first + 1) - at(first), at(first + 2) - at(first));
  };

  std::vector<std::pair<int, int>> edges;
  DisjointSets groups(cornerCount);
  const std::vector<Side> sides = sortedSides(mesh);
  for (auto side = sides.begin(); side != sides.end();) {
    const auto end = std::find_if(
        side, sides.end(), [&](const Side& other) { return other.vertices != side->vertices; });
    const Side& other = *std::prev(end);
    const glm::dvec3 first = areaOf(side->corners.first);
    const glm::dvec3 second = areaOf(other.corners.first);
    // Neighbours that face the same way run along their common edge in opposite directions.
    const double sign = side->reversed != other.reversed ? 1 : -1;
    if (end - side == 2 &&
        sign * glm::dot(first, second) >= smoothCosine * glm::length(first) * glm::length(second)) {
      groups.join(side->corners.first, other.corners.first);
      groups.join(side->corners.second, other.corners.second);
    } else {
      edges.push_back(side->vertices);
    }
    side = end;
  }
  ShadedMesh shaded{{}, endsOfFeatures(mesh, edges)};

  // Weighing by area keeps a large flat face flat beside a small fillet, and weighing by angle
  // makes it matter little how a face was cut into triangles.
  std::vector<glm::dvec3> sums(cornerCount, glm::dvec3(0));
  for (int corner = 0; corner < cornerCount; ++corner) {
    const glm::dvec3 area = areaOf(corner);
    const int next = nextCorner(corner);
    const double angle = std::atan2(
        glm::length(area), glm::dot(at(next) - at(corner), at(nextCorner(next)) - at(corner)));
    glm::dvec3& sum = sums[groups.of(corner)];
    sum += angle * turnedTowards(sum, area);
  }
  shaded.corners.reserve(cornerCount);
  for (int corner = 0; corner < cornerCount; ++corner) {
    const glm::dvec3 flat = glm::normalize(areaOf(corner));
    const glm::dvec3 smooth = turnedTowards(flat, glm::normalize(sums[groups.of(corner)]));
    // The tip of a cone has no one normal.
    const glm::vec3 normal = glm::dot(smooth, flat) > smoothCosine ? smooth : flat;
    shaded.corners.push_back({at(corner), glm::packSnorm4x8({normal, 0})});
  }
  return shaded;
}

}  // namespace lockstep::render
