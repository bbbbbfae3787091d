// Rough timings of transfers and launches, by which planners rank their
// choices.
#pragma once

namespace hilt::offload {

/// What the core takes to queue a run of the DMA.
inline constexpr double RunCycles = 8;
/// From a request to global memory, or to other tiles, until its answer.
inline constexpr double RoundTripCycles = 80;
/// What each tile adds to the start and the end of a launch.
inline constexpr double WakingCyclesPerTile = 4;

} // namespace hilt::offload
