// Descriptors, buffers and the mesh, as checks use them.
#pragma once

#include "Random.h"
#include "compiler/runtime/Check.h"

namespace suite {

using namespace hilt::check;
using namespace hilt::regmap;
using namespace hilt::runtime;
using namespace hilt::status;

template <typename Fields>
uint32_t toWord(Fields fields) {
  return __builtin_bit_cast(uint32_t, fields);
}

template <typename T>
volatile T &memoryAt(uint32_t address) {
  return *reinterpret_cast<volatile T *>(address);
}

/// For a loop over a few values, since the core has no standard library.
template <typename T, typename... More>
auto each(T first, More... more) {
  struct List {
    const T *begin() const { return values; }
    const T *end() const { return values + 1 + sizeof...(More); }

    T values[1 + sizeof...(More)];
  };
  return List{{first, more...}};
}

constexpr uint32_t stream(uint32_t number) {
  return StreamBase + number * StreamSpacing;
}
constexpr uint32_t least(uint32_t a, uint32_t b) { return a < b ? a : b; }
constexpr uint32_t divideUp(uint32_t a, uint32_t b) { return (a + b - 1) / b; }

struct Tile {
  static Tile here() { return {at(RegTileX), at(RegTileY)}; }
  static uint32_t getCount() {
    return getStrap(StrapMeshCols) * getStrap(StrapMeshRows);
  }
  /// They are numbered along the rows.
  static Tile get(uint32_t number) {
    return {number % getStrap(StrapMeshCols), number / getStrap(StrapMeshCols)};
  }
  uint32_t getNumber() const { return y * getStrap(StrapMeshCols) + x; }
  TileRange alone() const { return {x, y, x, y}; }

  uint32_t x;
  uint32_t y;
};

inline TileRange getMesh() {
  return {0, 0, getStrap(StrapMeshCols) - 1, getStrap(StrapMeshRows) - 1};
}

inline void copy(uint32_t source, uint32_t destination, uint32_t bytes,
                 DmaControl control = {}) {
  at(RegDmaSource) = source;
  at(RegDmaDestination) = destination;
  at(RegDmaBytes) = bytes;
  command(RegDmaStart, toWord(control));
}

inline void send(TileRange peers, uint32_t source, uint32_t destination,
                 uint32_t bytes, DmaControl control = {}) {
  control.remote = 1;
  at(RegDmaPeers) = toWord(peers);
  copy(source, destination, bytes, control);
}

/// Returns once every tile has called it as often, with idle units.
inline void barrier() {
  constexpr uint32_t Event = NumEvents - 1;
  fence();
  send(getMesh(), 0, 0, 1, {.channel = 7, .arrivalEvent = Event, .signal = 1});
  wait(Event, Tile::getCount());
}

/// In bytes, of a stream that is not backed.
inline uint32_t getFifoBytes() {
  return getStrap(StrapFifoDepth) * getStrap(StrapLanes) * 8;
}

inline void open(StreamControl control, uint32_t capacity, uint32_t credits = 0,
                 uint32_t backing = 0) {
  at(RegStreamCapacity) = capacity;
  at(RegStreamBacking) = backing;
  at(RegStreamBytes) = credits;
  command(RegStreamOpen, toWord(control));
}

struct Operand {
  OperandMode mode;
  uint32_t base = 0;
  uint32_t strides[NumVectorLoops] = {};
};

inline Operand words(uint32_t base) {
  return {{KindMemory, Element32}, base, {4}};
}
inline Operand scalar(uint32_t bits) { return {{KindScalar}, bits}; }

struct VectorJob {
  void start() const {
    uint32_t offset = RegVectorOperands, modes = 0;
    for (uint32_t i = 0; i < 4; ++i) {
      modes |= __builtin_bit_cast(uint8_t, operands[i].mode) << 8 * i;
      at(offset) = operands[i].base;
      for (uint32_t stride : operands[i].strides)
        at(offset += 4) = stride;
      offset += 4;
    }
    for (uint32_t loop = 0; loop < NumVectorLoops; ++loop)
      at(RegVectorCounts + 4 * loop) = counts[loop];
    at(RegVectorModes) = modes;
    command(RegVectorStart, toWord(control));
  }

  VectorControl control;
  /// a, b, c and d.
  Operand operands[4];
  uint32_t counts[NumVectorLoops] = {1, 1, 1};
};

/// d = a + b, on a row of words at the full width.
inline VectorJob addWords(Operand a, Operand b, uint32_t destination,
                          uint32_t count) {
  return {{.op = VecAdd, .dataType = TypeI32, .width = getStrap(StrapLanes)},
          {a, b, {}, words(destination)},
          {count, 1, 1}};
}

struct CrossbarJob {
  void start() const {
    at(RegCrossbarSource) = source;
    at(RegCrossbarSourceStride) = sourceStride;
    at(RegCrossbarDestination) = destination;
    at(RegCrossbarDestinationStride) = destinationStride;
    at(RegCrossbarCount) = count;
    command(RegCrossbarStart, toWord(control));
  }

  CrossbarControl control;
  uint32_t count = 0;
  uint32_t source = 0;
  uint32_t sourceStride = 0;
  uint32_t destination = 0;
  uint32_t destinationStride = 0;
};

/// Byte `index` of the data that `key` stands for.
inline uint8_t getPattern(uint32_t key, uint32_t index) {
  return (index + 97 * key + 1) * 0x9e3779b1U >> 21;
}

inline void fillPattern(uint32_t address, uint32_t bytes, uint32_t key) {
  for (uint32_t i = 0; i < bytes; ++i)
    memoryAt<uint8_t>(address + i) = getPattern(key, i);
}

inline void expectPattern(uint32_t address, uint32_t bytes, uint32_t key,
                          uint32_t line = __builtin_LINE()) {
  for (uint32_t i = 0; i < bytes; ++i)
    expectEqual(memoryAt<uint8_t>(address + i), getPattern(key, i), line);
}

/// What stands in memory that is to stay as it is.
inline constexpr uint8_t Blank = 0xa5;

/// These two take whole words.
inline void fillBlank(uint32_t address, uint32_t bytes) {
  for (uint32_t end = address + bytes; address < end; address += 4)
    memoryAt<uint32_t>(address) = Blank * 0x01010101U;
}
inline void expectBlank(uint32_t address, uint32_t bytes,
                        uint32_t line = __builtin_LINE()) {
  for (uint32_t end = address + bytes; address < end; address += 4)
    expectEqual(memoryAt<uint32_t>(address), Blank * 0x01010101U, line);
}

/// Spends about that many cycles.
inline void idle(uint32_t cycles) {
  for (uint32_t turns = cycles / 4; turns > 0; --turns)
    asm volatile("nop");
}

} // namespace suite
