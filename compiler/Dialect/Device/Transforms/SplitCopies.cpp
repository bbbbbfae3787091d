#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_SPLITCOPIESPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

/// before: device.copy %a to %b : memref<3x4x8xf32, strided<[64, 8, 1]>> ...
/// after:  scf.for %i = 0 to 3 { device.dma ... : memref<32xf32, ...> ... }
class CopySplitter {
public:
  explicit CopySplitter(CopyOp copy) : copy(copy), builder(copy) {
    for (Value end : {copy.getSource(), copy.getTarget()})
      if (!isStream(end.getType()))
        views.try_emplace(end, StridedView::of(builder, end));
    counts = getSizes(builder,
                      views.empty() ? copy.getSource() : views.front().first);
  }

  void split() {
    Value run = mergeInnerDimensions();
    if (!matchPattern(run, m_NonZero())) {
      Value nonEmpty = builder.createOrFold<arith::CmpIOp>(
          arith::CmpIPredicate::ne, run, getIndex(0));
      builder.setInsertionPointToStart(
          scf::IfOp::create(builder, nonEmpty, /*withElseRegion=*/false)
              .thenBlock());
    }
    for (auto [dimension, count] : llvm::enumerate(counts)) {
      OpFoldResult index = builder.enterLoop(count, 1);
      for (auto &[end, view] : views)
        view.offset = builder.add(
            view.offset, builder.multiply(index, view.strides[dimension]));
    }
    Value source = buildRun(copy.getSource(), getAsOpFoldResult(run));
    Value target = buildRun(copy.getTarget(), getAsOpFoldResult(run));
    DmaOp::create(builder, source, target, copy.getChannelAttr(),
                  copy.getPeers(), copy.getArrivalAttr());
    copy.erase();
  }

private:
  Value getIndex(int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  }
  Value isEqual(OpFoldResult lhs, Value rhs) {
    return builder.createOrFold<arith::CmpIOp>(arith::CmpIPredicate::eq,
                                               builder.materialize(lhs), rhs);
  }

  /// Returns the length of a run, and sets the counts of the dimensions within
  /// it to 1.
  Value mergeInnerDimensions() {
    Value run = getIndex(1);
    Value merging = arith::ConstantIntOp::create(builder, 1, /*width=*/1);
    for (size_t dimension : llvm::reverse(llvm::seq(counts.size()))) {
      OpFoldResult &count = counts[dimension];
      if (isOneInteger(count))
        continue;
      for (auto &[end, view] : views)
        merging = builder.createOrFold<arith::AndIOp>(
            isEqual(view.strides[dimension], run), merging);
      if (matchPattern(merging, m_Zero()))
        break;
      Value longer =
          builder.materialize(builder.multiply(getAsOpFoldResult(run), count));
      run = builder.createOrFold<arith::SelectOp>(merging, longer, run);
      Value size = builder.materialize(count);
      count = getAsOpFoldResult(
          builder.createOrFold<arith::SelectOp>(merging, getIndex(1), size));
    }
    return run;
  }

  Value buildRun(Value end, OpFoldResult length) {
    auto type = cast<MemRefType>(end.getType());
    if (auto stream = dyn_cast_if_present<StreamAttr>(type.getMemorySpace()))
      return StreamViewOp::create(builder, stream.getNumber(),
                                  type.getElementType(), ArrayRef(length));
    const StridedView &view = views[end];
    return StridedView{
        view.buffer, view.offset, {length}, {builder.getIndexAttr(1)}}
        .build(builder);
  }

  CopyOp copy;
  IndexBuilder builder;
  /// The ends that are not streams.
  llvm::SmallMapVector<Value, StridedView, 2> views;
  SmallVector<OpFoldResult> counts;
};

struct SplitCopiesPass final : impl::SplitCopiesPassBase<SplitCopiesPass> {
  void runOnOperation() override {
    getOperation()->walk([](CopyOp copy) { CopySplitter(copy).split(); });
  }
};

} // namespace
} // namespace hilt::device
