// Where the copies of a graph lie on the mesh.
#pragma once

#include "compiler/Dialect/Stream/IR/Stream.h"

namespace hilt::stream {

/// Each copy has a rectangle of tiles. Copies fill the mesh column by column,
/// and stages fill their rectangle likewise, since each row of the mesh has its
/// own link to global memory.
struct Placement {
  /// The tallest rectangles of which the mesh has `copies`, if it has room.
  static std::optional<Placement> find(GraphOp graph, int64_t copies);

  int64_t width, height;
  /// The copies in a column.
  int64_t down;
};

} // namespace hilt::stream
