#include "harness/sim/Mesh.h"

#include "compiler/Target/Flit.h"
#include "harness/sim/HugePages.h"
#include "harness/sim/Team.h"

#include "llvm/Support/Endian.h"

#include <cstring>
#include <vector>

namespace hilt {
namespace {

/// The whole mesh is one instance, and the RTL carries its links.
class FlatMesh final : public Mesh {
public:
  explicit FlatMesh(const MeshSetup &setup)
      : Mesh(setup), instance(model, "top", stalls.getStateSeed(0)) {
    std::fill_n(instance.getPorts().stall, shape.getNumTiles(), 0);
    instance.boot(setup.straps, setup.segments);
  }

  Link getMemoryLink(unsigned row) override { return instance.getLink(row); }

  State step(uint64_t cycle, Waves *waves) override {
    for (unsigned tile = 0; tile < shape.getNumTiles(); ++tile)
      instance.getPorts().stall[tile] = stalls.getTileStalls(tile, cycle);
    if (waves)
      waves->recordInputs(cycle);
    instance.tick();
    if (waves)
      waves->recordEdge(cycle);
    instance.clearLinks();

    State state{.anyTrapped = instance.getFailure() != nullptr,
                .allHalted = true,
                .allAsleep = true};
    for (unsigned tile = 0; tile < shape.getNumTiles(); ++tile) {
      const status::TileStatus status = getStatus(tile);
      state.anyTrapped |= status.trapped;
      state.allHalted &= status.halted;
      state.allAsleep &= status.asleep;
      activeTileCycles += !status.asleep;
    }
    return state;
  }

  std::unique_ptr<Waves> openWaves(const std::string &path,
                                   llvm::ArrayRef<unsigned> tiles) override {
    std::vector<std::string> scopes;
    if (tiles.size() != shape.getNumTiles())
      for (unsigned tile : tiles)
        scopes.push_back(
            llvm::formatv("top.{0}.{1}{2}]", model.getTop(), TileScope, tile));
    return std::make_unique<Waves>(model, path, &instance, scopes);
  }

  status::TileStatus getStatus(unsigned tile) const override {
    return std::bit_cast<status::TileStatus>(instance.getPorts().status[tile]);
  }
  uint64_t probe(unsigned address, unsigned tile) override {
    return instance.probe(address, tile);
  }
  std::optional<RtlFailure> findRtlFailure() const override {
    if (!instance.getFailure())
      return std::nullopt;
    RtlFailure failure{.text = instance.getFailure()};
    llvm::StringRef rest =
        llvm::StringRef(failure.text).split(TileScope).second;
    if (unsigned tile = 0; !rest.consumeInteger(10, tile))
      failure.tile = tile;
    return failure;
  }
  bool goesInCircles() override {
    return instance.goesInCircles(shape.getNumTiles());
  }
  uint64_t getSkippedCycles(unsigned, uint64_t) const override { return 0; }

private:
  /// As in rtl/mesh/mesh.sv.
  static constexpr llvm::StringLiteral TileScope = "gen_tiles[";

  Instance instance;
};

/// An instance for each tile. Links are registered, so they can be copied
/// before each edge, and only tiles that are awake or receive need that edge.
/// Nor does it matter in which order, or on which threads, they get it.
class StrappedMesh final : public Mesh {
public:
  explicit StrappedMesh(const MeshSetup &setup)
      : Mesh(setup),
        // Verilator has a random generator for each thread.
        team(model.getTable().hasHiddenState ? 1 : setup.threads) {
    tiles.reserve(shape.getNumTiles());
    const HugePages pages(shape.getNumTiles() * model.getTable().instanceBytes);
    for (unsigned index = 0; index < shape.getNumTiles(); ++index) {
      const auto [x, y] = TilePosition::get(index, shape);
      tiles.push_back({Instance(model, llvm::formatv("tile_{0}_{1}", x, y),
                                stalls.getStateSeed(index))});
      wake(index);
    }
    team.run(tiles.size(), [&](uint32_t index) {
      const auto [x, y] = TilePosition::get(index, shape);
      llvm::SmallVector<uint32_t> straps(setup.straps);
      straps[status::StrapTileX] = x;
      straps[status::StrapTileY] = y;
      *tiles[index].instance.getPorts().stall = 0;
      tiles[index].instance.boot(straps, setup.segments);
    });
  }

  Link getMemoryLink(unsigned row) override {
    return tiles[size_t{row} * shape.columns].instance.getLink(flit::West);
  }

  State step(uint64_t cycle, Waves *waves) override {
    const size_t wereAwake = awake.size();
    // A tile that drives a link is awake. Those that it wakes drive none.
    for (size_t i = 0; i < wereAwake; ++i)
      if (tiles[awake[i]].sends)
        for (unsigned network : {0, 1})
          carryLinks(awake[i], network);
    for (unsigned row = 0; row < shape.rows; ++row)
      if (*getMemoryLink(row).controlIn)
        wake(row * shape.columns);
    if (waves) {
      for (unsigned index : watched) {
        wake(index);
        driveInputs(index, cycle);
      }
      waves->recordInputs(cycle);
    }
    // In order, each thread's share is much the same from cycle to cycle.
    if (awake.size() != wereAwake)
      llvm::sort(awake);

    team.run(awake.size(), [&](uint32_t i) { tick(awake[i], cycle); });
    if (waves)
      waves->recordEdge(cycle);

    State state;
    llvm::erase_if(awake, [&](unsigned index) {
      Tile &tile = tiles[index];
      state.anyTrapped |= tile.status.trapped;
      numHalted += tile.status.halted && !tile.halted;
      tile.halted |= tile.status.halted;
      tile.awake = !tile.status.asleep;
      return !tile.awake;
    });
    activeTileCycles += awake.size();
    state.allHalted = numHalted == tiles.size();
    state.allAsleep = awake.empty();
    return state;
  }

  std::unique_ptr<Waves> openWaves(const std::string &path,
                                   llvm::ArrayRef<unsigned> chosen) override {
    watched = chosen;
    std::vector<Instance *> instances;
    for (unsigned index : watched)
      instances.push_back(&tiles[index].instance);
    return std::make_unique<Waves>(model, path, instances,
                                   llvm::ArrayRef<std::string>());
  }

  status::TileStatus getStatus(unsigned tile) const override {
    return tiles[tile].status;
  }
  uint64_t probe(unsigned address, unsigned tile) override {
    return tiles[tile].instance.probe(address, 0);
  }
  std::optional<RtlFailure> findRtlFailure() const override {
    for (auto [index, tile] : llvm::enumerate(tiles))
      if (const char *text = tile.instance.getFailure())
        return RtlFailure{index, text};
    return std::nullopt;
  }
  bool goesInCircles() override {
    return llvm::all_of(awake, [&](unsigned index) {
      return tiles[index].instance.goesInCircles(1);
    });
  }
  uint64_t getSkippedCycles(unsigned tile, uint64_t cycles) const override {
    return cycles - tiles[tile].nextCycle;
  }

private:
  /// It repeats what the serial part of a step needs of the instance's ports,
  /// which may be in another core's cache, or in none.
  struct alignas(64) Tile {
    Instance instance;
    uint64_t nextCycle = 0;
    status::TileStatus status = {};
    bool sends = false;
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

  void driveInputs(unsigned index, uint64_t cycle) {
    const HiltPorts &ports = tiles[index].instance.getPorts();
    *ports.stall = stalls.getTileStalls(index, cycle);
    *ports.skipped = cycle - tiles[index].nextCycle;
  }

  void tick(unsigned index, uint64_t cycle) {
    Tile &tile = tiles[index];
    driveInputs(index, cycle);
    tile.instance.tick();
    if (std::exchange(tile.receives, false))
      tile.instance.clearLinks();
    tile.nextCycle = cycle + 1;

    const HiltPorts &ports = tile.instance.getPorts();
    tile.status = std::bit_cast<status::TileStatus>(*ports.status);
    tile.status.trapped |= tile.instance.getFailure() != nullptr;
    tile.sends = llvm::any_of(ports.networks, [](const HiltLinks &links) {
      return llvm::support::endian::read32le(links.controlOut) != 0;
    });
  }

  void carryLinks(unsigned index, unsigned network) {
    const Instance &sender = tiles[index].instance;
    const HiltLinks &links = sender.getPorts().networks[network];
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

  std::vector<Tile> tiles;
  std::vector<unsigned> awake;
  std::vector<unsigned> watched;
  size_t numHalted = 0;
  Team team;
};

} // namespace

std::optional<unsigned> Mesh::getNeighbour(unsigned tile, unsigned side) const {
  TilePosition far = TilePosition::get(tile, shape);
  far.x += (side == flit::East) - (side == flit::West);
  far.y += (side == flit::South) - (side == flit::North);
  if (far.x >= shape.columns || far.y >= shape.rows)
    return std::nullopt;
  return far.getNumber(shape);
}

std::unique_ptr<Mesh> Mesh::create(const MeshSetup &setup) {
  if (setup.model.getKind() == ModelKind::Exact)
    return std::make_unique<FlatMesh>(setup);
  return std::make_unique<StrappedMesh>(setup);
}

} // namespace hilt
