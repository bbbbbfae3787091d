// What each unit does when, in the JSON trace format that Perfetto opens.
#pragma once

#include "harness/sim/Mesh.h"

#include "llvm/Support/JSON.h"

namespace hilt {

/// A tile is a process, each of its units a thread, and a cycle a microsecond.
class Timeline {
public:
  Timeline(Mesh &mesh, llvm::ArrayRef<unsigned> numbers, llvm::raw_ostream &os);

  /// Before the edge that ends `cycle`.
  void sample(uint64_t cycle);
  /// Ends the slices after the last cycle that was sampled, and the file.
  void finish();

private:
  /// A bit of ProbeWaits, or one of two that the core's state adds to them.
  struct Activity {
    unsigned bit;
    unsigned track;
    std::string name;
  };

  struct Tile {
    unsigned number;
    uint64_t bits = 0;
    /// By activity.
    std::vector<uint64_t> since;
    uint64_t namedTracks = 0;
    bool wasAsleep = false;
  };

  void addTrack(llvm::StringRef name,
                llvm::ArrayRef<std::pair<unsigned, llvm::StringRef>> states);
  void update(Tile &tile, uint64_t bits, uint64_t cycle);
  void writeName(llvm::StringRef kind, const Tile &tile, unsigned track,
                 llvm::StringRef name);

  Mesh &mesh;
  llvm::json::OStream json;
  std::vector<std::string> tracks;
  std::vector<Activity> activities;
  std::vector<Tile> tiles;
  uint64_t endCycle = 0;
};

} // namespace hilt
