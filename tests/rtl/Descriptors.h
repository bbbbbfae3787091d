// Descriptors as the stores to registers that queue them, for benches and for
// test programs alike.
#pragma once

#include "compiler/Target/RegisterMap.h"

#include <array>
#include <bit>
#include <vector>

namespace hilt::test {

struct RegisterWrite {
  uint32_t offset;
  uint32_t value;
};
using RegisterWrites = std::vector<RegisterWrite>;

template <typename Bits>
uint32_t toWord(Bits bits) {
  return std::bit_cast<uint32_t>(bits);
}

constexpr uint32_t getStreamAddress(uint32_t stream) {
  return regmap::StreamBase + stream * regmap::StreamSpacing;
}

inline RegisterWrites waitFor(uint32_t event, uint32_t count) {
  return {{regmap::RegWait + 4 * event, count}};
}

inline RegisterWrites fenceAll() { return {{regmap::RegFence, UINT32_MAX}}; }

struct DmaRun {
  uint32_t source = 0;
  uint32_t destination = 0;
  uint32_t bytes = 0;
  regmap::TileRange peers{};
  regmap::DmaControl control{};

  operator RegisterWrites() const {
    return {{regmap::RegDmaSource, source},
            {regmap::RegDmaDestination, destination},
            {regmap::RegDmaBytes, bytes},
            {regmap::RegDmaPeers, toWord(peers)},
            {regmap::RegDmaStart, toWord(control)}};
  }
};

struct StreamOpen {
  uint32_t capacity = 0;
  uint32_t backing = 0;
  uint32_t bytes = 0;
  regmap::StreamControl control{};

  operator RegisterWrites() const {
    return {{regmap::RegStreamCapacity, capacity},
            {regmap::RegStreamBacking, backing},
            {regmap::RegStreamBytes, bytes},
            {regmap::RegStreamOpen, toWord(control)}};
  }
};

struct CrossbarJob {
  uint32_t source = 0;
  uint32_t sourceStride = 0;
  uint32_t destination = 0;
  uint32_t destinationStride = 0;
  uint32_t count = 0;
  regmap::CrossbarControl control{};

  operator RegisterWrites() const {
    return {{regmap::RegCrossbarSource, source},
            {regmap::RegCrossbarSourceStride, sourceStride},
            {regmap::RegCrossbarDestination, destination},
            {regmap::RegCrossbarDestinationStride, destinationStride},
            {regmap::RegCrossbarCount, count},
            {regmap::RegCrossbarStart, toWord(control)}};
  }
};

struct VectorJob {
  using Loops = std::array<uint32_t, regmap::NumVectorLoops>;

  struct Operand {
    regmap::OperandMode mode{};
    uint32_t base = 0;
    Loops strides{};
  };

  static Operand inMemory(uint32_t base, Loops strides,
                          regmap::Element element = regmap::Element32) {
    return {{.kind = regmap::KindMemory, .element = element}, base, strides};
  }
  static Operand scalar(uint64_t bits) {
    return {.base = static_cast<uint32_t>(bits),
            .strides = {static_cast<uint32_t>(bits >> 32)}};
  }

  std::array<Operand, 4> operands;
  Loops counts{1, 1, 1};
  regmap::VectorControl control{};

  operator RegisterWrites() const {
    RegisterWrites writes;
    auto append = [&](uint32_t value) {
      auto offset = static_cast<uint32_t>(4 * writes.size());
      writes.push_back({regmap::RegVectorOperands + offset, value});
    };
    std::array<regmap::OperandMode, 4> modes;
    for (size_t i = 0; i < operands.size(); ++i) {
      modes[i] = operands[i].mode;
      append(operands[i].base);
      for (uint32_t stride : operands[i].strides)
        append(stride);
    }
    for (uint32_t count : counts)
      append(count);
    append(toWord(modes));
    append(toWord(control));
    return writes;
  }
};

} // namespace hilt::test
