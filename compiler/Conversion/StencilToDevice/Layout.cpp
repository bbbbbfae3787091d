#include "compiler/Conversion/StencilToDevice/Layout.h"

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
  llvm::BitVector needsGhosts(blocks.size());
  for (const ApplyUsage &apply : usage.applies) {
    for (const ApplyUsage::Read &read : apply.reads) {
      if (partition.countCrossedAxes(read.offset) == 0)
        continue;
      Block &block = blocks[read.field];
      block.ghosts.include(partition.getCrossing(read.offset));
      if (block.isReadOnly || !apply.isSum ||
          !partition.keepsAdjacent(read.offset))
        needsGhosts.set(read.field);
    }
  }
  for (unsigned field : needsGhosts.flip().set_bits())
    blocks[field].ghosts = {};
}

namespace {

/// One face of an exchange, at its largest.
struct Face {
  unsigned getChunkAxis() const {
    return halo::getChunkAxis(shape.size(), axis);
  }

  unsigned axis;
  Point shape;
  int64_t hops;
};

/// The faces that bring each tile what lies within `reach` of its cell, out of
/// a share of the given shape.
SmallVector<Face, 4> getFaces(PartitionAttr partition, const Ghosts &reach,
                              const Point &share) {
  SmallVector<Face, 4> faces;
  for (unsigned axis = 0; axis < share.size(); ++axis) {
    for (int64_t depth : {reach.below[axis], reach.above[axis]}) {
      if (depth == 0)
        continue;
      Face face{.axis = axis, .shape = share};
      face.shape[axis] = partition.getCuts(axis).getHop(depth);
      face.hops = llvm::divideCeilSigned(depth, face.shape[axis]);
      faces.push_back(std::move(face));
    }
  }
  return faces;
}

/// How far some applies read across cuts, in each field that they exchange.
llvm::MapVector<unsigned, Ghosts> getReaches(const Layout &layout,
                                             ArrayRef<ApplyUsage> applies) {
  llvm::MapVector<unsigned, Ghosts> reaches;
  for (const ApplyUsage &apply : applies)
    for (const ApplyUsage::Read &read : apply.reads)
      if (!layout.blocks[read.field].isReadOnly &&
          layout.partition.countCrossedAxes(read.offset) != 0)
        reaches[read.field].include(layout.partition.getCrossing(read.offset));
  return reaches;
}

Point getShare(const Layout &layout, unsigned field) {
  return layout.partition.getLargestShare(layout.usage->fields[field].window,
                                          layout.blocks[field].ghosts);
}

/// The cycles of a tile's units, which overlap for the most part, and those in
/// which it can only wait.
struct Load {
  double getTotal() const {
    return std::max(vector, core) + std::min(vector, core) / 4 + idle;
  }

  double vector = 0, core = 0, idle = 0;
};

void addExchange(Load &load, const Resources &resources, ArrayRef<Face> faces,
                 bool folds) {
  // Chunks are taken to be two, so that sw.chunks changes only the exchange and
  // not the blocks.
  constexpr double Chunks = 2;
  constexpr double CyclesToOpen = 40;
  for (const Face &face : faces) {
    auto hops = static_cast<double>(face.hops);
    auto descriptors = static_cast<double>(folds ? face.shape[face.axis] : 1);
    load.vector += hops * resources.estimatePass(face.shape);
    // A body that waits for its ghosts leaves the vector unit idle meanwhile.
    (folds ? load.core : load.idle) +=
        hops * (CyclesToOpen +
                Chunks * (Resources::CyclesPerRun *
                              (Resources::countRows(face.shape) + 1) +
                          Resources::CyclesPerDescriptor * descriptors));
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
  for (const auto &[field, reach] : getReaches(*this, usage->applies)) {
    int64_t bytes = 0;
    for (Face &face : getFaces(partition, reach, getShare(*this, field))) {
      int64_t &length = face.shape[face.getChunkAxis()];
      length = llvm::divideCeilSigned(length, chunks);
      bytes += usage->fields[field].getBytes(face.shape);
    }
    receiving = std::max(receiving, bytes);
  }
  int64_t bytes = receiving;
  for (auto [number, field] : llvm::enumerate(usage->fields))
    bytes += field.getBytes(getShare(*this, number));
  return bytes;
}

int64_t Layout::countHops() const {
  int64_t hops = 1;
  for (const auto &[field, reach] : getReaches(*this, usage->applies))
    for (const Face &face : getFaces(partition, reach, getShare(*this, field)))
      hops = std::max(hops, face.hops);
  return hops;
}

double Layout::estimateCycles(const Resources &resources) const {
  double cycles = usage->isLoop ? 0 : estimateTransfers(*this, resources);
  llvm::BitVector hasFreshGhosts(blocks.size());
  for (const ApplyUsage &apply : usage->applies) {
    Point share = partition.getLargestShare(apply.range);
    auto passes = static_cast<double>(apply.passes);
    Load load{.vector = passes * resources.estimatePass(share),
              .core = passes * Resources::CyclesPerDescriptor};
    for (const auto &[field, reach] : getReaches(*this, apply)) {
      const Ghosts &ghosts = blocks[field].ghosts;
      if (ghosts == Ghosts())
        addExchange(load, resources, getFaces(partition, reach, share),
                    /*folds=*/true);
      else if (!hasFreshGhosts[field])
        addExchange(load, resources,
                    getFaces(partition, ghosts, getShare(*this, field)),
                    /*folds=*/false);
      hasFreshGhosts.set(field);
    }
    for (unsigned field : apply.writes)
      hasFreshGhosts.reset(field);
    cycles += load.getTotal();
  }
  return cycles;
}

} // namespace hilt::halo
