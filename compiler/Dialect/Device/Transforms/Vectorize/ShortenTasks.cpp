// Merges the tasks of a body where one descriptor can do the work of several.

#include "compiler/Dialect/Device/Transforms/Vectorize/BodyTasks.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace hilt::device {
namespace {

/// An integer counts as the signed word that a lane makes of it.
std::optional<double> getNumber(const Task::Place &place) {
  const auto *uniform = std::get_if<Task::Uniform>(&place);
  if (!uniform)
    return std::nullopt;
  auto constant = dyn_cast<Attribute>(uniform->value);
  if (!constant)
    matchPattern(cast<Value>(uniform->value), m_Constant(&constant));
  if (auto integer = dyn_cast_if_present<IntegerAttr>(constant))
    return integer.getValue().zextOrTrunc(32).signedRoundToDouble();
  if (auto real = dyn_cast_if_present<FloatAttr>(constant))
    return real.getValueAsDouble();
  return std::nullopt;
}

class TaskShortener {
public:
  TaskShortener(TaskList &list, size_t numOutputs)
      : tasks(list.tasks), writers(list.numTemporaries),
        reads(list.numTemporaries), numOutputs(numOutputs) {
    for (Task &task : tasks) {
      forEachPlace<Temporary>(task.sources, [&](Temporary source) {
        ++reads[source.number];
        if (std::holds_alternative<Task::Gather>(task.work))
          indices.insert(source.number);
      });
      forEachPlace<Temporary>(task.targets, [&](Temporary target) {
        writers[target.number] = &task;
      });
    }
  }

  void run() {
    for (Task &task : tasks)
      fuseProduct(task);
    for (Task &move : getFinalMoves())
      narrowInStore(move);
    computeInPlace();
    std::vector<Task> kept;
    for (Task &task : tasks)
      if (!dropped.contains(&task))
        kept.push_back(std::move(task));
    tasks = std::move(kept);
  }

private:
  using Place = Task::Place;
  using Temporary = Task::Temporary;
  using Descriptor = Task::Descriptor;

  /// A minimum or maximum with a constant.
  struct Clamp {
    /// Where its result is read, and its operand.
    Place *use, *operand;
    Task *task;
    double bound;
    bool isUpper;
    bool replacesNaN;
  };

  MutableArrayRef<Task> getFinalMoves() {
    return MutableArrayRef(tasks).take_back(numOutputs);
  }

  /// The task that computes `place` for its one reader, if it is a descriptor
  /// of one of `kinds` on `type`.
  Task *match(const Place &place, ArrayRef<VectorKind> kinds, LaneType type) {
    const auto *temporary = std::get_if<Temporary>(&place);
    if (!temporary || reads[temporary->number] != 1)
      return nullptr;
    Task *writer = writers[temporary->number];
    const auto *descriptor = std::get_if<Descriptor>(&writer->work);
    return descriptor && descriptor->type == type &&
                   llvm::is_contained(kinds, descriptor->kind)
               ? writer
               : nullptr;
  }

  ///   before: add i32 (mul i32 (%a, %b), %c)
  ///   after:  fma i32 (%a, %b, %c)
  void fuseProduct(Task &task) {
    auto *sum = std::get_if<Descriptor>(&task.work);
    if (!sum || sum->kind != VectorKind::Add || sum->type != LaneType::I32)
      return;
    for (unsigned side : {1, 0})
      if (Task *product =
              match(task.sources[side], VectorKind::Mul, LaneType::I32)) {
        sum->kind = VectorKind::Fma;
        Place addend = task.sources[1 - side];
        task.sources = product->sources;
        task.sources.push_back(addend);
        dropped.insert(product);
        return;
      }
  }

  /// The clamps through which `use` gets its value, the last one first.
  SmallVector<Clamp> findClamps(Place *use, LaneType type) {
    using enum VectorKind;
    SmallVector<Clamp> clamps;
    while (Task *task = match(*use, {Min, Max, Minimum, Maximum}, type)) {
      unsigned side = getNumber(task->sources[0]) ? 1 : 0;
      std::optional<double> bound = getNumber(task->sources[1 - side]);
      if (!bound || std::isnan(*bound))
        break;
      VectorKind kind = std::get<Descriptor>(task->work).kind;
      clamps.push_back({use, &task->sources[side], task, *bound,
                        kind == Min || kind == Minimum,
                        type != LaneType::I32 && (kind == Min || kind == Max)});
      use = clamps.back().operand;
    }
    return clamps;
  }

  /// The same for a word. A conversion from a float saturates and keeps the
  /// order, so the float's clamps serve as well.
  SmallVector<Clamp> findClamps(Place &word) {
    for (LaneType type : {LaneType::F32, LaneType::F64})
      if (Task *conversion = match(
              word, {VectorKind::TruncateToInt, VectorKind::RoundToInt}, type))
        return findClamps(&conversion->sources.front(), type);
    return findClamps(&word, LaneType::I32);
  }

  /// If `clamps` keep a value within a byte's range, drops those that a store
  /// which saturates to that range makes needless.
  std::optional<Saturation> saturate(ArrayRef<Clamp> clamps) {
    double least = -std::numeric_limits<double>::infinity();
    double most = -least;
    for (const Clamp &clamp : llvm::reverse(clamps))
      for (double *end : {&least, &most})
        *end = clamp.isUpper ? std::min(*end, clamp.bound)
                             : std::max(*end, clamp.bound);
    const bool isSigned = llvm::any_of(
        clamps, [](const Clamp &clamp) { return clamp.bound < 0; });
    const double first = isSigned ? -128 : 0;
    const double last = first + 255;
    if (least < first || most > last ||
        llvm::any_of(clamps, [&](const Clamp &clamp) {
          return clamp.bound < first || clamp.bound > last;
        }))
      return std::nullopt;

    auto firstToReplaceNaN =
        llvm::find_if(llvm::reverse(clamps),
                      [](const Clamp &clamp) { return clamp.replacesNaN; });
    for (const Clamp &clamp : llvm::reverse(clamps))
      if (clamp.bound == (clamp.isUpper ? last : first) &&
          (firstToReplaceNaN == clamps.rend() ||
           &clamp != &*firstToReplaceNaN)) {
        *clamp.use = *clamp.operand;
        dropped.insert(clamp.task);
      }
    return isSigned ? Saturation::Signed : Saturation::Unsigned;
  }

  ///   before: move (and (min (max (%x, -128), 127), 255)) into %bytes
  ///   after:  move (%x) into %bytes saturate signed
  void narrowInStore(Task &move) {
    auto &target = std::get<Task::Operand>(move.targets.front());
    if (!target.element.isSignlessInteger(8))
      return;
    Place &source = move.sources.front();
    Task *mask = match(source, VectorKind::And, LaneType::I32);
    // An operand is best read where it was: an output may take its place.
    if (!mask || getNumber(mask->sources[1]) != 255 ||
        (numOutputs > 1 &&
         !std::holds_alternative<Temporary>(mask->sources[0])))
      return;
    source = mask->sources[0];
    dropped.insert(mask);
    narrowing.insert(&move);
    // Dropping all clamps could also bring an operand here.
    if (numOutputs == 1)
      target.range = saturate(findClamps(source));
  }

  /// Whether the task that computes the source of `move` could write its
  /// target, so that later tasks read that instead.
  bool canSpare(const Task &move, Temporary source) {
    // A gather takes its indices only as words.
    if (indices.contains(source.number) &&
        !std::get<Task::Operand>(move.targets.front()).holdsWords())
      return false;
    if (std::holds_alternative<Descriptor>(move.work) &&
        !narrowing.contains(&move))
      return true;
    // The target does not give back what was written, or not to the lanes.
    return reads[source.number] == 1 &&
           writers[source.number]->work.index() == move.work.index();
  }

  /// Any operand may be the same memory as an output, so only the last task
  /// that reads an operand can write an output, and those after it.
  void computeInPlace() {
    DenseMap<unsigned, Type> candidates;
    for (Task &task : tasks) {
      if (dropped.contains(&task))
        continue;
      forEachPlace<Task::Operand>(
          task.sources, [&](Task::Operand) { candidates.shrink_and_clear(); });
      // An output cannot be read as another type, as a temporary can.
      forEachPlace<Temporary>(task.sources, [&](Temporary source) {
        if (candidates.lookup(source.number) != source.element)
          candidates.erase(source.number);
      });
      forEachPlace<Temporary>(task.targets, [&](Temporary target) {
        candidates[target.number] = target.element;
      });
    }

    DenseMap<unsigned, Place> outputs;
    for (Task &move : getFinalMoves())
      forEachPlace<Temporary>(move.sources, [&](Temporary source) {
        if (candidates.contains(source.number) && canSpare(move, source) &&
            outputs.try_emplace(source.number, move.targets.front()).second)
          dropped.insert(&move);
      });
    for (Task &task : tasks)
      for (Place &place : task.getPlaces())
        if (const auto *temporary = std::get_if<Temporary>(&place))
          place = outputs.lookup_or(temporary->number, place);
  }

  std::vector<Task> &tasks;
  /// For each temporary.
  SmallVector<Task *> writers;
  SmallVector<unsigned> reads;
  /// The temporaries that gathers look up.
  DenseSet<unsigned> indices;
  size_t numOutputs;
  DenseSet<const Task *> dropped;
  /// The final moves whose source may not fit their target.
  DenseSet<const Task *> narrowing;
};

} // namespace

void shortenTasks(TaskList &list, size_t numOutputs) {
  TaskShortener(list, numOutputs).run();
}

} // namespace hilt::device
