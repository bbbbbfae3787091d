#include "harness/sim/Instance.h"

namespace hilt {

Instance::Instance(const Model &model, int seed)
    : handle(model.getTable().create(seed, &ports), model.getTable().destroy),
      tickFunction(model.getTable().tick),
      settleFunction(model.getTable().settle) {}

void Instance::boot(llvm::ArrayRef<uint32_t> straps,
                    llvm::ArrayRef<TileSegment> segments) {
  llvm::copy(straps, ports.straps);
  clearLinks();
  *ports.resetN = 0;
  *ports.load = 0;
  if (ports.skipped)
    *ports.skipped = 0;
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
  *ports.probeAddress = address;
  settleFunction(handle.get());
  return ports.probe[tile];
}

} // namespace hilt
