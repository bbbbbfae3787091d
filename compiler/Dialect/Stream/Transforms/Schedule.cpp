// stream-schedule: places the copies of each graph, and chooses the steps.

#include "compiler/Dialect/Stream/Transforms/Accesses.h"
#include "compiler/Dialect/Stream/Transforms/Buffers.h"
#include "compiler/Dialect/Stream/Transforms/Estimate.h"
#include "compiler/Dialect/Stream/Transforms/Passes.h"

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
    int64_t limit = machine.getColumns() * machine.getRows();
    if (most != 0)
      limit = std::min(limit, most);
    limit = canBeCopied() ? std::clamp<int64_t>(rates.getBeats(), 1, limit) : 1;
    double best = std::numeric_limits<double>::infinity();
    for (int64_t copies = 1; copies <= limit; ++copies) {
      // The last copy would have nothing to do.
      if (copies > 1 && getShare(copies) * (copies - 1) >= rates.getBeats())
        continue;
      const std::optional<Choice> choice = chooseHeight(copies);
      if (!choice)
        return;
      if (most != 0 || choice->cycles < Margin * best) {
        best = choice->cycles;
        graph.setCopies(copies);
        graph.setHeight(choice->height);
      }
    }
  }

  /// Takes the longest steps up to `most` elements that leave room for ample
  /// FIFOs. A stage that lacks it even for single rows needs only safe ones.
  void chooseSteps(int64_t most) {
    for (StageOp stage : stages)
      stage.setStep(1);
    const size_t cramped = countCrampedStages();
    for (int64_t shrink = 1;; shrink *= 2) {
      for (StageOp stage : stages)
        stage.setStep(getStep(stage, most, shrink));
      if (llvm::all_of(stages, [](StageOp op) { return op.getStep() == 1; }) ||
          (countCrampedStages() <= cramped &&
           findOverfullStages(graph, getSafeDepths(graph, rates)).empty()))
        return;
    }
  }

private:
  struct Choice {
    int64_t height;
    double cycles;
  };

  size_t countCrampedStages() const {
    const Depths ample = getAmpleDepths(graph, getSafeDepths(graph, rates));
    return findOverfullStages(graph, ample).size();
  }

  /// The fastest shape of a copy, if the mesh has room for all in any.
  std::optional<Choice> chooseHeight(int64_t copies) const {
    std::optional<Choice> best;
    for (int64_t height = std::min(std::ssize(stages), machine.getRows());
         height > 0; --height)
      if (const auto placement = Placement::find(graph, copies, height))
        if (const double cycles = estimateCycles(graph, rates, *placement);
            !best || cycles < best->cycles)
          best = {height, cycles};
    return best;
  }

  /// Every copy runs the same program, on rows that are shifted by whole beats.
  bool canBeCopied() {
    bool hasSeams = false;
    for (StageOp stage : stages) {
      if (stage.givesMoreThanRows())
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
    return written == rates.getElementsPerBeat(cast<ReadOp>(read.op).getFifo());
  }

  int64_t getShare(int64_t copies) const {
    return llvm::divideCeilSigned(rates.getBeats(), copies);
  }

  /// A step costs some cycles of its own, and each stage delays the next by
  /// one. The sum of the two is least at a square root of the length.
  int64_t getStep(StageOp stage, int64_t most, int64_t shrink) {
    constexpr int64_t StepCostInElements = 64;
    constexpr int64_t MostElements = 2048;
    const int64_t rows =
        rates.countRows(stage, static_cast<int64_t>(graph.getCopies()));
    const int64_t pitch = stage.getWidestPitch();
    if (most == 0) {
      const double root =
          std::sqrt(StepCostInElements * rows * pitch / std::ssize(stages));
      most = static_cast<int64_t>(llvm::bit_floor(static_cast<uint64_t>(root)));
      // A fork pushes into one FIFO after another, so it waits for the network
      // with all that the hardware's FIFO cannot take. Longer steps of the
      // other stages would only need deeper FIFOs.
      if (llvm::any_of(stages, [](StageOp op) {
            return op.getOutputFifos().size() > 1;
          }))
        most = std::min(most,
                        2 * machine.getFifoDepth() * machine.getVectorWidth());
      most = std::clamp(most, StepCostInElements, MostElements);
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
