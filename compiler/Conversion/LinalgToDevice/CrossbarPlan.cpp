#include "compiler/Conversion/LinalgToDevice/CrossbarPlan.h"

#include "compiler/Target/RegisterMap.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <optional>

namespace hilt::offload {
namespace {

constexpr int64_t SumBytes = 4;
constexpr int64_t InputBits = 8;
/// What the allocator rounds a buffer up to.
constexpr int64_t BufferAlignment = 8;
/// The fewest rows that any crossbar has.
constexpr int64_t MinBlockDepth = 8;
constexpr int64_t MaxChunkRows = 128;

// Cycles of the control core. They only rank plans, so they may be rough.
constexpr double RunCycles = 8;
constexpr double DescriptorCycles = 20;
/// A fence behind a transfer, and the arithmetic of one step.
constexpr double StepCycles = 130;
constexpr double LaunchCyclesPerTile = 4;

int64_t ceilDiv(int64_t a, int64_t b) { return llvm::divideCeilSigned(a, b); }
double real(int64_t count) { return static_cast<double>(count); }

/// Load, multiply, add and store, and perhaps transpose.
int64_t countStages(const Product &product) {
  return product.inputs == Runs::Columns ? 5 : 4;
}

int64_t countBytes(const Product &product, const CrossbarPlan &plan) {
  const int64_t block = plan.blockDepth * plan.stripColumns;
  const int64_t inputs = 2 * plan.chunkRows * plan.getRoundDepth();
  const int64_t sums = plan.chunkRows * plan.stripColumns * SumBytes;
  int64_t total = 0;
  for (const int64_t bytes :
       {plan.gridRows * block, product.weights == Runs::Columns ? block : 0,
        inputs, product.inputs == Runs::Columns ? inputs : 0,
        2 * plan.gridRows * sums, plan.sumSlots * sums})
    total += ceilDiv(bytes, BufferAlignment) * BufferAlignment;
  return total;
}

class CostModel {
public:
  CostModel(const Product &product, const Machine &machine,
            const CrossbarPlan &plan)
      : product(product), machine(machine), plan(plan) {}

  double estimateTask(int64_t rounds) const {
    const double round = estimateProgramming() + estimateStreaming(rounds);
    return real(rounds) * round;
  }

private:
  /// For a part of a matrix of `width` columns, while all tiles do the same.
  double estimateTransfer(Runs layout, int64_t width, int64_t rows,
                          int64_t columns, int64_t elementBytes) const {
    int64_t runs = rows;
    if (layout == Runs::PackedRows && columns == width)
      runs = 1;
    else if (layout == Runs::Columns)
      runs = columns;
    else if (layout == Runs::Elements)
      runs = rows * columns;
    const int64_t bytes = rows * columns * elementBytes;
    // A run has a header of one flit.
    const int64_t flits = runs * (ceilDiv(bytes / runs, machine.linkBytes) + 1);
    return std::max(
        {real(runs) * RunCycles,
         real(flits * ceilDiv(plan.tiles, machine.rows)),
         real(bytes) * real(plan.tiles) / real(machine.globalBytes)});
  }

  /// A row of the grid is programmed while the next is loaded.
  double estimateProgramming() const {
    double load =
        StepCycles + estimateTransfer(product.weights, product.columns,
                                      plan.blockDepth, plan.stripColumns, 1);
    if (product.weights == Runs::Columns)
      load += real(plan.blockDepth * plan.stripColumns);
    const double program =
        real(plan.gridColumns * plan.blockDepth *
             ceilDiv(plan.blockColumns, regmap::CrossbarBeatBytes));
    return load + real(plan.gridRows - 1) * std::max(load, program) + program;
  }

  double estimateMultiplication() const {
    const int64_t read = ceilDiv(plan.blockDepth, regmap::CrossbarBeatBytes);
    const int64_t convert =
        InputBits * ceilDiv(plan.blockColumns, machine.adcCount);
    const int64_t write =
        ceilDiv(plan.blockColumns * SumBytes, regmap::CrossbarBeatBytes);
    // The crossbars share their ports.
    const int64_t atPorts =
        plan.gridRows * plan.gridColumns * std::max(read, write);
    return real(plan.chunkRows * std::max(read + convert + write + 2, atPorts));
  }

  /// An average round.
  double estimateStreaming(int64_t rounds) const {
    const int64_t depth = std::min(plan.getRoundDepth(), product.depth);
    const double sumsShare = (product.startsFromZero ? 1 : 2) / real(rounds);
    const double transfer =
        estimateTransfer(product.inputs, product.depth, plan.chunkRows, depth,
                         1) +
        sumsShare * estimateTransfer(product.sums, product.columns,
                                     plan.chunkRows, plan.stripColumns,
                                     SumBytes);
    const double multiply = estimateMultiplication();
    const double additions =
        real(plan.gridRows) - (product.startsFromZero ? 1 / real(rounds) : 0);
    double vector =
        additions *
        real(plan.chunkRows * ceilDiv(plan.stripColumns, machine.vectorWidth));
    if (product.inputs == Runs::Columns)
      vector += real(plan.chunkRows * depth);
    const double issue =
        DescriptorCycles * real(plan.gridRows * (plan.gridColumns + 1));

    const double step =
        std::max({transfer + issue + StepCycles, multiply, vector});
    return transfer + issue + multiply + vector + 2 * StepCycles +
           real(ceilDiv(plan.groupRows, plan.chunkRows) - 1) * step;
  }

  const Product &product;
  const Machine &machine;
  const CrossbarPlan &plan;
};

/// Derives the rest of a plan from its group, strip, grid rows, block depth and
/// chunk.
void complete(CrossbarPlan &plan, const Product &product,
              const Machine &machine) {
  // Narrower blocks convert sooner, down to one column for each ADC.
  const int64_t narrowest = std::min(machine.adcCount, machine.crossbarColumns);
  plan.gridColumns = std::min(machine.crossbars / plan.gridRows,
                              ceilDiv(plan.stripColumns, narrowest));
  plan.blockColumns = ceilDiv(plan.stripColumns, plan.gridColumns);

  const int64_t rounds =
      product.terms * ceilDiv(product.depth, plan.getRoundDepth());
  plan.sumSlots = ceilDiv(plan.groupRows, plan.chunkRows);
  if (rounds == 1 && product.hasStaticDepth)
    plan.sumSlots = std::min(plan.sumSlots, countStages(product));
  plan.scratchpadBytes = countBytes(product, plan);

  const double tasks = real(product.batches) *
                       real(ceilDiv(product.rows, plan.groupRows)) *
                       real(ceilDiv(product.columns, plan.stripColumns));
  plan.tiles = static_cast<int64_t>(
      std::min(tasks, real(machine.columns) * real(machine.rows)));
  plan.cycles = std::ceil(tasks / real(plan.tiles)) *
                    CostModel(product, machine, plan).estimateTask(rounds) +
                LaunchCyclesPerTile * real(plan.tiles);
}

/// Sizes of at most `limit` that cut `total` into nearly equal pieces: 1, 2, 3,
/// 4, 6, 8, 12, ... of them, and as many as there are `takers`.
llvm::SmallSetVector<int64_t, 32> listPieces(int64_t total, int64_t limit,
                                             int64_t takers) {
  llvm::SmallSetVector<int64_t, 32> sizes;
  auto cutInto = [&](int64_t pieces) {
    sizes.insert(ceilDiv(total, std::max(pieces, ceilDiv(total, limit))));
  };
  for (int64_t pieces = 1; pieces < 2 * total; pieces *= 2) {
    cutInto(pieces);
    cutInto(pieces + pieces / 2);
  }
  cutInto(takers);
  return sizes;
}

/// Tries every way to share out the sums, for the grid rows and the block depth
/// of `plan`.
void searchTasks(CrossbarPlan plan, const Product &product,
                 const Machine &machine, std::optional<CrossbarPlan> &best) {
  const int64_t tiles = int64_t{machine.columns} * machine.rows;
  const int64_t widest =
      machine.crossbars / plan.gridRows * machine.crossbarColumns;
  for (const int64_t strip :
       listPieces(product.columns, widest, tiles / product.batches)) {
    plan.stripColumns = strip;
    const int64_t spareTiles =
        tiles / product.batches / ceilDiv(product.columns, strip);
    for (const int64_t group :
         listPieces(product.rows, product.rows, spareTiles)) {
      plan.groupRows = group;
      for (int64_t chunk = std::min(group, MaxChunkRows); chunk > 0;
           chunk = chunk == 1 ? 0 : ceilDiv(chunk, 2)) {
        plan.chunkRows = chunk;
        complete(plan, product, machine);
        if (!best || isBetter(plan, *best, machine))
          best = plan;
      }
    }
  }
}

} // namespace

bool isBetter(const CrossbarPlan &a, const CrossbarPlan &b,
              const Machine &machine) {
  if (std::max(a.scratchpadBytes, b.scratchpadBytes) > machine.scratchpadBytes)
    return a.scratchpadBytes < b.scratchpadBytes;
  return a.cycles < b.cycles;
}

CrossbarPlan planProduct(const Product &product, const Machine &machine) {
  std::optional<CrossbarPlan> best;
  // Shallower blocks than the crossbars allow are for small scratchpads.
  for (int64_t limit = machine.crossbarRows;; limit /= 2) {
    const int64_t blocks = ceilDiv(product.depth, limit);
    for (const int64_t gridRows : llvm::seq_inclusive<int64_t>(
             1, std::min<int64_t>(blocks, machine.crossbars)))
      searchTasks(
          {.gridRows = gridRows, .blockDepth = ceilDiv(product.depth, blocks)},
          product, machine, best);
    if (limit < 2 * MinBlockDepth)
      return best.value_or(CrossbarPlan());
  }
}

} // namespace hilt::offload
