// A mesh of tiles that can be clocked, whichever kind of model it is made of.
#pragma once

#include "compiler/Target/TileStatus.h"
#include "harness/sim/Instance.h"
#include "harness/sim/Stalls.h"
#include "harness/sim/Waves.h"

#include <bit>
#include <memory>

namespace hilt {

struct MeshSetup {
  const Model &model;
  MeshShape shape;
  /// Those of tile 0.
  llvm::ArrayRef<uint32_t> straps;
  llvm::ArrayRef<TileSegment> segments;
  Stalls stalls;
  unsigned threads = 1;
};

/// Tiles are numbered along the rows.
class Mesh {
public:
  /// What the tiles' status ports say after an edge.
  struct State {
    /// A tile trapped, or findRtlFailure() has something to say.
    bool anyTrapped = false;
    bool allHalted = false;
    bool allAsleep = false;
  };

  /// In Verilator's words.
  struct RtlFailure {
    std::optional<unsigned> tile;
    std::string text;
  };

  /// A mesh that has just left reset.
  static std::unique_ptr<Mesh> create(const MeshSetup &setup);
  virtual ~Mesh() = default;

  MeshShape getShape() const { return shape; }
  std::string nameTile(unsigned tile) const {
    return TilePosition::get(tile, shape).getName();
  }
  /// The tile on that flit::Port of `tile`, unless the mesh ends there.
  std::optional<unsigned> getNeighbour(unsigned tile, unsigned side) const;

  /// The link between a row and global memory. An input lasts for one edge.
  virtual Link getMemoryLink(unsigned row) = 0;
  /// Makes the edge that ends `cycle`, and records it in `waves` unless null.
  virtual State step(uint64_t cycle, Waves *waves) = 0;
  virtual std::unique_ptr<Waves> openWaves(const std::string &path,
                                           llvm::ArrayRef<unsigned> tiles) = 0;

  virtual status::TileStatus getStatus(unsigned tile) const = 0;
  virtual uint64_t probe(unsigned address, unsigned tile) = 0;
  /// For a probe that gives one of the structs of status_pkg.
  template <typename Fields>
  Fields probeAs(unsigned address, unsigned tile) {
    using Bits = std::conditional_t<sizeof(Fields) == 4, uint32_t, uint64_t>;
    return std::bit_cast<Fields>(static_cast<Bits>(probe(address, tile)));
  }
  virtual std::optional<RtlFailure> findRtlFailure() const = 0;

  /// Whether every instance that is awake goes in circles. No run can go on
  /// from what this leaves.
  virtual bool goesInCircles() = 0;

  /// How many of the `cycles` so far have passed since the tile's last edge.
  virtual uint64_t getSkippedCycles(unsigned tile, uint64_t cycles) const = 0;
  /// The cycles so far in which a tile was awake, summed over the tiles.
  uint64_t getActiveTileCycles() const { return activeTileCycles; }

protected:
  explicit Mesh(const MeshSetup &setup)
      : model(setup.model), shape(setup.shape), stalls(setup.stalls) {}

  const Model &model;
  MeshShape shape;
  Stalls stalls;
  uint64_t activeTileCycles = 0;
};

} // namespace hilt
