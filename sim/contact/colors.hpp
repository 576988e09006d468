// Contacts in groups whose members do not affect each other. A Gauss-Seidel sweep can take a whole
// group at once, and it gives the same bits however the threads are scheduled.
//
// Taken colour by colour, a large scene's bodies would pass through memory once for each colour. So
// bodies that are close form a tile, and the contacts within a tile go through all their colours
// while its bodies sit in fast memory. Only the contacts between tiles are left to the whole team.
#pragma once

#include "sim/core/portable.hpp"

namespace lockstep {

// The groups are each tile's colours, then the colours between tiles, and last the contacts that
// got no colour, which one thread takes.
struct Colors {
  int count;
  int* start;  // of each group, and the end of the last
  int* order;  // the contacts by group, or null if they are stored that way
  int tiles = 0;

  [[nodiscard]] LOCKSTEP_HD int firstBetweenTiles() const { return tiles * count; }
  [[nodiscard]] LOCKSTEP_HD int groups() const { return firstBetweenTiles() + count + 1; }

  [[nodiscard]] LOCKSTEP_HD int contacts() const { return start[groups()]; }

  // Calls task(contact, later, at), where `at` stands for `bodies`. `later` is the same place in
  // the next group, and may be past the last contact.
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

  // The threads that a team needs for this many contacts. A few are better off in one block of a
  // GPU, whose barrier costs a small part of the grid's.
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
