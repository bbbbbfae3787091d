#include "harness/sim/Instance.h"

namespace hilt {

Instance::Instance(const Model &model, const std::string &name, int seed)
    : table(&model.getTable()),
      handle(table->create(name.c_str(), seed, &ports), table->destroy) {}

void Instance::boot(llvm::ArrayRef<uint32_t> straps,
                    llvm::ArrayRef<TileSegment> segments) {
  llvm::copy(straps, ports.straps);
  clearLinks();
  *ports.resetN = 0;
  *ports.load = 0;
  if (ports.skipped)
    *ports.skipped = 0;
  *ports.probeAddress = 0;
  tick();
  tick();

  // Segments come in order of address, and two may share a word.
  constexpr uint32_t WordBytes = sizeof(*ports.loadData);
  auto *word = reinterpret_cast<uint8_t *>(ports.loadData);
  for (const TileSegment &segment : segments) {
    for (auto [offset, byte] : llvm::enumerate(segment.bytes)) {
      uint32_t address = segment.address + offset;
      if (!*ports.load || address - *ports.loadAddress >= WordBytes) {
        if (*ports.load)
          tick();
        *ports.load = 1;
        *ports.loadAddress = llvm::alignDown(address, WordBytes);
        *ports.loadData = UINT64_MAX;
      }
      word[address % WordBytes] = byte;
    }
  }
  tick();
  *ports.load = 0;
  *ports.resetN = 1;
}

uint64_t Instance::probe(unsigned address, unsigned tile) {
  if (std::exchange(*ports.probeAddress, address) != address)
    call(table->settle);
  return ports.probe[tile];
}

bool Instance::drivesLinks() const {
  return llvm::any_of(ports.networks, [](const HiltLinks &links) {
    return llvm::any_of(llvm::ArrayRef(links.controlOut, links.count),
                        [](uint8_t control) { return control != 0; });
  });
}

bool Instance::goesInCircles(unsigned numTiles) {
  // Injected stalls take an edge to leave, and arbiters go round 16 requesters.
  constexpr unsigned SettlingEdges = 4;
  constexpr unsigned LongestPeriod = 64;
  if (!ports.skipped || table->hasHiddenState)
    return false;
  // This stops the cycle counters.
  *ports.skipped = UINT64_MAX;
  std::fill_n(ports.stall, numTiles, 0);
  clearLinks();

  const llvm::ArrayRef state(ports.state, table->instanceBytes);
  std::vector<uint8_t> earlier;
  for (unsigned edge = 1; edge <= SettlingEdges + LongestPeriod; ++edge) {
    if (drivesLinks() || failure)
      return false;
    tick();
    if (edge == SettlingEdges)
      earlier = state;
    else if (state.equals(earlier))
      return true;
  }
  return false;
}

} // namespace hilt
