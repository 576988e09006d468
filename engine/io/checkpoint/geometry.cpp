#include <map>

#include "engine/io/checkpoint/machinery.hpp"
#include "engine/io/checkpoint/rows.hpp"

namespace lockstep {
namespace {

// Each row names the one that it belongs to, in the table before its own.
struct PartRow {
  int compound;
  double radius;
};
struct VertexRow {
  int owner;
  Vec3d position;
};
struct CornerRow {
  int part;
  bool startsFace;
  int vertex;
};
struct TriangleRow {
  int mesh;
  Triangle corners;
};
struct MeshWallRow {
  int wall;
  int mesh;
};

constexpr FieldRange anyIndex{0, INT32_MAX};

RecordTable<Quaternion<double>> compoundTable(const std::string& group) {
  return {group + "/compounds", [](RecordFields& fields, const Quaternion<double>& row) {
            fields.field("principal_axes", row);
          }};
}

RecordTable<PartRow> partTable(const std::string& group, std::size_t compounds) {
  return {group + "/parts", [&](RecordFields& fields, const PartRow& row) {
            fields.field("compound", row.compound, indexBelow(compounds));
            fields.field("radius", row.radius, {0, 1.001});
          }};
}

RecordTable<VertexRow> vertexTable(const std::string& name, std::size_t owners) {
  return {name, [&](RecordFields& fields, const VertexRow& row) {
            fields.field("owner", row.owner, indexBelow(owners));
            fields.field("position", row.position, {-1.001, 1.001});
          }};
}

RecordTable<CornerRow> cornerTable(const std::string& group, std::size_t parts) {
  return {group + "/part_corners", [&](RecordFields& fields, const CornerRow& row) {
            fields.field("part", row.part, indexBelow(parts));
            fields.field("starts_face", row.startsFace, zeroToOne);
            fields.field("vertex", row.vertex, anyIndex);
          }};
}

RecordTable<MeshWallRow> meshWallTable(const std::string& group, std::size_t walls) {
  return {group + "/mesh_walls", [&](RecordFields& fields, const MeshWallRow& row) {
            fields.field("wall", row.wall, indexBelow(walls));
            fields.field("mesh", row.mesh, indexBelow(walls));
          }};
}

RecordTable<TriangleRow> triangleTable(const std::string& group, std::size_t meshes) {
  return {group + "/mesh_triangles", [&](RecordFields& fields, const TriangleRow& row) {
            fields.field("mesh", row.mesh, indexBelow(meshes));
            fields.field("a", row.corners.x, anyIndex);
            fields.field("b", row.corners.y, anyIndex);
            fields.field("c", row.corners.z, anyIndex);
          }};
}

void addCompounds(Hdf5Writer& file, const std::string& group, const Compounds& compounds) {
  std::vector<Quaternion<double>> axes;
  std::vector<PartRow> parts;
  std::vector<VertexRow> vertices;
  std::vector<CornerRow> corners;
  for (const auto& compound : compounds) {
    for (const ConvexPart& part : compound->parts) {
      const auto index = static_cast<int>(parts.size());
      parts.push_back({static_cast<int>(axes.size()), part.radius});
      for (const Vec3d& vertex : part.vertices) vertices.push_back({index, vertex});
      for (const std::vector<int>& face : part.faces) {
        for (const int& vertex : face) corners.push_back({index, &vertex == face.data(), vertex});
      }
    }
    axes.push_back(compound->principal);
  }
  if (axes.empty()) return;
  compoundTable(group).addCopy(file, std::move(axes));
  partTable(group, 0).addCopy(file, std::move(parts));
  vertexTable(group + "/part_vertices", 0).addCopy(file, std::move(vertices));
  cornerTable(group, 0).addCopy(file, std::move(corners));
}

bool isSound(const ConvexPart& part) {
  const auto isFace = [&](const std::vector<int>& face) { return isFinite(part.normalOf(face)); };
  if (part.faces.empty()) {
    return part.radius > 0 &&
           (part.vertices.size() == 1 ||
            (part.vertices.size() == 2 && !(part.vertices[0] == part.vertices[1])));
  }
  return part.radius == 0 && part.vertices.size() <= Compound::mostVertices &&
         std::ranges::all_of(part.faces, isFace);
}

Compounds readCompounds(const Hdf5Reader& file, const std::string& group) {
  std::vector<Compound> compounds;
  for (const Quaternion<double>& axes : compoundTable(group).read(file))
    compounds.push_back({.principal = axes});
  const std::vector<PartRow> rows = partTable(group, compounds.size()).read(file);
  std::vector<ConvexPart> parts(rows.size());
  for (const auto& [part, position] : vertexTable(group + "/part_vertices", rows.size()).read(file))
    parts[part].vertices.push_back(position);
  for (const auto& [index, startsFace, vertex] : cornerTable(group, rows.size()).read(file)) {
    ConvexPart& part = parts[index];
    requireOfRow(vertex < std::ssize(part.vertices), "part", index, "lacks a vertex of its faces");
    if (startsFace || part.faces.empty()) part.faces.emplace_back();
    part.faces.back().push_back(vertex);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    parts[i].radius = rows[i].radius;
    requireOfRow(isSound(parts[i]), "part", i, "is not a sphere, a capsule or a polyhedron");
    compounds[rows[i].compound].parts.push_back(std::move(parts[i]));
  }
  Compounds result;
  for (Compound& compound : compounds) {
    requireOfRow(isUnitLength(compound.principal) && !compound.parts.empty() &&
                     compound.parts.size() <= Compound::mostParts,
                 "compound", result.size(), "has no axes, or too few or too many parts");
    result.push_back(std::make_shared<const Compound>(std::move(compound)));
  }
  return result;
}

void addMeshes(Hdf5Writer& file, const std::string& group, const std::vector<Wall>& walls) {
  std::map<const TriangleMesh*, int> indexOf;
  std::vector<MeshWallRow> users;
  std::vector<VertexRow> vertices;
  std::vector<TriangleRow> triangles;
  for (int wall = 0; wall < std::ssize(walls); ++wall) {
    const TriangleMesh* const mesh = walls[wall].mesh.get();
    if (mesh == nullptr) continue;
    const auto [entry, isNew] = indexOf.try_emplace(mesh, indexOf.size());
    users.push_back({wall, entry->second});
    if (!isNew) continue;
    for (const Vec3d& vertex : mesh->vertices()) vertices.push_back({entry->second, vertex});
    for (const Triangle& triangle : mesh->triangles())
      triangles.push_back({entry->second, triangle});
  }
  if (users.empty()) return;
  meshWallTable(group, 0).addCopy(file, std::move(users));
  vertexTable(group + "/mesh_vertices", 0).addCopy(file, std::move(vertices));
  triangleTable(group, 0).addCopy(file, std::move(triangles));
}

void readMeshes(const Hdf5Reader& file, const std::string& group, std::vector<Wall>& walls) {
  std::vector<std::vector<Vec3d>> vertices(walls.size());
  std::vector<std::vector<Triangle>> triangles(walls.size());
  for (const auto& [mesh, position] :
       vertexTable(group + "/mesh_vertices", walls.size()).read(file))
    vertices[mesh].push_back(position);
  for (const auto& [mesh, corners] : triangleTable(group, walls.size()).read(file)) {
    const std::vector<Vec3d>& at = vertices[mesh];
    const auto [a, b, c] = corners;
    requireOfRow(
        std::max({a, b, c}) < std::ssize(at) && length(cross(at[b] - at[a], at[c] - at[a])) > 0,
        "mesh", mesh, "has a triangle with no area");
    triangles[mesh].push_back(corners);
  }
  std::vector<std::shared_ptr<const TriangleMesh>> meshes(walls.size());
  for (const auto& [wall, mesh] : meshWallTable(group, walls.size()).read(file)) {
    if (!meshes[mesh] && !triangles[mesh].empty())
      meshes[mesh] = std::make_shared<const TriangleMesh>(vertices[mesh], triangles[mesh]);
    walls[wall].mesh = meshes[mesh];
  }
}

}  // namespace

void addGeometry(Hdf5Writer& file, const std::string& group, const World& world) {
  addCompounds(file, group, world.compounds);
  addMeshes(file, group, world.walls);
}

void readGeometry(const Hdf5Reader& file, const std::string& group, World& world) {
  if (file.has(group + "/compounds")) world.compounds = readCompounds(file, group);
  if (file.has(group + "/mesh_walls")) readMeshes(file, group, world.walls);
}

}  // namespace lockstep
