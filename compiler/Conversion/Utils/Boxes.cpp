#include "compiler/Conversion/Utils/Boxes.h"

using namespace mlir;

namespace hilt::offload {

/// Keeps an estimate, and the product of any two, from overflowing.
static int64_t multiply(int64_t count, int64_t factor) {
  return std::min<int64_t>(count * factor, INT32_MAX);
}

int64_t countPoints(ArrayRef<int64_t> shape) {
  return llvm::accumulate(shape, int64_t{1}, multiply);
}

Index countPoints(ImplicitLocOpBuilder &builder, ArrayRef<Span> box) {
  Index points(builder, 1);
  for (const Span &span : box)
    points = points * span.size;
  return points;
}

int64_t estimateBoxes(ArrayRef<Loop> loops, ArrayRef<int64_t> shape) {
  int64_t boxes = 1;
  for (auto [loop, length] : llvm::zip_equal(loops, shape))
    boxes =
        multiply(boxes, llvm::divideCeilSigned(loop.estimateSize(), length));
  return boxes;
}

Index countBoxes(ImplicitLocOpBuilder &builder, ArrayRef<Loop> loops,
                 ArrayRef<int64_t> shape) {
  Index boxes(builder, 1);
  for (auto [loop, length] : llvm::zip_equal(loops, shape))
    boxes = boxes * loop.size.ceilDiv(length);
  return boxes;
}

Box getBox(ImplicitLocOpBuilder &builder, ArrayRef<Loop> loops,
           ArrayRef<int64_t> shape, Index number) {
  Box box;
  for (const size_t position : llvm::reverse(llvm::seq(loops.size()))) {
    const Span whole{{builder, 0}, loops[position].size};
    const Index pieces = whole.size.ceilDiv(shape[position]);
    const Index piece = position == 0 ? number : number % pieces;
    if (shape[position] == 1 && whole.size.getConstant() != 1)
      box.push_back({piece, {builder, 1}});
    else
      box.push_back(whole.getPiece(piece, shape[position]));
    if (position != 0)
      number = number / pieces;
  }
  std::ranges::reverse(box);
  return box;
}

int64_t cutEvenly(int64_t size, int64_t most) {
  return llvm::divideCeilSigned(size, llvm::divideCeilSigned(size, most));
}

BoxShape getRowMajorShape(ArrayRef<Loop> loops, int64_t points) {
  BoxShape shape(loops.size(), 1);
  for (const size_t position : llvm::reverse(llvm::seq(loops.size()))) {
    const int64_t size = loops[position].estimateSize();
    shape[position] = cutEvenly(size, points);
    if (size > points || !loops[position].size.getConstant())
      break;
    points /= size;
  }
  return shape;
}

} // namespace hilt::offload
