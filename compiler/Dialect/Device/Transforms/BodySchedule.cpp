#include "compiler/Dialect/Device/Transforms/BodySchedule.h"

#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hilt::device {

//===----------------------------------------------------------------------===//
// Uniform values
//===----------------------------------------------------------------------===//

/// The operands of `op`, and the values that its regions capture.
static SetVector<Value> getInputs(Operation *op) {
  SetVector<Value> inputs(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs;
}

bool isUniform(Value value) {
  return !isa<linalg::LinalgOp>(value.getParentBlock()->getParentOp());
}

void hoistUniformOps(linalg::LinalgOp op) {
  for (OpOperand *operand : op.getDpsInputOperands())
    if (op.isScalar(operand))
      op.getMatchingBlockArgument(operand).replaceAllUsesWith(operand->get());
  Block &body = *op.getBlock();
  for (Operation &inner : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&inner))
      inner.erase();
  for (Operation &inner : llvm::make_early_inc_range(body.without_terminator()))
    if (!isa<linalg::IndexOp>(inner) && isMemoryEffectFree(&inner) &&
        llvm::all_of(getInputs(&inner), isUniform))
      inner.moveBefore(op);
}

//===----------------------------------------------------------------------===//
// Tasks
//===----------------------------------------------------------------------===//

namespace {

using Place = BodySchedule::Place;
using Operand = BodySchedule::Operand;
using Temporary = BodySchedule::Temporary;
using CoreLoop = BodySchedule::CoreLoop;
using Task = BodySchedule::Task;

/// The element of a temporary that holds values of `type`.
Type getStorageType(Type type) {
  return getLaneType(type) == LaneType::I32
             ? IntegerType::get(type.getContext(), 32)
             : type;
}

int64_t getBytes(Temporary temporary) {
  return getElementBytes(MemRefType::get({}, temporary.element));
}

/// Lists the tasks of a body, with a temporary of its own for each result. The
/// last tasks are one move to each output.
class TaskBuilder {
public:
  explicit TaskBuilder(linalg::LinalgOp op) : op(op) {}

  std::vector<Task> build() {
    for (BlockArgument argument : op.getBlock()->getArguments())
      places[argument] = Operand{argument.getArgNumber()};
    for (Operation &inner : op.getBlock()->without_terminator())
      add(&inner);
    closeCoreLoop();
    addYields();
    return std::move(tasks);
  }

private:
  Place getPlace(Value value) {
    return isUniform(value) ? BodySchedule::Uniform{value} : places.at(value);
  }
  Place makeTemporary(Type type) {
    return Temporary{numTemporaries++, getStorageType(type)};
  }

  void add(Operation *inner) {
    if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
      places[index] =
          BodySchedule::Index{static_cast<unsigned>(index.getDim())};
      return;
    }
    auto steps = selectSteps(inner);
    // A cast that needs no step is no reason to end a loop of the core.
    if (!steps || (steps->empty() &&
                   coreOps.contains(inner->getOperand(0).getDefiningOp()))) {
      coreOps.insert(inner);
      return;
    }
    if (!steps->empty())
      closeCoreLoop();

    Value result = inner->getResult(0);
    Place place = getPlace(inner->getOperand(0));
    if (auto *temporary = std::get_if<Temporary>(&place);
        temporary && isa<arith::BitcastOp>(inner)) {
      temporary->element = getStorageType(result.getType());
      steps->clear();
    }
    for (const VectorStep &step : *steps)
      place = addStep(step, place, result.getType());
    places[result] = place;
  }

  Place addStep(const VectorStep &step, Place previous, Type result) {
    auto sources = llvm::map_to_vector<3>(
        step.sources, [&](const VectorStep::Source &source) -> Place {
          if (const auto *constant = std::get_if<TypedAttr>(&source))
            return BodySchedule::Uniform{*constant};
          const auto *value = std::get_if<Value>(&source);
          return value ? getPlace(*value) : previous;
        });
    Place target = makeTemporary(result);
    tasks.push_back(
        {BodySchedule::Descriptor{step.kind, step.type, step.relation},
         std::move(sources),
         {target}});
    return target;
  }

  void closeCoreLoop() {
    if (coreOps.empty())
      return;
    auto isElsewhere = [&](Operation *user) {
      return !coreOps.contains(op.getBlock()->findAncestorOpInBlock(*user));
    };
    SetVector<Value> inputs;
    SmallVector<Value> outputs;
    for (Operation *inner : coreOps) {
      for (Value input : getInputs(inner))
        if (!isUniform(input) && !coreOps.contains(input.getDefiningOp()))
          inputs.insert(input);
      for (Value result : inner->getResults())
        if (llvm::any_of(result.getUsers(), isElsewhere))
          outputs.push_back(result);
    }
    Task &task = tasks.emplace_back();
    for (Value input : inputs)
      task.sources.push_back(getPlace(input));
    for (Value output : outputs)
      task.targets.push_back(places[output] = makeTemporary(output.getType()));
    task.work = CoreLoop{coreOps.takeVector(), inputs.takeVector(), outputs};
  }

  void addMove(Place source, Place target, Type type) {
    tasks.push_back({BodySchedule::Descriptor{VectorKind::Move,
                                              *getLaneType(type), std::nullopt},
                     {source},
                     {target}});
  }

  void addYields() {
    ValueRange yields = op.getBlock()->getTerminator()->getOperands();
    auto sources = llvm::map_to_vector(
        yields, [&](Value yield) { return getPlace(yield); });
    // One destination may be what another is still to be given.
    for (auto [source, yield] :
         llvm::drop_begin(llvm::zip_equal(sources, yields)))
      if (std::holds_alternative<Operand>(source)) {
        Place copy = makeTemporary(yield.getType());
        addMove(std::exchange(source, copy), copy, yield.getType());
      }
    for (auto [source, output] :
         llvm::zip_equal(sources, op.getRegionOutputArgs()))
      addMove(source, getPlace(output), output.getType());
  }

  linalg::LinalgOp op;
  std::vector<Task> tasks;
  DenseMap<Value, Place> places;
  unsigned numTemporaries = 0;
  /// Those of the loop that is still open.
  SetVector<Operation *, SmallVector<Operation *>> coreOps;
};

//===----------------------------------------------------------------------===//
// Temporaries
//===----------------------------------------------------------------------===//

template <typename Places, typename Visit>
void forEachTemporary(Places &places, Visit visit) {
  for (Place &place : places)
    if (auto *temporary = std::get_if<Temporary>(&place))
      visit(*temporary);
}

/// Lets tasks write the outputs themselves, in place of the final moves. Any
/// operand may be the same memory as an output, so only the last task that
/// reads an operand can do that, and those after it.
void computeInPlace(std::vector<Task> &tasks, size_t numOutputs) {
  DenseMap<unsigned, Type> candidates;
  for (Task &task : tasks) {
    if (llvm::any_of(task.sources, [](const Place &place) {
          return std::holds_alternative<Operand>(place);
        }))
      candidates.shrink_and_clear();
    // An output cannot be read as another type, as a temporary can.
    forEachTemporary(task.sources, [&](Temporary source) {
      if (candidates.lookup(source.number) != source.element)
        candidates.erase(source.number);
    });
    forEachTemporary(task.targets, [&](Temporary target) {
      candidates[target.number] = target.element;
    });
  }

  DenseMap<unsigned, Place> outputs;
  auto isSpared = [&](const Task &move) {
    const auto *source = std::get_if<Temporary>(&move.sources.front());
    return source && candidates.contains(source->number) &&
           outputs.try_emplace(source->number, move.targets.front()).second;
  };
  tasks.erase(std::remove_if(tasks.end() - numOutputs, tasks.end(), isSpared),
              tasks.end());
  for (Task &task : tasks)
    for (Place &place : llvm::concat<Place>(task.sources, task.targets))
      if (const auto *temporary = std::get_if<Temporary>(&place))
        place = outputs.lookup_or(temporary->number, place);
}

/// Renumbers the temporaries so that a later one reuses one that is dead.
llvm::SmallDenseMap<int64_t, unsigned>
shareTemporaries(std::vector<Task> &tasks) {
  DenseMap<unsigned, unsigned> readsLeft;
  for (Task &task : tasks)
    forEachTemporary(task.sources,
                     [&](Temporary source) { ++readsLeft[source.number]; });

  llvm::SmallDenseMap<int64_t, unsigned> counts;
  DenseMap<int64_t, SmallVector<unsigned>> spares;
  DenseMap<unsigned, unsigned> renumbered;
  for (Task &task : tasks) {
    forEachTemporary(task.sources, [&](Temporary &source) {
      bool dies = --readsLeft[source.number] == 0;
      source.number = renumbered[source.number];
      if (dies)
        spares[getBytes(source)].push_back(source.number);
    });
    forEachTemporary(task.targets, [&](Temporary &target) {
      SmallVector<unsigned> &spare = spares[getBytes(target)];
      unsigned number =
          spare.empty() ? counts[getBytes(target)]++ : spare.pop_back_val();
      renumbered[std::exchange(target.number, number)] = number;
    });
  }
  return counts;
}

} // namespace

BodySchedule::BodySchedule(linalg::LinalgOp op)
    : tasks(TaskBuilder(op).build()) {
  computeInPlace(tasks, op.getNumDpsInits());
  temporaryCounts = shareTemporaries(tasks);
}

int64_t BodySchedule::getBytesPerPoint() const {
  int64_t total = 0;
  for (auto [bytes, count] : temporaryCounts)
    total += bytes * count;
  return total;
}

int64_t BodySchedule::getOffset(Temporary temporary) const {
  // The wider elements come first, so that all are aligned.
  int64_t own = getBytes(temporary);
  int64_t offset = temporary.number;
  for (auto [bytes, count] : temporaryCounts)
    if (bytes > own)
      offset += bytes / own * count;
  return offset;
}

} // namespace hilt::device
