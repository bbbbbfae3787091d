// Fork and join over the mesh. Both the runtime and the compiler include this.
#pragma once

#include "compiler/Target/RegisterMap.h"

namespace hilt::runtime {

/// The last two events belong to launches and barriers.
inline constexpr uint32_t WakeEvent = regmap::NumEvents - 2;
inline constexpr uint32_t JoinEvent = regmap::NumEvents - 1;

/// The share of one tile in a launch.
using LaunchBody = void (*)(uint32_t x, uint32_t y);

} // namespace hilt::runtime

// NOLINTBEGIN(readability-identifier-naming): these are symbols of the program.
extern "C" {

/// All tiles of the mesh. The compiler defines it.
extern const hilt::regmap::TileRange hilt_mesh;

/// Every tile calls this once. Tile (0, 0) runs `entry`, and the others serve
/// its launches until it returns.
void hilt_run_tile(void (*entry)());

/// Copies `bytes` at the scratchpad address `captures` to the same address on
/// the first `columns` by `rows` tiles, runs `body` on each, and returns once
/// all their units are idle. Only tile (0, 0) calls this.
void hilt_launch(hilt::runtime::LaunchBody body, const void *captures,
                 uint32_t bytes, uint32_t columns, uint32_t rows);

/// Returns once every tile of the launch has called it and has idle units.
void hilt_barrier();
}
// NOLINTEND(readability-identifier-naming)
