// One instance of a model, and its links as the harness sees them.
#pragma once

#include "harness/sim/Model.h"
#include "harness/sim/Simulation.h"

#include <memory>

namespace hilt {

/// The wires of one link of an instance.
struct Link {
  uint8_t *controlIn;
  uint8_t *flitIn;
  const uint8_t *controlOut;
  const uint8_t *flitOut;
};

class Instance {
public:
  /// `seed` is as for HiltModel::create.
  Instance(const Model &model, const std::string &name, int seed);

  /// Resets the instance with these straps, and loads the program meanwhile.
  void boot(llvm::ArrayRef<uint32_t> straps,
            llvm::ArrayRef<TileSegment> segments);

  void tick() { call(table->tick); }
  void lowerClock() { call(table->lowerClock); }
  /// Reads a status::Probe of the instance's tile number `tile`.
  uint64_t probe(unsigned address, unsigned tile);

  /// Why the RTL ended the simulation, as by a failed assertion; or null.
  const char *getFailure() const {
    return failure ? failure->c_str() : nullptr;
  }

  /// Whether the instance, left alone, comes back to a state that it was in
  /// without having driven a link, and so never will. This clocks it.
  bool goesInCircles(unsigned numTiles);

  void *getHandle() const { return handle.get(); }
  const HiltPorts &getPorts() const { return ports; }
  Link getLink(unsigned index, unsigned network = 0) const {
    const HiltLinks &links = ports.networks[network];
    size_t offset = index * links.flitBytes;
    return {links.controlIn + index, links.flitsIn + offset,
            links.controlOut + index, links.flitsOut + offset};
  }
  void clearLinks() const {
    for (const HiltLinks &links : ports.networks)
      std::fill_n(links.controlIn, links.count, 0);
  }

private:
  void call(const char *(*function)(void *)) {
    if (const char *reason = function(handle.get()); reason && !failure)
      failure = reason;
  }
  bool drivesLinks() const;

  const HiltModel *table;
  HiltPorts ports{};
  std::unique_ptr<void, void (*)(void *)> handle;
  std::optional<std::string> failure;
};

} // namespace hilt
