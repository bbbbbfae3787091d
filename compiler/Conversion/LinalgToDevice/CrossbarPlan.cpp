#include "compiler/Conversion/LinalgToDevice/CrossbarPlan.h"

#include "compiler/Conversion/LinalgToDevice/Slots.h"

namespace hilt::offload {

BoxCounts::BoxCounts(const ProductBox &box) {
  auto count = [&](Role role) {
    return estimateBoxes(box.product->getLoops(role),
                         box.product->select(box.shape, role));
  };
  tasks = countPoints({count(Role::Batches), count(Role::Columns)});
  chunks = count(Role::Rows);
  rounds = count(Role::Depth);
}

SlotCounts CrossbarPlan::getSlots() const {
  // A ring between two stages has a slot for each stage from one to the other.
  auto spanning = [&](int64_t stages) {
    const int64_t slots = lead == 0 ? 1 : stages;
    return box->product->isStatic(Role::Rows) ? std::min(slots, getOwnChunks())
                                              : slots;
  };
  const int64_t sums =
      holdsSums() ? groupChunks : spanning(box->storesSums() ? 3 : 2);
  return {.inputs = gangs.sharesInputs ? groupChunks : spanning(lead + 1),
          .arrangedInputs = box->arrangedInputs ? spanning(2) : 0,
          .epilogueOperands = spanning(2),
          .results = box->storesSums() ? 0 : spanning(2),
          .sums = sums,
          .partialSums = spanning(2) * getPartialRows(),
          .receivedSums = sums * (gangs.team - 1)};
}

int64_t CrossbarPlan::countBytes() const {
  const Product &product = *box->product;
  const SlotCounts slots = getSlots();
  int64_t bytes =
      Slots::countBytes(slots.inputs, box->inputs.getLayout(), 1) +
      Slots::countBytes(slots.arrangedInputs, box->getInputMatrix(), 1) +
      Slots::countBytes(1, box->weights.getLayout(), 1) +
      Slots::countBytes(box->arrangedWeights ? 1 : 0, box->getWeightMatrix(),
                        1) +
      Slots::countBytes(slots.sums + slots.partialSums + slots.receivedSums,
                        box->sums, sizeof(int32_t)) +
      Slots::countBytes(slots.results, box->result.getLayout(),
                        product.getElementBytes(Product::Result));
  for (auto [number, footprint] : llvm::enumerate(box->epilogueOperands))
    bytes += Slots::countBytes(
        slots.epilogueOperands, footprint.getLayout(),
        product.getElementBytes(Product::FirstOfEpilogue + number));

  // The epilogue's intermediate values, for which --device-vectorize takes what
  // is left: a few of them, in pieces that repay a descriptor.
  constexpr int64_t MaxTemporaries = 6;
  constexpr int64_t PiecePoints = 1024;
  const int64_t temporaries = std::clamp<int64_t>(
      product.getEpilogue().countOps() - 1, 0, MaxTemporaries);
  const int64_t points = std::min(box->sums.elements, PiecePoints);
  return bytes + temporaries * points * int64_t{sizeof(float)};
}

} // namespace hilt::offload
