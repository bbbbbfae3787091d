// Builds a launch whose tiles share out independent tasks.
#pragma once

#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Utils/Index.h"

#include <functional>

namespace hilt::offload {

/// The DMA channels that read and write global memory.
inline constexpr unsigned LoadChannel = 0;
inline constexpr unsigned StoreChannel = 1;

/// The units that load a box, compute on it and store it.
inline device::UnitSet getBoxUnits() {
  return device::UnitSet::channel(LoadChannel) |
         device::UnitSet::channel(StoreChannel) | device::UnitSet::vector();
}

class LaunchBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using Body = llvm::function_ref<void(Index)>;
  using Stage = std::function<void(Index)>;

  /// Starts a launch before `op`, and stands inside it.
  explicit LaunchBuilder(mlir::Operation *op);

  /// Widens the launch to at least `count` tiles. It takes whole columns of the
  /// mesh first, since each row has its own link to global memory.
  void useTiles(int64_t count, int64_t meshRows);
  void useRectangle(int64_t columns, int64_t rows);
  Index getX() { return {*this, launch.getX()}; }
  Index getY() { return {*this, launch.getY()}; }
  device::LaunchOp getLaunch() const { return launch; }
  /// This tile's number. The next five need the tiles to have been chosen.
  Index getTile();
  int64_t getNumTiles() {
    return int64_t{launch.getColumns()} * launch.getRows();
  }
  /// As the peers of a copy: the tile that has a number, and all of them.
  mlir::Value getTileAt(Index number);
  mlir::Value getAllTiles();
  /// Deals the numbers below `count` out to the tiles in turn.
  void forEachTask(Index count, Body body);

  void forRange(Index first, Index end, Body body, int64_t step = 1);
  void forEach(Index count, Body body) { forRange({*this, 0}, count, body); }
  void when(mlir::Value condition, llvm::function_ref<void()> then,
            llvm::function_ref<void()> otherwise = nullptr);
  /// Passes `count` items through `stages` in lock step: while an item is in
  /// one stage, its successor is in the one before, and `units` are fenced
  /// between steps. Two buffers between neighbouring stages are thus enough.
  /// Unless they are `overlapped`, each stage is a step, and one is enough.
  void pipeline(Index count, llvm::ArrayRef<Stage> stages,
                device::UnitSet units, bool overlapped = true);
  void fence(device::UnitSet units) { device::FenceOp::create(*this, units); }

private:
  device::LaunchOp launch;
};

} // namespace hilt::offload
