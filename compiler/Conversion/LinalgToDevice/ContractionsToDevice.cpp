// Sums of int8 products become launches that use the crossbars. The schedule is
// described in docs/compiler/crossbars.md.

#include "compiler/Conversion/LinalgToDevice/CrossbarRound.h"
#include "compiler/Conversion/LinalgToDevice/CrossbarSearch.h"
#include "compiler/Conversion/Utils/Options.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::offload {

#define GEN_PASS_DEF_CONVERTCONTRACTIONSTODEVICEPASS
#include "compiler/Conversion/LinalgToDevice/Passes.h.inc"

namespace {

/// Builds the program of a tile:
///   for each task of its team
///     for each group of its chunks
///       for each of its rounds: program the crossbars, multiply the group
///       add the team's sums and store the results, if no round did
class ProductEmitter {
public:
  ProductEmitter(LaunchBuilder &builder, const CrossbarPlan &plan)
      : builder(builder), plan(plan), gangs(plan.gangs), tile(builder, plan),
        member(tile.gang % gangs.team) {}

  void emit() {
    const Index tasks = count(Role::Batches) * count(Role::Columns);
    const Index chunks = count(Role::Rows);
    const Span own = getAll(chunks).getShare(tile.rank, gangs.getSize());
    // The tiles of a gang go through the same rounds, even with no chunks.
    const Index groups =
        plan.hasGroups()
            ? chunks.ceilDiv(gangs.getSize()).ceilDiv(plan.groupChunks)
            : Index(builder, 1);
    const int64_t teams = gangs.getCount() / gangs.team;
    tile.reloads =
        (tasks.ceilDiv(teams) * groups * count(Role::Depth).ceilDiv(gangs.team))
            .getConstant() != 1;

    auto emitTask = [&](Index task) {
      if (groups.getConstant() == 1)
        return emitGroup(task, own);
      builder.forEach(groups, [&](Index group) {
        emitGroup(task, own.getPiece(group, plan.groupChunks));
      });
    };
    const Index team = tile.gang / gangs.team;
    if (tasks.getConstant() == teams && gangs.getCount() % gangs.team == 0)
      emitTask(teams == 1 ? Index(builder, 0) : team);
    else
      builder.forRange(team, tasks, emitTask, teams);
  }

private:
  Index count(Role role) const { return plan.box->countBoxes(builder, role); }
  Span getAll(Index size) const { return {{builder, 0}, size}; }

  /// The sums of a group, or those of one that the team sent, as one row.
  Value viewGroup(Index slot, Span chunks) const {
    return tile.sums.view(slot, {builder, 0},
                          {chunks.size * plan.box->sums.elements}, {1});
  }

  void emitGroup(Index task, Span chunks) {
    Value never = arith::ConstantIntOp::create(builder, 0, /*width=*/1);
    // There may be no round at all.
    const bool clears = !plan.box->product->isStatic(Role::Depth);
    if (clears) {
      Value zero = arith::ConstantIntOp::create(builder, 0, /*width=*/32);
      linalg::FillOp::create(builder, zero, viewGroup({builder, 0}, chunks));
      builder.fence(UnitSet::vector());
    }

    const Span rounds = getAll(count(Role::Depth)).getShare(member, gangs.team);
    builder.forEach(rounds.size, [&](Index round) {
      Value isFirst = clears ? never : round.equals(0);
      Value finishes =
          plan.finishesApart() ? never : (rounds.size - round).equals(1);
      CrossbarRound(builder, tile, task, rounds.first + round, chunks)
          .multiply(isFirst, finishes);
    });
    if (!plan.finishesApart())
      return;
    builder.when(
        member.equals(0),
        [&] {
          if (gangs.team > 1)
            addTeamSums(chunks);
          CrossbarRound(builder, tile, task, {builder, 0}, chunks).finish();
        },
        [&] { sendSums(chunks); });
  }

  Index getReceivingSlot(Index sender) const {
    return sender * tile.slots.sums + tile.slots.partialSums;
  }

  /// To the tile that has this one's rank in the team's first gang.
  void sendSums(Span chunks) {
    const Index first = tile.gang - member;
    const Index x =
        first / gangs.down * gangs.width + builder.getX() % gangs.width;
    const Index y =
        first % gangs.down * gangs.height + builder.getY() % gangs.height;
    Value peer = device::TilesOp::create(builder, x.getValue(), y.getValue());
    Value sums = viewGroup({builder, 0}, chunks);
    device::CopyOp::create(builder, sums,
                           viewGroup(getReceivingSlot(member), chunks),
                           StoreChannel, peer, SumsEvent);
  }

  void addTeamSums(Span chunks) {
    const int64_t chunkBytes =
        plan.box->sums.elements * int64_t{sizeof(int32_t)};
    device::WaitOp::create(
        builder, SumsEvent,
        (chunks.size * (chunkBytes * (gangs.team - 1))).getValue());
    Value sums = viewGroup({builder, 0}, chunks);
    builder.forRange({builder, 1}, {builder, gangs.team}, [&](Index sender) {
      linalg::AddOp::create(
          builder,
          ValueRange{sums, viewGroup(getReceivingSlot(sender), chunks)},
          ValueRange{sums});
    });
    builder.fence(UnitSet::vector());
  }

  LaunchBuilder &builder;
  const CrossbarPlan &plan;
  const Gangs &gangs;
  CrossbarTile tile;
  /// The gang's number within its team.
  Index member;
};

LogicalResult convertContraction(linalg::LinalgOp op,
                                 const Contraction &contraction,
                                 const Overlaps &overlaps,
                                 const CrossbarMachine &machine) {
  if (llvm::is_contained(op.getStaticLoopRanges(), 0)) {
    op->erase();
    return success();
  }
  Epilogue epilogue(op, contraction, overlaps, machine.fuse);
  LaunchBuilder builder(epilogue.getLastOp());
  builder.setLoc(op.getLoc());
  const LoopNest nest(builder, op,
                      Product::listOperands(contraction, epilogue));
  const std::array products{
      Product(nest, contraction, epilogue, /*weights=*/1),
      Product(nest, contraction, epilogue, /*weights=*/0)};
  const CrossbarPlan plan = planProduct(products, machine);
  if (plan.scratchpadBytes > machine.scratchpadBytes)
    return emitInfeasible(op.getLoc())
           << "the smallest tiles that this product may have need "
           << plan.scratchpadBytes << " bytes of scratchpad, but "
           << machine.scratchpadBytes << " are available";

  builder.useRectangle(plan.gangs.across * plan.gangs.width,
                       plan.gangs.down * plan.gangs.height);
  ProductEmitter(builder, plan).emit();
  epilogue.eraseOps();
  return success();
}

struct ConvertContractionsToDevicePass final
    : impl::ConvertContractionsToDevicePassBase<
          ConvertContractionsToDevicePass> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(verifyPositive(getOperation(),
                              {&columns, &rows, &crossbars, &crossbarRows,
                               &crossbarColumns, &adcCount, &vectorWidth,
                               &linkBytes, &globalBytes})))
      return signalPassFailure();
    const CrossbarMachine machine{.columns = columns,
                                  .rows = rows,
                                  .scratchpadBytes = scratchpadBytes,
                                  .crossbars = crossbars,
                                  .crossbarRows = crossbarRows,
                                  .crossbarColumns = crossbarColumns,
                                  .adcCount = adcCount,
                                  .vectorWidth = vectorWidth,
                                  .linkBytes = linkBytes,
                                  .globalBytes = globalBytes,
                                  .tileRows = tileRows,
                                  .tileColumns = tileColumns,
                                  .tileDepth = tileDepth,
                                  .replication = replication,
                                  .depthSplit = depthSplit,
                                  .packGroups = packGroups,
                                  .doubleBuffer = doubleBuffer,
                                  .fuse = fuse};

    const Overlaps overlaps(getOperation());
    SmallVector<std::pair<linalg::LinalgOp, Contraction>> matches;
    for (linalg::LinalgOp op : findCandidates(getOperation())) {
      if (op.getNumReductionLoops() == 0)
        continue;
      if (llvm::Expected<Contraction> match = matchContraction(op, overlaps))
        matches.emplace_back(op, *match);
      else
        declineOffload(op, llvm::toString(match.takeError()));
    }
    // Backwards, since no initializer can be put off past a launch.
    for (auto &[op, contraction] : llvm::reverse(matches))
      if (failed(convertContraction(op, contraction, overlaps, machine)))
        return signalPassFailure();
  }
};

} // namespace
} // namespace hilt::offload
