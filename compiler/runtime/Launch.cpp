#include "compiler/runtime/Launch.h"

#include "compiler/runtime/Registers.h"

using namespace hilt::regmap;
using namespace hilt::runtime;

namespace {

/// What tile (0, 0) tells the others. A null body ends the kernel.
struct Order {
  LaunchBody body;
  TileRange tiles;
} order;

constexpr TileRange Leader{};

void send(TileRange tiles, uint32_t bytes, DmaControl control) {
  control.remote = 1;
  at(RegDmaPeers) = __builtin_bit_cast(uint32_t, tiles);
  at(RegDmaBytes) = bytes;
  command(RegDmaStart, __builtin_bit_cast(uint32_t, control));
}

/// Copies to the same address on each tile. Copies arrive in order.
void broadcast(TileRange tiles, const void *data, uint32_t bytes,
               uint32_t arrivalEvent) {
  at(RegDmaSource) = reinterpret_cast<uintptr_t>(data);
  at(RegDmaDestination) = reinterpret_cast<uintptr_t>(data);
  send(tiles, bytes, {.arrivalEvent = arrivalEvent});
}

/// Reports that this tile is idle. The leader returns once all have.
void join() {
  fence();
  send(Leader, 1, {.arrivalEvent = JoinEvent, .signal = 1});
  if (isLeader())
    wait(JoinEvent, (order.tiles.xLast + 1) * (order.tiles.yLast + 1));
}

/// Waits for an order and carries it out, unless it ends the kernel.
bool serve() {
  wait(WakeEvent, sizeof(Order));
  if (!order.body)
    return false;
  order.body(at(RegTileX), at(RegTileY));
  join();
  return true;
}

/// The leader takes its own orders like any other tile.
void give(Order next) {
  order = next;
  broadcast(next.tiles, &order, sizeof(Order), WakeEvent);
  serve();
}

} // namespace

void hilt_run_tile(void (*entry)()) {
  if (!isLeader()) {
    while (serve()) {
    }
    return;
  }
  entry();
  give({nullptr, hilt_mesh});
}

void hilt_launch(LaunchBody body, const void *captures, uint32_t bytes,
                 uint32_t columns, uint32_t rows) {
  TileRange tiles{.xLast = columns - 1, .yLast = rows - 1};
  fence();
  if (bytes != 0)
    broadcast(tiles, captures, bytes, /*arrivalEvent=*/0);
  give({body, tiles});
}

void hilt_barrier() {
  join();
  if (isLeader())
    send(order.tiles, 1, {.arrivalEvent = WakeEvent, .signal = 1});
  wait(WakeEvent, 1);
}
