// Reads counters, traps and causes of stall from the tiles, for people.
#pragma once

#include "harness/sim/Mesh.h"

namespace hilt {

/// The key in Counters of a status::Counter.
std::string nameCounter(unsigned counter);

/// Every counter of every tile, after a run of `cycles`.
std::vector<TileCounters> readCounters(Mesh &mesh, uint64_t cycles);

/// Why the RTL stopped, or the first tile that trapped did. Sets the halt code.
std::string describeTrap(Mesh &mesh, const ProgramNames &names,
                         SimulationResult &result);

/// The tags of the streams that have one, and no room on some tile.
std::set<unsigned> findFullStreams(Mesh &mesh);

/// A line for each of the first tiles that have not halted, with what holds it.
std::string describeWaits(Mesh &mesh, const ProgramNames &names);

} // namespace hilt
