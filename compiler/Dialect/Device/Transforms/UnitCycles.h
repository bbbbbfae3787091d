// Rough timings of a tile's vector unit, by which planners rank their choices.
#pragma once

namespace hilt::device {

/// The unit's pause between descriptors, and after a reduced row.
inline constexpr double DescriptorCycles = 7;
inline constexpr double ReducedRowCycles = 30;
/// Of each step of a division or a root.
inline constexpr double IterationCycles = 15;
/// What the core takes to queue a descriptor, or to wait for one.
inline constexpr double IssueCycles = 16;

} // namespace hilt::device
