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

} // namespace hilt::halo

#include "compiler/Dialect/Halo/IR/HaloDialect.h.inc"
#include "compiler/Dialect/Halo/IR/HaloEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "compiler/Dialect/Halo/IR/HaloAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "compiler/Dialect/Halo/IR/HaloTypes.h.inc"

#define GET_OP_CLASSES
#include "compiler/Dialect/Halo/IR/HaloOps.h.inc"
