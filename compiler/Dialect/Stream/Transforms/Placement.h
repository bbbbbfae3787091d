// Where the copies of a graph lie on the mesh.
#pragma once

#include "compiler/Dialect/Stream/IR/Stream.h"

namespace hilt::stream {

/// Each copy has a rectangle of tiles. Copies fill the mesh column by column,
/// and stages fill their rectangle likewise, since each row of the mesh has its
/// own link to global memory.
struct Placement {
  /// Nothing if the mesh has no room for so many rectangles of that height.
  static std::optional<Placement> find(GraphOp graph, int64_t copies,
                                       int64_t height);

  struct Tile {
    int64_t x, y;
  };
  /// Stages and copies count from 0.
  Tile locate(int64_t stage, int64_t copy = 0) const {
    return {copy / down * width + stage / height,
            copy % down * height + stage % height};
  }

  int64_t copies, width, height;
  /// The copies in a column.
  int64_t down;
};

} // namespace hilt::stream
