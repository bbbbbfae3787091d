#include "compiler/Conversion/LinalgToDevice/CrossbarCost.h"

#include "compiler/Conversion/Utils/MeshCycles.h"
#include "compiler/Target/CrossbarTiming.h"

#include <cmath>

namespace hilt::offload {

// Cycles of the control core.
constexpr double CrossbarDescriptorCycles = 30;
/// The arithmetic of one step, and its fence.
constexpr double CrossbarStepCycles = 60;

static double real(int64_t count) { return static_cast<double>(count); }
static double countPieces(int64_t total, int64_t piece) {
  return real(llvm::divideCeilSigned(total, piece));
}

/// How many elements in a row both layouts have side by side.
static int64_t getCommonRun(llvm::ArrayRef<int64_t> shape, const Layout &a,
                            const Layout &b) {
  int64_t run = 1;
  for (size_t loop = 0; loop < shape.size();) {
    if (shape[loop] > 1 && a.strides[loop] == run && b.strides[loop] == run) {
      run *= shape[loop];
      loop = 0;
    } else {
      ++loop;
    }
  }
  return run;
}

//===----------------------------------------------------------------------===//
// One box
//===----------------------------------------------------------------------===//

CrossbarCost::CrossbarCost(const ProductBox &box,
                           const CrossbarMachine &machine)
    : box(box), machine(machine), batches(box.getSize(Role::Batches)),
      rows(box.getSize(Role::Rows)),
      inputs(getTraffic(box.inputs, box.product->getInputs())),
      weights(getTraffic(box.weights, box.product->getWeights())),
      results(getTraffic(box.result, Product::Result)),
      adding(countPieces(box.sums.elements, machine.vectorWidth)),
      finishing(estimateFinishing()) {
  for (auto [number, footprint] : llvm::enumerate(box.epilogueOperands))
    epilogueOperands = epilogueOperands +
                       getTraffic(footprint, Product::FirstOfEpilogue + number);
  if (box.arrangedInputs)
    arrangingInputs = estimateArranging(box.inputs.getLayout(),
                                        *box.arrangedInputs, Role::Rows);
  if (box.arrangedWeights)
    arrangingWeights = estimateArranging(box.weights.getLayout(),
                                         *box.arrangedWeights, Role::Columns);
}

CrossbarCost::Traffic CrossbarCost::getTraffic(const Footprint &footprint,
                                               unsigned operand) const {
  const int64_t runs = footprint.countRuns();
  const int64_t bytes =
      footprint.getLayout().elements * box.product->getElementBytes(operand);
  return {real(runs), real(runs) * countPieces(bytes / runs, machine.linkBytes),
          real(bytes)};
}

/// For the factor that has the role `own` to itself. Bytes that are contiguous
/// at both ends move in words.
double CrossbarCost::estimateArranging(const Layout &from, const Layout &to,
                                       Role own) const {
  const int64_t bytes = countPoints(llvm::map_to_vector(
      box.product->listLoops({Role::Batches, own, Role::Depth}),
      [&](unsigned loop) { return box.shape[loop]; }));
  const int64_t run = getCommonRun(box.shape, from, to);
  const int64_t word = run % 4 == 0 ? std::gcd(run, 8) : 1;
  return CrossbarDescriptorCycles +
         real(bytes) / real(run) * countPieces(run, word * machine.vectorWidth);
}

double CrossbarCost::estimateFinishing() const {
  if (box.storesSums())
    return 0;
  int64_t run = getCommonRun(box.shape, box.sums, box.result.getLayout());
  if (!box.epilogueOperands.empty())
    run = std::min(run, std::max(box.getSize(Role::Columns), batches));
  const double first = real(box.sums.elements) / real(run) *
                       countPieces(run, machine.vectorWidth);
  const int64_t more =
      std::max<int64_t>(box.product->getEpilogue().countOps() - 1, 0);
  return first + real(more) * (adding + CrossbarDescriptorCycles);
}

//===----------------------------------------------------------------------===//
// One plan
//===----------------------------------------------------------------------===//

double CrossbarCost::estimateTransfer(const Traffic &traffic,
                                      const Gangs &gangs) const {
  return std::max({traffic.runs * RunCycles,
                   traffic.flits * real(gangs.across * gangs.width),
                   traffic.bytes * real(gangs.getCount() * gangs.getSize()) /
                       machine.globalBytes});
}

/// A tile's part in loading a chunk.
CrossbarCost::Traffic CrossbarCost::getInputs(const Gangs &gangs) const {
  if (!gangs.sharesInputs)
    return inputs;
  Traffic part = inputs * (1 / real(gangs.across));
  // The row waits for the one core that queues them all, and the multicast.
  part.runs = inputs.runs + CrossbarDescriptorCycles / RunCycles;
  return part;
}

/// All the seats, through the one port that crossbars read by.
double CrossbarCost::estimateProgramming(const CrossbarPlan &plan) const {
  const CrossbarGrid &grid = plan.grid;
  return real(batches * plan.copies * grid.getSize()) *
         std::max(real(grid.blockDepth) *
                      real(CrossbarTiming::countBeats(grid.blockColumns)),
                  CrossbarDescriptorCycles);
}

/// Until a tile has its weights as matrices.
double CrossbarCost::estimateFetching(const Gangs &gangs) const {
  const double fetching =
      gangs.sharesWeights
          ? estimateTransfer(weights * (1 / real(gangs.getSize())), gangs) +
                RoundTripCycles + weights.flits
          : estimateTransfer(weights, gangs);
  return RoundTripCycles + fetching + arrangingWeights;
}

/// Global memory is idle while the crossbars are programmed, and little used
/// for about as long again, until all tiles have results to store.
int64_t CrossbarCost::getUsefulLead(const CrossbarPlan &plan) const {
  const int64_t chunks =
      plan.hasGroups() ? plan.groupChunks : plan.getOwnChunks();
  return std::lround(
      std::clamp(2 * estimateProgramming(plan) /
                     estimateTransfer(getInputs(plan.gangs), plan.gangs),
                 1.0, real(chunks)));
}

double CrossbarCost::estimateMultiplying(const CrossbarPlan &plan) const {
  const CrossbarGrid &grid = plan.grid;
  const CrossbarTiming timing(grid.blockDepth, grid.blockColumns,
                              machine.adcCount);
  const double atOneCrossbar = countPieces(batches, grid.seats) *
                               countPieces(rows, plan.copies) *
                               real(timing.getTotal());
  const double atPorts = real(batches * rows * grid.getSize()) *
                         real(std::max(timing.reading, timing.writing));
  return std::max(atOneCrossbar, atPorts) +
         (plan.batchesTakeTurns() ? estimateProgramming(plan) : 0);
}

double CrossbarCost::estimateRound(const CrossbarPlan &plan, double chunks,
                                   bool isFirst, bool finishes) const {
  const Gangs &gangs = plan.gangs;
  const double ahead = std::min(real(plan.lead), chunks);
  const double start =
      estimateFetching(gangs) +
      std::max(plan.batchesTakeTurns() ? 0 : estimateProgramming(plan),
               RoundTripCycles +
                   estimateTransfer(getInputs(gangs) * ahead, gangs)) +
      (gangs.sharesInputs ? RoundTripCycles + inputs.flits : 0);

  Traffic traffic = getInputs(gangs) * (1 - ahead / chunks);
  if (finishes)
    traffic = traffic + epilogueOperands + results;
  const double additions = real(plan.grid.rows - (isFirst ? 1 : 0));
  const double vector =
      arrangingInputs + additions * adding + (finishes ? finishing : 0);
  const double multiplying = estimateMultiplying(plan);
  const double issue =
      CrossbarStepCycles +
      CrossbarDescriptorCycles *
          (real(batches * plan.copies * plan.grid.getSize()) + additions + 3);
  const double transfer = estimateTransfer(traffic, gangs);
  const double alone =
      transfer + issue + multiplying + vector + 2 * RoundTripCycles;
  if (plan.lead == 0)
    return start + chunks * alone;
  const double own =
      std::max(issue + RoundTripCycles + traffic.runs * RunCycles,
               CrossbarStepCycles + std::max(multiplying, vector));
  // A tile that is barely quick enough for its share of the links leaves them
  // idle at times, so this maximum has a soft corner.
  const double step = std::sqrt(std::hypot(own * own, transfer * transfer));
  return start + alone + (chunks - 1) * step;
}

/// Adding a team's sums, and the epilogue after that.
double CrossbarCost::estimateGathering(const CrossbarPlan &plan,
                                       double chunks) const {
  const double others = real(plan.gangs.team - 1);
  const double flits = countPieces(box.sums.elements * CrossbarTiming::SumBytes,
                                   machine.linkBytes);
  Gangs owners = plan.gangs;
  owners.across = llvm::divideCeilSigned(owners.across, owners.team);
  return 3 * RoundTripCycles +
         others * (chunks * (flits + adding) + CrossbarDescriptorCycles) +
         chunks * (CrossbarStepCycles + finishing +
                   estimateTransfer(epilogueOperands + results, owners));
}

double CrossbarCost::estimate(const CrossbarPlan &plan) const {
  const Gangs &gangs = plan.gangs;
  const double groups =
      plan.hasGroups() ? countPieces(plan.getOwnChunks(), plan.groupChunks) : 1;
  const double chunks = real(plan.getOwnChunks()) / groups;
  const double earlier = real(plan.getOwnRounds() - 1);

  double group =
      estimateRound(plan, chunks, earlier == 0, !plan.finishesApart());
  if (earlier != 0)
    group += earlier *
             estimateRound(plan, chunks, /*isFirst=*/false, /*finishes=*/false);
  if (plan.finishesApart())
    group += estimateGathering(plan, chunks);
  return countPieces(plan.counts.tasks, gangs.getCount() / gangs.team) *
             groups * group +
         WakingCyclesPerTile * real(gangs.getCount() * gangs.getSize());
}

} // namespace hilt::offload
