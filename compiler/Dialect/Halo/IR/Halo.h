// The halo dialect: fields that are spread over the tiles of a launch.
#pragma once

#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Stencil/IR/Stencil.h"

namespace hilt::halo {

/// The largest magnitude of a coordinate in a distributed field. Tiles compute
/// with 32 bits, and need room for offsets and for the ends of unbounded cells.
constexpr int64_t MaxCoordinate = int64_t{1} << 27;

/// Whether no coordinate of `box` exceeds that.
bool isAddressable(const stencil::Box &box);

/// How far a block extends past its cell on each axis.
struct Ghosts {
  /// Makes room for a read at `offset`.
  void include(llvm::ArrayRef<int64_t> offset);

  std::array<int64_t, stencil::MaxRank> below{};
  std::array<int64_t, stencil::MaxRank> above{};

  bool operator==(const Ghosts &) const = default;
};

/// Where part `number` begins if `length` is divided into `parts` nearly equal
/// ones, the larger first. `number` is an integer, or acts as one.
template <typename Number>
Number getPartBegin(Number number, int64_t length, int64_t parts) {
  using std::min;
  if (length % parts == 0)
    return number * (length / parts);
  Number shorter = number * (length / parts);
  return shorter + min(number, length % parts);
}

/// The axis that chunks divide in a face across `axis`: the last one that lies
/// in the face, or the only one.
constexpr unsigned getChunkAxis(unsigned rank, unsigned axis) {
  return axis == rank - 1 && rank > 1 ? rank - 2 : rank - 1;
}

/// How a partition cuts one axis.
struct AxisCuts {
  /// The cells that divide the domain.
  int64_t getNumParts() const { return cells - ringBelow - ringAbove; }
  /// Where `cell` begins. The first has no beginning.
  template <typename Number>
  Number getCut(Number cell) const {
    return getPartBegin(cell - ringBelow, size, getNumParts()) + lower;
  }
  /// How many of the `depth` points beyond a cut the next cell surely holds.
  int64_t getHop(int64_t depth) const {
    return cells <= 2 ? depth : std::min(depth, size / getNumParts());
  }
  /// The most points from `begin` to `end` that one cell has, once it is grown.
  int64_t getLargestShare(int64_t begin, int64_t end, int64_t below,
                          int64_t above) const;

  /// The domain.
  int64_t lower;
  int64_t size;
  /// All cells, and those of them that belong to border tiles.
  int64_t cells = 1;
  int64_t ringBelow = 0;
  int64_t ringAbove = 0;
};

} // namespace hilt::halo

#include "compiler/Dialect/Halo/IR/HaloDialect.h.inc"
#include "compiler/Dialect/Halo/IR/HaloEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Halo/IR/HaloAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Halo/IR/HaloTypes.h.inc"

#define GET_OP_CLASSES
#include "compiler/Dialect/Halo/IR/HaloOps.h.inc"
