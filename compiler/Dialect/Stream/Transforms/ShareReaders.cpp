// stream-share-readers: reads once what several stages of a graph read.

#include "compiler/Dialect/Stream/Transforms/Accesses.h"
#include "compiler/Dialect/Stream/Transforms/Buffers.h"
#include "compiler/Dialect/Stream/Transforms/Passes.h"
#include "compiler/Target/RegisterMap.h"

using namespace mlir;

namespace hilt::stream {

#define GEN_PASS_DEF_SHAREREADERSPASS
#include "compiler/Dialect/Stream/Transforms/Passes.h.inc"

namespace {

/// Whether a reduction lies on some path from `first` to `last`, or is `first`.
/// The reduction then reads far ahead of `last`, which would stall a shared
/// reader.
bool waitsForReduction(StageOp first, StageOp last) {
  // For each stage that `first` leads to, whether its inputs wait for one.
  DenseMap<StageOp, bool> waits{{first, false}};
  for (FifoOp fifo : first.getParentOp().getOps<FifoOp>())
    if (StageOp producer = fifo.getProducer();
        waits.contains(producer) && fifo.getConsumer()) {
      const bool passesOn = waits[producer] || !producer.getReduces().empty();
      waits[fifo.getConsumer()] |= passesOn;
    }
  return waits.lookup(last);
}

/// A reader of `range`, and a stage that only passes it on.
StageOp buildFork(ReadOp model, Interval range) {
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(model.getLoc(), model->getBlock());
  Type element = model.getType().getElement();
  Type type = FlowType::get(range.getLength(), element);
  Value input =
      FifoOp::create(builder, ReadOp::create(builder, type, "load",
                                             model.getBuffer(), range.first));
  Attribute layout = getLayout(builder.getContext(), {.strides = {1}});
  auto fork = StageOp::create(
      builder, type, model.getLabel(), range.getLength(),
      /*reduces=*/ArrayRef<int64_t>(), input, /*padding=*/nullptr,
      builder.getArrayAttr({layout, layout}));
  Block *body =
      builder.createBlock(&fork.getRegion(), {}, element, builder.getLoc());
  YieldOp::create(builder, body->getArguments());
  return fork;
}

/// Makes the FIFOs of `reads` take their elements from one fork. If the graph
/// then cannot run, it is left as it was, and the result says why.
std::optional<std::string> share(ArrayRef<Access> reads) {
  Interval range = reads.front().range;
  for (const Access &read : reads)
    range = range.hull(read.range);
  StageOp fork = buildFork(cast<ReadOp>(reads.front().op), range);
  auto fifos = llvm::map_to_vector(reads, [](const Access &read) {
    return cast<ReadOp>(read.op).getFifo();
  });
  for (auto [read, fifo] : llvm::zip_equal(reads, fifos)) {
    fifo.getSourceMutable().assign(fork.getResult(0));
    fifo.setSkip(read.range.first - range.first);
  }
  std::optional<std::string> obstacle = findObstacle(fork.getParentOp());
  if (!obstacle)
    return std::nullopt;

  for (auto [read, fifo] : llvm::zip_equal(reads, fifos)) {
    fifo.getSourceMutable().assign(read.op->getResult(0));
    fifo.setSkip(0);
  }
  FifoOp input = fork.getInputFifos().front();
  ReadOp read = input.getReader();
  fork.erase();
  input.erase();
  read.erase();
  return obstacle;
}

/// Takes the first of `pending` out of it, with those that can share its
/// reader.
void shareFirst(SmallVector<Access> &pending) {
  SmallVector<Access> group{pending.front()};
  pending.erase(pending.begin());
  auto remark = [&](const Access &other, const Twine &reason) {
    emitRemark(other.getStage().getLoc())
        << "'" << other.getStage().getLabel() << "' shares no reader with '"
        << group.front().getStage().getLabel() << "': " << reason;
  };
  llvm::erase_if(pending, [&](const Access &other) {
    // A fork has a FIFO for its input, and one for each consumer.
    if (!canShareReader(group.front(), other) ||
        group.size() + 1 == regmap::NumStreams)
      return false;
    for (const Access &member : group)
      if (waitsForReduction(member.getStage(), other.getStage())) {
        remark(other, "it depends on '" + member.getStage().getLabel() +
                          "' through a reduction");
        return false;
      }
    group.push_back(other);
    return true;
  });
  if (group.size() == 1)
    return;
  if (std::optional<std::string> obstacle = share(group))
    return remark(group.back(), *obstacle);
  for (const Access &read : group)
    read.op->erase();
}

struct ShareReadersPass final : impl::ShareReadersPassBase<ShareReadersPass> {
  void runOnOperation() override {
    getOperation()->walk([](GraphOp graph) {
      auto pending = llvm::map_to_vector(
          graph.getOps<ReadOp>(), [](ReadOp read) { return Access::of(read); });
      while (!pending.empty())
        shareFirst(pending);
    });
  }
};

} // namespace
} // namespace hilt::stream
