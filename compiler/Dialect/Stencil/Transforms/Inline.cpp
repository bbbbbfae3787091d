// Applies take in their producers in program order, so a producer has already
// taken in its own. Each attempt is made on a copy of the consumer, which is
// simplified before its size is judged: along a chain, most of what the copies
// of a producer compute is common to them.
//   before: %t = apply(%a = %s) { return f(%a[0], %a[1]) }
//           %u = apply(%b = %t) { return g(%b[-1], %b[0]) }
//   after:  %u = apply(%a = %s) { return g(f(%a[-1], %a[0]), f(%a[0], %a[1])) }

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"
#include "compiler/Dialect/Stencil/Transforms/CodeBudget.h"
#include "compiler/Dialect/Stencil/Transforms/ControlFlow.h"
#include "compiler/Dialect/Stencil/Transforms/Passes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

#include <map>

using namespace mlir;

namespace hilt::stencil {

#define GEN_PASS_DEF_STENCILINLINEPASS
#include "compiler/Dialect/Stencil/Transforms/Passes.h.inc"

/// Whether the block of `producer` is a plain function of its surroundings, and
/// one that would not keep a consumer from the mesh.
static bool canRecompute(ApplyOp producer) {
  return !producer.getReturn().getUnroll() && canFlatten(producer) &&
         !containsOp<DynAccessOp>(producer);
}

/// The number of the producer's result that `access` reads.
static unsigned getResultNumber(ApplyOp consumer, AccessOp access) {
  auto arg = cast<BlockArgument>(Value(access.getGrid()));
  return cast<OpResult>(consumer.getArgs()[arg.getArgNumber()])
      .getResultNumber();
}

namespace {
/// The axes and the offset of an access.
using Position = std::pair<Point, Point>;
using Readers = llvm::MapVector<Position, SmallVector<AccessOp>,
                                std::map<Position, unsigned>>;
} // namespace

/// The accesses of `consumer` that recomputing `producer` can replace. Those to
/// a result that is stored anyway, because it may be absent or is also read
/// dynamically, are not among them.
static Readers getReaders(ApplyOp consumer, ApplyOp producer) {
  Readers readers;
  for (auto [i, arg] : llvm::enumerate(consumer.getArgs())) {
    if (arg.getDefiningOp() != producer)
      continue;
    Value element =
        producer.getReturn().getOperand(cast<OpResult>(arg).getResultNumber());
    SmallVector<Operation *> accesses = consumer.getAccesses(i);
    if (!element.getType().isIntOrIndexOrFloat() ||
        llvm::any_of(accesses, llvm::IsaPred<DynAccessOp>))
      continue;
    for (Operation *op : llvm::reverse(accesses)) {
      auto access = cast<AccessOp>(op);
      readers[{access.getAxes(), Point(access.getOffset())}].push_back(access);
    }
  }
  return readers;
}

namespace {
class Inliner {
public:
  Inliner(Operation *root, int64_t maxOps)
      : rewriter(root->getContext()), budget(root, maxOps) {}

  void inlineProducers(ApplyOp consumer) {
    // A producer outside the consumer's loop runs once, and stays that way.
    SetVector<ApplyOp> producers;
    for (Value arg : consumer.getArgs())
      if (auto producer = arg.getDefiningOp<ApplyOp>();
          producer && producer->getBlock() == consumer->getBlock())
        producers.insert(producer);
    for (ApplyOp producer : producers)
      if (canRecompute(producer))
        consumer = tryInline(consumer, producer);
  }

private:
  /// The operands of `producer`, with each field replaced by a load: a field
  /// may be written before the consumer runs.
  SmallVector<Value> captureOperands(ApplyOp producer,
                                     SmallVectorImpl<LoadOp> &loads) {
    rewriter.setInsertionPoint(producer);
    SmallVector<Value> operands(producer.getArgs());
    for (Value &operand : operands)
      if (auto field = dyn_cast<FieldType>(operand.getType());
          field && field.getBounds())
        operand = loads.emplace_back(LoadOp::create(
            rewriter, producer.getLoc(),
            TempType::get(*field.getBounds(), field.getElementType()),
            operand));
    return operands;
  }

  /// The copies go to the top of the block, where all branches can share them.
  /// That is safe: the producer ran at those points whichever branch was taken.
  void recompute(ApplyOp consumer, ApplyOp producer, ValueRange operands) {
    Readers readers = getReaders(consumer, producer);
    auto args = llvm::map_to_vector(operands, [&](Value operand) {
      return getOrAddArg(rewriter, consumer, operand);
    });
    rewriter.setInsertionPointToStart(consumer.getBody());
    for (const auto &[position, accesses] : readers) {
      SmallVector<Value> elements = cloneShifted(
          rewriter, producer, args, position.first, position.second);
      for (AccessOp access : accesses)
        rewriter.replaceAllUsesWith(
            access, elements[getResultNumber(consumer, access)]);
    }
    simplifyBody(rewriter, consumer);
  }

  /// Gives the apply that is the consumer afterwards.
  ApplyOp tryInline(ApplyOp consumer, ApplyOp producer) {
    auto copies = static_cast<int64_t>(getReaders(consumer, producer).size());
    if (copies == 0 ||
        countOps(consumer) + (copies * countOps(producer)) > MaxDraftOps)
      return consumer;

    SmallVector<LoadOp> loads;
    SmallVector<Value> operands = captureOperands(producer, loads);
    rewriter.setInsertionPoint(consumer);
    auto draft = cast<ApplyOp>(rewriter.clone(*consumer));
    recompute(draft, producer, operands);

    SmallVector<ApplyOp> removed{consumer};
    if (llvm::all_of(producer->getUsers(),
                     [&](Operation *user) { return user == consumer; }))
      removed.push_back(producer);
    bool fits = budget.replaceOrDiscard(rewriter, removed, draft);
    for (LoadOp load : loads)
      if (load.use_empty())
        rewriter.eraseOp(load);
    return fits ? draft : consumer;
  }

  IRRewriter rewriter;
  CodeBudget budget;
};

struct Inline final : impl::StencilInlinePassBase<Inline> {
  using Base::Base;

  void runOnOperation() override {
    // An apply without a range is never computed.
    SmallVector<ApplyOp> consumers;
    getOperation()->walk([&](ApplyOp apply) {
      if (apply.getRange())
        consumers.push_back(apply);
    });
    Inliner inliner(getOperation(), maxOps);
    for (ApplyOp consumer : consumers)
      inliner.inlineProducers(consumer);
  }
};
} // namespace

} // namespace hilt::stencil
