#include "compiler/Analysis/SparseSpace.h"

#include "compiler/Transforms/SparseTypes.h"

using namespace mlir;
using sparse_tensor::getSparseTensorEncoding;

namespace hilt {

std::optional<SparseSpace> SparseSpace::of(linalg::LinalgOp op) {
  auto isSparse = [](OpOperand *operand) {
    return getSparseTensorEncoding(operand->get().getType()) &&
           isa<BlockArgument>(operand->get());
  };
  auto isComputed = [](Value input) {
    return getSparseTensorEncoding(input.getType()) &&
           !isa<BlockArgument>(input);
  };
  const auto sparse = llvm::filter_to_vector(
      llvm::make_pointer_range(op->getOpOperands()), isSparse);
  auto entry = op->getParentOfType<func::FuncOp>();
  if (sparse.size() != 1 || llvm::any_of(op.getDpsInputs(), isComputed) ||
      !op.hasOnlyProjectedPermutations() ||
      sparse.front()->get().getParentBlock() != &entry.front())
    return std::nullopt;

  SparseSpace space;
  space.operand = sparse.front();
  auto argument = cast<BlockArgument>(space.operand->get());
  const std::map<unsigned, SparseInput> inputs = getSparseInputs(entry);
  const auto input = inputs.find(argument.getArgNumber());
  const std::optional<SparseFormat> format = llvm::expectedToOptional(
      getFormat(getSparseTensorEncoding(argument.getType())));
  if (input == inputs.end() || !format)
    return std::nullopt;
  space.format = *format;
  space.occupancy = input->second.occupancy;
  space.sizes = op.getStaticLoopRanges();
  const AffineMap map = op.getMatchingIndexingMap(space.operand);
  for (const unsigned dimension : llvm::seq(map.getNumResults()))
    space.sparseLoops.push_back(map.getDimPosition(dimension));
  return space;
}

uint64_t SparseSpace::countDenseAlong(LoopMask loops) const {
  uint64_t count = 1;
  for (auto [loop, size] : llvm::enumerate(sizes))
    if ((loops >> loop & 1) != 0)
      count = llvm::SaturatingMultiply<uint64_t>(count, size);
  return count;
}

uint64_t SparseSpace::countAlong(LoopMask loops) const {
  const int64_t entries = occupancy.prefixes.back();
  int64_t count = std::min<int64_t>(entries, 1);
  LoopMask sparse = 0;
  for (auto [dimension, indices] : llvm::enumerate(occupancy.indices)) {
    sparse |= getLoopOf(dimension);
    if ((loops & getLoopOf(dimension)) != 0)
      count = std::max(count, indices);
  }
  return llvm::SaturatingMultiply<uint64_t>((sparse & ~loops) == 0 ? entries
                                                                   : count,
                                            countDenseAlong(loops & ~sparse));
}

uint64_t SparseSpace::countIndexBytes(LoopMask loops) const {
  // A tile needs only the low half of an index of 64 bits.
  auto getBytes = [](unsigned bits) {
    return bits == 0 ? 4 : std::min(bits / 8, 4U);
  };
  uint64_t bytes = 0;
  bool needsParent = false;
  for (auto [number, level] : llvm::enumerate(format.levels)) {
    const bool isNeeded = (loops & getLoopOf(level.dimension)) != 0;
    if (level.hasPositions() && needsParent)
      bytes += occupancy.prefixes[number - 1] * getBytes(format.positionBits);
    if (level.kind != SparseLevel::Kind::Dense && isNeeded)
      bytes += occupancy.prefixes[number] * getBytes(format.coordinateBits);
    needsParent |= isNeeded;
  }
  return bytes;
}

} // namespace hilt
