#include "compiler/Conversion/ToStream/Nest.h"

#include "compiler/Dialect/Device/Transforms/VectorSteps.h"
#include "compiler/Dialect/Stream/Transforms/Accesses.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt::stream {

/// Nothing unless the strides and the offset are static.
static std::optional<Walk> findWalk(const offload::Access &access,
                                    unsigned loops) {
  Walk walk{.strides = SmallVector<int64_t>(loops, 0)};
  auto type = dyn_cast<MemRefType>(access.value.getType());
  if (!type)
    return walk;
  const auto [strides, offset] = type.getStridesAndOffset();
  if (ShapedType::isDynamic(offset) || !ShapedType::isStaticShape(strides))
    return std::nullopt;
  SmallVector<int64_t> point(loops, 0);
  auto getAddress = [&] {
    return std::inner_product(strides.begin(), strides.end(),
                              access.map.compose(point).begin(), offset);
  };
  walk.offset = getAddress();
  for (auto [position, stride] : llvm::zip_equal(point, walk.strides)) {
    position = 1;
    stride = getAddress() - walk.offset;
    position = 0;
  }
  return walk;
}

static llvm::Error addOperand(SmallVectorImpl<Nest::Operand> &operands,
                              const offload::Access &access,
                              ArrayRef<int64_t> sizes, Value element = {}) {
  // A reader has no gaps, and nor has what a stage loads.
  constexpr int64_t MaxSpread = 8;
  if (Type type = getElementType(access.value); !device::isLaneElement(type))
    return llvm::createStringError(
        llvm::formatv("the vector unit cannot move {0}", type));
  std::optional<Walk> walk = findWalk(access, sizes.size());
  if (!walk)
    return llvm::createStringError("its addresses are known only at run time");
  if (element &&
      walk->getRange(sizes).getLength() > MaxSpread * walk->countPoints(sizes))
    return llvm::createStringError("it skips most of an input");
  operands.push_back({getWholeMemRef(access.value), std::move(*walk), element});
  return llvm::Error::success();
}

llvm::Expected<Nest> Nest::of(const offload::VectorWork &work) {
  linalg::LinalgOp op = work.op;
  const SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  if (!ShapedType::isStaticShape(sizes))
    return llvm::createStringError("its sizes are known only at run time");
  if (!llvm::all_of(llvm::make_pointer_range(*op.getBlock()),
                    isMemoryEffectFree))
    return llvm::createStringError("its body looks up a table or asserts");

  Nest nest{.op = op, .isOrdered = !work.combiner};
  SmallVector<unsigned> longLoops;
  for (auto [loop, size] : llvm::enumerate(sizes)) {
    nest.loops.push_back(
        {.size = size, .reduces = size > 1 && work.reduces(loop)});
    if (size > 1)
      longLoops.push_back(loop);
  }
  op->walk([&](linalg::IndexOp index) {
    nest.loops[index.getDim()].index = index.getDim();
  });

  for (OpOperand *input : op.getDpsInputOperands())
    if (!op.isScalar(input) && op.payloadUsesValueFromOperand(input))
      if (llvm::Error error =
              addOperand(nest.inputs, offload::getAccess(op, input), sizes,
                         op.getMatchingBlockArgument(input)))
        return error;
  const bool reduces = !nest.listLoops(/*reducing=*/true).empty();
  for (auto [output, element] :
       llvm::zip_equal(work.outputs, op.getRegionOutputArgs())) {
    if (llvm::Error error = addOperand(nest.outputs, output.access, sizes))
      return error;
    if (output.isRead || reduces)
      if (llvm::Error error = addOperand(
              nest.inputs, output.initializer ? output.start : output.access,
              sizes, element))
        return error;
  }
  nest.permute(longLoops);
  for (const Operand &output : nest.outputs)
    for (const unsigned loop : nest.listLoops(/*reducing=*/false))
      if (output.walk.strides[loop] < 1)
        return llvm::createStringError("it writes a result backwards");
  return nest;
}

SmallVector<int64_t> Nest::getSizes() const {
  return llvm::map_to_vector(loops, [](const Loop &loop) { return loop.size; });
}

SmallVector<unsigned> Nest::listLoops(bool reducing) const {
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(loops.size()),
      [&](unsigned loop) { return loops[loop].reduces == reducing; });
}

void Nest::permute(ArrayRef<unsigned> order) {
  auto pick = [&](auto &list) {
    list = llvm::map_to_vector(order, [&](unsigned old) { return list[old]; });
  };
  pick(loops);
  for (Operand &operand : getOperands())
    pick(operand.walk.strides);
}

void Nest::mergeLoops() {
  SmallVector<unsigned> kept;
  for (const unsigned inner : llvm::seq<unsigned>(loops.size())) {
    auto continues = [&](const Operand &operand) {
      ArrayRef<int64_t> strides = operand.walk.strides;
      return strides[inner - 1] == strides[inner] * loops[inner].size;
    };
    if (inner > 0 && !loops[inner].index && !loops[inner - 1].index &&
        loops[inner].reduces == loops[inner - 1].reduces &&
        llvm::all_of(getOperands(), continues))
      loops[inner].size *= loops[kept.pop_back_val()].size;
    kept.push_back(inner);
  }
  permute(kept);
}

} // namespace hilt::stream
