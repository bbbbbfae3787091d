// Random stalls that depend only on a seed, a place and a cycle, so that both
// kinds of model see the same ones, whichever edges they skip.
#pragma once

#include "llvm/Support/xxhash.h"

#include <array>
#include <climits>
#include <optional>

namespace hilt {

class Stalls {
public:
  explicit Stalls(std::optional<uint64_t> seed) : seed(seed) {}

  /// The value of a tile's stall_i. Each bit is set in one cycle of four.
  uint8_t getTileStalls(unsigned tile, uint64_t cycle) const {
    uint64_t bits = draw(Tile, tile, cycle);
    return bits & (bits >> 2) & 3;
  }

  bool isMemoryStalled(unsigned row, uint64_t cycle) const {
    return (draw(Memory, row, cycle) & 3) == 3;
  }

  /// The seed of an instance's initial state, as for HiltModel::create.
  int getStateSeed(unsigned instance) const {
    return seed ? static_cast<int>(draw(State, instance, 0) % INT_MAX) + 1 : 0;
  }

private:
  enum Purpose : uint64_t { Tile, Memory, State };

  uint64_t draw(Purpose purpose, uint64_t place, uint64_t cycle) const {
    if (!seed)
      return 0;
    std::array<uint64_t, 4> key{*seed, purpose, place, cycle};
    return llvm::xxh3_64bits(llvm::ArrayRef(
        reinterpret_cast<const uint8_t *>(key.data()), sizeof(key)));
  }

  std::optional<uint64_t> seed;
};

} // namespace hilt
