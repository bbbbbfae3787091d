// Runs a program on a Verilator model of a mesh.
#pragma once

#include "compiler/Support/Status.h"
#include "compiler/Target/Config.h"
#include "harness/sim/Counters.h"
#include "harness/sim/Model.h"
#include "harness/sim/Watch.h"

#include "llvm/ADT/ArrayRef.h"

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hilt {

class Mesh;

/// Bytes that every tile holds, in its instruction memory or its scratchpad,
/// when it leaves reset. Segments are given in order of address.
struct TileSegment {
  uint32_t address = 0;
  llvm::ArrayRef<uint8_t> bytes;
};

/// What one flit wrote to global memory.
struct GlobalWrite {
  uint32_t address = 0;
  uint32_t bytes = 0;
  TilePosition tile;
  uint64_t cycle = 0;
  /// Rather than from the DMA.
  bool isFromCore = false;
};

/// The program's own words for what the RTL knows by numbers.
struct ProgramNames {
  /// `prefix` and the place, or nothing.
  std::string locateAfter(llvm::StringRef prefix, uint32_t pc) const {
    const std::string place = locate ? locate(pc) : "";
    return place.empty() ? "" : prefix.str() + place;
  }

  /// Those with the tags 1, 2 and so on.
  std::vector<std::string> streams;
  /// Where an instruction comes from, or nothing. Called only after a failure.
  std::function<std::string(uint32_t pc)> locate;
};

struct SimulationOptions {
  uint64_t maxCycles = 0;
  /// Injects stalls and randomises the initial state, which is otherwise all
  /// ones: a NaN in either float type.
  std::optional<uint64_t> stallSeed;

  /// The most that a right program writes to global memory. A run within that
  /// is getting on, so it has `maxCycles` again after any such stretch in which
  /// it wrote.
  uint64_t usefulWriteBytes = 0;
  /// They share the tiles of a strapped mesh, and change no result. With 0
  /// their number follows the size of the mesh.
  unsigned threads = 1;
  Watch watch;
  ProgramNames names;
  /// Sees every write. An objection ends the run as a mismatch.
  std::function<std::optional<std::string>(const GlobalWrite &)> checkWrite;
  /// Is shown the mesh before it goes.
  std::function<void(Mesh &)> inspect;
};

struct SimulationResult {
  /// Pass, if every tile halted; or else Deadlock, Timeout, Trap or Mismatch.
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
  /// The most that one link of global memory carried in one direction.
  uint64_t busiestLinkBytes = 0;
  /// Summed over the tiles.
  Counters counters;
  /// Row by row.
  std::vector<TileCounters> tiles;
};

/// The straps of tile (0, 0).
llvm::SmallVector<uint32_t> getStraps(const Config &config, size_t globalBytes);

/// `globalMemory` starts at regmap::GlobalBase; a tile that reaches past its
/// end traps. `model` must have been loaded for `config`, and for waves if
/// those are asked for.
llvm::Expected<SimulationResult>
simulate(const Model &model, const Config &config,
         llvm::ArrayRef<TileSegment> segments,
         llvm::MutableArrayRef<uint8_t> globalMemory,
         const SimulationOptions &options);

} // namespace hilt
