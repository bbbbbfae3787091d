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

/// The ports of one instance, as docs/own-rtl/tile.md describes them. Arrays
/// have an entry for each tile of the instance.
struct HiltPorts {
  uint8_t *resetN;
  uint32_t *straps;

  uint8_t *load;
  uint32_t *loadAddress;
  uint64_t *loadData;

  /// The routers' links and the neighbour links, of which a mesh shows none.
  HiltLinks networks[2];

  uint8_t *stall;
  /// A mesh need not have this port.
  uint64_t *skipped;
  const uint8_t *status;
  uint8_t *probeAddress;
  const uint64_t *probe;

  /// Every register, memory and wire: HiltModel::instanceBytes in all.
  const uint8_t *state;
};

struct HiltModel {
  size_t instanceBytes;
  /// Whether the RTL draws random numbers or has dynamic data, so that
  /// HiltPorts::state is not all that decides what it does.
  bool hasHiddenState;
  /// The state starts as all ones if `seed` is 0, and otherwise as random.
  void *(*create)(const char *name, int seed, HiltPorts *ports);
  void (*destroy)(void *instance);

  /// These three give null, or else why the RTL ended the simulation, in text
  /// that lasts as long as the instance. Threads may clock distinct instances.
  ///
  /// Lowers the clock and raises it.
  const char *(*tick)(void *instance);
  const char *(*lowerClock)(void *instance);
  /// Brings the outputs up to date with the inputs, without an edge.
  const char *(*settle)(void *instance);

  /// Null unless the model was built for waves. Only `scopes` are recorded, if
  /// there are any.
  void *(*openWaves)(const char *path, void *const *instances,
                     size_t numInstances, const char *const *scopes,
                     size_t numScopes);
  void (*dumpWaves)(void *waves, uint64_t time);
  void (*closeWaves)(void *waves);

  /// Null unless the model was built to count its branches.
  void (*writeProfile)(const char *path);
};

/// The one symbol that a model exports.
[[gnu::visibility("default")]] extern const HiltModel HiltModelTable;

/// Receives all that the RTL and Verilator's runtime print.
[[gnu::format(printf, 1, 2)]] int hiltPrint(const char *format, ...);
}
