#include "compiler/Analysis/Views.h"

#include "compiler/Dialect/Stencil/IR/Stencil.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <numeric>

using namespace mlir;

namespace hilt {

bool isBuffer(Type type) {
  return isa<BaseMemRefType, stencil::FieldType>(type);
}

std::optional<uint64_t> getTripCount(scf::ForOp loop) {
  if (std::optional<APInt> count = loop.getStaticTripCount())
    return count->getLimitedValue();
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Slices and views
//===----------------------------------------------------------------------===//

Slice Slice::getShifted(ArrayRef<int64_t> offsets, ArrayRef<int64_t> shape) {
  return {getIndexBox(shape).shift(offsets),
          llvm::to_vector<3>(llvm::seq<int64_t>(std::ssize(shape)))};
}

std::optional<Slice> Slice::get(OffsetSizeAndStrideOpInterface op,
                                ShapedType partType) {
  ArrayRef<int64_t> sizes = op.getStaticSizes();
  if (ShapedType::isDynamicShape(op.getStaticOffsets()) ||
      ShapedType::isDynamicShape(sizes) || !op.hasUnitStride())
    return std::nullopt;
  auto dropped = computeRankReductionMask(sizes, partType.getShape());
  if (!dropped)
    return std::nullopt;
  Slice slice = getShifted(op.getStaticOffsets(), sizes);
  llvm::erase_if(slice.axes,
                 [&](int64_t axis) { return dropped->contains(axis); });
  return slice;
}

std::optional<Slice> Slice::getCover(OffsetSizeAndStrideOpInterface op) {
  Point spans;
  for (auto [offset, size, stride] : llvm::zip_equal(
           op.getStaticOffsets(), op.getStaticSizes(), op.getStaticStrides())) {
    // A dynamic entry is negative too.
    if (offset < 0 || size < 0 || stride < 0)
      return std::nullopt;
    spans.push_back((size - 1) * stride + 1);
  }
  return getShifted(op.getStaticOffsets(), spans);
}

Box Slice::toWhole(const Box &box) const {
  Box result = place;
  for (auto [own, axis] : llvm::enumerate(axes))
    result = result.from(axis, place.lower[axis] + box.lower[own])
                 .below(axis, place.lower[axis] + box.upper[own]);
  return result;
}

Box Slice::toPart(const Box &box) const {
  Point origin;
  for (int64_t coordinate : place.lower)
    origin.push_back(-coordinate);
  return box.intersect(place).shift(origin).project(axes);
}

Box View::toRoot(Box box) const {
  for (const Slice &slice : llvm::reverse(slices))
    box = slice.toWhole(box);
  return box;
}

Box View::getCover() const {
  const Slice &last = slices.back();
  return toRoot(last.toPart(last.place));
}

Box View::fromRoot(Box box) const {
  for (const Slice &slice : slices)
    box = slice.toPart(box);
  return box;
}

//===----------------------------------------------------------------------===//
// Resolving
//===----------------------------------------------------------------------===//

/// The positions among the loop's arguments whose initial values the one at
/// `index` holds in turn. Empty unless the loop only permutes them.
static SmallVector<unsigned> getOrbit(scf::ForOp loop, unsigned index) {
  SmallVector<unsigned> orbit = {index};
  while (orbit.size() <= loop.getNumRegionIterArgs()) {
    auto source =
        dyn_cast<BlockArgument>(loop.getYieldedValues()[orbit.back()]);
    if (!source || source.getOwner() != loop.getBody())
      break;
    const unsigned next = source.getArgNumber() - loop.getNumInductionVars();
    if (next == index)
      return orbit;
    orbit.push_back(next);
  }
  return {};
}

uint64_t ViewResolver::getPeriod(scf::ForOp loop) {
  uint64_t period = 1;
  for (auto [index, type] : llvm::enumerate(loop.getResultTypes()))
    if (isBuffer(type))
      period =
          std::lcm(period, std::max<uint64_t>(getOrbit(loop, index).size(), 1));
  return period;
}

View ViewResolver::resolveCarried(scf::ForOp loop, unsigned index,
                                  std::optional<uint64_t> iteration) {
  const SmallVector<unsigned> orbit = getOrbit(loop, index);
  if (orbit.empty() || !iteration)
    return {};
  return resolve(loop.getInitArgs()[orbit[*iteration % orbit.size()]]);
}

static int64_t getRank(Value buffer) {
  if (auto field = dyn_cast<stencil::FieldType>(buffer.getType()))
    return field.getRank();
  auto memref = dyn_cast<MemRefType>(buffer.getType());
  return memref ? memref.getRank() : -1;
}

View ViewResolver::resolve(Value buffer) {
  if (auto argument = dyn_cast<BlockArgument>(buffer)) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (isa<func::FuncOp>(owner) && argument.getOwner()->isEntryBlock())
      return {.root = buffer, .isExact = true};
    auto iteration = iterations.find(owner);
    if (iteration == iterations.end())
      return {};
    auto loop = cast<scf::ForOp>(owner);
    return resolveCarried(loop,
                          argument.getArgNumber() - loop.getNumInductionVars(),
                          iteration->second);
  }

  Operation *op = buffer.getDefiningOp();
  if (isa<memref::AllocOp, memref::AllocaOp, stencil::AllocOp>(op))
    return {.root = buffer, .isExact = true};
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return resolveCarried(loop, cast<OpResult>(buffer).getResultNumber(),
                          getTripCount(loop));
  if (!isa<ViewLikeOpInterface, stencil::CastOp, stencil::ExternalLoadOp>(op))
    return {};

  Value source = op->getOperand(0);
  View view = resolve(source);
  if (!view.isExact)
    return view;
  if (auto subview = dyn_cast<memref::SubViewOp>(op)) {
    std::optional<Slice> slice = Slice::get(subview, subview.getType());
    view.isExact = slice.has_value();
    if (!slice)
      slice = Slice::getCover(subview);
    if (slice)
      view.slices.push_back(std::move(*slice));
  } else {
    view.isExact =
        isa<memref::CastOp, stencil::CastOp, stencil::ExternalLoadOp>(op) &&
        getRank(source) == getRank(buffer);
  }
  return view;
}

} // namespace hilt
