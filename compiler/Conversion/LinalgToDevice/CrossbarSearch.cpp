#include "compiler/Conversion/LinalgToDevice/CrossbarSearch.h"

#include "compiler/Conversion/LinalgToDevice/CrossbarCost.h"

#include <set>

using llvm::divideCeilSigned;

namespace hilt::offload {

namespace {

/// More rows in a chunk would only lengthen the filling of the pipeline.
constexpr int64_t MaxChunkRows = 512;
constexpr int64_t MaxBatchesInBox = 64;

/// 1, 2, 3, 4, 6, 8, 12, ... up to `most`, which is one of them too.
llvm::SmallVector<int64_t> listCounts(int64_t most) {
  llvm::SmallVector<int64_t> counts;
  for (int64_t count = 1; count < most;
       count += std::max<int64_t>(int64_t{1} << llvm::Log2_64(count), 2) / 2)
    counts.push_back(count);
  counts.push_back(most);
  return counts;
}

/// Whether each mesh row has several tiles, and they all take the same chunks
/// through the same rounds.
bool rowsHaveOneInput(const CrossbarPlan &plan) {
  const Product &product = *plan.box->product;
  const Gangs &gangs = plan.gangs;
  return gangs.width == 1 && gangs.across > 1 && gangs.down % gangs.team == 0 &&
         plan.counts.tasks % (gangs.getCount() / gangs.team) == 0 &&
         product.isStatic() &&
         estimateBoxes(product.getLoops(Role::Batches),
                       product.select(plan.box->shape, Role::Batches)) == 1;
}

class PlanSearch {
public:
  explicit PlanSearch(const CrossbarMachine &machine) : machine(machine) {}

  void tryProduct(const Product &product);
  CrossbarPlan takeBest() { return std::move(*best); }

private:
  std::set<BoxShape> listShapes(const Product &product, Role role, int64_t most,
                                int64_t wish) const;
  CrossbarGrid getGrid(const ProductBox &box) const;
  void tryShape(const Product &product, llvm::ArrayRef<int64_t> shape);
  void tryBox(const std::shared_ptr<const ProductBox> &box);
  void tryGangs(CrossbarPlan &plan, const CrossbarCost &cost, int64_t width,
                int64_t height);
  void tryPlan(CrossbarPlan &plan, const CrossbarCost &cost);
  bool fits(const CrossbarPlan &plan) const {
    return plan.countBytes() <= machine.scratchpadBytes;
  }
  void grow(CrossbarPlan &plan, int64_t &count, int64_t most) const;
  bool isBetter(const CrossbarPlan &a, const CrossbarPlan &b) const;

  const CrossbarMachine &machine;
  std::optional<CrossbarPlan> best;
};

} // namespace

/// The shapes of at most `most` points that are worth trying: those of a few
/// sizes, and those that cut the whole into a few pieces or one for each tile.
std::set<BoxShape> PlanSearch::listShapes(const Product &product, Role role,
                                          int64_t most, int64_t wish) const {
  const int64_t total = product.estimateSize(role);
  std::set<BoxShape> shapes;
  auto add = [&](int64_t points) {
    shapes.insert(getRowMajorShape(product.getLoops(role), points));
  };
  if (wish != 0) {
    add(std::min(wish, most));
    return shapes;
  }
  for (int64_t points = most; points > 0; points /= 2)
    add(points);
  const int64_t tiles = int64_t{machine.columns} * machine.rows;
  for (const int64_t pieces : listCounts(std::min(total, tiles)))
    add(std::min(divideCeilSigned(total, pieces), most));
  return shapes;
}

void PlanSearch::tryProduct(const Product &product) {
  const int64_t crossbars = machine.crossbars;
  const int64_t mostRows = machine.tileRows ? machine.tileRows : MaxChunkRows;
  const auto chunks =
      listShapes(product, Role::Rows, mostRows, machine.tileRows);
  auto batches = listShapes(product, Role::Batches, MaxBatchesInBox, 0);
  if (machine.packGroups)
    batches.merge(listShapes(product, Role::Batches, machine.packGroups, 0));
  for (const BoxShape &strip :
       listShapes(product, Role::Columns, crossbars * machine.crossbarColumns,
                  machine.tileColumns)) {
    const int64_t gridRows =
        crossbars /
        divideCeilSigned(countPoints(strip), int64_t{machine.crossbarColumns});
    for (const BoxShape &round :
         listShapes(product, Role::Depth, gridRows * machine.crossbarRows,
                    machine.tileDepth))
      for (const BoxShape &batch : batches)
        for (const BoxShape &chunk : chunks)
          tryShape(product, llvm::to_vector(llvm::concat<const int64_t>(
                                batch, chunk, strip, round)));
  }
}

CrossbarGrid PlanSearch::getGrid(const ProductBox &box) const {
  const int64_t depth = box.getSize(Role::Depth);
  const int64_t columns = box.getSize(Role::Columns);
  const int64_t crossbars = machine.crossbars;
  const int64_t widest = machine.crossbarColumns;
  CrossbarGrid grid{.rows =
                        divideCeilSigned(depth, int64_t{machine.crossbarRows})};
  // Narrower blocks convert sooner, down to one column for each ADC.
  const int64_t wanted =
      std::min(crossbars / grid.rows / box.getSize(Role::Batches),
               divideCeilSigned(columns, int64_t{machine.adcCount}));
  grid.blockDepth = divideCeilSigned(depth, grid.rows);
  grid.blockColumns = divideCeilSigned(
      columns, std::max(wanted, divideCeilSigned(columns, widest)));
  grid.columns = divideCeilSigned(columns, grid.blockColumns);
  grid.seats = crossbars / grid.getSize();
  return grid;
}

void PlanSearch::tryShape(const Product &product,
                          llvm::ArrayRef<int64_t> shape) {
  tryBox(
      std::make_shared<const ProductBox>(product, shape, /*isDiagonal=*/false));
  if (!ProductBox::canBeDiagonal(product, shape))
    return;

  const auto box =
      std::make_shared<const ProductBox>(product, shape, /*isDiagonal=*/true);
  const int64_t depth = box->getSize(Role::Depth);
  const int64_t columns = box->getSize(Role::Columns);
  auto isWithin = [](int64_t size, int64_t wish) {
    return wish == 0 || size <= wish;
  };
  if (isWithin(box->countDiagonal(), machine.packGroups) &&
      isWithin(depth, machine.tileDepth) &&
      isWithin(columns, machine.tileColumns) &&
      divideCeilSigned(depth, int64_t{machine.crossbarRows}) *
              divideCeilSigned(columns, int64_t{machine.crossbarColumns}) <=
          machine.crossbars)
    tryBox(box);
}

void PlanSearch::tryBox(const std::shared_ptr<const ProductBox> &box) {
  CrossbarPlan plan{
      .box = box, .counts = BoxCounts(*box), .grid = getGrid(*box)};
  const CrossbarCost cost(*box, machine);
  const int64_t largest =
      std::min<int64_t>(plan.counts.chunks,
                        machine.replication ? machine.replication : UINT32_MAX);
  for (const int64_t width : listCounts(machine.columns))
    for (const int64_t height : listCounts(machine.rows))
      if (width * height <= largest)
        tryGangs(plan, cost, width, height);
}

void PlanSearch::tryGangs(CrossbarPlan &plan, const CrossbarCost &cost,
                          int64_t width, int64_t height) {
  const Product &product = *plan.box->product;
  const int64_t mostDown = machine.rows / height;
  const int64_t available = machine.columns / width * mostDown;
  const int64_t size = width * height;

  plan.copies =
      std::clamp<int64_t>(plan.grid.seats / plan.box->getSize(Role::Batches), 1,
                          plan.box->getSize(Role::Rows));
  if (machine.replication)
    plan.copies = std::min(plan.copies, machine.replication / size);

  // A team has a single task, so that no sums arrive before there is room.
  int64_t largestTeam = std::min(
      plan.counts.rounds, std::max<int64_t>(available / plan.counts.tasks, 1));
  if (machine.depthSplit)
    largestTeam = std::min<int64_t>(largestTeam, machine.depthSplit);
  if (!product.isStatic())
    largestTeam = 1;

  for (const int64_t team : listCounts(largestTeam)) {
    const int64_t gangs = std::min(available, plan.counts.tasks * team);
    const int64_t down = std::min(gangs, mostDown);
    plan.gangs = {.width = width,
                  .height = height,
                  .across = divideCeilSigned(gangs, down),
                  .down = down,
                  .team = team};
    const bool mayShareInputs = machine.doubleBuffer && rowsHaveOneInput(plan);
    for (const bool sharesWeights : {false, true})
      for (const bool sharesInputs : {false, true})
        if ((!sharesWeights || size > 1) && (!sharesInputs || mayShareInputs)) {
          plan.gangs.sharesWeights = sharesWeights;
          plan.gangs.sharesInputs = sharesInputs;
          tryPlan(plan, cost);
        }
  }
}

/// Raises `count`, a member of `plan`, as near to `most` as fits.
void PlanSearch::grow(CrossbarPlan &plan, int64_t &count, int64_t most) const {
  int64_t least = count;
  for (count = most; least < most; count = (least + most + 1) / 2) {
    if (fits(plan))
      least = count;
    else
      most = count - 1;
  }
  count = least;
}

/// Sizes the rings of a plan whose box and gangs are chosen.
void PlanSearch::tryPlan(CrossbarPlan &plan, const CrossbarCost &cost) {
  const int64_t chunks = plan.getOwnChunks();
  // Most plans would lose even with all the scratchpad that they could use.
  plan.groupChunks = chunks;
  plan.lead = machine.doubleBuffer ? cost.getUsefulLead(plan) : 0;
  plan.scratchpadBytes = 0;
  plan.cycles = cost.estimate(plan);
  if (best && !isBetter(plan, *best))
    return;

  plan.lead = machine.doubleBuffer ? 1 : 0;
  plan.groupChunks = plan.gangs.team > 1 ? chunks : 1;
  if (plan.hasGroups()) {
    grow(plan, plan.groupChunks, chunks);
    plan.groupChunks = cutEvenly(chunks, plan.groupChunks);
  }
  if (machine.doubleBuffer)
    grow(plan, plan.lead, cost.getUsefulLead(plan));
  plan.scratchpadBytes = plan.countBytes();
  plan.cycles = cost.estimate(plan);
  if (!best || isBetter(plan, *best))
    best = plan;
}

bool PlanSearch::isBetter(const CrossbarPlan &a, const CrossbarPlan &b) const {
  auto rank = [&](const CrossbarPlan &plan) {
    return std::tuple(
        std::max<int64_t>(plan.scratchpadBytes, machine.scratchpadBytes),
        machine.packGroups ? -plan.box->countDiagonal() : 0,
        machine.depthSplit ? -plan.gangs.team : 0,
        machine.replication ? -plan.gangs.getSize() : 0, plan.cycles);
  };
  return rank(a) < rank(b);
}

CrossbarPlan planProduct(llvm::ArrayRef<Product> products,
                         const CrossbarMachine &machine) {
  PlanSearch search(machine);
  for (const Product &product : products)
    search.tryProduct(product);
  return search.takeBest();
}

} // namespace hilt::offload
