#include "compiler/Dialect/Device/Transforms/Vectorize/BodySchedule.h"

using namespace mlir;

namespace hilt::device {

using Place = Task::Place;
using Operand = Task::Operand;
using Temporary = Task::Temporary;
using Descriptor = Task::Descriptor;

//===----------------------------------------------------------------------===//
// Reducing rows
//===----------------------------------------------------------------------===//

/// The value that changes nothing under `op`, or null if it is not associative.
static TypedAttr getIdentity(Builder builder, const Descriptor &op) {
  using enum VectorKind;
  if (op.type == LaneType::F32 || op.type == LaneType::F64) {
    auto get = [&](double number) {
      return builder.getFloatAttr(op.type == LaneType::F32
                                      ? builder.getF32Type()
                                      : builder.getF64Type(),
                                  number);
    };
    using Limits = std::numeric_limits<double>;
    switch (op.kind) {
    case Add:
    case Fma:
      return get(-0.0);
    case Mul:
      return get(1);
    case Min:
    case Max:
      return get(Limits::quiet_NaN());
    case Minimum:
      return get(Limits::infinity());
    case Maximum:
      return get(-Limits::infinity());
    default:
      return nullptr;
    }
  }
  const bool isSigned = op.type == LaneType::I32;
  switch (op.kind) {
  case Add:
  case Fma:
  case Or:
  case Xor:
    return builder.getI32IntegerAttr(0);
  case Mul:
    return builder.getI32IntegerAttr(1);
  case And:
    return builder.getI32IntegerAttr(-1);
  case Min:
    return builder.getI32IntegerAttr(isSigned ? INT32_MAX : -1);
  case Max:
    return builder.getI32IntegerAttr(isSigned ? INT32_MIN : 0);
  default:
    return nullptr;
  }
}

static bool isOperand(const Place &place, unsigned number) {
  const auto *operand = std::get_if<Operand>(&place);
  return operand && operand->number == number;
}

bool isAssociative(const TaskList &list, bool isStrict) {
  using enum VectorKind;
  const Task &last = list.tasks.back();
  const auto *op = std::get_if<Descriptor>(&last.work);
  const auto *output = op ? std::get_if<Operand>(&last.targets[0]) : nullptr;
  if (!output || output->range ||
      !getIdentity(Builder(output->element.getContext()), *op))
    return false;
  if (isStrict && isa<FloatType>(output->element) &&
      llvm::is_contained({Add, Mul, Fma}, op->kind))
    return false;

  auto isOutput = [&](const Place &place) {
    return isOperand(place, output->number);
  };
  size_t uses = 0;
  size_t stores = 0;
  for (const Task &task : list.tasks) {
    uses += llvm::count_if(task.sources, isOutput);
    forEachPlace<Operand>(task.targets, [&](Operand) { ++stores; });
  }
  if (uses != 1 || stores != 1 ||
      llvm::none_of(ArrayRef(last.sources).take_back(op->kind == Fma ? 1 : 2),
                    isOutput))
    return false;

  // Truncating to a byte keeps a sum right, but only a byte's place in order.
  if (!output->element.isInteger(8) || (op->kind != Min && op->kind != Max))
    return true;
  const auto *lhs = std::get_if<Operand>(&last.sources[0]);
  const auto *rhs = std::get_if<Operand>(&last.sources[1]);
  return lhs && rhs && lhs->element == rhs->element && lhs->range == rhs->range;
}

///   before: fma (%a, %b, %output) into %output
///   after:  reduce fma (%a, %b, -0.0) into %row; add (%output, %row) ...
static void reduceRows(TaskList &list) {
  Task &rows = list.tasks.back();
  auto &op = std::get<Descriptor>(rows.work);
  const auto output = std::get<Operand>(rows.targets.front());
  Place *accumulator = llvm::find_if(rows.sources, [&](const Place &place) {
    return isOperand(place, output.number);
  });
  const Place partial = list.makeTemporary(output.element);
  Task combine{
      Descriptor{op.kind == VectorKind::Fma ? VectorKind::Add : op.kind,
                 op.type},
      {*accumulator, partial},
      {output}};
  rows.sources.erase(accumulator);
  rows.sources.push_back(
      Task::Uniform{getIdentity(Builder(output.element.getContext()), op)});
  rows.targets = {partial};
  op.reduces = true;
  list.tasks.push_back(std::move(combine));
}

//===----------------------------------------------------------------------===//
// Temporaries
//===----------------------------------------------------------------------===//

/// A strided operand slows a descriptor to a point a cycle. One that several
/// points or tasks read is better brought into a temporary at that rate.
static void packInputs(TaskList &list, const LoopNest::Loop &row) {
  DenseSet<unsigned> outputs;
  for (const Task &task : list.tasks)
    forEachPlace<Operand>(
        task.targets, [&](Operand output) { outputs.insert(output.number); });

  DenseMap<std::pair<unsigned, unsigned>, Temporary> packed;
  for (Task &task : std::exchange(list.tasks, {})) {
    for (Place &place : task.sources) {
      const auto *input = std::get_if<Operand>(&place);
      if (!input || !std::holds_alternative<Descriptor>(task.work) ||
          outputs.contains(input->number) || !row.moves(input->number) ||
          row.isContiguous(input->number))
        continue;
      auto [entry, isNew] =
          packed.try_emplace({input->number, input->range.has_value()});
      if (isNew) {
        entry->second = list.makeTemporary(input->element);
        list.tasks.push_back(
            {Descriptor{VectorKind::Move, *getLaneType(input->element)},
             {place},
             {entry->second}});
      }
      place = entry->second;
    }
    list.tasks.push_back(std::move(task));
  }
}

BodySchedule::LoopSet BodySchedule::getLoops(const Place &place) const {
  if (const auto *temporary = std::get_if<Temporary>(&place))
    return slots[temporary->number].loops;
  LoopSet set;
  if (std::holds_alternative<Task::Uniform>(place))
    return set;
  const auto *operand = std::get_if<Operand>(&place);
  unsigned column =
      operand ? operand->number : std::get<Task::Coordinate>(place).column;
  for (auto [position, loop] : llvm::enumerate(loops))
    set[position] = loop->moves(column);
  return set;
}

/// The loops that `task` runs over even if none of its places moves along them.
static BodySchedule::LoopSet getFixedLoops(const Task &task, size_t numLoops) {
  const auto *op = std::get_if<Descriptor>(&task.work);
  if (op && op->reduces)
    return 1U << (numLoops - 1);
  // An assertion must not be tried if any loop is empty.
  const auto *core = std::get_if<Task::CoreLoop>(&task.work);
  if (core && !llvm::all_of(core->ops, isMemoryEffectFree))
    return (1U << numLoops) - 1;
  return 0;
}

BodySchedule::LoopSet BodySchedule::getLoops(const Task &task) const {
  LoopSet set = getFixedLoops(task, loops.size());
  for (const Place &place : task.getPlaces())
    set |= getLoops(place);
  return set;
}

/// Numbers the temporaries by their slots. A later one takes the slot of one
/// that is dead, if it has the same layout: a task may then write what it
/// reads.
void BodySchedule::shareTemporaries(bool spreads) {
  DenseMap<unsigned, unsigned> readsLeft;
  for (Task &task : tasks)
    forEachPlace<Temporary>(
        task.sources, [&](Temporary source) { ++readsLeft[source.number]; });

  DenseMap<std::pair<int64_t, uint64_t>, SmallVector<unsigned>> spares;
  auto getSpares = [&](const Slot &slot) -> SmallVector<unsigned> & {
    return spares[{slot.elementBytes, slot.loops.to_ulong()}];
  };
  DenseMap<unsigned, unsigned> renumbered;
  for (Task &task : tasks) {
    forEachPlace<Temporary>(task.sources, [&](Temporary &source) {
      bool dies = --readsLeft[source.number] == 0;
      source.number = renumbered[source.number];
      if (dies)
        getSpares(slots[source.number]).push_back(source.number);
    });
    LoopSet set = spreads ? LoopSet((1U << loops.size()) - 1)
                          : getFixedLoops(task, loops.size());
    for (const Place &source : task.sources)
      set |= getLoops(source);
    forEachPlace<Operand>(task.targets,
                          [&](Operand output) { set |= getLoops(output); });
    if (const auto *op = std::get_if<Descriptor>(&task.work); op && op->reduces)
      set.reset(loops.size() - 1);
    forEachPlace<Temporary>(task.targets, [&](Temporary &target) {
      Slot slot{getElementBytes(target.element), set};
      SmallVector<unsigned> &spare = getSpares(slot);
      if (spare.empty()) {
        spare.push_back(slots.size());
        slots.push_back(slot);
      }
      renumbered[std::exchange(target.number, spare.back())] = spare.back();
      spare.pop_back();
    });
  }
}

//===----------------------------------------------------------------------===//
// Pieces
//===----------------------------------------------------------------------===//

/// The extent that cuts `size` into the fewest parts of at most `room`, as
/// evenly as it can. It is a multiple of `unit` if there is room for one.
static int64_t cutEvenly(int64_t size, int64_t room, int64_t unit) {
  if (size <= room)
    return size;
  if (room < unit)
    unit = 1;
  int64_t parts = llvm::divideCeilSigned(size, room - room % unit);
  return llvm::divideCeilSigned(size, parts * unit) * unit;
}

int64_t BodySchedule::countPoints(LoopSet set) const {
  int64_t points = 1;
  for (auto [position, extent] : llvm::enumerate(extents))
    points *= set[position] ? extent : 1;
  return points;
}

/// Grows the piece from the innermost loop outwards. If not even one point
/// fits, placing the buffers will tell the user how much is missing.
void BodySchedule::cutPieces(const LaneResources &resources) {
  extents.assign(loops.size(), 1);
  for (size_t position : llvm::reverse(llvm::seq(loops.size()))) {
    const int64_t size = std::max<int64_t>(loops[position]->bound, 1);
    int64_t room = size;
    int64_t freeBytes = resources.maxBytes;
    int64_t stepBytes = 0;
    for (const Slot &slot : slots) {
      const int64_t points = countPoints(slot.loops);
      if (slot.loops[position]) {
        room = std::min(room, resources.maxPoints / points);
        stepBytes += points * slot.elementBytes;
      } else {
        freeBytes -= points * slot.elementBytes;
      }
    }
    if (stepBytes != 0)
      room = std::max<int64_t>(std::min(room, freeBytes / stepBytes), 1);
    extents[position] =
        cutEvenly(size, room, position + 1 == loops.size() ? width : 1);
  }

  // The wider elements come first, so that all are aligned.
  auto order = llvm::to_vector(llvm::make_pointer_range(slots));
  llvm::sort(order, [](const Slot *lhs, const Slot *rhs) {
    return std::pair(-lhs->elementBytes, lhs) <
           std::pair(-rhs->elementBytes, rhs);
  });
  for (Slot *slot : order) {
    slot->offset = bytes;
    bytes += countPoints(slot->loops) * slot->elementBytes;
  }
}

BodySchedule::BodySchedule(TaskList list, Loops loops, Choices choices,
                           const LaneResources &resources)
    : loops(std::move(loops)), width(resources.width) {
  const LoopNest::Loop &row = *this->loops.back();
  if (row.reduces)
    reduceRows(list);
  if (choices.packs)
    packInputs(list, row);
  tasks = std::move(list.tasks);
  shareTemporaries(choices.spreads);
  cutPieces(resources);
}

bool BodySchedule::canFlatten(const Task &task) const {
  const LoopSet set = getLoops(task);
  return !std::holds_alternative<Task::CoreLoop>(task.work) &&
         llvm::all_of(task.getPlaces(), [&](const Place &place) {
           return std::holds_alternative<Task::Uniform>(place) ||
                  (std::holds_alternative<Temporary>(place) &&
                   getLoops(place) == set);
         });
}

} // namespace hilt::device
