// stream-schedule: chooses the copies of each graph and the step of each stage.

#include "compiler/Dialect/Stream/Transforms/Accesses.h"
#include "compiler/Dialect/Stream/Transforms/Buffers.h"
#include "compiler/Dialect/Stream/Transforms/Passes.h"
#include "compiler/Dialect/Stream/Transforms/Placement.h"
#include "compiler/Dialect/Stream/Transforms/Product.h"

#include <cmath>

using namespace mlir;

namespace hilt::stream {

#define GEN_PASS_DEF_SCHEDULEPASS
#include "compiler/Dialect/Stream/Transforms/Passes.h.inc"

namespace {

class Scheduler {
public:
  Scheduler(GraphOp graph, Rates rates)
      : graph(graph), machine(graph.getMachine()),
        stages(getAll<StageOp>(graph)), rates(std::move(rates)) {}

  /// With a `most` of 0, the fewest copies that are about as fast as any.
  void chooseCopies(int64_t most) {
    constexpr double Margin = 0.97;
    if (!canBeCopied())
      return;
    const int64_t limit =
        most != 0 ? std::min(most, rates.getBeats()) : rates.getBeats();
    double best = std::numeric_limits<double>::infinity();
    for (int64_t copies = 1; copies <= limit; ++copies) {
      const std::optional<Placement> placement = Placement::find(graph, copies);
      if (!placement)
        break;
      // The last copy would have nothing to do.
      if (getShare(copies) * (copies - 1) >= rates.getBeats())
        continue;
      if (const double cycles = estimateCycles(copies, *placement);
          most != 0 || cycles < Margin * best) {
        best = cycles;
        graph.setCopies(copies);
      }
    }
  }

  /// Takes the longest steps up to `most` elements that leave room for ample
  /// FIFOs.
  void chooseSteps(int64_t most) {
    for (int64_t shrink = 1;; shrink *= 2) {
      for (StageOp stage : stages)
        stage.setStep(getStep(stage, most, shrink));
      if (llvm::all_of(stages, [](StageOp op) { return op.getStep() == 1; }) ||
          findOverfullStages(graph,
                             getAmpleDepths(graph, getSafeDepths(graph, rates)))
              .empty())
        return;
    }
  }

private:
  /// Every copy runs the same program, on rows that are shifted by whole beats.
  bool canBeCopied() {
    bool hasSeams = false;
    for (StageOp stage : stages) {
      for (Value output : stage.getOutputs())
        if (const Rows rows = stage.getRowsOf(output);
            rows.before + rows.after != 0)
          return false;
      hasSeams |=
          stage.getRows() != rates.getBeats() * rates.getRowsPerBeat(stage);
      for (FifoOp fifo : stage.getInputFifos())
        hasSeams |= stage.getRowsOf(fifo).before != 0;
    }
    // One copy must not overwrite what another has yet to read.
    const SmallVector<Access> accesses = getAccesses(graph);
    for (const Access &write : accesses)
      for (const Access &read : accesses)
        if (write.isWrite() && !read.isWrite() && write.conflictsWith(read) &&
            (hasSeams || !advanceTogether(cast<WriteOp>(write.op), read)))
          return false;
    return true;
  }

  bool advanceTogether(WriteOp write, const Access &read) const {
    if (!isa<ReadOp>(read.op) || read.range != Access::of(write).range)
      return false;
    const int64_t written =
        write.isContiguous()
            ? rates.getElementsPerBeat(write.getFifo())
            : rates.getRowsPerBeat(write.getFifo().getProducer()) *
                  write.getLayout().getStrides().front();
    return written ==
           rates.getElementsPerBeat(cast<FifoOp>(*read.op->user_begin()));
  }

  int64_t getShare(int64_t copies) const {
    return llvm::divideCeilSigned(rates.getBeats(), copies);
  }

  int64_t countRows(StageOp stage, int64_t copies) const {
    if (copies == 1)
      return stage.getRows();
    return stage.getRows() -
           (rates.getBeats() - getShare(copies)) * rates.getRowsPerBeat(stage);
  }

  /// The most elements that a row has of one flow.
  static int64_t getWidestPitch(StageOp stage) {
    int64_t pitch = 1;
    for (FifoOp fifo : stage.getInputFifos())
      pitch = std::max(pitch, stage.getRowsOf(fifo).pitch);
    for (Value output : stage.getOutputs())
      pitch = std::max(pitch, stage.getRowsOf(output).pitch);
    return pitch;
  }

  /// Of the vector unit. A product's part there is to unfold its inputs.
  double estimateRowCycles(StageOp stage) const {
    int64_t points = llvm::product_of(stage.getSizes().drop_front());
    points = stage.getCrossbars()
                 ? points / Product(stage).columns
                 : points * std::ssize(stage.getBody()->getOperations());
    const size_t fifos =
        stage.getInputFifos().size() + stage.getOutputFifos().size();
    points += static_cast<int64_t>(fifos) * getWidestPitch(stage);
    return static_cast<double>(points) /
           static_cast<double>(machine.getVectorWidth());
  }

  /// The slowest of the stages, the links to global memory, and that memory.
  double estimateCycles(int64_t copies, const Placement &placement) const {
    double computing = 0;
    int64_t read = 0;
    int64_t written = 0;
    for (StageOp stage : stages) {
      const int64_t rows = countRows(stage, copies);
      computing = std::max(computing, static_cast<double>(rows) *
                                          estimateRowCycles(stage));
      auto countBytes = [&](FifoOp fifo, Value flow) {
        const int64_t spared =
            (stage.getRows() - rows) * stage.getRowsOf(flow).pitch;
        return copies * (fifo.getType().getLength() - spared) *
               getElementBytes(flow);
      };
      for (FifoOp fifo : stage.getInputFifos())
        read += fifo.getReader() ? countBytes(fifo, fifo) : 0;
      for (FifoOp fifo : stage.getOutputFifos())
        written += fifo.getWriter() ? countBytes(fifo, fifo.getSource()) : 0;
      for (auto [buffer, range] : stage.getLoadedRanges())
        read += copies * range.getLength() * getElementBytes(buffer);
    }
    const int64_t links = placement.down * placement.height;
    const int64_t moving =
        std::max(std::max(read, written) / (links * machine.getLinkBytes()),
                 (read + written) / machine.getGlobalBytes());
    return std::max(computing, static_cast<double>(moving));
  }

  /// A step costs some cycles of its own, and each stage delays the next by
  /// one. The sum of the two is least at a square root of the length.
  int64_t getStep(StageOp stage, int64_t most, int64_t shrink) {
    constexpr int64_t StepCostInElements = 64;
    constexpr int64_t MostElements = 2048;
    const int64_t rows =
        countRows(stage, static_cast<int64_t>(graph.getCopies()));
    const int64_t pitch = getWidestPitch(stage);
    if (most == 0) {
      const double root =
          std::sqrt(StepCostInElements * rows * pitch / std::ssize(stages));
      most = std::clamp<int64_t>(llvm::bit_floor(static_cast<uint64_t>(root)),
                                 StepCostInElements, MostElements);
    }
    return std::max<int64_t>(std::min(most / pitch, rows) / shrink, 1);
  }

  GraphOp graph;
  MachineAttr machine;
  SmallVector<StageOp> stages;
  Rates rates;
};

struct SchedulePass final : impl::SchedulePassBase<SchedulePass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk([&](GraphOp graph) {
      FailureOr<Rates> rates = Rates::require(graph);
      if (failed(rates))
        return signalPassFailure();
      Scheduler scheduler(graph, std::move(*rates));
      scheduler.chooseCopies(copies);
      scheduler.chooseSteps(stepElements);
    });
  }
};

} // namespace
} // namespace hilt::stream
