#include "compiler/Dialect/Device/Transforms/Vectorize/LoopOrder.h"

#include "compiler/Dialect/Device/Transforms/UnitCycles.h"

using namespace mlir;

namespace hilt::device {
namespace {

/// Only so many of the largest loops are tried beside each innermost one.
constexpr size_t MaxOuterCandidates = 4;

constexpr std::array<BodySchedule::Choices, 3> Candidates{
    {{.packs = false, .spreads = true},
     {.packs = false, .spreads = false},
     {.packs = true, .spreads = false}}};

/// For one point of a loop on the core.
double estimateCoreCycles(size_t ops, size_t accesses) {
  constexpr size_t LoopCycles = 3;
  constexpr size_t CyclesPerInstruction = 2;
  return static_cast<double>(LoopCycles +
                             CyclesPerInstruction * (ops + accesses));
}

bool runsAtFullRate(const Task &task, const LoopNest::Loop &row) {
  bool isFull = std::holds_alternative<Task::Descriptor>(task.work);
  forEachPlace<Task::Operand>(task.getPlaces(), [&](Task::Operand operand) {
    isFull &= !row.moves(operand.number) || row.isContiguous(operand.number);
  });
  return isFull;
}

/// For one piece of these `sizes`.
double estimateCycles(const BodySchedule &schedule, const Task &task,
                      ArrayRef<double> sizes) {
  const BodySchedule::LoopSet set = schedule.getLoops(task);
  const LoopNest::Loop *row = schedule.loops.back();
  double points = 1;
  double rowLength = 1;
  for (auto [position, size] : llvm::enumerate(sizes))
    if (set[position]) {
      row = schedule.loops[position];
      rowLength = size;
      points *= size;
    }
  if (const auto *core = std::get_if<Task::CoreLoop>(&task.work))
    return IssueCycles + points * estimateCoreCycles(core->ops.size(),
                                                     task.sources.size() +
                                                         task.targets.size());

  if (schedule.canFlatten(task))
    rowLength = points;
  double rowCycles =
      std::ceil(rowLength / (runsAtFullRate(task, *row) ? schedule.width : 1));
  if (const auto *op = std::get_if<Task::Descriptor>(&task.work)) {
    if (op->kind == VectorKind::Div || op->kind == VectorKind::Sqrt)
      rowCycles *= IterationCycles;
    if (op->reduces)
      rowCycles += ReducedRowCycles;
  }
  return std::max(points / rowLength * rowCycles + DescriptorCycles,
                  IssueCycles);
}

/// For each point of the nest.
double estimateCycles(const BodySchedule &schedule) {
  double points = 1;
  double pieces = 1;
  SmallVector<double, 3> sizes;
  for (auto [loop, extent] :
       llvm::zip_equal(schedule.loops, schedule.extents)) {
    const auto size = static_cast<double>(loop->getLikelySize());
    sizes.push_back(std::min(size, static_cast<double>(extent)));
    points *= size;
    pieces *= std::ceil(size / sizes.back());
  }
  double cycles = 0;
  for (const Task &task : schedule.tasks)
    cycles += estimateCycles(schedule, task, sizes);
  return cycles * pieces / points;
}

/// The ways to fill a descriptor's loops around `row`, those furthest inside
/// first.
SmallVector<Loops> listWalks(const LoopNest &nest, const LoopNest::Loop &row) {
  Loops others;
  for (const LoopNest::Loop &loop : nest.parallel)
    if (&loop != &row && !loop.runsOnce())
      others.push_back(&loop);
  others = takeLargest(others, MaxOuterCandidates);
  static_assert(regmap::NumVectorLoops == 3);
  if (others.size() < 2) {
    others.push_back(&row);
    return {others};
  }
  SmallVector<Loops> walks;
  for (size_t second : llvm::reverse(llvm::seq(others.size())))
    for (size_t first : llvm::reverse(llvm::seq(second)))
      walks.push_back({others[first], others[second], &row});
  return walks;
}

} // namespace

std::optional<BodySchedule> chooseSchedule(linalg::LinalgOp op,
                                           const LoopNest &nest,
                                           const TaskList &list, bool isOrdered,
                                           const LaneResources &resources) {
  // Estimates are rough, so the output's own order stays unless another is
  // clearly better.
  constexpr double Margin = 0.99;
  std::optional<BodySchedule> best;
  double fewest = std::numeric_limits<double>::infinity();
  auto tryRow = [&](const LoopNest::Loop &row) {
    const bool isStrided =
        llvm::any_of(llvm::seq(op.getNumDpsInputs()), [&](int64_t i) {
          return row.moves(i) && !row.isContiguous(i);
        });
    for (const Loops &walk : listWalks(nest, row))
      for (BodySchedule::Choices choices : Candidates) {
        if (choices.packs && !isStrided)
          continue;
        BodySchedule schedule(list, walk, choices, resources);
        if (double cycles = estimateCycles(schedule);
            cycles < Margin * fewest) {
          fewest = cycles;
          best = std::move(schedule);
        }
      }
  };
  llvm::for_each(llvm::reverse(nest.parallel), tryRow);
  if (!isOrdered)
    llvm::for_each(llvm::reverse(nest.reductions), tryRow);
  else if (!nest.reductions.empty() &&
           estimateCoreCycles(op.getBlock()->getOperations().size(),
                              op->getNumOperands()) < fewest)
    return std::nullopt;
  return best;
}

} // namespace hilt::device
