// Makes a kernel return the ranges that calibrate its quantisation.

#include "compiler/Quantization/FloatProducts.h"
#include "compiler/Quantization/Passes.h"
#include "compiler/Transforms/Entry.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace hilt::quantization;

namespace hilt {

#define GEN_PASS_DEF_PROBERANGESPASS
#include "compiler/Quantization/Passes.h.inc"

namespace {

/// In the order of a range's elements.
constexpr std::array RangeEnds = {Extreme::Least, Extreme::Greatest};

/// Makes `range[position]` the extreme of itself and the elements of `array`.
/// Being a buffer, a range also gathers the iterations of loops around the op.
void widenRange(ArrayBuilder &builder, Value array, Value range,
                size_t position) {
  const Extreme extreme = RangeEnds[position];
  Value index = arith::ConstantIndexOp::create(builder, position);
  Value cell = createFiniteExtreme(builder, extreme, array, {});
  Value found;
  if (isa<RankedTensorType>(cell.getType()))
    found = tensor::ExtractOp::create(builder, cell, ValueRange());
  else
    found = memref::LoadOp::create(builder, cell, ValueRange());
  Value known = memref::LoadOp::create(builder, range, index);
  memref::StoreOp::create(
      builder, createExtreme(builder, extreme, known, found), range, index);
}

Value createEmptyRange(func::FuncOp entry) {
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(entry.getLoc(), &entry.front());
  Value range = memref::AllocOp::create(
      builder, MemRefType::get({2}, builder.getF32Type()));
  for (auto [position, extreme] : llvm::enumerate(RangeEnds)) {
    Value bound = arith::ConstantOp::create(
        builder, builder.getF32FloatAttr(getStart(extreme)));
    Value index = arith::ConstantIndexOp::create(builder, position);
    memref::StoreOp::create(builder, bound, range, index);
  }
  return range;
}

struct ProbeRangesPass final : impl::ProbeRangesPassBase<ProbeRangesPass> {
  void runOnOperation() override {
    func::FuncOp entry = getEntryFunction(getOperation());
    if (!entry)
      return signalPassFailure();
    SmallVector<Value> ranges;
    for (const FloatProduct &product :
         findFloatProducts(entry, [](Operation *, StringRef) {})) {
      ArrayBuilder builder(product.op, nullptr);
      for (auto [operand, isWeight] : product.factors) {
        if (isWeight)
          continue;
        Value range = ranges.emplace_back(createEmptyRange(entry));
        for (size_t position : llvm::seq(RangeEnds.size()))
          widenRange(builder, operand->get(), range, position);
      }
    }
    for (auto exit : entry.getOps<func::ReturnOp>())
      exit.getOperandsMutable().assign(ranges);
    entry.removeResAttrsAttr();
    entry.setFunctionType(FunctionType::get(&getContext(),
                                            entry.getArgumentTypes(),
                                            ValueRange(ranges).getTypes()));
  }
};

} // namespace
} // namespace hilt
