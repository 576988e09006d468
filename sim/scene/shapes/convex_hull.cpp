#include "sim/scene/shapes/convex_hull.hpp"

#include <fmt/core.h>
#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <map>

#include "sim/core/errors.hpp"

namespace lockstep {
namespace {

// Owns Qhull's state. Its own messages run to pages, so they are discarded.
class Qhull {
 public:
  Qhull() : messages_(std::fopen("/dev/null", "w")) { qh_zero(&state_, messages_); }
  Qhull(const Qhull&) = delete;
  Qhull& operator=(const Qhull&) = delete;
  ~Qhull() {
    int leftBlocks = 0;
    int leftBytes = 0;
    qh_freeqhull(&state_, False);
    qh_memfreeshort(&state_, &leftBlocks, &leftBytes);
    if (messages_ != nullptr) std::fclose(messages_);
  }

  bool run(std::vector<Vec3d>& points) {
    std::string command = "qhull";
    return qh_new_qhull(&state_, 3, static_cast<int>(points.size()), &points.front().x, False,
                        command.data(), nullptr, messages_) == 0;
  }

  // Calls visit(normal, corners) with the indices of each facet's points, in order around it.
  template <class Visit>
  void forEachFacet(Visit visit) {
    for (facetT* facet = state_.facet_list; facet->next != nullptr; facet = facet->next) {
      setT* ring = qh_facet3vertex(&state_, facet);
      std::vector<int> corners(qh_setsize(&state_, ring));
      for (std::size_t i = 0; i < corners.size(); ++i)
        corners[i] = qh_pointid(&state_, SETelemt_(ring, i, vertexT)->point);
      qh_settempfree(&state_, &ring);
      visit(Vec3d{facet->normal[0], facet->normal[1], facet->normal[2]}, std::move(corners));
    }
  }

 private:
  std::FILE* messages_;
  qhT state_{};
};

}  // namespace

ConvexPart convexHullOf(std::span<const Vec3d> points) {
  if (points.size() < 4) throw InputError("a hull needs at least 4 points");
  // Qhull's tolerances grow with the coordinates.
  double reach = 0;
  for (const Vec3d& point : points) reach = std::max(reach, length(point - points.front()));
  std::vector<Vec3d> scaled;
  scaled.reserve(points.size());
  for (const Vec3d& point : points) scaled.push_back((1 / reach) * (point - points.front()));
  constexpr const char* flat = "a hull's points must not all lie in one plane";
  Qhull qhull;
  if (!std::isnormal(reach) || !qhull.run(scaled)) throw InputError(flat);

  ConvexPart part;
  std::map<int, int> vertexOf;
  qhull.forEachFacet([&](Vec3d outward, std::vector<int> face) {
    for (int& corner : face) {
      const auto [entry, isNew] = vertexOf.try_emplace(corner, part.vertices.size());
      if (isNew) part.vertices.push_back(points[corner]);
      corner = entry->second;
    }
    if (dot(part.normalOf(face), outward) < 0) std::ranges::reverse(face);
    part.faces.push_back(std::move(face));
  });
  if (part.vertices.size() > Compound::mostVertices) {
    throw InputError(fmt::format("the hull has {} vertices, and the limit is {}",
                                 part.vertices.size(), Compound::mostVertices));
  }
  // A flat face that was saved in single precision is a little thicker than rounding in double.
  if (!(part.clearance(part.middle()) < -1e-6 * reach)) throw InputError(flat);
  return part;
}

// Points on an ellipsoid are all vertices. Each is the best of a few tries, which spreads them, so
// that even four make no sliver.
ConvexPart randomStone(int vertices, double elongation, Random& random) {
  constexpr int tries = 6;
  std::vector<Vec3d> points;
  while (std::ssize(points) < vertices) {
    Vec3d best{};
    double leastCosine = HUGE_VAL;
    for (int attempt = 0; attempt < tries; ++attempt) {
      const Vec3d direction = random.direction();
      double cosine = -1;
      for (const Vec3d& other : points) cosine = std::max(cosine, dot(direction, other));
      if (cosine < leastCosine) best = direction;
      leastCosine = std::min(leastCosine, cosine);
    }
    points.push_back(best);
  }
  const Vec3d axes{1, random.uniform(1, elongation), elongation};
  for (Vec3d& point : points) point = componentProduct(axes, point);
  return convexHullOf(points);
}

}  // namespace lockstep
