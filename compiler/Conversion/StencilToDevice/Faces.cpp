#include "compiler/Conversion/StencilToDevice/Faces.h"

using namespace mlir;

namespace hilt::halo {

int64_t getDepth(ArrayRef<int64_t> offset, unsigned axis, Side side) {
  return std::max<int64_t>(0, side == Side::Low ? -offset[axis] : offset[axis]);
}

SmallVector<FaceShape, 4> getFaces(PartitionAttr partition,
                                   ArrayRef<Reading> readings,
                                   const Ghosts &held) {
  SmallVector<FaceShape, 4> faces;
  for (unsigned axis = 0; axis < partition.getRank(); ++axis) {
    if (!partition.cuts(axis))
      continue;
    for (Side side : {Side::Low, Side::High}) {
      FaceShape face{.axis = axis, .side = side};
      for (const auto &[range, offset] : readings) {
        if (getDepth(offset, axis, side) == 0)
          continue;
        stencil::Box points = range.shift(offset);
        face.footprint = face.depth == 0 ? points : face.footprint.hull(points);
        face.depth = std::max(face.depth, getDepth(offset, axis, side));
      }
      if (face.depth == 0)
        continue;
      face.bound = partition.getLargestShare(face.footprint, held);
      face.hop = partition.getCuts(axis).getHop(face.depth);
      face.bound[axis] = std::min(face.hop, face.footprint.getSize(axis));
      faces.push_back(std::move(face));
    }
  }
  return faces;
}

} // namespace hilt::halo
