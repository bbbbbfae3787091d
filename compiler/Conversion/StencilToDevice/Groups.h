// Which applies can share a launch.
#pragma once

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

#include <optional>
#include <string>

namespace hilt::halo {

/// Applies of one rank and without obstacles, with nothing between them that
/// touches memory. No field that one of them writes has a second name.
struct ApplyGroup {
  /// The op whose place a launch takes.
  mlir::Operation *getRoot() const { return loop ? loop : applies.back(); }

  /// If not null, the applies are all that it does, and it at most permutes its
  /// fields.
  mlir::scf::ForOp loop;
  llvm::SmallVector<stencil::ApplyOp> applies;
};

/// Sorts the applies outside launches into groups without loops, each as long
/// as it can be if `fuse` is set, and declines those with an obstacle.
llvm::SmallVector<ApplyGroup> findRuns(mlir::Operation *root, bool fuse);

/// Why `loop` cannot run inside one launch with the applies of its body.
std::optional<std::string> findLoopObstacle(mlir::scf::ForOp loop);

} // namespace hilt::halo
