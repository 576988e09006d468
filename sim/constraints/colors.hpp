// Graph colouring for parallel Gauss-Seidel. What is coloured is a patch: a few contacts between
// the same bodies, such as the corners of a box that rests on another. Patches of one colour do not
// affect each other, so a sweep can update them all at once, each in one thread, and gives the same
// bits however the threads are scheduled.
//
// Sweeping a large scene colour by colour would stream its bodies from memory once for each colour.
// So nearby bodies form a tile, and the patches within a tile go through all their colours while
// its bodies stay in shared memory or cache. The whole team then sweeps the patches between tiles,
// which are all of them where the executor would gain nothing from tiles.
//
// A colour is stored in layers: the first contacts of all its patches, then the second ones, and so
// on, with the largest patches first. Neighbouring threads then read neighbouring contacts, and
// finish together. This is the jagged diagonal format of sparse matrices.
#pragma once

#include "sim/device/portable.hpp"

namespace lockstep {

// A sweep is as slow as its longest patch, so more contacts than this make further patches.
inline constexpr int largestPatch = 4;
inline constexpr int noContact = -1;

template <int most>
struct Patch {
  int contacts[most];  // all but the first may be noContact
  int ahead;           // how far from a contact the next colour has one, as a hint for prefetching
};

// The contacts in groups, one for each layer of a colour: each tile's colours, then the colours
// between tiles, and last the patches that got no colour, which one thread updates serially.
struct Colors {
  int count;
  int* start;  // of each group, and the end of the last
  int* order;  // the contacts by group, or null if they are stored that way
  int tiles = 0;
  int layers = 1;  // the most contacts in a patch

  // `tile` is `tiles` for the colours between them.
  [[nodiscard]] LOCKSTEP_HD int groupOf(int tile, int color, int layer) const {
    return (tile * count + color) * layers + layer;
  }
  [[nodiscard]] LOCKSTEP_HD int groups() const { return groupOf(tiles, count + 1, 0); }

  [[nodiscard]] LOCKSTEP_HD int contacts() const { return start[groups()]; }

  // Calls task(patch, at), where `at` is to be indexed in place of `bodies` and may be a tile's
  // copy. `most` must be at least `layers`.
  template <int most, class Team, class Body, class Task>
  LOCKSTEP_TASK void forEachPatch(Team& team, Body* bodies, int bodyCount, Task task) const {
    team.forEachTile(bodies, tiles > 0 ? bodyCount : 0, [&](int tile, auto& crew, Body* at) {
      forEachIn<most>(crew, tile, count, [&](const Patch<most>& patch) { task(patch, at); });
    });
    forEachBetweenTiles<most>(team, [&](const Patch<most>& patch) { task(patch, bodies); });
  }

  template <int most, class Team, class Task>
  LOCKSTEP_TASK void forEachBetweenTiles(Team& team, Task task) const {
    forEachIn<most>(team, tiles, count + 1, task);
  }

  // The threads that a team needs for this many contacts. A small problem runs faster in one block
  // of a GPU, because a block barrier is far cheaper than a grid barrier.
  static std::int64_t teamWidth(int contacts) { return contacts <= 4096 ? 1 : contacts / 4; }

 private:
  template <int most>
  [[nodiscard]] LOCKSTEP_HD Patch<most> patchAt(const int* layerStart, int place, int ahead) const {
    Patch<most> patch{{}, ahead};
    for (int layer = 0; layer < most; ++layer) {
      const int index = layerStart[lesser(layer, layers)] + place;
      const bool exists = layer == 0 || index < layerStart[lesser(layer + 1, layers)];
      patch.contacts[layer] = !exists ? noContact : order != nullptr ? order[index] : index;
    }
    return patch;
  }

  template <int most, class Crew, class Task>
  LOCKSTEP_TASK void forEachIn(Crew& crew, int tile, int colors, Task task) const {
    const int end = start[groupOf(tile, colors, 0)];
    const int* layerStart = start + groupOf(tile, 0, 0);
    for (int color = 0, first = *layerStart; first < end; ++color, layerStart += layers) {
      const int patches = layerStart[1] - first;
      const int size = layerStart[layers] - first;
      if (size == 0) continue;
      const int each = color < count ? 1 : patches;
      crew.forEach(color < count ? patches : 1, [&](int i) {
        for (int place = i; place < i + each; ++place) task(patchAt<most>(layerStart, place, size));
      });
      first += size;
    }
  }
};

}  // namespace lockstep
