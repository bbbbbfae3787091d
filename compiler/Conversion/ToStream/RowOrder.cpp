#include "compiler/Conversion/ToStream/RowOrder.h"

using namespace mlir;

namespace hilt::stream {

bool isReadInOrder(const Nest &nest, const Nest::Operand &input) {
  const Walk &walk = input.walk;
  const SmallVector<int64_t> sizes = nest.getSizes();
  auto isWithinRow = [&](int64_t stride) {
    return std::abs(stride) <= walk.getPitch();
  };
  return walk.getPitch() > 0 && (llvm::all_of(walk.strides, isWithinRow) ||
                                 2 * walk.getFirstRow(sizes).getLength() <=
                                     walk.getRange(sizes).getLength());
}

/// Parallel loops come first, in the order of the first output's addresses.
/// The others follow in that of the first input's, if they may.
static void sortLoops(Nest &nest) {
  auto sortBy = [](SmallVector<unsigned> &loops, const Walk &walk) {
    llvm::sort(loops, [&](unsigned a, unsigned b) {
      return std::tie(walk.strides[b], a) < std::tie(walk.strides[a], b);
    });
  };
  SmallVector<unsigned> order = nest.listLoops(/*reducing=*/false);
  SmallVector<unsigned> reductions = nest.listLoops(/*reducing=*/true);
  sortBy(order, nest.outputs.front().walk);
  if (!nest.isOrdered && !reductions.empty())
    sortBy(reductions, nest.inputs.front().walk);
  llvm::append_range(order, reductions);
  nest.permute(order);
  nest.mergeLoops();
}

static int64_t countHeldBytes(const Nest &nest) {
  const SmallVector<int64_t> sizes = nest.getSizes();
  int64_t bytes = 0;
  for (const auto &input : nest.inputs)
    bytes += getElementBytes(input.value) * (isReadInOrder(nest, input)
                                                 ? input.walk.getFirstRow(sizes)
                                                 : input.walk.getRange(sizes))
                                                .getLength();
  for (const auto &output : nest.outputs)
    bytes += getElementBytes(output.value) *
             output.walk.getFirstRow(sizes).getLength();
  return bytes;
}

void chooseRows(Nest &nest) {
  sortLoops(nest);
  const SmallVector<unsigned> reductions = nest.listLoops(/*reducing=*/true);
  if (reductions.empty())
    return;
  auto order = llvm::to_vector(llvm::seq<unsigned>(nest.loops.size()));
  std::rotate(order.begin(), &order[reductions.front()],
              &order[reductions.front()] + 1);
  Nest reducing = nest;
  reducing.permute(order);
  // Such a stage can neither feed another nor have copies.
  constexpr int64_t Handicap = 4;
  if (Handicap * countHeldBytes(reducing) < countHeldBytes(nest))
    nest = std::move(reducing);
}

/// Makes all of the nest one row. Its weights stay the same for each.
static void addSingleRow(Nest &nest) {
  const SmallVector<int64_t> sizes = nest.getSizes();
  for (Nest::Operand &operand : nest.getOperands()) {
    const bool stays = operand.isScalar() || &operand == &nest.inputs[1];
    const int64_t pitch = stays ? 0 : operand.walk.getRange(sizes).getLength();
    operand.walk.strides.insert(operand.walk.strides.begin(), pitch);
  }
  nest.loops.insert(nest.loops.begin(), {.size = 1});
}

llvm::Error chooseRowsOfProduct(Nest &nest) {
  if (nest.inputs.size() != 3 || nest.listLoops(/*reducing=*/true).empty())
    return llvm::createStringError("it is no product of two matrices");
  sortLoops(nest);
  std::array<bool, 2> isMatrix{};
  for (const unsigned loop : nest.listLoops(/*reducing=*/false)) {
    const bool movesFirst = nest.inputs[0].walk.strides[loop] != 0;
    const bool movesSecond = nest.inputs[1].walk.strides[loop] != 0;
    if (movesFirst && movesSecond)
      return llvm::createStringError("its groups have weights of their own");
    isMatrix[0] |= movesFirst;
    isMatrix[1] |= movesSecond;
  }
  const bool hasRows = isMatrix[0] && isMatrix[1];
  if (hasRows ? nest.inputs[1].walk.getPitch() != 0 : isMatrix[0])
    std::swap(nest.inputs[0], nest.inputs[1]);
  if (!hasRows)
    addSingleRow(nest);
  nest.usesCrossbars = true;
  return llvm::Error::success();
}

} // namespace hilt::stream
