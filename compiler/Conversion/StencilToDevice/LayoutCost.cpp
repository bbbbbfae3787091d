#include "compiler/Conversion/StencilToDevice/LayoutCost.h"

#include "llvm/ADT/BitVector.h"

using namespace mlir;

namespace hilt::halo {
namespace {

using stencil::Point;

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

double estimateCycles(const Layout &layout, const Resources &resources) {
  const auto &[usage, partition, blocks] = layout;
  double cycles = usage->isLoop ? 0 : estimateTransfers(layout, resources);
  auto whole = layout.getExchanges(usage->applies);
  llvm::BitVector hasFreshGhosts(blocks.size());
  for (const ApplyUsage &apply : usage->applies) {
    Point share = partition.getLargestShare(apply.range);
    auto passes = static_cast<double>(apply.passes);
    Load load{.vector = passes * resources.estimatePass(share),
              .core = passes * Resources::CyclesPerDescriptor};
    for (const auto &[field, faces] : layout.getExchanges(apply)) {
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
