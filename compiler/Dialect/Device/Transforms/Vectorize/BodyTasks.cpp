#include "compiler/Dialect/Device/Transforms/Vectorize/BodyTasks.h"

#include "compiler/Dialect/Device/Transforms/UniformOps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace hilt::device {

/// The element of a temporary that holds values of `type`.
static Type getStorageType(Type type) {
  return getLaneType(type) == LaneType::I32
             ? IntegerType::get(type.getContext(), 32)
             : type;
}

Task::Temporary TaskList::makeTemporary(Type type) {
  return {numTemporaries++, getStorageType(type)};
}

namespace {

bool isGather(Operation *op) {
  auto load = dyn_cast<memref::LoadOp>(op);
  MemRefType table = load ? load.getMemRefType() : nullptr;
  return table && isScratchpad(table) && table.getRank() == 1 &&
         table.isLastDimUnitStride() && isLaneElement(table.getElementType());
}

class TaskBuilder {
public:
  explicit TaskBuilder(linalg::LinalgOp op) : op(op) {}

  TaskList build() {
    for (BlockArgument argument : op.getBlock()->getArguments())
      places[argument] =
          Task::Operand{argument.getArgNumber(), argument.getType()};
    for (Operation &inner : op.getBlock()->without_terminator())
      add(&inner);
    closeCoreLoop();
    addYields();
    return std::move(list);
  }

private:
  using Place = Task::Place;

  Place getPlace(Value value) {
    return isUniform(value) ? Task::Uniform{value} : places.at(value);
  }

  static bool isOutOfReach(const Place &place) {
    const auto *operand = std::get_if<Task::Operand>(&place);
    return operand && !isLaneElement(operand->element);
  }

  /// A place of `value` that the lanes can read.
  Place getLanePlace(Value value) {
    Place place = getPlace(value);
    return isOutOfReach(place) ? places[value] = addCopy(value, place) : place;
  }

  void add(Operation *inner) {
    if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
      places[index] = Task::Coordinate{op->getNumOperands() +
                                       static_cast<unsigned>(index.getDim())};
      return;
    }
    if (isGather(inner))
      return addGather(cast<memref::LoadOp>(inner));
    if (absorbSignExtension(inner))
      return;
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
    if (auto *temporary = std::get_if<Task::Temporary>(&place);
        temporary && isa<arith::BitcastOp>(inner)) {
      temporary->element = getStorageType(result.getType());
      steps->clear();
    }
    for (const VectorStep &step : *steps)
      place = addStep(step, place, result.getType());
    places[result] = place;
  }

  /// An operand's byte is extended as it is read.
  bool absorbSignExtension(Operation *inner) {
    if (!isa<arith::ExtSIOp, arith::IndexCastOp>(inner))
      return false;
    Value byte = inner->getOperand(0);
    Value word = inner->getResult(0);
    Place place = places.lookup(byte);
    auto *operand = std::get_if<Task::Operand>(&place);
    if (!operand || !operand->element.isInteger(8) ||
        !byte.getType().isInteger(8) || !isLaneElement(word.getType()))
      return false;
    operand->range = Saturation::Signed;
    places[word] = place;
    return true;
  }

  Place addStep(const VectorStep &step, Place previous, Type result) {
    auto sources = llvm::map_to_vector<3>(
        step.sources, [&](const VectorStep::Source &source) -> Place {
          if (const auto *constant = std::get_if<TypedAttr>(&source))
            return Task::Uniform{*constant};
          const auto *value = std::get_if<Value>(&source);
          return value ? getLanePlace(*value) : previous;
        });
    Place target = list.makeTemporary(result);
    list.tasks.push_back({Task::Descriptor{step.kind, step.type, step.relation},
                          std::move(sources),
                          {target}});
    return target;
  }

  void addGather(memref::LoadOp load) {
    closeCoreLoop();
    Value index = load.getIndices().front();
    Place indices = getLanePlace(index);
    // The unit takes indices only as words in memory.
    const auto *operand = std::get_if<Task::Operand>(&indices);
    if (operand ? !operand->holdsWords()
                : !std::holds_alternative<Task::Temporary>(indices))
      indices = addCopy(index, indices);
    Place target = places[load] = list.makeTemporary(load.getType());
    list.tasks.push_back({Task::Gather{load.getMemRef()}, {indices}, {target}});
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
    Task &task = list.tasks.emplace_back(Task{.work = Task::CoreLoop()});
    for (Value input : inputs)
      task.sources.push_back(getPlace(input));
    for (Value output : outputs)
      task.targets.push_back(places[output] =
                                 list.makeTemporary(output.getType()));
    task.work =
        Task::CoreLoop{coreOps.takeVector(), inputs.takeVector(), outputs};
  }

  void addMove(Value value, Place source, Place target) {
    std::optional<LaneType> type = getLaneType(value.getType());
    if (type && !isOutOfReach(source) && !isOutOfReach(target))
      list.tasks.push_back(
          {Task::Descriptor{VectorKind::Move, *type}, {source}, {target}});
    else if (isUniform(value))
      list.tasks.push_back({Task::CoreLoop{.outputs = {value}}, {}, {target}});
    else
      list.tasks.push_back(
          {Task::CoreLoop{{}, {value}, {value}}, {source}, {target}});
  }

  Place addCopy(Value value, Place source) {
    Place copy = list.makeTemporary(value.getType());
    addMove(value, source, copy);
    return copy;
  }

  void addYields() {
    ValueRange yields = op.getBlock()->getTerminator()->getOperands();
    auto sources = llvm::map_to_vector(
        yields, [&](Value yield) { return getPlace(yield); });
    // One destination may be what another is still to be given.
    for (auto [source, yield] :
         llvm::drop_begin(llvm::zip_equal(sources, yields)))
      if (std::holds_alternative<Task::Operand>(source))
        source = addCopy(yield, source);
    for (auto [yield, source, output] :
         llvm::zip_equal(yields, sources, op.getRegionOutputArgs()))
      addMove(yield, source,
              Task::Operand{output.getArgNumber(), output.getType()});
  }

  linalg::LinalgOp op;
  TaskList list;
  DenseMap<Value, Place> places;
  /// Those of the loop that is still open.
  SetVector<Operation *, SmallVector<Operation *>> coreOps;
};

} // namespace

TaskList listTasks(linalg::LinalgOp op) { return TaskBuilder(op).build(); }

} // namespace hilt::device
