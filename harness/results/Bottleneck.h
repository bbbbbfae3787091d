// What limits a run, judged from its counters.
#pragma once

#include "compiler/Target/Config.h"
#include "harness/sim/Counters.h"

namespace hilt {

struct Bottleneck {
  /// `tiles` must not be empty. `linkBytes` is as in SimulationResult.
  static Bottleneck find(const Config &config, uint64_t cycles,
                         llvm::ArrayRef<TileCounters> tiles,
                         uint64_t linkBytes);

  /// The busiest resource, as "vector_unit"; or "latency" if none is busy for
  /// half of the cycles.
  std::string resource;
  /// The busiest one's share of the cycles.
  double utilization = 0;
  /// For people.
  std::string description;
};

/// The mesh's `columns` and `rows`, and for `core`, `vector` and `crossbar` the
/// percentage of the cycles in which that unit of each tile worked, row by row.
/// A unit that never did is left out.
llvm::json::Object describeActivity(MeshShape mesh, uint64_t cycles,
                                    llvm::ArrayRef<TileCounters> tiles);

/// The counters of cycles in which something waited.
Counters getStalls(const Counters &counters);

} // namespace hilt
