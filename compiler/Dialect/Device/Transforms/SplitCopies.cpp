// device-split-copies: splits strided copies into the fewest contiguous runs.

#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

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
  explicit CopySplitter(CopyOp copy)
      : copy(copy), builder(copy.getLoc(), copy) {}

  void split() {
    listDimensions();
    if (llvm::any_of(dimensions, [](const Dimension &dimension) {
          return dimension.count.getConstant() == 0;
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
  using PerEnd = SmallVector<Index, 2>;

  struct Dimension {
    Index count;
    PerEnd strides;
  };

  Value getTrue() { return arith::ConstantIntOp::create(builder, 1, 1); }
  Value areEqual(ArrayRef<Index> lhs, ArrayRef<Index> rhs) {
    Value all = getTrue();
    for (auto [left, right] : llvm::zip_equal(lhs, rhs))
      all = builder.createOrFold<arith::AndIOp>(left.equals(right), all);
    return all;
  }
  void enterUnless(Value condition) {
    Value opposite = arith::XOrIOp::create(builder, condition, getTrue());
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, opposite, /*withElseRegion=*/false)
            .thenBlock());
  }
  void enterIfNotZero(Index length) {
    if (!length.getConstant())
      enterUnless(length.equals(0));
  }
  static void advance(PerEnd &offsets, const Dimension &dimension,
                      Index steps) {
    for (auto [offset, stride] : llvm::zip_equal(offsets, dimension.strides))
      offset = offset + steps * stride;
  }
  void dropSingleSteps() {
    llvm::erase_if(dimensions, [](const Dimension &dimension) {
      return dimension.count.getConstant() == 1;
    });
  }

  void listDimensions() {
    for (Index count : getSizes(builder, copy.getSource()))
      dimensions.push_back({.count = count});
    for (Value end : {copy.getSource(), copy.getTarget()}) {
      if (isStream(end.getType()))
        continue;
      StridedView view = StridedView::of(builder, end);
      for (auto [dimension, size, stride] :
           llvm::zip_equal(dimensions, view.sizes, view.strides)) {
        if (buffers.empty() || size.getConstant())
          dimension.count = size;
        dimension.strides.push_back(stride);
      }
      buffers.push_back(view.buffer);
      starts.push_back(view.offset);
    }
    dropSingleSteps();
  }

  /// Whether all strides of `end` are known, and none is 0.
  bool hasKnownOrder(size_t end) const {
    return llvm::all_of(dimensions, [&](const Dimension &dimension) {
      return dimension.strides[end].getConstant().value_or(0) != 0;
    });
  }

  /// By falling stride at one end. The network of exchanges folds away where
  /// the strides are known.
  void sortDimensions() {
    const size_t key = hasKnownOrder(0) && !hasKnownOrder(1) ? 0 : 1;
    for (Dimension &dimension : dimensions)
      if (dimension.strides[key].getConstant().value_or(0) < 0) {
        advance(starts, dimension, dimension.count - 1);
        for (Index &stride : dimension.strides)
          stride = stride * -1;
      }
    for (size_t next = 1; next < dimensions.size(); ++next)
      for (size_t inner = next; inner > 0; --inner) {
        Dimension &a = dimensions[inner - 1];
        Dimension &b = dimensions[inner];
        Value swaps = a.strides[key].isLessThan(b.strides[key]);
        auto exchange = [&](Index &x, Index &y) {
          Index first = choose(swaps, y, x);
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
      auto continues = [&](Index far, Index near) {
        return isProduct(far, near, inner.count);
      };
      if (!dimensions.empty() && inner.count.getConstant() &&
          llvm::all_of_zip(dimensions.back().strides, inner.strides, continues))
        inner.count = dimensions.pop_back_val().count * inner.count;
      dimensions.push_back(inner);
    }
  }

  /// Returns the length of the run that the inner dimensions make. Their counts
  /// become 1, and those known to be so go.
  Index mergeRun() {
    const Index one(builder, 1);
    Index length = one;
    // Whether the run spans all dimensions so far.
    Value isOpen = getTrue();
    for (auto &[count, strides] : llvm::reverse(dimensions)) {
      Value isContiguous = areEqual(strides, PerEnd(strides.size(), length));
      Value merges = builder.createOrFold<arith::AndIOp>(isContiguous, isOpen);
      isOpen = builder.createOrFold<arith::AndIOp>(
          builder.createOrFold<arith::OrIOp>(count.equals(1), isContiguous),
          isOpen);
      length = choose(merges, length * count, length);
      count = choose(merges, one, count);
    }
    dropSingleSteps();
    return length;
  }

  /// Whether, at `end`, the last run within a step of `outer` may touch the
  /// first one of the next step.
  bool mayTouch(size_t outer, size_t end) const {
    std::optional<int64_t> length = run.getConstant();
    std::optional<int64_t> step = dimensions[outer].strides[end].getConstant();
    if (!length || !step)
      return true;
    // What remains of the gap must be made of steps whose counts are unknown.
    int64_t gap = *step - *length;
    int64_t unit = 0;
    for (const Dimension &inner : ArrayRef(dimensions).drop_front(outer + 1)) {
      std::optional<int64_t> stride = inner.strides[end].getConstant();
      if (!stride)
        return true;
      if (std::optional<int64_t> count = inner.count.getConstant())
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
      int64_t stride = outer.strides[end].getConstant().value_or(0);
      return stride > 0 && stride % std::exchange(inner, stride) == 0;
    });
  }

  /// Every second element of rows of five is no run, but a row's last element
  /// and the next row's first are one.
  bool mayJoinAcrossRows() const {
    auto ends = llvm::seq(buffers.size());
    const bool isStatic = llvm::all_of(dimensions, [](const Dimension &loop) {
      return loop.count.getConstant().has_value();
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

  void emitDma(ArrayRef<Index> offsets, Index length) {
    SmallVector<Value, 2> views;
    size_t end = 0;
    for (MemRefType type :
         {copy.getSource().getType(), copy.getTarget().getType()}) {
      if (auto stream =
              dyn_cast_if_present<StreamAttr>(type.getMemorySpace())) {
        views.push_back(StreamViewOp::create(builder, stream.getNumber(),
                                             type.getElementType(),
                                             getMixed(length)));
        continue;
      }
      views.push_back(
          StridedView{buffers[end], offsets[end], {length}, {Index(builder, 1)}}
              .build(builder));
      ++end;
    }
    DmaOp::create(builder, views[0], views[1], copy.getChannelAttr(),
                  copy.getPeers(), copy.getArrivalAttr(), copy.getBurstAttr());
  }

  void emitRuns() {
    PerEnd offsets = starts;
    for (const Dimension &dimension : dimensions)
      advance(offsets, dimension, enterLoop(dimension.count));
    emitDma(offsets, run);
  }

  /// The loops carry a run that is not yet queued: its offsets, and then its
  /// length.
  using Pending = SmallVector<Index, 3>;

  /// Adds the run at `offsets` to `pending`, or queues that and starts anew.
  Pending join(const Pending &pending, const PerEnd &offsets) {
    ArrayRef<Index> firsts = ArrayRef(pending).drop_back();
    const Index length = pending.back();
    Value touches =
        areEqual(llvm::map_to_vector(
                     firsts, [&](Index first) { return first + length; }),
                 offsets);
    {
      OpBuilder::InsertionGuard guard(builder);
      enterUnless(touches);
      emitDma(firsts, length);
    }
    Pending next;
    for (auto [first, offset] : llvm::zip_equal(firsts, offsets))
      next.push_back(choose(touches, first, offset));
    next.push_back(choose(touches, length + run, run));
    return next;
  }

  Pending joinAll(ArrayRef<Dimension> loops, const Pending &pending,
                  PerEnd offsets) {
    if (loops.empty())
      return join(pending, offsets);
    const SmallVector<Value> bounds =
        getValues({{builder, 0}, loops.front().count, {builder, 1}});
    auto loop = scf::ForOp::create(builder, bounds[0], bounds[1], bounds[2],
                                   getValues(pending));
    auto asPending = [&](ValueRange values) -> Pending {
      return getIndices(builder, getAsOpFoldResult(values));
    };
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    advance(offsets, loops.front(), {builder, loop.getInductionVar()});
    scf::YieldOp::create(
        builder,
        getValues(joinAll(loops.drop_front(),
                          asPending(loop.getRegionIterArgs()), offsets)));
    return asPending(loop.getResults());
  }

  void emitJoinedRuns() {
    Pending pending(starts.begin(), starts.end());
    pending.emplace_back(builder, 0);
    pending = joinAll(dimensions, pending, starts);
    enterIfNotZero(pending.back());
    emitDma(ArrayRef(pending).drop_back(), pending.back());
  }

  CopyOp copy;
  ImplicitLocOpBuilder builder;
  SmallVector<Value, 2> buffers;
  PerEnd starts;
  /// Outermost first.
  SmallVector<Dimension> dimensions;
  /// In elements.
  Index run{builder, 1};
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
