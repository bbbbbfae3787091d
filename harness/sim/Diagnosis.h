// Reads counters, traps and causes of stall from the tiles, for people.
#pragma once

#include "harness/sim/Mesh.h"

namespace hilt {

/// Every counter of one tile, after a run of `cycles`.
Counters readCounters(Mesh &mesh, unsigned tile, uint64_t cycles);

/// The same, summed over the tiles.
Counters sumCounters(Mesh &mesh, MeshShape shape, uint64_t cycles);

/// Sets the message and the halt code from the first tile that trapped.
void describeTrap(Mesh &mesh, MeshShape shape, SimulationResult &result);

/// The tags of the streams that have one, and no room on some tile.
std::set<unsigned> findFullStreams(Mesh &mesh, MeshShape shape);

/// A line for each of the first tiles that have not halted, with what holds it.
std::string describeWaits(Mesh &mesh, MeshShape shape);

} // namespace hilt
