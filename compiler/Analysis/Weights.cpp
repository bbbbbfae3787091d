#include "compiler/Analysis/Weights.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt {

/// Fewer could become part of the code.
constexpr uint64_t LeastWeights = 1024;

/// The array from which each element of `array` has its own, or null.
static Value getOrigin(Value array) {
  Operation *op = array.getDefiningOp();
  if (isa_and_present<memref::CollapseShapeOp, memref::ExpandShapeOp,
                      memref::SubViewOp, tensor::CollapseShapeOp,
                      tensor::ExpandShapeOp, tensor::ExtractSliceOp>(op))
    return op->getOperand(0);
  auto structured = dyn_cast_if_present<linalg::LinalgOp>(op);
  if (!structured || structured.getNumReductionLoops() != 0)
    return {};
  for (OpOperand *input : structured.getDpsInputOperands())
    if (structured.getMatchingIndexingMap(input).isPermutation() &&
        structured.payloadUsesValueFromOperand(input))
      return input->get();
  return {};
}

static ElementsAttr getContents(Value array) {
  ElementsAttr contents;
  auto use = array.getDefiningOp<memref::GetGlobalOp>();
  if (!use)
    return matchPattern(array, m_Constant(&contents)) ? contents : nullptr;
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      use, use.getNameAttr());
  return global ? global.getConstantInitValue() : nullptr;
}

/// Wide integers may hold bytes, and be narrowed.
static uint64_t getLeastBytes(Value array) {
  auto real = dyn_cast<FloatType>(getElementTypeOrSelf(array));
  return real ? real.getWidth() / 8 : 1;
}

void Weights::need(Value factor, uint64_t elements) {
  uint64_t elementBytes = getLeastBytes(factor);
  while (Value origin = getOrigin(factor)) {
    factor = origin;
    elementBytes = std::min(elementBytes, getLeastBytes(factor));
  }
  ElementsAttr contents = getContents(factor);
  if (contents && !contents.isSplat() && elements >= LeastWeights)
    bytes[contents] = std::max(bytes[contents], elements * elementBytes);
}

uint64_t Weights::getBytes() const {
  return llvm::sum_of(llvm::make_second_range(bytes), uint64_t{0});
}

} // namespace hilt
