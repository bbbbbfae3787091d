#include "compiler/Conversion/StencilToDevice/Layout.h"

#include "compiler/Conversion/StencilToDevice/Faces.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace hilt::halo {

using stencil::Point;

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

namespace {

/// The faces that serve some applies, for each field that they exchange.
llvm::MapVector<unsigned, SmallVector<FaceShape, 4>>
getExchanges(const Layout &layout, ArrayRef<ApplyUsage> applies) {
  llvm::MapVector<unsigned, SmallVector<Reading, 0>> readings;
  for (const ApplyUsage &apply : applies)
    for (const ApplyUsage::Read &read : apply.reads)
      if (!layout.blocks[read.field].isReadOnly)
        readings[read.field].push_back({apply.range, read.offset});
  llvm::MapVector<unsigned, SmallVector<FaceShape, 4>> exchanges;
  for (const auto &[field, list] : readings)
    exchanges[field] =
        getFaces(layout.partition, list, layout.blocks[field].ghosts);
  return exchanges;
}

/// The cycles of a tile's units, which overlap for the most part, and those in
/// which it can only wait.
struct Load {
  double getTotal() const {
    return std::max(vector, core) + std::min(vector, core) / 4 + idle;
  }

  double vector = 0, core = 0, idle = 0;
};

void addExchange(Load &load, const Resources &resources,
                 ArrayRef<FaceShape> faces, bool folds) {
  // Chunks are taken to be two, so that sw.chunks changes only the exchange and
  // not the blocks.
  constexpr double Chunks = 2;
  constexpr double CyclesToOpen = 40;
  for (const FaceShape &face : faces) {
    auto hops = static_cast<double>(face.countHops());
    auto descriptors = static_cast<double>(folds ? face.bound[face.axis] : 1);
    // Chunks cut each row, unless the face is across the last axis.
    double runs = Resources::countRows(face.bound) *
                  (face.axis + 1 < face.bound.size() ? Chunks : 1);
    load.vector += hops * resources.estimatePass(face.bound);
    // A body that waits for its ghosts leaves the vector unit idle meanwhile.
    (folds ? load.core : load.idle) +=
        hops * (CyclesToOpen + Resources::CyclesPerRun * (runs + Chunks) +
                Chunks * Resources::CyclesPerDescriptor * descriptors);
  }
}

/// Moving the blocks between global memory and the tiles.
double estimateTransfers(const Layout &layout, const Resources &resources) {
  int64_t columns = layout.partition.getTiles()[0];
  double cycles = 0;
  for (const FieldUsage &field : layout.usage->fields) {
    Point share = layout.partition.getLargestShare(field.window);
    // The tiles of a row take turns on one link.
    double runs = Resources::countRows(share);
    double flits = static_cast<double>(field.getBytes(share)) /
                   static_cast<double>(resources.linkBytes);
    double once = std::max(Resources::CyclesPerRun * runs,
                           static_cast<double>(columns) * (flits + runs / 2));
    cycles += once * static_cast<double>(field.stores.size() + !!field.load);
  }
  return cycles;
}

} // namespace

int64_t Layout::getBytes(int64_t chunks) const {
  int64_t receiving = 0;
  for (auto &[field, faces] : getExchanges(*this, usage->applies)) {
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
  for (const auto &[field, faces] : getExchanges(*this, usage->applies))
    for (const FaceShape &face : faces)
      hops = std::max(hops, face.countHops());
  return hops;
}

double Layout::estimateCycles(const Resources &resources) const {
  double cycles = usage->isLoop ? 0 : estimateTransfers(*this, resources);
  auto whole = getExchanges(*this, usage->applies);
  llvm::BitVector hasFreshGhosts(blocks.size());
  for (const ApplyUsage &apply : usage->applies) {
    Point share = partition.getLargestShare(apply.range);
    auto passes = static_cast<double>(apply.passes);
    Load load{.vector = passes * resources.estimatePass(share),
              .core = passes * Resources::CyclesPerDescriptor};
    for (const auto &[field, faces] : getExchanges(*this, apply)) {
      bool folds = blocks[field].ghosts == Ghosts();
      if (faces.empty() || (!folds && hasFreshGhosts[field]))
        continue;
      addExchange(load, resources, folds ? faces : whole[field], folds);
      hasFreshGhosts.set(field);
    }
    for (unsigned field : apply.writes)
      hasFreshGhosts.reset(field);
    cycles += load.getTotal();
  }
  return cycles;
}

} // namespace hilt::halo
