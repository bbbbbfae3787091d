#include "compiler/Conversion/StencilToDevice/Layout.h"

#include "llvm/ADT/BitVector.h"

using namespace mlir;

namespace hilt::halo {

Layout::Layout(const GroupUsage &usage, PartitionAttr partition)
    : usage(&usage), partition(partition) {
  // One load of a halo serves all steps of a loop. Without one, the neighbours
  // are nearer than global memory.
  for (const FieldUsage &field : usage.fields)
    blocks.push_back({.isReadOnly = field.axes.size() < usage.getRank() ||
                                    (usage.isLoop && !field.isWritten)});

  // A block has ghosts for all its taps or, if each can be folded, for none.
  // Folding splits a term in two, which costs a long sum too much code.
  constexpr size_t MaxFoldedTaps = 128;
  llvm::BitVector needsGhosts(blocks.size());
  for (const ApplyUsage &apply : usage.applies) {
    bool canFold = apply.isSum && apply.reads.size() <= MaxFoldedTaps;
    for (const ApplyUsage::Read &read : apply.reads) {
      if (partition.countCrossedAxes(read.offset) == 0)
        continue;
      Block &block = blocks[read.field];
      block.ghosts.include(partition.getCrossing(read.offset));
      if (block.isReadOnly || !canFold || !partition.keepsAdjacent(read.offset))
        needsGhosts.set(read.field);
    }
  }
  for (unsigned field : needsGhosts.flip().set_bits())
    blocks[field].ghosts = {};
}

llvm::MapVector<unsigned, SmallVector<FaceShape, 4>>
Layout::getExchanges(ArrayRef<ApplyUsage> applies) const {
  llvm::MapVector<unsigned, SmallVector<Reading, 0>> readings;
  for (const ApplyUsage &apply : applies)
    for (const ApplyUsage::Read &read : apply.reads)
      if (!blocks[read.field].isReadOnly)
        readings[read.field].push_back({apply.range, read.offset});
  llvm::MapVector<unsigned, SmallVector<FaceShape, 4>> exchanges;
  for (const auto &[field, list] : readings)
    exchanges[field] = getFaces(partition, list, blocks[field].ghosts);
  return exchanges;
}

int64_t Layout::getBytes(int64_t chunks) const {
  int64_t receiving = 0;
  for (auto &[field, faces] : getExchanges(usage->applies)) {
    int64_t bytes = 0;
    for (FaceShape &face : faces) {
      int64_t &length = face.bound[getChunkAxis(usage->getRank(), face.axis)];
      length = llvm::divideCeilSigned(length, chunks);
      bytes += usage->fields[field].getBytes(face.bound);
    }
    receiving = std::max(receiving, bytes);
  }
  int64_t bytes = receiving;
  for (auto [field, block] : llvm::zip_equal(usage->fields, blocks))
    bytes +=
        field.getBytes(partition.getLargestShare(field.window, block.ghosts));
  return bytes;
}

int64_t Layout::countHops() const {
  int64_t hops = 1;
  for (const auto &[field, faces] : getExchanges(usage->applies))
    for (const FaceShape &face : faces)
      hops = std::max(hops, face.countHops());
  return hops;
}

} // namespace hilt::halo
