#include "render/solids/compound_painter.hpp"

#include <algorithm>
#include <map>

namespace lockstep::render {
namespace {

// As in shaders/solids/polyhedron.vert, polyhedron.frag and round_part.vert.
struct FaceCorner {
  glm::vec3 position;
  std::int32_t firstEdge;
  glm::vec3 normal;
  std::int32_t endEdge;
};
struct FaceEdge {
  glm::vec4 line;
  glm::vec3 beyond;
  float room;
};
struct alignas(16) RoundPart {
  glm::vec3 middle;
  float radius;
  glm::vec3 halfAxis;
};

// Parts that overlap often have faces in one plane, which would flicker. So neighbours in the
// list are enlarged by slightly different amounts.
ConvexPart swollen(ConvexPart part, std::ptrdiff_t index) {
  glm::vec3 middle(0);
  for (const glm::vec3 vertex : part.vertices)
    middle += vertex / static_cast<float>(part.vertices.size());
  for (glm::vec3& vertex : part.vertices)
    vertex += 0.002F * static_cast<float>(index % 5) * (vertex - middle);
  return part;
}

void addPolyhedron(const ConvexPart& part, std::vector<FaceCorner>& corners,
                   std::vector<FaceEdge>& edges) {
  std::map<std::pair<int, int>, glm::vec3> normalLeftOf;
  for (const auto& [normal, ring] : part.faces) {
    for (std::size_t i = 0; i < ring.size(); ++i)
      normalLeftOf[{ring[i], ring[(i + 1) % ring.size()]}] = normal;
  }
  for (const auto& [normal, ring] : part.faces) {
    glm::vec3 middle(0);
    for (const int vertex : ring) middle += part.vertices[vertex] / static_cast<float>(ring.size());
    const auto firstEdge = static_cast<std::int32_t>(edges.size());
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const int from = ring[i];
      const int to = ring[(i + 1) % ring.size()];
      const glm::vec3 inward =
          glm::normalize(glm::cross(normal, part.vertices[to] - part.vertices[from]));
      const float room = glm::dot(inward, middle - part.vertices[from]) / 2;
      if (room > 0) {
        edges.push_back(
            {{inward, -glm::dot(inward, part.vertices[from])}, normalLeftOf[{to, from}], room});
      }
    }
    const auto endEdge = static_cast<std::int32_t>(edges.size());
    for (std::size_t i = 2; i < ring.size(); ++i) {
      for (const int vertex : {ring[0], ring[i - 1], ring[i]})
        corners.push_back({part.vertices[vertex], firstEdge, normal, endEdge});
    }
  }
}

}  // namespace

CompoundPainter::CompoundPainter(std::span<const Compound> compounds) {
  std::vector<FaceCorner> corners;
  std::vector<FaceEdge> edges;
  std::vector<RoundPart> roundParts;
  const auto faceVertices = [&] { return static_cast<int>(corners.size()); };
  const auto roundVertices = [&] { return boxVertices * static_cast<int>(roundParts.size()); };
  for (const Compound& compound : compounds) {
    const int firstOfFaces = faceVertices();
    const int firstRound = roundVertices();
    for (const ConvexPart& part : compound) {
      const glm::vec3 halfAxis = (part.vertices.back() - part.vertices.front()) / 2.0F;
      if (part.faces.empty()) {
        roundParts.push_back({part.vertices.front() + halfAxis, part.radius, halfAxis});
      } else {
        addPolyhedron(swollen(part, &part - compound.data()), corners, edges);
      }
    }
    compounds_.push_back({{firstOfFaces, faceVertices() - firstOfFaces},
                          {firstRound, roundVertices() - firstRound}});
  }
  checkedStorageSize(corners.size() * sizeof(FaceCorner), "the hulls' faces");
  corners_ = makeBuffer(corners);
  edges_ = makeBuffer(edges);
  roundParts_ = makeBuffer(roundParts);
}

void CompoundPainter::setBodies(std::span<const Shape> shapes) {
  std::vector<std::vector<Member>> copies(compounds_.size());
  for (int body = 0; body < std::ssize(shapes); ++body) {
    if (shapes[body].compound >= 0)
      copies.at(shapes[body].compound).push_back({glm::vec3(shapes[body].scale), body});
  }
  std::vector<Member> members;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    compounds_[i].members = {static_cast<int>(members.size()), static_cast<int>(copies[i].size())};
    members.insert(members.end(), copies[i].begin(), copies[i].end());
  }
  members_ = makeBuffer(members);
}

void CompoundPainter::draw(Pass pass) {
  if (compounds_.empty()) return;
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, members_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 4, edges_.id());
  glEnable(GL_CULL_FACE);
  draw(polyhedra_, pass, corners_, &Ranges::faceVertices);
  glDisable(GL_CULL_FACE);
  draw(round_, pass, roundParts_, &Ranges::roundVertices);
}

void CompoundPainter::draw(PassPrograms& programs, Pass pass, const Buffer& geometry,
                           Range Ranges::*vertices) const {
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, geometry.id());
  for (const Ranges& compound : compounds_) {
    const auto [first, count] = compound.*vertices;
    if (count == 0 || compound.members.count == 0) continue;
    programs.use(pass).set("firstMember", compound.members.first);
    glDrawArraysInstanced(GL_TRIANGLES, first, count, compound.members.count);
  }
}

}  // namespace lockstep::render
