#include "engine/io/fclib/assemble.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <numeric>
#include <span>
#include <utility>

#include "engine/io/fclib/sparse_lu.hpp"
#include "sim/core/errors.hpp"
#include "sim/core/memory.hpp"

namespace lockstep {
namespace {

void requireRoomForBlocks(std::string_view what, double blocks) {
  constexpr double blockBytes = sizeof(Mat3<double>) + sizeof(int);
  requireMemory(what, blocks * blockBytes, "the host",
                std::min(usableHostMemory(), INT_MAX * blockBytes));
}

// Allocates G's blocks, all zero. `forEachColumn(row, visit)` lists the blocks of a row, in any
// order and with repeats. They are counted before allocating, because a small file can imply a huge
// G.
template <class ForEachColumn>
void layOutBlocks(BlockProblem& problem, const ForEachColumn& forEachColumn) {
  std::vector<int> columns;
  std::vector<char> listed(problem.count());
  const auto listRow = [&](int row) {
    const auto list = [&](int column) {
      if (!std::exchange(listed[column], true)) columns.push_back(column);
    };
    columns.clear();
    list(row);
    // A contact and the block that it bears are neighbours, and must share a block of G.
    if (!problem.bounds.empty()) {
      if (problem.bounds[row].bearer != noBearer) list(row - 1);
      if (row + 1 < problem.count() && problem.bounds[row + 1].bearer != noBearer) list(row + 1);
    }
    forEachColumn(row, list);
    for (const int column : columns) listed[column] = false;
  };

  std::size_t total = 0;
  for (int row = 0; row < problem.count(); ++row) {
    listRow(row);
    total += columns.size();
  }
  requireRoomForBlocks("G", static_cast<double>(total));

  problem.blocks.resize(total);
  problem.columns.reserve(total);
  for (int row = 0; row < problem.count(); ++row) {
    listRow(row);
    std::ranges::sort(columns);
    problem.columns.insert(problem.columns.end(), columns.begin(), columns.end());
    problem.rowStart.push_back(static_cast<int>(problem.columns.size()));
  }
}

Mat3<double>& laidOutBlock(BlockProblem& problem, int row, int column) {
  const auto first = problem.columns.begin();
  const auto found =
      std::lower_bound(first + problem.rowStart[row], first + problem.rowStart[row + 1], column);
  return problem.blocks[found - first];
}

// A diagonal block of M: degrees of freedom that are coupled only to each other. That is one body,
// or one degree of freedom if M is diagonal. M⁻¹ has the same blocks, so G is a sum over these
// parts.
struct MassPart {
  // The entries of H in [first, end) belong to this contact.
  struct ContactEntries {
    int contact;
    int first;
    int end;
  };

  // Rows and columns of M, and rows of H, are indexed within the part.
  std::vector<MatrixEntry> mass;
  std::vector<MatrixEntry> jacobian;
  std::vector<double> momentum;
  std::vector<ContactEntries> contactEntries;
  int firstRow = 0;  // in the whole of M

  [[nodiscard]] int size() const { return static_cast<int>(momentum.size()); }
  [[nodiscard]] std::span<const MatrixEntry> entriesOf(const ContactEntries& range) const {
    return std::span(jacobian).subspan(range.first, range.end - range.first);
  }
};

// For each row, the lowest one to which M connects it, by union-find.
std::vector<int> lowestConnectedRows(int size, const std::vector<MatrixEntry>& mass) {
  std::vector<int> parent(size);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int row) {
    while (parent[row] != row) row = parent[row] = parent[parent[row]];
    return row;
  };
  for (const MatrixEntry& entry : mass) {
    const int a = root(entry.row);
    const int b = root(entry.column);
    parent[std::max(a, b)] = std::min(a, b);
  }
  for (int row = 0; row < size; ++row) parent[row] = root(row);
  return parent;
}

std::vector<MassPart> splitByMass(std::vector<MatrixEntry> mass, std::vector<MatrixEntry> jacobian,
                                  const std::vector<double>& momentum) {
  // Stored zeros would couple what is independent.
  const auto isZero = [](const MatrixEntry& entry) { return entry.value == 0; };
  std::erase_if(mass, isZero);
  std::erase_if(jacobian, isZero);

  const int size = static_cast<int>(momentum.size());
  const std::vector<int> lowest = lowestConnectedRows(size, mass);
  std::vector<MassPart> parts;
  std::vector<int> partOf(size);
  std::vector<int> placeOf(size);
  for (int row = 0; row < size; ++row) {
    const bool startsPart = lowest[row] == row;
    partOf[row] = startsPart ? static_cast<int>(parts.size()) : partOf[lowest[row]];
    if (startsPart) parts.push_back({.firstRow = row});
    placeOf[row] = parts[partOf[row]].size();
    parts[partOf[row]].momentum.push_back(momentum[row]);
  }

  for (const auto& [row, column, value] : mass)
    parts[partOf[row]].mass.push_back({placeOf[row], placeOf[column], value});
  std::ranges::stable_sort(jacobian, {}, &MatrixEntry::column);
  for (const auto& [row, column, value] : jacobian) {
    MassPart& part = parts[partOf[row]];
    const int next = static_cast<int>(part.jacobian.size());
    if (part.contactEntries.empty() || part.contactEntries.back().contact != column / 3)
      part.contactEntries.push_back({column / 3, next, next});
    part.jacobian.push_back({placeOf[row], column, value});
    ++part.contactEntries.back().end;
  }
  return parts;
}

// Two contacts share a block when they touch the same part.
void layOutSharedBlocks(BlockProblem& problem, const std::vector<MassPart>& parts) {
  std::vector<std::vector<const MassPart*>> touchedBy(problem.count());
  std::span<const MassPart::ContactEntries> previous;
  for (const MassPart& part : parts) {
    // With a diagonal M, the six parts of a body would name the same blocks six times.
    const auto contact = &MassPart::ContactEntries::contact;
    if (std::ranges::equal(part.contactEntries, previous, {}, contact, contact)) continue;
    previous = part.contactEntries;
    // Even counting the blocks would take minutes when one body has all the contacts.
    const auto contactEntries = static_cast<double>(part.contactEntries.size());
    requireRoomForBlocks("G for the contacts of one body alone", contactEntries * contactEntries);
    for (const MassPart::ContactEntries& range : part.contactEntries)
      touchedBy[range.contact].push_back(&part);
  }
  layOutBlocks(problem, [&](int row, const auto& visit) {
    for (const MassPart* part : touchedBy[row])
      for (const MassPart::ContactEntries& range : part->contactEntries) visit(range.contact);
  });
}

// Hᵀ v, for the contact to which these entries of H belong.
Vec3d contactVelocityOf(std::span<const MatrixEntry> entries, const std::vector<double>& velocity) {
  Vec3d sum{};
  for (const auto& [row, column, value] : entries)
    alongAxis(sum, column % 3) += value * velocity[row];
  return sum;
}

void addMassPart(BlockProblem& problem, const MassPart& part) {
  const SparseLu mass(part.size(), part.mass);
  if (mass.isSingular()) {
    throw InputError(fmt::format("/fclib_global/M is singular, in the {0} × {0} block with row {1}",
                                 part.size(), part.firstRow));
  }

  std::vector<double> velocity = part.momentum;
  mass.solve(velocity);
  for (const MassPart::ContactEntries& range : part.contactEntries)
    problem.constant[range.contact] += contactVelocityOf(part.entriesOf(range), velocity);

  // A column of G is the change in every contact's velocity from a unit percussion along one axis
  // of one contact.
  for (const MassPart::ContactEntries& pushed : part.contactEntries) {
    for (int axis = 0; axis < 3; ++axis) {
      std::ranges::fill(velocity, 0);
      for (const auto& [row, column, value] : part.entriesOf(pushed))
        if (column % 3 == axis) velocity[row] += value;
      mass.solve(velocity);
      for (const MassPart::ContactEntries& felt : part.contactEntries) {
        const Vec3d response = contactVelocityOf(part.entriesOf(felt), velocity);
        Mat3<double>& block = laidOutBlock(problem, felt.contact, pushed.contact);
        alongAxis(block.x, axis) += response.x;
        alongAxis(block.y, axis) += response.y;
        alongAxis(block.z, axis) += response.z;
      }
    }
  }
}

// All but G.
BlockProblem problemWithLaws(const FclibLaws& laws, std::span<const double> constant) {
  const FclibLayout& layout = laws.layout;
  BlockProblem problem{.constant = layout.inBlocks(constant),
                       .friction = std::vector<double>(layout.blocks())};
  if (layout.blocks() > layout.contacts) problem.bounds.resize(layout.blocks());
  for (int k = 0; k < layout.contacts; ++k) {
    const int block = k * layout.blocksPerContact();
    problem.friction[block] = laws.friction[k];
    if (layout.rolling) problem.bounds[block + 1] = {0, 0, laws.rollingFriction[k], block};
  }
  for (int block = layout.contactBlocks(); block < layout.blocks(); ++block)
    problem.bounds[block] = {-HUGE_VAL, HUGE_VAL, 0};
  return problem;
}

// An idle row copies a neighbour's diagonal entry, which keeps the block invertible and the
// solver's step sizes unchanged.
void fillIdleRows(BlockProblem& problem, const FclibLayout& layout) {
  for (int k = 0; k < problem.count(); ++k) {
    Mat3<double>& block = laidOutBlock(problem, k, k);
    const bool isEquality = k >= layout.contactBlocks();
    if (isEquality) block.y.y = block.x.x;
    if (isEquality || layout.dimensions == 2) block.z.z = block.y.y;
    if (!isEquality && layout.rolling && k % 2 == 1) block.x.x = block.y.y;
  }
}

}  // namespace

BlockProblem assembleLocalProblem(const FclibLaws& laws, std::vector<MatrixEntry> w,
                                  std::span<const double> q) {
  BlockProblem problem = problemWithLaws(laws, q);
  for (MatrixEntry& entry : w)
    entry = {laws.layout.rowOf(entry.row), laws.layout.rowOf(entry.column), entry.value};
  std::vector<std::vector<int>> columnsOf(problem.count());
  for (const MatrixEntry& entry : w) columnsOf[entry.row / 3].push_back(entry.column / 3);
  layOutBlocks(problem, [&](int row, const auto& visit) {
    for (const int column : columnsOf[row]) visit(column);
  });
  for (const auto& [row, column, value] : w) {
    Mat3<double>& block = laidOutBlock(problem, row / 3, column / 3);
    alongAxis(alongAxis(block, row % 3), column % 3) += value;
  }
  fillIdleRows(problem, laws.layout);
  return problem;
}

BlockProblem reduceGlobalProblem(const FclibLaws& laws, GlobalProblem global) {
  BlockProblem problem = problemWithLaws(laws, global.offset);
  for (MatrixEntry& entry : global.jacobian) entry.column = laws.layout.rowOf(entry.column);
  const std::vector<MassPart> parts =
      splitByMass(std::move(global.mass), std::move(global.jacobian), global.momentum);
  layOutSharedBlocks(problem, parts);
  for (const MassPart& part : parts) addMassPart(problem, part);
  fillIdleRows(problem, laws.layout);
  return problem;
}

}  // namespace lockstep
