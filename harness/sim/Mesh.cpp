#include "harness/sim/Mesh.h"

#include "compiler/Target/Flit.h"
#include "compiler/Target/TileStatus.h"

#include "llvm/Support/Endian.h"

#include <bit>
#include <cstring>
#include <vector>

namespace hilt {
namespace {

/// The whole mesh is one instance, and the RTL carries its links.
class FlatMesh final : public Mesh {
public:
  FlatMesh(const Model &model, MeshShape shape, llvm::ArrayRef<uint32_t> straps,
           llvm::ArrayRef<TileSegment> segments, Stalls stalls)
      : instance(model, stalls.getStateSeed(0)), numTiles(shape.getNumTiles()),
        stalls(stalls) {
    std::fill_n(instance.getPorts().stall, numTiles, 0);
    instance.boot(straps, segments);
  }

  Link getMemoryLink(unsigned row) override { return instance.getLink(row); }

  State step(uint64_t cycle) override {
    for (unsigned tile = 0; tile < numTiles; ++tile)
      instance.getPorts().stall[tile] = stalls.getTileStalls(tile, cycle);
    instance.tick();
    instance.clearLinks();

    State state{.allHalted = true, .allAsleep = true};
    for (unsigned tile = 0; tile < numTiles; ++tile) {
      auto status = std::bit_cast<status::TileStatus>(getStatus(tile));
      state.anyTrapped |= status.trapped;
      state.allHalted &= status.halted;
      state.allAsleep &= status.asleep;
      activeTileCycles += !status.asleep;
    }
    return state;
  }

  uint8_t getStatus(unsigned tile) const override {
    return instance.getPorts().status[tile];
  }
  uint64_t probe(unsigned address, unsigned tile) override {
    return instance.probe(address, tile);
  }
  uint64_t getSkippedCycles(unsigned, uint64_t) const override { return 0; }

private:
  Instance instance;
  unsigned numTiles;
  Stalls stalls;
};

/// An instance for each tile. Links are registered, so they can be copied
/// before each edge, and only tiles that are awake or receive need that edge.
class StrappedMesh final : public Mesh {
public:
  StrappedMesh(const Model &model, MeshShape shape,
               llvm::ArrayRef<uint32_t> straps,
               llvm::ArrayRef<TileSegment> segments, Stalls stalls)
      : shape(shape), stalls(stalls) {
    llvm::SmallVector<uint32_t> ownStraps(straps);
    for (unsigned index = 0; index < shape.getNumTiles(); ++index) {
      ownStraps[status::StrapTileX] = index % shape.columns;
      ownStraps[status::StrapTileY] = index / shape.columns;
      Tile &tile = tiles.emplace_back(
          Tile{.instance = Instance(model, stalls.getStateSeed(index))});
      *tile.instance.getPorts().stall = 0;
      tile.instance.boot(ownStraps, segments);
      wake(index);
    }
  }

  Link getMemoryLink(unsigned row) override {
    return tiles[size_t{row} * shape.columns].instance.getLink(flit::West);
  }

  State step(uint64_t cycle) override {
    // A tile that drives a link is awake. Those that it wakes drive none.
    for (size_t i = 0, senders = awake.size(); i < senders; ++i)
      for (unsigned network : {0, 1})
        carryLinks(awake[i], network);
    for (unsigned row = 0; row < shape.rows; ++row)
      if (*getMemoryLink(row).controlIn)
        wake(row * shape.columns);

    State state;
    llvm::erase_if(awake, [&](unsigned index) {
      Tile &tile = tiles[index];
      const HiltPorts &ports = tile.instance.getPorts();
      *ports.stall = stalls.getTileStalls(index, cycle);
      *ports.skipped = cycle - tile.nextCycle;
      tile.instance.tick();
      if (std::exchange(tile.receives, false))
        tile.instance.clearLinks();
      tile.nextCycle = cycle + 1;

      auto status = std::bit_cast<status::TileStatus>(*ports.status);
      state.anyTrapped |= status.trapped;
      numHalted += status.halted && !tile.halted;
      tile.halted |= status.halted;
      tile.awake = !status.asleep;
      return !tile.awake;
    });
    activeTileCycles += awake.size();
    state.allHalted = numHalted == tiles.size();
    state.allAsleep = awake.empty();
    return state;
  }

  uint8_t getStatus(unsigned tile) const override {
    return *tiles[tile].instance.getPorts().status;
  }
  uint64_t probe(unsigned address, unsigned tile) override {
    return tiles[tile].instance.probe(address, 0);
  }
  uint64_t getSkippedCycles(unsigned tile, uint64_t cycles) const override {
    return cycles - tiles[tile].nextCycle;
  }

private:
  struct Tile {
    Instance instance;
    uint64_t nextCycle = 0;
    bool receives = false;
    bool awake = false;
    bool halted = false;
  };

  /// For a tile whose inputs have just been driven.
  void wake(unsigned index) {
    tiles[index].receives = true;
    if (!std::exchange(tiles[index].awake, true))
      awake.push_back(index);
  }

  std::optional<unsigned> getNeighbour(unsigned index, unsigned side) const {
    unsigned x = index % shape.columns;
    unsigned y = index / shape.columns;
    x += (side == flit::East) - (side == flit::West);
    y += (side == flit::South) - (side == flit::North);
    if (x >= shape.columns || y >= shape.rows)
      return std::nullopt;
    return y * shape.columns + x;
  }

  void carryLinks(unsigned index, unsigned network) {
    const Instance &sender = tiles[index].instance;
    const HiltLinks &links = sender.getPorts().networks[network];
    // Mostly all four sides are quiet.
    if (llvm::support::endian::read32le(links.controlOut) == 0)
      return;
    for (unsigned side = 0; side < flit::NumDirections; ++side) {
      uint8_t control = links.controlOut[side];
      if (!control)
        continue;
      std::optional<unsigned> neighbour = getNeighbour(index, side);
      if (!neighbour)
        continue;
      // Opposite sides differ in their lowest bit.
      Link far = tiles[*neighbour].instance.getLink(side ^ 1, network);
      *far.controlIn = control;
      if (std::bit_cast<flit::LinkControl>(control).valid)
        std::memcpy(far.flitIn, sender.getLink(side, network).flitOut,
                    links.flitBytes);
      wake(*neighbour);
    }
  }

  MeshShape shape;
  Stalls stalls;
  std::vector<Tile> tiles;
  std::vector<unsigned> awake;
  size_t numHalted = 0;
};

} // namespace

std::unique_ptr<Mesh> Mesh::create(const Model &model, MeshShape shape,
                                   llvm::ArrayRef<uint32_t> straps,
                                   llvm::ArrayRef<TileSegment> segments,
                                   Stalls stalls) {
  if (model.getKind() == ModelKind::Exact)
    return std::make_unique<FlatMesh>(model, shape, straps, segments, stalls);
  return std::make_unique<StrappedMesh>(model, shape, straps, segments, stalls);
}

} // namespace hilt
