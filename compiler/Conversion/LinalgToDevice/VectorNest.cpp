#include "compiler/Conversion/LinalgToDevice/VectorNest.h"

#include "compiler/Dialect/Device/Transforms/UnitCycles.h"
#include "compiler/Dialect/Device/Transforms/VectorSteps.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using linalg::LinalgOp;

namespace hilt::offload {

static SmallVector<Access> listMovedOperands(const VectorWork &work,
                                             const Gathers &gathers) {
  LinalgOp op = work.op;
  auto moved = llvm::map_to_vector(
      work.outputs, [](const auto &output) { return output.access; });
  auto addSource = [&](const Access &source) {
    if (source.value && isa<MemRefType>(source.value.getType()) &&
        !llvm::is_contained(ArrayRef(moved).drop_front(work.outputs.size()),
                            source))
      moved.push_back(source);
  };
  for (OpOperand *input : op.getDpsInputOperands())
    if (gathers.isNeeded(op.getMatchingBlockArgument(input)))
      addSource(getAccess(op, input));
  for (const VectorWork::Output &output : work.outputs)
    if (output.isRead)
      addSource(output.start);
  for (const Gathers::Table &table : gathers.getTables())
    moved.push_back(table.access);
  return moved;
}

/// Sets the problem's rough cost of the body.
static void weighBody(LinalgOp op, const Gathers &gathers,
                      VectorProblem &problem) {
  constexpr int64_t ExpansionDescriptors = 20;
  int64_t descriptors = 0;
  double divisions = 0;
  for (Operation &inner : op.getBlock()->without_terminator()) {
    if (isa<linalg::IndexOp, arith::ConstantOp>(inner) ||
        !gathers.staysInBody(inner))
      continue;
    // Most products join a sum.
    if (isa<arith::MulFOp>(inner) && inner.hasOneUse() &&
        isa<arith::AddFOp>(*inner.user_begin()))
      continue;
    const auto steps = device::selectSteps(&inner);
    descriptors += steps ? std::ssize(*steps) : ExpansionDescriptors;
    divisions += isa<arith::DivFOp, math::SqrtOp, math::RsqrtOp>(inner) ? 1 : 0;
  }
  problem.descriptors = std::max<int64_t>(descriptors, 1);
  problem.cycles = static_cast<double>(problem.descriptors) +
                   divisions * device::IterationCycles;
}

VectorNest::VectorNest(ImplicitLocOpBuilder &builder, const VectorWork &work,
                       const Gathers &gathers)
    : numOutputs(work.outputs.size()), numTables(gathers.getTables().size()),
      moved(listMovedOperands(work, gathers)), nest(builder, work.op, moved) {
  describeLoops(work, gathers);
  describeOperands(work);
  weighBody(work.op, gathers, problem);
}

/// Joins the loops that continue one another, unless the body asks for their
/// indices or their order matters.
void VectorNest::describeLoops(const VectorWork &work, const Gathers &gathers) {
  problem.isOrdered = work.combiner == nullptr;
  llvm::SmallDenseSet<unsigned> indexed;
  for (auto index : work.op->getRegion(0).getOps<linalg::IndexOp>())
    indexed.insert(index.getDim());

  for (const bool reduces : {false, true}) {
    problem.numParallel = problem.loops.size();
    LoopSet joined;
    for (auto [position, loop] : llvm::enumerate(nest.getLoops())) {
      if (work.reduces(position) != reduces || loop.size.getConstant() == 1)
        continue;
      if (gathers.isStepped(position))
        problem.steppedLoops.push_back(problem.loops.size());
      if (indexed.contains(position) || gathers.isStepped(position) ||
          (reduces && problem.isOrdered)) {
        loopOfIndex[position] = problem.loops.size();
        problem.loops.push_back(loop);
      } else {
        joined.insert(loop);
      }
    }
    llvm::append_range(problem.loops, joined.getLoops());
  }
}

void VectorNest::describeOperands(const VectorWork &work) {
  for (auto [number, operand] : llvm::enumerate(moved)) {
    const bool isOutput = number < numOutputs;
    problem.operands.push_back(
        {.elementBytes = device::getElementBytes(operand.value.getType()),
         .isLoaded = !isOutput || (work.outputs[number].isRead &&
                                   !work.outputs[number].start.value),
         .isStored = isOutput,
         .isGathered = number >= getFirstTable()});
  }
}

unsigned VectorNest::findSource(const Access &source) const {
  return std::find(moved.begin() + numOutputs, moved.end(), source) -
         moved.begin();
}

std::optional<unsigned> VectorNest::findLoop(unsigned original) const {
  const auto found = loopOfIndex.find(original);
  return found == loopOfIndex.end() ? std::nullopt
                                    : std::optional(found->second);
}

} // namespace hilt::offload
