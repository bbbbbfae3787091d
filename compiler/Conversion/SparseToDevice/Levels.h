// A tile's way through the levels: where its chunks end, and what is in each.
#pragma once

#include "compiler/Conversion/SparseToDevice/Plan.h"
#include "compiler/Conversion/Utils/LaunchBuilder.h"

namespace hilt::sparse {

using offload::LaunchBuilder;

/// For each level, how many of its positions are finished. The next one of each
/// but the last level may be begun.
using Cursor = llvm::SmallVector<Index, 3>;

struct Chunk {
  /// Counts the tile's chunks.
  Index number;
  Cursor begin, end;
};

/// One position, and some above it. What it does not know is 0.
struct Point {
  Cursor positions;
  llvm::SmallVector<Index> coordinates;
};

/// Of the levels above the last, which positions of a chunk are meant.
enum class Extent { Finished, Begun };

class Levels {
public:
  /// Allocates buffers, and builds the loads that count the positions.
  Levels(LaunchBuilder &builder, const Traversal &traversal, const Plan &plan);

  /// The work up to `cursor`, and that of everything.
  Index getWork(const Cursor &cursor) const;
  Index getTotalWork() const { return getWork(totals); }
  Index getTotal(unsigned level) const { return totals[level]; }

  /// These read global memory. The cursor before a position of `level`, in
  /// which the levels above are as in `above`.
  Cursor getCursorBefore(const Cursor &above, unsigned level,
                         Index position) const;
  /// The furthest cursor within so much work.
  Cursor find(Index work) const;
  Point locate(const Cursor &cursor, unsigned level) const;

  /// Queues the loading of the starts that the chunk from `begin` may need. The
  /// chunk two before it must be done with.
  void loadStarts(Index number, const Cursor &begin) const;
  /// Needs those starts. At most Plan::chunkWork more than `begin` was found
  /// for.
  Cursor findEnd(Index number, const Cursor &begin, Index work) const;
  void loadCoordinates(const Chunk &chunk) const;

  /// All that follows needs the chunk's loads.
  Index count(const Chunk &chunk, unsigned level, Extent extent) const;
  /// Visits the positions of level `to`, and knows the levels from `from`.
  void walk(const Chunk &chunk, unsigned from, unsigned to, Extent extent,
            llvm::function_ref<void(const Point &)> visit) const;
  /// The first of the chunk's entries below a position, counted from the
  /// chunk's own, and how many there are.
  std::pair<Index, Index> getEntries(const Chunk &chunk, unsigned level,
                                     Index position) const;
  /// The first alone, for a position that the chunk reaches but does not begin
  /// with.
  Index getFirstEntry(const Chunk &chunk, unsigned level, Index position) const;
  /// A stored coordinate of each entry, repeated along the dense loops.
  mlir::Value viewCoordinate(const Chunk &chunk, unsigned coordinate) const;

  /// The first level whose coordinate moves `operand`, or else its own.
  unsigned getFirstLevel(const Operand &operand) const;

private:
  /// Where the range of `parent` starts in `level`.
  using GetStart = llvm::function_ref<Index(unsigned level, Index parent)>;

  /// The same words of several chunks, each in its turn.
  struct Ring {
    Index getOffset(Index number) const { return number % copies * words; }

    mlir::Value buffer;
    int64_t words;
    int64_t copies;
  };

  Ring allocate(const IndexArray &array, int64_t positions,
                int64_t copies) const;
  Index load(mlir::Value buffer, Index offset) const;
  void copy(const IndexArray &array, const Ring &ring, Index number,
            Index first, Index words) const;
  Index getGlobalStart(unsigned level, Index parent) const;
  Index getLocalStart(Index number, const Cursor &begin, unsigned level,
                      Index parent) const;
  Index getEnd(const Chunk &chunk, unsigned level, Extent extent) const;
  Cursor search(const Cursor &from, const Cursor &most, Index work,
                GetStart getStart) const;
  Index getDenseCoordinate(unsigned level, Index position) const;

  LaunchBuilder &builder;
  const Traversal &traversal;
  const Plan &plan;
  unsigned last;
  Cursor totals;
  /// By the level, and by the array in global memory.
  llvm::SmallVector<Ring> starts;
  llvm::SmallMapVector<mlir::Value, std::pair<const Coordinate *, Ring>, 4>
      coordinates;
};

} // namespace hilt::sparse
