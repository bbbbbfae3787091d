// The C interface of a verilated model, whose top is a tile or a flat mesh.
// hilt and every model are compiled with this file.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

struct HiltLinks {
  size_t count;
  size_t flitBytes;
  uint8_t *controlIn;
  uint8_t *flitsIn;
  const uint8_t *controlOut;
  const uint8_t *flitsOut;
};

/// The ports of one instance, as rtl/tile/tile.sv describes them. Arrays have
/// an entry for each tile of the instance.
struct HiltPorts {
  uint8_t *resetN;
  uint32_t *straps;

  uint8_t *load;
  uint32_t *loadAddress;
  uint64_t *loadData;

  /// The routers' links and the neighbour links, of which a mesh shows none.
  HiltLinks networks[2];

  uint8_t *stall;
  /// Null for a mesh, which is clocked in every cycle.
  uint64_t *skipped;
  const uint8_t *status;
  uint8_t *probeAddress;
  const uint64_t *probe;
};

struct HiltModel {
  /// The memory that an instance takes.
  size_t instanceBytes;
  /// The state starts as all ones if `seed` is 0, and otherwise as random.
  void *(*create)(int seed, HiltPorts *ports);
  void (*destroy)(void *instance);
  /// Makes one rising edge of the clock.
  void (*tick)(void *instance);
  /// Brings the outputs up to date with the inputs, without an edge.
  void (*settle)(void *instance);
};

/// The one symbol that a model exports.
[[gnu::visibility("default")]] extern const HiltModel HiltModelTable;
}
