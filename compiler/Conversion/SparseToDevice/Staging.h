// An operand in a scratchpad, and its ways from and to global memory.
#pragma once

#include "compiler/Conversion/SparseToDevice/Levels.h"

namespace hilt::sparse {

/// For runs that the core waits for as soon as it has queued them.
inline constexpr unsigned FetchChannel = 2;
/// For runs to other tiles.
inline constexpr unsigned PeerChannel = 3;

/// Some positions of an operand, each with its block of the dense loops.
struct Blocks {
  /// A memref with a dimension for the positions, and for each of the operand's
  /// own loops.
  mlir::Value view(mlir::ImplicitLocOpBuilder &builder) const;
  /// Likewise, with one for each loop of `sizes`.
  mlir::Value broadcast(mlir::ImplicitLocOpBuilder &builder,
                        llvm::ArrayRef<int64_t> sizes) const;
  /// The first of them, `times` over.
  Blocks repeat(Index times) const { return {operand, offset, times, 0}; }

  const Operand *operand;
  Index offset;
  Index count;
  int64_t stride;
};

/// A row-major scratchpad buffer, for a block of `loops` at each of so many
/// positions.
Operand allocateBlocks(mlir::ImplicitLocOpBuilder &builder,
                       llvm::ArrayRef<Axis> loops, mlir::Type element,
                       int64_t positions);

/// A dimension for each coordinate of `operand`, and then for each of its
/// loops. The first `size` values of one coordinate may stand for all.
mlir::Value viewTable(mlir::ImplicitLocOpBuilder &builder,
                      const Operand &operand, Index offset, unsigned axis = 0,
                      std::optional<Index> size = std::nullopt);

/// Packs the axes of `operand` densely, in the order of their strides, and
/// gives the elements. A positive `positions` counts as one more axis.
int64_t compact(Operand &operand, int64_t positions = 0);

class StagedOperand {
public:
  /// Allocates a buffer for so many chunks. `shift` is added to global
  /// addresses.
  StagedOperand(LaunchBuilder &builder, const Levels &levels, const Plan &plan,
                const Operand &operand, Index shift, Staging staging,
                int64_t copies);

  const Operand &getLocal() const { return local; }
  Staging getStaging() const { return staging; }
  /// In the scratchpad, the block of one point.
  Blocks at(const Chunk &chunk, const Point &point) const;
  /// Unless it is resident, those of `count` of the chunk's positions.
  Blocks slice(const Chunk &chunk, Index first, Index count) const;
  /// In global memory, the block of one point.
  Blocks atGlobal(const Point &point) const;

  /// Queue the runs of a chunk, unless it is resident. Loads may come from
  /// another buffer of the same layout.
  void load(const Chunk &chunk, Extent extent, mlir::Value source = {}) const;
  void store(const Chunk &chunk) const;

  /// Each tile loads its share of a resident operand, and once that has
  /// arrived, sends it to all. The second gives the bytes that `event` will
  /// count.
  void loadShare() const;
  int64_t spreadShare(unsigned event) const;

private:
  void
  forEachRun(const Chunk &chunk, Extent extent,
             llvm::function_ref<void(Blocks global, Blocks local)> visit) const;
  /// The axis along which the tiles share a table, if they do.
  std::optional<unsigned> getSharedAxis() const;
  mlir::Value viewShare(const Operand &operand, Index offset) const;

  LaunchBuilder *builder;
  const Levels *levels;
  Operand global, local;
  Index shift;
  Staging staging;
  int64_t copies;
  /// Of one chunk, or of the table.
  int64_t elements;
};

} // namespace hilt::sparse
