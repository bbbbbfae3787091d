// What the benches of the tile's units share: a clock, the core's stores to
// registers, and a plain model of local memory.
#pragma once

#include "tests/rtl/Descriptors.h"

#include <verilated.h>

#include <cstring>
#include <deque>
#include <random>
#include <span>

namespace hilt::test {

/// An unpacked port is an array under Verilator 5.006, and later a class that
/// is no range.
template <typename Port>
auto getElements(Port &port) {
  return std::span(&port[0], sizeof port / sizeof port[0]);
}

using Bytes = std::vector<uint8_t>;

class Random {
public:
  explicit Random(uint32_t seed) : engine(seed) {}

  uint32_t below(size_t limit) { return engine() % limit; }
  uint32_t between(uint32_t low, uint32_t high) {
    return low + below(high - low + 1);
  }
  bool oneIn(uint32_t n) { return below(n) == 0; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  Bytes bytes(size_t count) {
    Bytes result(count);
    for (uint8_t &byte : result)
      byte = engine();
    return result;
  }

private:
  std::mt19937 engine;
};

/// A verilated unit whose state starts as random.
template <typename Rtl>
class Clocked : public Rtl {
public:
  Clocked() : Rtl(getContext()) {}

  /// Inputs must be idle by now.
  void reset() {
    this->rst_ni = 0;
    tick();
    tick();
    this->rst_ni = 1;
    this->eval();
  }

  void tick() {
    this->clk_i = 0;
    this->eval();
    this->clk_i = 1;
    this->eval();
  }

private:
  static VerilatedContext *getContext() {
    VerilatedContext *context = Verilated::defaultContextp();
    context->randReset(2);
    context->randSeed(1);
    return context;
  }
};

/// The bytes of a port, lowest first.
template <typename Port>
uint8_t *bytesOf(Port &port) {
  return reinterpret_cast<uint8_t *>(&port);
}

/// tile_pkg::access_t.
struct Access {
  uint64_t address : 32 = 0;
  uint64_t bytes : 10 = 0;
  uint64_t valid : 1 = 0;
  uint64_t padding : 21 = 0;
};
inline Access toAccess(uint64_t bits) { return std::bit_cast<Access>(bits); }

/// tile_pkg::event_t.
struct Event {
  uint64_t amount : 32 = 0;
  uint64_t id : 32 = 0;
};

/// tile_pkg::position_t.
constexpr uint16_t toPosition(uint32_t x, uint32_t y) { return y << 6 | x; }

/// tile_pkg::reg_answer_e.
enum Answer : uint8_t { Ignored, Accepted, Blocked, Refused };

/// Plays the core: holds each store until the unit accepts it.
class RegisterDriver {
public:
  void add(const RegisterWrites &writes) {
    pending.insert(pending.end(), writes.begin(), writes.end());
  }
  bool isDone() const { return pending.empty(); }

  /// Offers the next store for this cycle, and returns the unit's answer.
  template <typename Rtl>
  Answer drive(Rtl &rtl) {
    rtl.reg_i = pending.empty()
                    ? 0
                    : 1ULL << 44 | uint64_t{pending.front().offset} << 32 |
                          pending.front().value;
    rtl.eval();
    auto answer = static_cast<Answer>(rtl.reg_answer_o);
    if (answer == Accepted)
      pending.pop_front();
    return answer;
  }

private:
  std::deque<RegisterWrite> pending;
};

/// A scratchpad, and streams of unlimited capacity.
struct MemoryModel {
  static bool isStream(uint32_t address) {
    return address >= regmap::StreamBase && address < regmap::GlobalBase;
  }
  std::deque<uint8_t> &getStream(uint32_t address) {
    return streams.at((address - regmap::StreamBase) / regmap::StreamSpacing);
  }

  void read(uint32_t address, size_t count, void *data) {
    for (size_t i = 0; i < count; ++i) {
      uint8_t &byte = static_cast<uint8_t *>(data)[i];
      if (isStream(address)) {
        byte = getStream(address).at(0);
        getStream(address).pop_front();
      } else {
        byte = scratchpad.at(address - regmap::SpmBase + i);
      }
    }
  }

  void write(uint32_t address, size_t count, const void *data) {
    for (size_t i = 0; i < count; ++i) {
      uint8_t byte = static_cast<const uint8_t *>(data)[i];
      if (isStream(address))
        getStream(address).push_back(byte);
      else
        scratchpad.at(address - regmap::SpmBase + i) = byte;
    }
  }

  bool operator==(const MemoryModel &) const = default;

  Bytes scratchpad;
  std::array<std::deque<uint8_t>, regmap::NumStreams> streams{};
};

} // namespace hilt::test
