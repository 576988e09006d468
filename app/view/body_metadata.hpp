#pragma once

#include <bitset>
#include <map>
#include <optional>

#include "sim/core/world.hpp"

namespace lockstep {

// More than this many bodies are framed and coloured as a crowd.
inline constexpr int fewBodies = 100;

// The point masses that are drawn individually: all of them if there are few, and otherwise the
// suns, planets and named bodies.
std::vector<int> notableBodies(const World& world);

// The rows of the legend.
enum class StarKind { first, second, added, bulge, dark, gas, massless, count };

// The facts about the bodies that the drawing thread needs while the worker thread owns the world.
class BodyMetadata {
 public:
  explicit BodyMetadata(const World& world);

  [[nodiscard]] int count() const { return static_cast<int>(marks_.size()); }
  [[nodiscard]] std::int64_t idOf(int body) const { return ids_.empty() ? body : ids_[body]; }
  [[nodiscard]] std::optional<int> find(std::int64_t id) const;
  [[nodiscard]] bool isDark(int body) const { return marks_[body].isDark; }
  [[nodiscard]] bool isFreeSolid(int body) const { return marks_[body].isFreeSolid; }
  [[nodiscard]] bool has(StarKind kind) const { return kinds_[static_cast<std::size_t>(kind)]; }
  // Whether there is both dark and visible matter.
  [[nodiscard]] bool mixesDarkMatter() const { return mixesDarkMatter_; }
  [[nodiscard]] const std::map<int, std::string>& names() const { return names_; }
  [[nodiscard]] bool hasFewNames() const { return std::ssize(names_) <= fewBodies; }
  [[nodiscard]] const std::vector<int>& notable() const { return notable_; }
  // The indices of the notable bodies, plus a few thousand that represent the rest.
  [[nodiscard]] std::vector<int> sample(bool withDarkMatter) const;

 private:
  struct Marks {
    bool isDark;
    bool isFreeSolid;
  };

  std::vector<std::int64_t> ids_;              // empty if every id equals the body's index
  mutable std::map<std::int64_t, int> found_;  // a cache: each frame asks for the same few ids
  std::vector<Marks> marks_;
  std::bitset<static_cast<std::size_t>(StarKind::count)> kinds_;
  bool mixesDarkMatter_ = false;
  std::map<int, std::string> names_;
  std::vector<int> notable_;
};

}  // namespace lockstep
