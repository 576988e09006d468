// Graph colouring for parallel Gauss-Seidel. Contacts of one colour do not affect each other, so a
// sweep can update them all at once, and gives the same bits however the threads are scheduled.
//
// Sweeping a large scene colour by colour would stream its bodies from memory once for each colour.
// So nearby bodies form a tile, and the contacts within a tile go through all their colours while
// its bodies stay in shared memory or cache. The whole team then sweeps the contacts between tiles.
#pragma once

#include "sim/device/portable.hpp"

namespace lockstep {

// The contacts in groups: each tile's colours, then the colours between tiles, and last the
// contacts that got no colour, which one thread updates serially.
struct Colors {
  int count;
  int* start;  // of each group, and the end of the last
  int* order;  // the contacts by group, or null if they are stored that way
  int tiles = 0;

  [[nodiscard]] LOCKSTEP_HD int firstBetweenTiles() const { return tiles * count; }
  [[nodiscard]] LOCKSTEP_HD int groups() const { return firstBetweenTiles() + count + 1; }

  [[nodiscard]] LOCKSTEP_HD int contacts() const { return start[groups()]; }

  // Calls task(contact, later, at), where `at` is to be indexed in place of `bodies` and may be a
  // tile's copy. `later` is a prefetch hint: the contact at the same offset in the next group. It
  // may be past the last contact.
  template <class Team, class Body, class Task>
  LOCKSTEP_TASK void forEachContact(Team& team, Body* bodies, int bodyCount, Task task) const {
    team.forEachTile(bodies, tiles > 0 ? bodyCount : 0, [&](int tile, auto& crew, Body* at) {
      forEachIn(crew, tile * count, count, [&](int k, int later) { task(k, later, at); });
    });
    forEachBetweenTiles(team, [&](int k, int later) { task(k, later, bodies); });
  }

  template <class Team, class Task>
  LOCKSTEP_TASK void forEachBetweenTiles(Team& team, Task task) const {
    forEachIn(team, firstBetweenTiles(), count + 1, task);
  }

  // The threads that a team needs for this many contacts. A small problem runs faster in one block
  // of a GPU, because a block barrier is far cheaper than a grid barrier.
  static std::int64_t teamWidth(int contacts) { return contacts <= 4096 ? 1 : contacts / 4; }

 private:
  template <class Crew, class Task>
  LOCKSTEP_TASK void forEachIn(Crew& crew, int firstGroup, int groupCount, Task task) const {
    const int end = start[firstGroup + groupCount];
    for (int color = 0, first = start[firstGroup]; first < end; ++color) {
      const int size = start[firstGroup + color + 1] - first;
      if (size == 0) continue;
      const int each = color < count ? 1 : size;
      crew.forEach(color < count ? size : 1, [&](int i) {
        for (int j = first + i; j < first + i + each; ++j)
          task(order != nullptr ? order[j] : j, j + size);
      });
      first += size;
    }
  }
};

}  // namespace lockstep
