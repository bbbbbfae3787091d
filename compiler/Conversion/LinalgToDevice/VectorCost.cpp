#include "compiler/Conversion/LinalgToDevice/VectorCost.h"

#include "compiler/Conversion/LinalgToDevice/Slots.h"
#include "compiler/Conversion/Utils/MeshCycles.h"
#include "compiler/Dialect/Device/Transforms/UnitCycles.h"

#include <cmath>

using namespace mlir;

namespace hilt::offload {
namespace {

/// Ranks the plans for one shape of box. Its figures are cycles, and may be
/// rough.
class BoxCosts {
public:
  BoxCosts(const VectorProblem &problem, const VectorMachine &machine,
           const BoxShape &shape)
      : problem(problem), machine(machine), plan{.shape = shape} {
    for (auto [position, loop] : llvm::enumerate(problem.loops)) {
      pieces.push_back(std::ceil(static_cast<double>(loop.estimateSize()) /
                                 static_cast<double>(shape[position])));
      (position < problem.numParallel ? tasks : rounds) *= pieces.back();
    }
    for (const unsigned operand : llvm::seq(problem.operands.size()))
      footprints.push_back(problem.getFootprint(shape, operand));
    orderLoops();
    compute = estimateComputing();
  }

  VectorPlan getPlan(int64_t tiles, bool isOverlapped) {
    const double ownTasks = std::ceil(tasks / static_cast<double>(tiles));
    plan.tiles = isStatic(problem.numParallel)
                     ? static_cast<int64_t>(std::ceil(tasks / ownTasks))
                     : tiles;
    plan.isOverlapped = isOverlapped;
    countSlots(ownTasks);
    plan.cycles = estimate(ownTasks);
    return plan;
  }

private:
  /// Beside queuing a descriptor, the core steps the addresses in its box.
  static constexpr double IssueCycles = device::IssueCycles + 4;
  /// To find a box and its views.
  static constexpr double BoxCycles = 60;
  static constexpr double LaunchCycles = 150;
  /// Loops over boxes take instruction memory, so they must gain this much.
  static constexpr double LoopPenalty = 1.05;
  /// The runs that a channel takes before the core has to wait.
  static constexpr double QueuedRuns = 5;

  /// Transfers of one tile.
  struct Traffic {
    double runs = 0, flits = 0, bytes = 0;
  };

  bool isStatic(size_t numLoops) const {
    return llvm::all_of(
        ArrayRef(problem.loops).take_front(numLoops),
        [](const Loop &loop) { return loop.size.getConstant(); });
  }

  double getBytes(unsigned operand) const {
    return static_cast<double>(footprints[operand].getLayout().elements *
                               problem.operands[operand].elementBytes);
  }

  /// The parallel loop along which the most bytes stay goes innermost.
  void orderLoops() {
    auto countHeldBytes = [&](unsigned loop) {
      double bytes = 0;
      for (const unsigned operand : llvm::seq(problem.operands.size()))
        if (problem.loops[loop].strides[operand].getConstant() == 0)
          bytes += getBytes(operand);
      return bytes;
    };
    plan.order = llvm::to_vector(llvm::seq<unsigned>(problem.loops.size()));
    std::ranges::sort(
        MutableArrayRef(plan.order).take_front(problem.numParallel), {},
        [&](unsigned loop) { return std::pair(countHeldBytes(loop), loop); });
  }

  void countSlots(double ownTasks) {
    plan.slots.clear();
    plan.bytes = 0;
    for (auto [number, operand] : llvm::enumerate(problem.operands)) {
      const size_t moving =
          plan.order.size() - getHoldingLoops(problem, plan, number).size();
      const bool stays =
          moving == 0 || (moving <= problem.numParallel && ownTasks == 1 &&
                          isStatic(problem.numParallel));
      plan.slots.push_back(!plan.isOverlapped || stays            ? 1
                           : operand.isLoaded && operand.isStored ? 3
                                                                  : 2);
      plan.bytes +=
          Slots::countBytes(plan.slots.back(), footprints[number].getLayout(),
                            operand.elementBytes);
    }
  }

  /// The points of a box that differ in a loop which moves through `layout`.
  double countReached(const Layout &layout) const {
    double points = 1;
    for (auto [length, stride] : llvm::zip_equal(plan.shape, layout.strides))
      points *= stride == 0 ? 1 : static_cast<double>(length);
    return points;
  }

  /// One box, if the lanes run along the loop `inner`.
  double estimateComputing(unsigned inner) const {
    // An input that is strided along it can be packed first, a point a cycle.
    double packing = 0;
    for (auto [operand, footprint] :
         llvm::zip_equal(problem.operands, footprints))
      if (const Layout &layout = footprint.getLayout();
          layout.strides[inner] > 1)
        packing += operand.isStored ? INFINITY : countReached(layout);
    const int64_t length = plan.shape[inner];
    const double rows = static_cast<double>(countPoints(plan.shape)) /
                        static_cast<double>(length);
    const auto vectors =
        static_cast<double>(llvm::divideCeilSigned(length, machine.width));
    // At worst, one descriptor for each operand is slowed down.
    double busy =
        rows * vectors * problem.cycles +
        std::min(packing,
                 rows * (static_cast<double>(length) - vectors) *
                     static_cast<double>(std::min<int64_t>(
                         problem.descriptors, std::ssize(footprints))));
    // Each point of a reduction's other loops needs descriptors of its own.
    auto passes = static_cast<double>(
        countPoints(ArrayRef(plan.shape).drop_front(problem.numParallel)));
    if (inner >= problem.numParallel) {
      busy += rows * device::ReducedRowCycles;
      passes /= static_cast<double>(length);
    }
    const double descriptors =
        passes * static_cast<double>(problem.descriptors);
    return std::max(busy + descriptors * device::DescriptorCycles,
                    descriptors * IssueCycles);
  }

  double estimateComputing() const {
    const size_t candidates =
        problem.isOrdered ? problem.numParallel : problem.loops.size();
    double best = static_cast<double>(countPoints(plan.shape)) *
                  static_cast<double>(problem.descriptors) * IssueCycles;
    for (const unsigned inner : llvm::seq(candidates))
      best = std::min(best, estimateComputing(inner));
    return best;
  }

  void add(Traffic &traffic, unsigned operand, double times) const {
    const auto runs = static_cast<double>(footprints[operand].countRuns());
    const double bytes = getBytes(operand);
    traffic.runs += times * runs;
    // A run has a header of one flit.
    traffic.flits +=
        times * runs *
        (std::ceil(bytes / runs / static_cast<double>(machine.linkBytes)) + 1);
    traffic.bytes += times * bytes;
  }

  /// While all tiles do the same. Links carry loads and stores side by side.
  double estimateTransfer(const Traffic &loads, const Traffic &stores) const {
    const auto perLink =
        static_cast<double>(llvm::divideCeilSigned(plan.tiles, machine.rows));
    return std::max(
        {(loads.runs + stores.runs) * RunCycles,
         std::max(loads.flits, stores.flits) * perLink,
         (loads.bytes + stores.bytes) * static_cast<double>(plan.tiles) /
             static_cast<double>(machine.globalBytes)});
  }

  double estimate(double ownTasks) const {
    const double steps = ownTasks * rounds;
    Traffic loads, stores, firstLoads, lastStores;
    for (auto [number, operand] : llvm::enumerate(problem.operands)) {
      double period = 1;
      for (const unsigned loop : getHoldingLoops(problem, plan, number))
        period *= pieces[loop];
      if (operand.isLoaded) {
        add(loads, number, std::ceil(steps / period));
        add(firstLoads, number, 1);
      }
      if (operand.isStored) {
        add(stores, number, ownTasks);
        add(lastStores, number, 1);
      }
    }
    const double computing = steps * (compute + BoxCycles);
    double cycles = estimateTransfer(loads, {}) + estimateTransfer({}, stores) +
                    computing + (steps + ownTasks) * RoundTripCycles;
    if (plan.isOverlapped) {
      // The core queues no descriptor while it waits to queue a run.
      const double transfer = estimateTransfer(loads, stores);
      const double blocked =
          transfer * std::max(0.0, 1 - 2 * QueuedRuns * steps /
                                           (loads.runs + stores.runs));
      cycles = estimateTransfer(firstLoads, {}) + compute +
               estimateTransfer({}, lastStores) + 2 * RoundTripCycles +
               3 * BoxCycles +
               (steps - 1) / steps *
                   std::max(transfer + steps * (RoundTripCycles + BoxCycles),
                            blocked + computing + steps * BoxCycles);
    }
    cycles +=
        LaunchCycles + WakingCyclesPerTile * static_cast<double>(plan.tiles);
    return cycles * (steps > 1 ? LoopPenalty : 1) *
           (plan.isOverlapped ? LoopPenalty : 1);
  }

  const VectorProblem &problem;
  const VectorMachine &machine;
  VectorPlan plan;
  SmallVector<double> pieces;
  double tasks = 1;
  double rounds = 1;
  SmallVector<Footprint, 4> footprints;
  double compute = 0;
};

} // namespace

SmallVector<VectorPlan> listVectorPlans(const VectorProblem &problem,
                                        const VectorMachine &machine,
                                        const BoxShape &shape) {
  BoxCosts costs(problem, machine, shape);
  SmallVector<VectorPlan> plans;
  for (int64_t tiles = machine.columns * machine.rows; tiles > 0; tiles /= 2) {
    plans.push_back(costs.getPlan(tiles, /*isOverlapped=*/false));
    if (machine.doubleBuffer)
      plans.push_back(costs.getPlan(tiles, /*isOverlapped=*/true));
  }
  return plans;
}

} // namespace hilt::offload
