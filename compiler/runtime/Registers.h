// The registers of a tile, for code on its control core.
#pragma once

#include "compiler/Target/RegisterMap.h"

namespace hilt::runtime {

inline volatile uint32_t &at(uint32_t offset) {
  return *reinterpret_cast<volatile uint32_t *>(regmap::RegisterBase + offset);
}

/// A store that lets other units, or other tiles, at this tile's memory.
inline void command(uint32_t offset, uint32_t value) {
  asm volatile("" ::: "memory");
  at(offset) = value;
  asm volatile("" ::: "memory");
}

inline void wait(uint32_t event, uint32_t count) {
  command(regmap::RegWait + 4 * event, count);
}

/// Takes a mask of regmap::FenceBit.
inline void fence(uint32_t units = UINT32_MAX) {
  command(regmap::RegFence, units);
}

inline bool isLeader() {
  return at(regmap::RegTileX) == 0 && at(regmap::RegTileY) == 0;
}

} // namespace hilt::runtime
