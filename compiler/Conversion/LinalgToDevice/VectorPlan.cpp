#include "compiler/Conversion/LinalgToDevice/VectorPlan.h"

#include <cmath>
#include <set>

using namespace mlir;

namespace hilt::offload {

Footprint VectorProblem::getFootprint(ArrayRef<int64_t> shape,
                                      unsigned operand) const {
  return operands[operand].isStored
             ? Footprint::withoutGaps(loops, shape, operand)
             : Footprint::forReading(loops, shape, operand,
                                     operands[operand].elementBytes);
}

static bool isCutBy(const Loop &loop, int64_t length) {
  const std::optional<int64_t> size = loop.size.getConstant();
  return !size || *size > length;
}

ArrayRef<unsigned> getHoldingLoops(const VectorProblem &problem,
                                   const VectorPlan &plan, unsigned operand) {
  if (problem.operands[operand].isGathered)
    return {};
  auto moves = [&](unsigned position) {
    const Loop &loop = problem.loops[position];
    return isCutBy(loop, plan.shape[position]) &&
           loop.strides[operand].getConstant() != 0;
  };
  const auto backwards = llvm::reverse(plan.order);
  return ArrayRef(plan.order)
      .take_back(llvm::find_if(backwards, moves) - backwards.begin());
}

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
  static constexpr double RunCycles = 8;
  /// The core's, to queue a descriptor, and the unit's, between two.
  static constexpr double IssueCycles = 20;
  static constexpr double DrainCycles = 7;
  static constexpr double ReducedRowCycles = 30;
  /// To find a box and its views.
  static constexpr double BoxCycles = 60;
  /// From a transfer's last run to the end of its fence.
  static constexpr double LatencyCycles = 80;
  static constexpr double LaunchCycles = 150;
  static constexpr double TileCycles = 4;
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
    const auto rows = static_cast<double>(countPoints(plan.shape) / length);
    const auto vectors =
        static_cast<double>(llvm::divideCeilSigned(length, machine.width));
    // At worst, one descriptor for each operand is slowed down.
    double busy =
        rows * vectors * static_cast<double>(problem.cycles) +
        std::min(packing,
                 rows * (static_cast<double>(length) - vectors) *
                     static_cast<double>(std::min<int64_t>(
                         problem.descriptors, std::ssize(footprints))));
    // Each point of a reduction's other loops needs descriptors of its own.
    auto passes = static_cast<double>(
        countPoints(ArrayRef(plan.shape).drop_front(problem.numParallel)));
    if (inner >= problem.numParallel) {
      busy += rows * ReducedRowCycles;
      passes /= static_cast<double>(length);
    }
    const double descriptors =
        passes * static_cast<double>(problem.descriptors);
    return std::max(busy + descriptors * DrainCycles,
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
                    computing + (steps + ownTasks) * LatencyCycles;
    if (plan.isOverlapped) {
      // The core queues no descriptor while it waits to queue a run.
      const double transfer = estimateTransfer(loads, stores);
      const double blocked =
          transfer * std::max(0.0, 1 - 2 * QueuedRuns * steps /
                                           (loads.runs + stores.runs));
      cycles = estimateTransfer(firstLoads, {}) + compute +
               estimateTransfer({}, lastStores) + 2 * LatencyCycles +
               3 * BoxCycles +
               (steps - 1) / steps *
                   std::max(transfer + steps * (LatencyCycles + BoxCycles),
                            blocked + computing + steps * BoxCycles);
    }
    cycles += LaunchCycles + TileCycles * static_cast<double>(plan.tiles);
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

/// A beam search that starts from one box and cuts a loop further at each step.
class BoxSearch {
public:
  BoxSearch(const VectorProblem &problem, const VectorMachine &machine)
      : problem(problem), machine(machine) {}

  VectorPlan run() {
    SmallVector<BoxShape> beam{getLargestShape()};
    rate(beam.front());
    while (!beam.empty()) {
      std::set<std::pair<double, BoxShape>> next;
      for (const BoxShape &shape : beam)
        for (const unsigned loop : llvm::seq(shape.size()))
          for (const int64_t factor : {2, 3})
            if (const std::optional<BoxShape> smaller =
                    cut(shape, loop, factor);
                smaller && seen.insert(*smaller).second)
              next.emplace(rate(*smaller), *smaller);
      beam.clear();
      for (const auto &[cycles, shape] : next)
        if (beam.size() < BeamWidth &&
            (!best || cycles < HopelessRatio * best->cycles || isLarge(shape)))
          beam.push_back(shape);
    }
    return best ? *best
                : BoxCosts(problem, machine, BoxShape(problem.loops.size(), 1))
                      .getPlan(1, /*isOverlapped=*/false);
  }

private:
  static constexpr size_t BeamWidth = 8;
  static constexpr double HopelessRatio = 1.5;

  /// An ordered reduction takes the loops around one that is cut step by step.
  BoxShape getLargestShape() const {
    BoxShape shape;
    for (auto [position, loop] : llvm::enumerate(problem.loops)) {
      const int64_t length = llvm::is_contained(problem.steppedLoops, position)
                                 ? 1
                                 : loop.estimateSize();
      if (problem.isOrdered && isCutBy(loop, length) &&
          position > problem.numParallel)
        std::fill(shape.begin() + problem.numParallel, shape.end(), 1);
      shape.push_back(length);
    }
    return shape;
  }

  /// Whether there are too few such boxes for smaller ones to be hopeless.
  bool isLarge(const BoxShape &shape) const {
    return estimateBoxes(problem.loops, shape) < machine.columns * machine.rows;
  }

  std::optional<BoxShape> cut(BoxShape shape, unsigned loop,
                              int64_t factor) const {
    const bool breaksOrder =
        problem.isOrdered && loop > problem.numParallel &&
        countPoints(ArrayRef(shape).slice(problem.numParallel,
                                          loop - problem.numParallel)) > 1;
    if (shape[loop] == 1 || breaksOrder)
      return std::nullopt;
    const int64_t size = problem.loops[loop].estimateSize();
    int64_t length = llvm::divideCeilSigned(
        size, factor * llvm::divideCeilSigned(size, shape[loop]));
    // Whole vectors waste no lanes, but even boxes take less code.
    const int64_t whole =
        llvm::divideCeilSigned(length, machine.width) * machine.width;
    if (size % length != 0 && whole < shape[loop] &&
        llvm::is_contained(llvm::map_range(problem.loops[loop].strides,
                                           std::mem_fn(&Index::getConstant)),
                           1))
      length = whole;
    shape[loop] = length;
    return shape;
  }

  /// Keeps the shape's best plan if none was better, and returns its cycles,
  /// whether it fits or not.
  double rate(const BoxShape &shape) {
    BoxCosts costs(problem, machine, shape);
    const bool isAllowed =
        machine.maxPoints == 0 || countPoints(shape) <= machine.maxPoints;
    // A quarter is left for the temporaries of the body.
    const int64_t room = machine.scratchpadBytes - machine.scratchpadBytes / 4;
    double fastest = INFINITY;
    for (int64_t tiles = machine.columns * machine.rows; tiles > 0; tiles /= 2)
      for (const bool isOverlapped : {false, true}) {
        if (isOverlapped && !machine.doubleBuffer)
          continue;
        VectorPlan plan = costs.getPlan(tiles, isOverlapped);
        fastest = std::min(fastest, plan.cycles);
        if (isAllowed && plan.bytes <= room &&
            (!best || plan.cycles < best->cycles))
          best = std::move(plan);
      }
    return fastest;
  }

  const VectorProblem &problem;
  const VectorMachine &machine;
  std::set<BoxShape> seen;
  std::optional<VectorPlan> best;
};

} // namespace

VectorPlan planVectorWork(const VectorProblem &problem,
                          const VectorMachine &machine) {
  return BoxSearch(problem, machine).run();
}

} // namespace hilt::offload
