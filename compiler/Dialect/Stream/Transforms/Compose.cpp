// stream-compose: replaces the buffers between graphs by FIFOs.

#include "compiler/Dialect/Stream/Transforms/Accesses.h"
#include "compiler/Dialect/Stream/Transforms/Buffers.h"
#include "compiler/Dialect/Stream/Transforms/Passes.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt::stream {

#define GEN_PASS_DEF_COMPOSEPASS
#include "compiler/Dialect/Stream/Transforms/Passes.h.inc"

namespace {

/// An access of an earlier graph, and one of a later graph that must follow it.
struct Dependence {
  bool passesData() const { return earlier.isWrite() && !later.isWrite(); }

  Access earlier, later;
};

SmallVector<Dependence> findDependences(GraphOp first, GraphOp second) {
  SmallVector<Dependence> dependences;
  const SmallVector<Access> accesses = getAccesses(second);
  for (const Access &earlier : getAccesses(first))
    for (const Access &later : accesses)
      if (earlier.conflictsWith(later))
        dependences.push_back({earlier, later});
  return dependences;
}

bool haveCommonReader(GraphOp first, GraphOp second) {
  return llvm::any_of(first.getOps<ReadOp>(), [&](ReadOp a) {
    return llvm::any_of(second.getOps<ReadOp>(), [&](ReadOp b) {
      return canShareReader(Access::of(a), Access::of(b));
    });
  });
}

/// The greatest d for which element j of `flow` cannot exist before element
/// j + d of `read` has been read, if there is one.
std::optional<int64_t> findLead(ReadOp read, Value flow) {
  DenseMap<Value, int64_t> leads{{read, 0}};
  for (FifoOp fifo : read.getParentOp().getOps<FifoOp>()) {
    const auto known = leads.find(fifo.getSource());
    if (known == leads.end())
      continue;
    const int64_t lead = known->second + static_cast<int64_t>(fifo.getSkip());
    if (fifo.getResult() == flow)
      return lead;
    StageOp stage = fifo.getConsumer();
    if (!stage)
      continue;
    const Rows taken = stage.getRowsOf(fifo);
    for (Value output : stage.getOutputs())
      if (const Rows given = stage.getRowsOf(output);
          given.pitch == taken.pitch && given.before + given.after == 0)
        leads.try_emplace(output, lead + taken.before + taken.after);
  }
  return std::nullopt;
}

/// Erases a writer, unless its stage would be left without a consumer.
void eraseIfForwarded(WriteOp write) {
  FifoOp fifo = write.getFifo();
  if (fifo.getSource().hasOneUse())
    return;
  write.erase();
  fifo.erase();
}

/// Builds one graph out of copies of two, in front of the second.
class Composition {
public:
  Composition(GraphOp first, GraphOp second) {
    OpBuilder builder(second);
    graph = GraphOp::create(builder, first.getLoc(), first.getMachine());
    builder.setInsertionPointToStart(graph.getBody());
    for (GraphOp part : {first, second})
      for (Operation &op : part.getOps())
        builder.clone(op, copies);
  }

  /// Returns why the two cannot run at once, if they cannot.
  std::optional<std::string> resolve(ArrayRef<Dependence> dependences) {
    for (const Dependence &dependence : dependences)
      if (dependence.passesData())
        if (auto obstacle = connect(dependence))
          return obstacle;
    for (const Dependence &dependence : dependences)
      if (!dependence.passesData() && !allowOverwrite(dependence))
        return llvm::formatv("'{0}' overwrites memory that '{1}' may still use",
                             dependence.later.getStage().getLabel(),
                             dependence.earlier.getStage().getLabel());
    for (WriteOp write : overwritten)
      eraseIfForwarded(write);
    return std::nullopt;
  }

  GraphOp getGraph() const { return graph; }

private:
  template <typename Op>
  Op getCopy(const Access &access) const {
    return dyn_cast<Op>(copies.lookup(access.op));
  }

  ///   before: stream.write %a to %buffer; %b = stream.read %buffer at 8
  ///           stream.fifo %b from 0
  ///   after:  stream.fifo %a from 8
  std::optional<std::string> connect(const Dependence &dependence) {
    const auto &[earlier, later] = dependence;
    auto write = getCopy<WriteOp>(earlier);
    // A format need not name both stages.
    auto explain = [&](const char *format) {
      return llvm::formatv(/*Validate=*/false, format,
                           earlier.getStage().getLabel(),
                           later.getStage().getLabel())
          .str();
    };
    if (!earlier.sharesStorage(later))
      return explain("what '{0}' writes may be what '{1}' reads, by another "
                     "name");
    if (earlier.getStage().reducesRows())
      return explain("'{0}' has its results only when it ends");
    if (!isa<ReadOp>(later.op))
      return explain("'{1}' does not read the elements in the order in which "
                     "'{0}' writes them");
    if (!write.isContiguous() || !earlier.range.contains(later.range))
      return explain("'{0}' does not write all the rows that '{1}' reads");

    auto read = getCopy<ReadOp>(later);
    FifoOp fifo = read.getFifo();
    fifo.getSourceMutable().assign(write.getFifo().getSource());
    fifo.setSkip(later.range.first - earlier.range.first);
    read.erase();
    return std::nullopt;
  }

  /// Whether the later graph's writer can run beside the earlier access.
  bool allowOverwrite(const Dependence &dependence) {
    const auto &[earlier, later] = dependence;
    auto write = getCopy<WriteOp>(later);
    if (!earlier.sharesStorage(later) || !write.isContiguous())
      return false;
    if (auto stale = getCopy<WriteOp>(earlier)) {
      overwritten.insert(stale);
      return later.range.contains(earlier.range) &&
             !stale.getFifo().getSource().hasOneUse();
    }
    auto read = getCopy<ReadOp>(earlier);
    const std::optional<int64_t> lead =
        read ? findLead(read, write.getFlow()) : std::nullopt;
    return lead && later.range.first <= earlier.range.first + *lead;
  }

  GraphOp graph;
  IRMapping copies;
  SetVector<WriteOp> overwritten;
};

void remarkOnBuffers(ArrayRef<Dependence> dependences, const Twine &reason) {
  for (const auto &[earlier, later] : llvm::make_filter_range(
           dependences, std::mem_fn(&Dependence::passesData)))
    emitRemark(later.getStage().getLoc())
        << "the buffer from '" << earlier.getStage().getLabel() << "' to '"
        << later.getStage().getLabel() << "' stays: " << reason;
}

/// Goes through a block. A graph is open for as long as it could be put off.
class Composer {
public:
  void run(Block &block) {
    for (Operation &op : llvm::make_early_inc_range(block)) {
      if (auto graph = dyn_cast<GraphOp>(op))
        add(graph);
      else
        for (GraphOp earlier : SmallVector<GraphOp>(open))
          if (conflictsWith(earlier, &op))
            close(earlier);
    }
  }

private:
  void close(GraphOp graph) {
    llvm::erase(open, graph);
    for (WriteOp write : graph.getOps<WriteOp>())
      finished[getStorage(write.getBuffer())] = Access::of(write);
  }

  void add(GraphOp graph) {
    for (const Access &access : getAccesses(graph))
      if (auto found = finished.find(getStorage(access.buffer));
          found != finished.end() && found->second.conflictsWith(access))
        remarkOnBuffers(
            Dependence{found->second, access},
            "an op between them needs the producer to have finished");
    for (GraphOp earlier : SmallVector<GraphOp>(open))
      graph = compose(earlier, graph);
    for (WriteOp write : graph.getOps<WriteOp>())
      finished.erase(getStorage(write.getBuffer()));
    open.push_back(graph);
  }

  /// Returns the graph that stands for `second` afterwards.
  GraphOp compose(GraphOp first, GraphOp second) {
    const SmallVector<Dependence> dependences = findDependences(first, second);
    const bool isWanted =
        llvm::any_of(dependences, std::mem_fn(&Dependence::passesData)) ||
        (dependences.empty() && haveCommonReader(first, second));
    if (!isWanted) {
      if (!dependences.empty())
        close(first);
      return second;
    }
    Composition composition(first, second);
    std::optional<std::string> obstacle = composition.resolve(dependences);
    if (!obstacle)
      obstacle = findObstacle(composition.getGraph());
    if (obstacle) {
      composition.getGraph().erase();
      remarkOnBuffers(dependences, *obstacle);
      if (!dependences.empty())
        close(first);
      return second;
    }
    llvm::erase(open, first);
    first.erase();
    second.erase();
    return composition.getGraph();
  }

  SmallVector<GraphOp> open;
  /// By its storage, the last write of a graph that is no longer open.
  DenseMap<Value, Access> finished;
};

struct ComposePass final : impl::ComposePassBase<ComposePass> {
  void runOnOperation() override {
    SetVector<Block *> blocks;
    getOperation()->walk([&](GraphOp op) { blocks.insert(op->getBlock()); });
    for (Block *block : blocks)
      Composer().run(*block);
    getOperation()->walk([](GraphOp graph) {
      for (WriteOp write : getAll<WriteOp>(graph))
        if (isNeverRead(write.getBuffer()))
          eraseIfForwarded(write);
    });
  }
};

} // namespace
} // namespace hilt::stream
