// mend-slice-filters: corrects how the sparsifier's loops skip the entries
// before a slice.

#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_MENDSLICEFILTERSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Whether `skips` decides, with the flag of the first step, if a loop goes on.
bool steersSkipping(arith::AndIOp skips) {
  auto either = skips->hasOneUse()
                    ? dyn_cast<arith::OrIOp>(*skips->user_begin())
                    : nullptr;
  auto isFirst = either ? dyn_cast<BlockArgument>(either.getRhs()) : nullptr;
  auto loop = skips->getParentOfType<scf::WhileOp>();
  return isFirst && loop && isFirst.getOwner() == loop.getBeforeBody();
}

/// A loop skips the coordinates that a slice lacks, until one lies behind it.
/// The difference wraps for one before it, which would end the row.
///   before: (coordinate - offset) / stride < size
///   after:  (coordinate - offset) / stride < size || coordinate < offset
void mend(arith::AndIOp skips) {
  auto isNotBehind = skips.getLhs().getDefiningOp<arith::CmpIOp>();
  if (!isNotBehind || isNotBehind.getPredicate() != arith::CmpIPredicate::ult ||
      !steersSkipping(skips))
    return;
  Value index = isNotBehind.getLhs();
  if (auto quotient = index.getDefiningOp<arith::DivUIOp>())
    index = quotient.getLhs();
  auto difference = index.getDefiningOp<arith::SubIOp>();
  if (!difference)
    return;
  ImplicitLocOpBuilder builder(skips.getLoc(), skips);
  Value isBefore =
      arith::CmpIOp::create(builder, arith::CmpIPredicate::ult,
                            difference.getLhs(), difference.getRhs());
  skips.getLhsMutable().set(
      arith::OrIOp::create(builder, isNotBehind, isBefore));
}

struct MendSliceFiltersPass final
    : impl::MendSliceFiltersPassBase<MendSliceFiltersPass> {
  void runOnOperation() override { getOperation()->walk(mend); }
};

} // namespace
} // namespace hilt
