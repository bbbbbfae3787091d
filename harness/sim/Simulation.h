// Runs a program on a Verilator model of a mesh.
#pragma once

#include "compiler/Support/Status.h"
#include "compiler/Target/Config.h"
#include "harness/sim/Counters.h"
#include "harness/sim/Model.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hilt {

/// Bytes that every tile holds, in its instruction memory or its scratchpad,
/// when it leaves reset. Segments are given in order of address.
struct TileSegment {
  uint32_t address = 0;
  llvm::ArrayRef<uint8_t> bytes;
};

struct SimulationOptions {
  uint64_t maxCycles = 0;
  /// Injects stalls and randomises the initial state, which is otherwise all
  /// ones: a NaN in either float type.
  std::optional<uint64_t> stallSeed;
  bool perTile = false;
  /// The most that a right program writes to global memory. A run within that
  /// is getting on, so it has `maxCycles` again after any such stretch in which
  /// it wrote.
  uint64_t usefulWriteBytes = 0;
};

struct SimulationResult {
  /// Pass, if every tile halted; or else Deadlock, Timeout or Trap.
  Status status = Status::Pass;
  /// Where and why the run stopped, unless it passed.
  std::string message;
  /// The value of a trap that the program raised by halting with it.
  std::optional<uint32_t> haltCode;
  /// After a deadlock, the tags of the streams that are full on some tile.
  std::set<unsigned> fullStreams;
  uint64_t cycles = 0;
  /// The cycles in which a tile was awake, summed over the tiles.
  uint64_t activeTileCycles = 0;
  /// Summed over the tiles.
  Counters counters;
  /// Row by row. Empty unless SimulationOptions::perTile is set.
  std::vector<TileCounters> tiles;
};

/// `globalMemory` starts at regmap::GlobalBase; a tile that reaches past its
/// end traps. `model` must have been loaded for `config`.
llvm::Expected<SimulationResult>
simulate(const Model &model, const Config &config,
         llvm::ArrayRef<TileSegment> segments,
         llvm::MutableArrayRef<uint8_t> globalMemory,
         const SimulationOptions &options);

} // namespace hilt
