// A mesh of tiles that can be clocked, whichever kind of model it is made of.
#pragma once

#include "harness/sim/Instance.h"
#include "harness/sim/Stalls.h"

#include <memory>

namespace hilt {

/// Tiles are numbered along the rows.
class Mesh {
public:
  /// What the tiles' status ports say after an edge.
  struct State {
    bool anyTrapped = false;
    bool allHalted = false;
    bool allAsleep = false;
  };

  /// A mesh that has just left reset. `straps` are those of tile 0.
  static std::unique_ptr<Mesh> create(const Model &model, MeshShape shape,
                                      llvm::ArrayRef<uint32_t> straps,
                                      llvm::ArrayRef<TileSegment> segments,
                                      Stalls stalls);
  virtual ~Mesh() = default;

  /// The link between a row and global memory. An input lasts for one edge.
  virtual Link getMemoryLink(unsigned row) = 0;
  /// Makes the edge that ends `cycle`.
  virtual State step(uint64_t cycle) = 0;

  virtual uint8_t getStatus(unsigned tile) const = 0;
  virtual uint64_t probe(unsigned address, unsigned tile) = 0;
  /// How many of the `cycles` so far have passed since the tile's last edge.
  virtual uint64_t getSkippedCycles(unsigned tile, uint64_t cycles) const = 0;
  /// The cycles so far in which a tile was awake, summed over the tiles.
  uint64_t getActiveTileCycles() const { return activeTileCycles; }

protected:
  uint64_t activeTileCycles = 0;
};

} // namespace hilt
