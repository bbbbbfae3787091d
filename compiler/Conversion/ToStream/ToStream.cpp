// convert-to-streams: moves the reads and writes of each op into processes.

#include "compiler/Conversion/LinalgToDevice/Epilogue.h"
#include "compiler/Conversion/StencilToDevice/Elementwise.h"
#include "compiler/Conversion/ToStream/GraphBuilder.h"
#include "compiler/Conversion/ToStream/Passes.h"
#include "compiler/Conversion/ToStream/RowOrder.h"
#include "compiler/Conversion/Utils/Bodies.h"
#include "compiler/Dialect/Stream/Transforms/Buffers.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using linalg::LinalgOp;

namespace hilt::stream {

#define GEN_PASS_DEF_CONVERTTOSTREAMSPASS
#include "compiler/Conversion/ToStream/Passes.h.inc"

namespace {

/// What an op does, in a word: its own name, or for a linalg.generic that of
/// the last op of its body.
StringRef getMnemonic(Operation *op) {
  auto generic = dyn_cast<linalg::GenericOp>(op);
  if (!generic)
    return op->getName().getStringRef().rsplit('.').second;
  Operation *last = generic.getBody()->getTerminator()->getPrevNode();
  return last ? getMnemonic(last) : "copy";
}

/// The same computation as a linalg op on views of the fields, in front of it.
LinalgOp buildLinalgTwin(stencil::ApplyOp apply) {
  ImplicitLocOpBuilder builder(apply.getLoc(), apply);
  const stencil::Box range = *apply.getRange();
  halo::TileBox points;
  for (auto [lower, upper] : llvm::zip_equal(range.lower, range.upper)) {
    points.lower.emplace_back(builder, lower);
    points.upper.emplace_back(builder, upper);
  }
  DenseMap<Value, halo::Placement> fields;
  auto place = [&](Value field) -> const halo::Placement & {
    if (!fields.contains(field))
      fields[field] = halo::Placement::ofField(builder, field);
    return fields[field];
  };
  const auto inputs =
      llvm::map_to_vector(halo::getTaps(apply), [&](const halo::Tap &tap) {
        return halo::Input::of(builder, tap, place(tap.field), points);
      });
  const auto outputs = llvm::map_to_vector(apply.getOuts(), [&](Value field) {
    return place(field).view(builder, points);
  });
  halo::buildBody(builder, apply, inputs, outputs, points.lower);
  return cast<LinalgOp>(apply->getPrevNode());
}

/// Builds the graphs, but leaves the ops that they stand for until the end, so
/// that each op is matched among the same neighbours.
class Converter {
public:
  Converter(Operation *root, MachineAttr machine, bool strictFp)
      : root(root), machine(machine), strictFp(strictFp), overlaps(root) {
    llvm::StringMap<unsigned> counts;
    root->walk([&](Operation *op) {
      if (isa<LinalgOp, stencil::ApplyOp>(op))
        labels[op] = (getMnemonic(op) + Twine(counts[getMnemonic(op)]++)).str();
    });
  }

  void run() {
    const SmallVector<LinalgOp> ops = offload::findCandidates(root);
    if (machine.getCrossbars() != 0)
      for (LinalgOp op : ops)
        visitProduct(op);
    // Last op first, since an op may take over earlier ones.
    for (LinalgOp op : llvm::reverse(ops))
      visit(op);
    root->walk([&](stencil::ApplyOp apply) { visit(apply); });

    for (auto [op, graph] : graphs)
      op->getBlock()->getOperations().insert(op->getIterator(), graph);
    for (Operation *op : replaced)
      op->erase();
  }

private:
  void visitProduct(LinalgOp op) {
    auto contraction =
        llvm::expectedToOptional(offload::matchContraction(op, overlaps));
    if (!contraction || op.getNumReductionLoops() == 0)
      return;
    std::optional<offload::VectorWork> work = match(op);
    if (work && convert(op, *work, /*isProduct=*/true))
      return;
    // The crossbars apply the consumer on the way, with no buffer between.
    settled.insert(offload::Epilogue(op, *contraction, overlaps,
                                     /*takesConsumer=*/true)
                       .getLastOp());
  }

  void visit(LinalgOp op) {
    const std::optional<offload::Move> move = offload::matchMove(op);
    if (move && move->isFill())
      return;
    if (std::optional<offload::VectorWork> work = match(op))
      convert(op, *work, /*isProduct=*/false);
  }

  void visit(stencil::ApplyOp apply) {
    if (halo::findObstacle(apply) || apply.getRange()->getNumPoints() < 2)
      return;
    Operation *previous = apply->getPrevNode();
    offload::VectorWork work{.op = buildLinalgTwin(apply)};
    for (OpOperand &init : work.op.getDpsInitsMutable())
      work.outputs.push_back({.access = offload::getAccess(work.op, &init)});
    const bool isConverted = convert(apply, work, /*isProduct=*/false);
    work.op.erase();
    while (!isConverted && apply->getPrevNode() != previous)
      apply->getPrevNode()->erase();
  }

  /// The passes that follow report the ops that do not match.
  std::optional<offload::VectorWork> match(LinalgOp op) {
    if (!settled.insert(op).second)
      return std::nullopt;
    auto work = llvm::expectedToOptional(
        offload::matchVectorWork(op, overlaps, strictFp));
    if (work)
      for (const offload::VectorWork::Output &output : work->outputs)
        settled.insert(output.initializer);
    return work;
  }

  /// The fill that gives a value to all of the memref which the op writes a
  /// part of, if the stage can give those values instead.
  std::optional<offload::Initializer>
  findPadding(const offload::VectorWork &work, const Nest &nest) {
    Value whole = nest.outputs.front().value;
    if (!canPad(nest) || llvm::any_of(nest.inputs, [&](const auto &input) {
          return !input.isScalar() && overlaps.mayOverlap(input.value, whole);
        }))
      return std::nullopt;
    LinalgOp initializer = work.outputs.front().initializer;
    const auto fill = offload::findInitializer(
        initializer ? initializer : work.op, whole, overlaps);
    return fill && fill->isFill() ? fill : std::nullopt;
  }

  bool decline(Operation *op, const Twine &reason) {
    emitRemark(op->getLoc())
        << "'" << labels[op] << "' is not streamed: " << reason;
    return false;
  }

  bool convert(Operation *op, const offload::VectorWork &work, bool isProduct) {
    offload::flattenLaneBranches(work.op);
    llvm::Expected<Nest> nest = Nest::of(work);
    if (!nest)
      return decline(op, llvm::toString(nest.takeError()));
    if (!isProduct)
      chooseRows(*nest);
    else if (llvm::Error error = chooseRowsOfProduct(*nest))
      return decline(op, llvm::toString(std::move(error)));

    const auto fill = op == work.op ? findPadding(work, *nest) : std::nullopt;
    Value padding = fill ? fill->source.value : nullptr;
    GraphOp graph = buildGraph(*nest, labels[op], padding, machine);
    if (const std::optional<std::string> obstacle = findObstacle(graph)) {
      graph.erase();
      return decline(op, *obstacle);
    }
    graph->remove();
    graphs.emplace_back(op, graph);
    replaced.push_back(op);
    if (fill)
      replaced.push_back(fill->op);
    for (const offload::VectorWork::Output &output : work.outputs)
      if (output.initializer)
        replaced.push_back(output.initializer);
    return true;
  }

  Operation *root;
  MachineAttr machine;
  bool strictFp;
  offload::Overlaps overlaps;
  DenseMap<Operation *, std::string> labels;
  /// The ops that are converted, taken over, or left to other passes.
  DenseSet<Operation *> settled;
  SmallVector<std::pair<Operation *, GraphOp>> graphs;
  SmallVector<Operation *> replaced;
};

struct ConvertToStreamsPass final
    : impl::ConvertToStreamsPassBase<ConvertToStreamsPass> {
  using Base::Base;

  void runOnOperation() override {
    const auto machine = MachineAttr::getChecked(
        [&] { return emitError(getOperation()->getLoc()); }, &getContext(),
        int64_t{columns}, int64_t{rows}, int64_t{scratchpadBytes},
        int64_t{vectorWidth}, int64_t{fifoDepth}, int64_t{linkBytes},
        int64_t{globalBytes}, int64_t{globalLatency}, int64_t{burstBytes},
        int64_t{crossbars}, int64_t{crossbarRows}, int64_t{crossbarColumns});
    if (!machine)
      return signalPassFailure();
    Converter(getOperation(), machine, strictFp).run();
  }
};

} // namespace
} // namespace hilt::stream
