// stream-size-fifos: gives each FIFO a name and a depth.

#include "compiler/Dialect/Stream/Transforms/Buffers.h"
#include "compiler/Dialect/Stream/Transforms/Passes.h"
#include "compiler/Support/Suggest.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace hilt::stream {

#define GEN_PASS_DEF_SIZEFIFOSPASS
#include "compiler/Dialect/Stream/Transforms/Passes.h.inc"

namespace {

/// Ample depths, except on the tiles that have room only for safe ones.
Depths deriveDepths(GraphOp graph, const Depths &safe) {
  Depths depths = getAmpleDepths(graph, safe);
  const SmallVector<StageOp> overfull = findOverfullStages(graph, depths);
  for (auto &[key, depth] : depths)
    if (FifoOp fifo = key;
        llvm::is_contained(overfull, fifo.getWriter() ? fifo.getProducer()
                                                      : fifo.getConsumer()))
      depth = std::max(safe.at(fifo), graph.getMachine().getFifoDepth());
  return depths;
}

struct SizeFifosPass final : impl::SizeFifosPassBase<SizeFifosPass> {
  using Base::Base;

  /// "FROM_TO", and a number if that is taken.
  StringRef makeName(FifoOp fifo) {
    const std::string stem =
        ((fifo.getReader() ? fifo.getReader().getLabel()
                           : fifo.getProducer().getLabel()) +
         "_" + (fifo.getWriter() ? "store" : fifo.getConsumer().getLabel()))
            .str();
    std::string name = stem;
    for (unsigned number = 2; names.contains(name); ++number)
      name = stem + "_" + std::to_string(number);
    return names.insert(name).first->getKey();
  }

  LogicalResult size(GraphOp graph) {
    const FailureOr<Rates> rates = Rates::require(graph);
    if (failed(rates))
      return failure();
    const Depths safe = getSafeDepths(graph, *rates);
    const Depths derived = deriveDepths(graph, safe);
    for (FifoOp fifo : graph.getOps<FifoOp>()) {
      const StringRef name = makeName(fifo);
      const auto given = forced.find(name);
      int64_t words = given != forced.end() ? given->second : depth.getValue();
      if (words == 0)
        words = derived.at(fifo);
      const int64_t bytes = getBackingBytes(fifo, words);
      if (const int64_t room = graph.getMachine().getScratchpadBytes();
          bytes > room)
        return emitInfeasible(fifo.getLoc())
               << "at a depth of " << words << ", the FIFO '" << name
               << "' needs " << bytes
               << " bytes of scratchpad, but hw.spm_kib leaves " << room;
      fifo.setLabel(name);
      fifo.setDepth(words);
      records.push_back(RecordAttr::get(&getContext(), name, words,
                                        safe.at(fifo), bytes != 0));
    }
    return success();
  }

  LogicalResult parseDepths() {
    for (const StringRef entry : depths) {
      auto [name, words] = entry.split('=');
      if (words.getAsInteger(10, forced[name]))
        return emitError(getOperation().getLoc())
               << "expected NAME=DEPTH, found '" << entry << "'";
    }
    return success();
  }

  /// Which streams there are depends on other parameters.
  LogicalResult checkNames() {
    SmallVector<StringRef> known(names.keys());
    llvm::sort(known);
    for (const StringRef entry : depths)
      if (const StringRef name = entry.split('=').first; !names.contains(name))
        return emitInfeasible(getOperation().getLoc())
               << "a depth is set for '" << name
               << "', but there is no such stream"
               << (known.empty() ? "" : "; " + suggest(name, known));
    return success();
  }

  void runOnOperation() override {
    forced.clear();
    names.clear();
    records.clear();
    auto sizeGraph = [&](GraphOp graph) -> WalkResult { return size(graph); };
    if (failed(parseDepths()) ||
        getOperation().walk(sizeGraph).wasInterrupted() || failed(checkNames()))
      return signalPassFailure();
    setRecords(getOperation(), records);
  }

  llvm::StringMap<unsigned> forced;
  llvm::StringSet<> names;
  SmallVector<Attribute> records;
};

} // namespace
} // namespace hilt::stream
