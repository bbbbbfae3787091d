#include "compiler/Conversion/LinalgToDevice/VectorPlan.h"

#include "compiler/Conversion/LinalgToDevice/VectorCost.h"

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
    const BoxShape point(problem.loops.size(), 1);
    return best ? *best : listVectorPlans(problem, machine, point).front();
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
    const bool isAllowed =
        machine.maxPoints == 0 || countPoints(shape) <= machine.maxPoints;
    // A quarter is left for the temporaries of the body.
    const int64_t room = machine.scratchpadBytes - machine.scratchpadBytes / 4;
    double fastest = INFINITY;
    for (VectorPlan &plan : listVectorPlans(problem, machine, shape)) {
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
