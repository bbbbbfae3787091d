// Which part of a run is recorded, and where.
#pragma once

#include "compiler/Target/Parameter.h"

#include "llvm/Support/FormatVariadic.h"

#include <string>
#include <vector>

namespace hilt {

struct TilePosition {
  static TilePosition get(unsigned tile, MeshShape shape) {
    return {tile % shape.columns, tile / shape.columns};
  }
  /// Tiles are numbered along the rows.
  unsigned getNumber(MeshShape shape) const { return y * shape.columns + x; }
  /// "tile (1, 0)".
  std::string getName() const { return llvm::formatv("tile ({0}, {1})", x, y); }

  unsigned x = 0;
  unsigned y = 0;
};

struct Watch {
  bool isOn() const { return !wavesFile.empty() || !traceFile.empty(); }
  bool covers(uint64_t cycle) const {
    return firstCycle <= cycle && cycle <= lastCycle;
  }
  /// In order, each once. One outside the mesh is Status::Invalid.
  llvm::Expected<std::vector<unsigned>> getTiles(MeshShape shape) const;

  /// Receives every signal, as FST, unless empty.
  std::string wavesFile;
  /// Receives what each unit does, in Chrome's trace format, unless empty.
  std::string traceFile;
  /// None stands for all.
  std::vector<TilePosition> tiles;
  uint64_t firstCycle = 0;
  uint64_t lastCycle = UINT64_MAX;
};

} // namespace hilt
