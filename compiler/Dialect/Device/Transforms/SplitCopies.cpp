// device-split-copies: splits strided copies into the fewest contiguous runs.

#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

#include <numeric>

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_SPLITCOPIESPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

/// Once the dimensions are in the order of their addresses, elements that are
/// neighbours at both ends follow each other, and so do the parts of any run.
///   before: device.copy %a to %b : memref<3x4x8xf32, strided<[64, 8, 1]>> ...
///   after:  scf.for %i = 0 to 3 { device.dma ... : memref<32xf32, ...> ... }
class CopySplitter {
public:
  explicit CopySplitter(CopyOp copy) : copy(copy), builder(copy) {}

  void split() {
    listDimensions();
    if (llvm::any_of(dimensions, [](const Dimension &dimension) {
          return isZeroInteger(dimension.count);
        }))
      return;
    // A stream has but one order.
    if (buffers.size() == 2)
      sortDimensions();
    mergeContinuingDimensions();
    run = mergeRun();
    enterIfNotZero(run);
    if (mayJoinAcrossRows())
      emitJoinedRuns();
    else
      emitRuns();
  }

private:
  /// One for each end that is not a stream.
  using PerEnd = SmallVector<OpFoldResult, 2>;

  struct Dimension {
    OpFoldResult count;
    PerEnd strides;
  };

  Value compare(arith::CmpIPredicate predicate, OpFoldResult lhs,
                OpFoldResult rhs) {
    Value left = builder.materialize(lhs);
    return builder.createOrFold<arith::CmpIOp>(predicate, left,
                                               builder.materialize(rhs));
  }
  Value isEqual(OpFoldResult lhs, OpFoldResult rhs) {
    return compare(arith::CmpIPredicate::eq, lhs, rhs);
  }
  Value areEqual(ArrayRef<OpFoldResult> lhs, ArrayRef<OpFoldResult> rhs) {
    Value all = arith::ConstantIntOp::create(builder, 1, /*width=*/1);
    for (auto [left, right] : llvm::zip_equal(lhs, rhs))
      all = builder.createOrFold<arith::AndIOp>(isEqual(left, right), all);
    return all;
  }
  OpFoldResult choose(Value condition, OpFoldResult ifTrue,
                      OpFoldResult ifFalse) {
    Value first = builder.materialize(ifTrue);
    return getAsOpFoldResult(builder.createOrFold<arith::SelectOp>(
        condition, first, builder.materialize(ifFalse)));
  }
  void enterIf(Value condition) {
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, condition, /*withElseRegion=*/false)
            .thenBlock());
  }
  void enterIfNotZero(OpFoldResult length) {
    if (!getConstantIntValue(length))
      enterIf(
          compare(arith::CmpIPredicate::ne, length, builder.getIndexAttr(0)));
  }
  void advance(PerEnd &offsets, const Dimension &dimension,
               OpFoldResult steps) {
    for (auto [offset, stride] : llvm::zip_equal(offsets, dimension.strides))
      offset = builder.add(offset, builder.multiply(steps, stride));
  }

  void listDimensions() {
    for (OpFoldResult count : getSizes(builder, copy.getSource()))
      dimensions.push_back({.count = count});
    for (Value end : {copy.getSource(), copy.getTarget()}) {
      if (isStream(end.getType()))
        continue;
      StridedView view = StridedView::of(builder, end);
      for (auto [dimension, size, stride] :
           llvm::zip_equal(dimensions, view.sizes, view.strides)) {
        if (buffers.empty() || isa<Attribute>(size))
          dimension.count = size;
        dimension.strides.push_back(stride);
      }
      buffers.push_back(view.buffer);
      starts.push_back(view.offset);
    }
    llvm::erase_if(dimensions, [](const Dimension &dimension) {
      return isOneInteger(dimension.count);
    });
  }

  /// Whether all strides of `end` are known, and none is 0.
  bool hasKnownOrder(size_t end) const {
    return llvm::all_of(dimensions, [&](const Dimension &dimension) {
      return getConstantIntValue(dimension.strides[end]).value_or(0) != 0;
    });
  }

  /// By falling stride at one end. The network of exchanges folds away where
  /// the strides are known.
  void sortDimensions() {
    const size_t key = hasKnownOrder(0) && !hasKnownOrder(1) ? 0 : 1;
    const OpFoldResult minusOne = builder.getIndexAttr(-1);
    for (Dimension &dimension : dimensions)
      if (getConstantIntValue(dimension.strides[key]).value_or(0) < 0) {
        advance(starts, dimension, builder.add(dimension.count, minusOne));
        for (OpFoldResult &stride : dimension.strides)
          stride = builder.multiply(stride, minusOne);
      }
    for (size_t next = 1; next < dimensions.size(); ++next)
      for (size_t inner = next; inner > 0; --inner) {
        Dimension &a = dimensions[inner - 1];
        Dimension &b = dimensions[inner];
        Value swaps =
            compare(arith::CmpIPredicate::slt, a.strides[key], b.strides[key]);
        auto exchange = [&](OpFoldResult &x, OpFoldResult &y) {
          OpFoldResult first = choose(swaps, y, x);
          y = choose(swaps, x, y);
          x = first;
        };
        exchange(a.count, b.count);
        for (auto [x, y] : llvm::zip_equal(a.strides, b.strides))
          exchange(x, y);
      }
  }

  /// Makes one of two dimensions if a step of the outer is known to be all
  /// steps of the inner.
  void mergeContinuingDimensions() {
    for (Dimension &inner : std::exchange(dimensions, {})) {
      std::optional<int64_t> count = getConstantIntValue(inner.count);
      auto continues = [&](OpFoldResult outerStride, OpFoldResult innerStride) {
        std::optional<int64_t> stride = getConstantIntValue(innerStride);
        return stride && getConstantIntValue(outerStride) == *stride * *count;
      };
      if (count && !dimensions.empty() &&
          llvm::all_of_zip(dimensions.back().strides, inner.strides, continues))
        inner.count =
            builder.multiply(dimensions.pop_back_val().count, inner.count);
      dimensions.push_back(inner);
    }
  }

  /// Returns the length of the run that the inner dimensions make. Their counts
  /// become 1, and those known to be so go.
  OpFoldResult mergeRun() {
    const OpFoldResult one = builder.getIndexAttr(1);
    OpFoldResult length = one;
    // Whether the run spans all dimensions so far.
    Value isOpen = arith::ConstantIntOp::create(builder, 1, /*width=*/1);
    for (auto &[count, strides] : llvm::reverse(dimensions)) {
      Value isContiguous = areEqual(strides, PerEnd(strides.size(), length));
      Value merges = builder.createOrFold<arith::AndIOp>(isContiguous, isOpen);
      isOpen = builder.createOrFold<arith::AndIOp>(
          builder.createOrFold<arith::OrIOp>(isEqual(count, one), isContiguous),
          isOpen);
      length = choose(merges, builder.multiply(length, count), length);
      count = choose(merges, one, count);
    }
    llvm::erase_if(dimensions, [](const Dimension &dimension) {
      return isOneInteger(dimension.count);
    });
    return length;
  }

  /// Whether, at `end`, the last run within a step of `outer` may touch the
  /// first one of the next step.
  bool mayTouch(size_t outer, size_t end) const {
    std::optional<int64_t> length = getConstantIntValue(run);
    std::optional<int64_t> step =
        getConstantIntValue(dimensions[outer].strides[end]);
    if (!length || !step)
      return true;
    // What remains of the gap must be made of steps whose counts are unknown.
    int64_t gap = *step - *length;
    int64_t unit = 0;
    for (const Dimension &inner : ArrayRef(dimensions).drop_front(outer + 1)) {
      std::optional<int64_t> stride = getConstantIntValue(inner.strides[end]);
      if (!stride)
        return true;
      if (std::optional<int64_t> count = getConstantIntValue(inner.count))
        gap -= (*count - 1) * *stride;
      else
        unit = std::gcd(unit, *stride);
    }
    return unit == 0 ? gap == 0 : gap % unit == 0;
  }

  /// As in a box of a dense buffer. Runs of such a view that do not overlap can
  /// touch only where the innermost loop is contiguous.
  bool hasNestedStrides(size_t end) const {
    int64_t inner = 1;
    return llvm::all_of(llvm::reverse(dimensions), [&](const Dimension &outer) {
      int64_t stride = getConstantIntValue(outer.strides[end]).value_or(0);
      return stride > 0 && stride % std::exchange(inner, stride) == 0;
    });
  }

  /// Every second element of rows of five is no run, but a row's last element
  /// and the next row's first are one.
  bool mayJoinAcrossRows() const {
    auto ends = llvm::seq(buffers.size());
    const bool isStatic = llvm::all_of(dimensions, [](const Dimension &loop) {
      return isa<Attribute>(loop.count);
    });
    if (dimensions.size() < 2 ||
        (!isStatic &&
         llvm::all_of(ends, [&](size_t end) { return hasNestedStrides(end); })))
      return false;
    return llvm::any_of(llvm::seq(dimensions.size() - 1), [&](size_t outer) {
      return llvm::all_of(ends,
                          [&](size_t end) { return mayTouch(outer, end); });
    });
  }

  void emitDma(ArrayRef<OpFoldResult> offsets, OpFoldResult length) {
    SmallVector<Value, 2> views;
    size_t end = 0;
    for (MemRefType type :
         {copy.getSource().getType(), copy.getTarget().getType()}) {
      if (auto stream =
              dyn_cast_if_present<StreamAttr>(type.getMemorySpace())) {
        views.push_back(StreamViewOp::create(builder, stream.getNumber(),
                                             type.getElementType(),
                                             ArrayRef(length)));
        continue;
      }
      views.push_back(StridedView{
          buffers[end], offsets[end], {length}, {builder.getIndexAttr(1)}}
                          .build(builder));
      ++end;
    }
    DmaOp::create(builder, views[0], views[1], copy.getChannelAttr(),
                  copy.getPeers(), copy.getArrivalAttr());
  }

  void emitRuns() {
    PerEnd offsets = starts;
    for (const Dimension &dimension : dimensions)
      advance(offsets, dimension, builder.enterLoop(dimension.count, 1));
    emitDma(offsets, run);
  }

  /// The loops carry a run that is not yet queued: its offsets, and then its
  /// length.
  using Pending = SmallVector<OpFoldResult, 3>;

  /// Adds the run at `offsets` to `pending`, or queues that and starts anew.
  Pending join(const Pending &pending, const PerEnd &offsets) {
    ArrayRef<OpFoldResult> firsts = ArrayRef(pending).drop_back();
    const OpFoldResult length = pending.back();
    Value touches =
        areEqual(llvm::map_to_vector(firsts,
                                     [&](OpFoldResult first) {
                                       return builder.add(first, length);
                                     }),
                 offsets);
    {
      OpBuilder::InsertionGuard guard(builder);
      Value yes = arith::ConstantIntOp::create(builder, 1, /*width=*/1);
      enterIf(arith::XOrIOp::create(builder, touches, yes));
      emitDma(firsts, length);
    }
    Pending next;
    for (auto [first, offset] : llvm::zip_equal(firsts, offsets))
      next.push_back(choose(touches, first, offset));
    next.push_back(choose(touches, builder.add(length, run), run));
    return next;
  }

  Pending joinAll(ArrayRef<Dimension> loops, const Pending &pending,
                  PerEnd offsets) {
    if (loops.empty())
      return join(pending, offsets);
    auto materialize = [&](ArrayRef<OpFoldResult> indices) {
      return llvm::map_to_vector(indices, [&](OpFoldResult index) {
        return builder.materialize(index);
      });
    };
    SmallVector<Value> bounds =
        materialize({builder.getIndexAttr(0), loops.front().count,
                     builder.getIndexAttr(1)});
    auto loop = scf::ForOp::create(builder, bounds[0], bounds[1], bounds[2],
                                   materialize(pending));
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    advance(offsets, loops.front(), loop.getInductionVar());
    scf::YieldOp::create(
        builder,
        materialize(joinAll(loops.drop_front(),
                            Pending(loop.getRegionIterArgs()), offsets)));
    return Pending(loop.getResults().begin(), loop.getResults().end());
  }

  void emitJoinedRuns() {
    Pending pending(starts.begin(), starts.end());
    pending.push_back(builder.getIndexAttr(0));
    pending = joinAll(dimensions, pending, starts);
    enterIfNotZero(pending.back());
    emitDma(ArrayRef(pending).drop_back(), pending.back());
  }

  CopyOp copy;
  IndexBuilder builder;
  SmallVector<Value, 2> buffers;
  PerEnd starts;
  /// Outermost first.
  SmallVector<Dimension> dimensions;
  /// In elements.
  OpFoldResult run;
};

struct SplitCopiesPass final : impl::SplitCopiesPassBase<SplitCopiesPass> {
  void runOnOperation() override {
    getOperation()->walk([](CopyOp copy) {
      CopySplitter(copy).split();
      copy.erase();
    });
  }
};

} // namespace
} // namespace hilt::device
