// How a group of applies is laid out on the mesh: who owns which points, and
// what moves between global memory and the tiles.
#pragma once

#include "compiler/Dialect/Halo/IR/Halo.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace hilt::halo {

/// The applies of one launch: the body of a time loop, or a single one. They
/// have one rank and no obstacle, and the loop at most permutes its fields.
struct ApplyGroup {
  mlir::Operation *getRoot() const { return loop ? loop : applies.front(); }

  /// Null for a single apply.
  mlir::scf::ForOp loop;
  llvm::SmallVector<stencil::ApplyOp> applies;
};

struct MeshResources {
  int64_t columns;
  int64_t rows;
  int64_t vectorWidth;
};

/// The partition with the quickest step, among those that use as many tiles on
/// their axes as they can while every tap stays within reach of a neighbour.
PartitionAttr choosePartition(const ApplyGroup &group,
                              const MeshResources &mesh);

/// The blocks that stand for one field of global memory during a launch.
struct Residency {
  struct Store {
    stencil::Box range;
    /// The range is only written if the loop gets as far as this step.
    int64_t step;
  };

  mlir::Value field;
  /// Fields that take each other's place have equal windows and ghosts.
  stencil::Box window;
  Ghosts ghosts;
  /// What is read before the group has written it.
  std::optional<stencil::Box> load;
  llvm::SmallVector<Store> stores;
};

/// One entry for each field that an apply of the group can touch.
std::vector<Residency> planResidency(const ApplyGroup &group,
                                     PartitionAttr partition);

} // namespace hilt::halo
