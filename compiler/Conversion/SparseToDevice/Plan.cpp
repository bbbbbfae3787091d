#include "compiler/Conversion/SparseToDevice/Plan.h"

#include "compiler/Conversion/SparseToDevice/BlockProduct.h"
#include "compiler/Dialect/Device/IR/Device.h"

#include <cmath>

using namespace mlir;
using llvm::divideCeilSigned;

namespace hilt::sparse {
namespace {

// Rough cycles, by which choices are ranked and ranges are balanced.
/// From one descriptor's last point to the next one's first.
constexpr double DescriptorGap = 14;
constexpr double RowReduction = 36;
constexpr double GatheredPoint = 1;
/// The core steps to a position, queues a DMA run, or adds a term to a table.
constexpr double CoreStep = 12;
/// What a chunk costs beside its positions.
constexpr double ChunkOverhead = 160;

/// Fewer positions do not repay waking a tile.
constexpr int64_t LeastPositionsPerTile = 4;
constexpr int64_t MaxWeight = 64;
constexpr int64_t MaxChunkWork = 8192;
/// Each pass reads all entries again.
constexpr int64_t MaxWindows = 64;

int64_t getBytes(Value buffer) {
  return device::getElementBytes(buffer.getType());
}

class Planner {
public:
  Planner(const Traversal &traversal, const Machine &machine)
      : traversal(traversal), output(traversal.output),
        last(traversal.getLastLevel()), room(machine.scratchpadBytes / 4 * 3),
        plan{.machine = machine} {}

  std::optional<Plan> run() {
    chooseTiles();
    plan.usesCrossbars =
        plan.machine.crossbars != 0 && BlockProduct::match(traversal);
    if (!stageOutput())
      return std::nullopt;
    chooseDirection();
    stageInputs();
    weighLevels();
    if (!chooseChunk())
      return std::nullopt;
    return plan;
  }

private:
  double countPerTile(unsigned level) const {
    return static_cast<double>(traversal.levels[level].count) /
           static_cast<double>(plan.tiles);
  }

  /// Of one tile, while all of them read.
  double getCyclesPerByte() const {
    const Machine &machine = plan.machine;
    const int64_t links =
        std::min(plan.tiles, machine.rows) * machine.linkBytes;
    return static_cast<double>(plan.tiles) /
           static_cast<double>(std::min(links, machine.globalBytes));
  }

  void chooseTiles() {
    const Machine &machine = plan.machine;
    int64_t positions = 0;
    for (const Level &level : traversal.levels)
      positions += level.count;
    const int64_t wanted =
        positions * divideCeilSigned(traversal.countPoints(), MaxWeight) /
        LeastPositionsPerTile;
    plan.tiles = std::clamp<int64_t>(wanted, 1, machine.columns * machine.rows);
    if (plan.tiles > machine.rows)
      plan.tiles -= plan.tiles % machine.rows;
  }

  bool stageOutput() {
    if (traversal.ownsOutput) {
      plan.output =
          output.positionStride != 0 ? Staging::Streamed : Staging::Fetched;
      return true;
    }
    const int64_t bytes = output.countTable() * getBytes(output.buffer);
    residentBytes = bytes;
    if (output.coordinates.empty() || bytes == 0)
      return bytes != 0;
    const Axis *axis = llvm::max_element(
        output.coordinates, [](Axis a, Axis b) { return a.size < b.size; });
    const int64_t most = room / 2 / (bytes / axis->size);
    if (most == 0)
      return false;
    plan.windowAxis = axis - output.coordinates.begin();
    plan.windows = divideCeilSigned(axis->size, most);
    plan.windowSize = divideCeilSigned(axis->size, plan.windows);
    residentBytes = bytes / axis->size * plan.windowSize;
    return plan.windows <= MaxWindows;
  }

  /// Of the vector unit and the core, for a position of each level.
  SmallVector<double> estimate(Direction direction) const {
    const auto points = static_cast<double>(traversal.countPoints());
    const auto results = static_cast<double>(output.countBlock());
    const auto width = static_cast<double>(plan.machine.width);
    // The last op fuses with the one before, or is the reduction of a row.
    const double ops =
        std::max(static_cast<double>(traversal.body.ops.size()) - 1, 1.0);
    SmallVector<double> cycles(traversal.levels.size(), CoreStep);
    if (direction == Direction::WithinEntries) {
      cycles.back() += ops * (DescriptorGap + points / width);
      if (points > results)
        cycles.back() +=
            std::min(results * RowReduction, points / results * DescriptorGap);
      return cycles;
    }
    const double lanes =
        traversal.loops.empty()
            ? width
            : std::min(width, static_cast<double>(traversal.loops.back()));
    cycles.back() = (points > 1 ? ops + 1 : ops) * points / lanes;
    for (const Operand &input : traversal.inputs) {
      if (input.level == last && input.positionStride == 0)
        cycles.back() +=
            GatheredPoint * static_cast<double>(input.countBlock());
      else if (input.level && input.level != last)
        cycles[last - 1] += DescriptorGap;
    }
    if (!traversal.ownsOutput && output.level)
      cycles.back() += CoreStep * points;
    else if (output.level && output.level != last)
      cycles[*output.level] += results * RowReduction - CoreStep;
    return cycles;
  }

  void chooseDirection() {
    auto getTotal = [&](Direction direction) {
      double total = 0;
      for (auto [level, cycles] : llvm::enumerate(estimate(direction)))
        total += cycles * countPerTile(level);
      return total;
    };
    if (plan.usesCrossbars ||
        (!traversal.loops.empty() && getTotal(Direction::WithinEntries) <
                                         getTotal(Direction::AcrossEntries)))
      plan.direction = Direction::WithinEntries;
  }

  /// Of the core, to queue the runs of one position.
  static double estimateRuns(const Operand &operand) {
    const auto *run = llvm::find_if(operand.loops,
                                    [](Axis axis) { return axis.stride == 1; });
    const int64_t runs =
        operand.countBlock() / (run == operand.loops.end() ? 1 : run->size);
    return CoreStep * static_cast<double>(runs);
  }

  Staging chooseStaging(const Operand &input) const {
    if (!input.level)
      return Staging::Resident;
    if (input.positionStride != 0)
      return Staging::Streamed;
    // A gather takes its indices from the entries alone.
    auto isAbove = [&](Axis axis) {
      return traversal.coordinates[axis.number].level != last;
    };
    if (plan.direction == Direction::AcrossEntries && input.level == last &&
        llvm::any_of(input.coordinates, isAbove))
      return Staging::Fetched;
    const int64_t size = getBytes(input.buffer);
    const int64_t bytes = input.countTable() * size;
    const double fetching =
        countPerTile(*input.level) *
        (estimateRuns(input) +
         static_cast<double>(input.countBlock() * size) * getCyclesPerByte());
    const bool pays = static_cast<double>(bytes) /
                          static_cast<double>(plan.machine.linkBytes) <
                      fetching + ChunkOverhead;
    return bytes != 0 && pays && residentBytes + bytes <= room / 4 * 3
               ? Staging::Resident
               : Staging::Fetched;
  }

  void stageInputs() {
    for (const Operand &input : traversal.inputs)
      if (plan.inputs.emplace_back(chooseStaging(input)) == Staging::Resident)
        residentBytes += input.countTable() * getBytes(input.buffer);
  }

  /// Calls `visit` with the level of each array that moves chunk by chunk, the
  /// bytes of one position, and how many chunks it holds at once.
  void
  forEachArray(function_ref<void(unsigned, int64_t, int64_t)> visit) const {
    const int64_t lag = plan.getLag();
    for (auto [number, level] : llvm::enumerate(traversal.levels))
      if (number > 0 && !level.isDense())
        visit(number - 1, level.starts.width * getBytes(level.starts.buffer),
              2 + lag);
    for (const Coordinate &coordinate : traversal.coordinates)
      if (const auto [buffer, width] = coordinate.array; buffer)
        visit(coordinate.level, width * getBytes(buffer), 2 + lag);
    auto visitOperand = [&](const Operand &operand, Staging staging,
                            int64_t copies) {
      if (operand.level && staging != Staging::Resident)
        visit(*operand.level, operand.countBlock() * getBytes(operand.buffer),
              copies);
    };
    for (auto [input, staging] : llvm::zip_equal(traversal.inputs, plan.inputs))
      visitOperand(input, staging, staging == Staging::Streamed ? 1 + lag : 1);
    visitOperand(output, plan.output, 1 + 2 * lag);
  }

  void weighLevels() {
    SmallVector<double> cycles = estimate(plan.direction);
    for (auto [input, staging] : llvm::zip_equal(traversal.inputs, plan.inputs))
      if (input.level && staging == Staging::Fetched)
        cycles[*input.level] += estimateRuns(input);
    if (output.level && plan.output == Staging::Fetched)
      cycles[*output.level] += 2 * estimateRuns(output);
    // The work of all levels must fit an index.
    constexpr int64_t MaxWork = int64_t{1} << 28;
    for (auto [level, its] : llvm::zip_equal(traversal.levels, cycles))
      plan.weights.push_back(std::clamp<int64_t>(
          std::llround(its / cycles.back()), 1,
          level.isCounted
              ? std::clamp<int64_t>(MaxWork / (level.count + 1), 1, MaxWeight)
              : MaxWeight));
  }

  int64_t countBytes() const {
    int64_t bytes = residentBytes;
    forEachArray([&](unsigned level, int64_t size, int64_t copies) {
      bytes += (plan.getCapacity(level) + 1) * size * copies;
    });
    const int64_t element = getBytes(output.buffer);
    // The carry, its inbox and its target; or the buffers of a block product.
    bytes += 3 * output.countBlock() * element;
    if (plan.direction == Direction::WithinEntries) {
      if (plan.usesCrossbars)
        bytes += output.countBlock() * element +
                 traversal.inputs[0].countBlock() +
                 traversal.inputs[1].countBlock();
      return bytes;
    }
    // Terms, the sums of rows, and what is spread from rows to entries.
    int64_t perEntry = traversal.countPoints() * element +
                       std::ssize(traversal.body.coordinates) *
                           static_cast<int64_t>(sizeof(int32_t));
    for (const Operand &input : traversal.inputs)
      if (input.level && input.level != last)
        perEntry += input.countBlock() * getBytes(input.buffer);
    if (traversal.ownsOutput && output.level)
      bytes += plan.getCapacity(*output.level) * output.countBlock() * element;
    return bytes + plan.getCapacity(last) * perEntry;
  }

  /// Nothing hides the loading of the first chunk, and each has its overhead.
  /// The sum of the two is least at a square root.
  bool chooseChunk() {
    double work = 1;
    for (auto [level, weight] : llvm::enumerate(plan.weights))
      work += countPerTile(level) * static_cast<double>(weight);
    double loading = 0;
    forEachArray([&](unsigned level, int64_t size, int64_t) {
      loading +=
          countPerTile(level) * static_cast<double>(size) * getCyclesPerByte();
    });
    const double chunks =
        plan.machine.doubleBuffer
            ? std::max(std::round(std::sqrt(loading / ChunkOverhead)), 1.0)
            : 1;
    plan.chunkWork =
        std::min<int64_t>(std::llround(std::ceil(work / chunks)), MaxChunkWork);
    while (plan.chunkWork > 1 && countBytes() > room)
      plan.chunkWork = plan.chunkWork * 3 / 4;
    // Light levels need less room, if more of their work is left over.
    while (countBytes() > room && *llvm::max_element(plan.weights) > 1)
      for (int64_t &weight : plan.weights)
        weight = divideCeilSigned(weight, 2);
    const bool fits = countBytes() <= room;
    if (plan.machine.chunkEntries != 0)
      plan.chunkWork = plan.machine.chunkEntries;
    return fits;
  }

  const Traversal &traversal;
  const Operand &output;
  unsigned last;
  /// The temporaries of the body get the rest of the scratchpad.
  int64_t room;
  int64_t residentBytes = 0;
  Plan plan;
};

} // namespace

std::optional<Plan> makePlan(const Traversal &traversal,
                             const Machine &machine) {
  return Planner(traversal, machine).run();
}

} // namespace hilt::sparse
