#include "compiler/Conversion/StencilToDevice/Plan.h"

#include "compiler/Conversion/StencilToDevice/ApplyBody.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace hilt::halo {

using stencil::ApplyOp;
using stencil::Box;
using stencil::Point;

//===----------------------------------------------------------------------===//
// The partition
//===----------------------------------------------------------------------===//

namespace {

/// What the choice of a partition needs to know of an apply.
struct ApplyProfile {
  explicit ApplyProfile(ApplyOp apply);

  /// A rough count of the cycles that the busiest tile spends on it.
  double estimateCycles(PartitionAttr partition, int64_t vectorWidth) const;

  Box range;
  SmallVector<Tap> taps;
  llvm::MapVector<Value, Ghosts> reaches;
  /// Runs of the vector unit over a block.
  int64_t passes = 0;
};

ApplyProfile::ApplyProfile(ApplyOp apply)
    : range(*apply.getRange()), taps(getTaps(apply)) {
  for (const Tap &tap : taps)
    reaches[tap.field].include(tap.offset);
  UniformValues uniform(apply);
  passes =
      llvm::count_if(apply.getBody()->without_terminator(), [&](Operation &op) {
        return !isa<stencil::AccessOp>(op) && !uniform.computes(op);
      });
  passes = std::max<int64_t>(passes, 1);
}

double ApplyProfile::estimateCycles(PartitionAttr partition,
                                    int64_t vectorWidth) const {
  // What the core spends on issuing work. Chunks are taken to be two, so that
  // sw.chunks changes only the exchange and not the blocks.
  constexpr double CyclesPerDescriptor = 30;
  constexpr double CyclesPerRun = 8;
  constexpr double Chunks = 2;
  auto countRows = [](ArrayRef<int64_t> shape) {
    return static_cast<double>(llvm::product_of(shape.drop_back()));
  };
  auto countVectors = [&](ArrayRef<int64_t> shape) {
    return countRows(shape) *
           static_cast<double>(llvm::divideCeil(shape.back(), vectorWidth));
  };

  Point block = partition.getLargestShare(range);
  double vectorCycles = static_cast<double>(passes) * countVectors(block);
  double coreCycles = static_cast<double>(passes) * CyclesPerDescriptor;
  for (unsigned axis = 0; axis < range.getRank(); ++axis) {
    if (!partition.cuts(axis))
      continue;
    for (const Ghosts &reach : llvm::make_second_range(reaches)) {
      for (int64_t depth : {reach.below[axis], reach.above[axis]}) {
        if (depth == 0)
          continue;
        Point face = block;
        face[axis] = depth;
        vectorCycles += countVectors(face);
        coreCycles +=
            Chunks * (CyclesPerRun * countRows(face) +
                      CyclesPerDescriptor * static_cast<double>(depth));
      }
    }
  }
  // The two overlap for the most part.
  return std::max(vectorCycles, coreCycles) +
         std::min(vectorCycles, coreCycles) / 4;
}

/// The largest rectangle of the mesh that has at most `limit` tiles. Ties go to
/// more rows, each of which has its own link to global memory.
std::array<int64_t, 2> fitRectangle(const MeshResources &mesh, int64_t limit) {
  std::array<int64_t, 2> best{1, 1};
  for (int64_t rows = 1; rows <= std::min(mesh.rows, limit); ++rows) {
    int64_t columns = std::min(mesh.columns, limit / rows);
    if (columns * rows >= best[0] * best[1])
      best = {columns, rows};
  }
  return best;
}

} // namespace

PartitionAttr choosePartition(const ApplyGroup &group,
                              const MeshResources &mesh) {
  SmallVector<ApplyProfile, 1> profiles(group.applies.begin(),
                                        group.applies.end());
  Box domain = profiles.front().range;
  Ghosts reach;
  for (const ApplyProfile &profile : profiles) {
    domain = domain.hull(profile.range);
    for (const Tap &tap : profile.taps)
      reach.include(tap.offset);
  }
  // A halo comes from one neighbour, so no cell is thinner than the reach.
  auto getMostCells = [&](int64_t axis) {
    auto depth = std::max<int64_t>({1, reach.below[axis], reach.above[axis]});
    return std::max<int64_t>(1, domain.getSize(axis) / depth);
  };

  MLIRContext *context = group.getRoot()->getContext();
  PartitionAttr best;
  double fewestCycles = 0;
  for (int64_t first = 0; first < domain.getRank(); ++first) {
    for (int64_t second = 0; second < domain.getRank(); ++second) {
      std::array tiles{std::min(mesh.columns, getMostCells(first)),
                       std::min(mesh.rows, getMostCells(second))};
      if (first == second)
        tiles = fitRectangle(mesh, getMostCells(first));
      auto partition =
          PartitionAttr::get(context, stencil::BoundsAttr::get(context, domain),
                             {first, second}, tiles);

      // A diagonal tap rules out cutting both of its axes, but never just one.
      bool isLegal = true;
      double cycles = 0;
      for (const ApplyProfile &profile : profiles) {
        cycles += profile.estimateCycles(partition, mesh.vectorWidth);
        for (const Tap &tap : profile.taps)
          isLegal &= partition.keepsAdjacent(tap.offset);
      }
      if (isLegal && (!best || cycles < fewestCycles)) {
        best = partition;
        fewestCycles = cycles;
      }
    }
  }
  return best;
}

//===----------------------------------------------------------------------===//
// Residency
//===----------------------------------------------------------------------===//

namespace {

/// Follows the fields through the first steps of a loop. After as many steps as
/// the loop has arguments, each field has been in every place that it will ever
/// take, so later steps read and write nothing new.
class ResidencyPlanner {
public:
  ResidencyPlanner(const ApplyGroup &group, PartitionAttr partition)
      : group(group), loop(group.loop), partition(partition) {}

  std::vector<Residency> run();

private:
  void visit(ApplyOp apply, int64_t step);
  /// The plan for the field that `name` stands for at present, with `points`
  /// now in its window.
  Residency &touch(Value name, const Box &points);
  void rotate();
  bool mayReach(int64_t step);
  bool isTemporary(const Residency &plan);

  const ApplyGroup &group;
  scf::ForOp loop;
  PartitionAttr partition;
  /// What each argument of the loop holds in the present step.
  IRMapping holders;
  llvm::MapVector<Value, Residency> plans;
};

bool isStored(const Residency &plan, const Box &points) {
  return llvm::any_of(plan.stores, [&](const Residency::Store &store) {
    return store.range.contains(points);
  });
}

Residency &ResidencyPlanner::touch(Value name, const Box &points) {
  Value field = holders.lookupOrDefault(name);
  Residency &plan =
      plans.insert({field, {.field = field, .window = points}}).first->second;
  plan.window = plan.window.hull(points);
  return plan;
}

bool ResidencyPlanner::mayReach(int64_t step) {
  std::optional<APInt> steps = loop ? loop.getStaticTripCount() : std::nullopt;
  return !steps || steps->ugt(step);
}

void ResidencyPlanner::visit(ApplyOp apply, int64_t step) {
  Box range = *apply.getRange();
  bool needsGhosts = !WeightedSum::match(apply);
  bool runs = mayReach(step);

  for (const Tap &tap : getTaps(apply)) {
    Box points = range.shift(tap.offset);
    Residency &plan = touch(tap.field, points);
    if (runs && !isStored(plan, points))
      plan.load = plan.load ? plan.load->hull(points) : points;
    if (needsGhosts)
      plan.ghosts.include(partition.getCrossing(tap.offset));
  }
  for (Value output : apply.getOuts()) {
    Residency &plan = touch(output, range);
    if (runs && !isStored(plan, range))
      plan.stores.push_back({range, step});
  }
}

void ResidencyPlanner::rotate() {
  IRMapping next;
  for (auto [argument, yielded] :
       llvm::zip_equal(loop.getRegionIterArgs(), loop.getYieldedValues()))
    next.map(Value(argument), holders.lookupOrDefault(yielded));
  holders = std::move(next);
}

/// Whether nothing can see what the group leaves in the field.
bool ResidencyPlanner::isTemporary(const Residency &plan) {
  return plan.field.getDefiningOp<stencil::AllocOp>() && !plan.load &&
         llvm::all_of(plan.field.getUsers(), [&](Operation *user) {
           return llvm::is_contained(group.applies, user);
         });
}

std::vector<Residency> ResidencyPlanner::run() {
  int64_t steps = 1;
  if (loop) {
    holders.map(loop.getRegionIterArgs(), loop.getInitArgs());
    steps = std::max<int64_t>(steps, loop.getNumRegionIterArgs());
  }
  for (int64_t step = 0; step < steps; ++step) {
    for (ApplyOp apply : group.applies)
      visit(apply, step);
    if (loop)
      rotate();
  }

  std::vector<Residency> result;
  for (Residency &plan : llvm::make_second_range(plans)) {
    if (isTemporary(plan))
      plan.stores.clear();
    result.push_back(std::move(plan));
  }
  return result;
}

} // namespace

std::vector<Residency> planResidency(const ApplyGroup &group,
                                     PartitionAttr partition) {
  return ResidencyPlanner(group, partition).run();
}

} // namespace hilt::halo
