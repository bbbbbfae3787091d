// Flits, and the far end of a link, for the benches of the network.
#pragma once

#include "compiler/Target/Flit.h"
#include "tests/rtl/units/Bench.h"

#include <gtest/gtest.h>

#include <optional>

namespace hilt::test {

/// As on a link of 16 bytes.
struct Flit {
  flit::FlitRoute route;
  flit::FlitOperands operands;
  std::array<uint8_t, 16> data{};

  unsigned getChannel() const { return route.kind >= flit::FlitReadData; }
  bool operator==(const Flit &other) const {
    return std::memcmp(this, &other, sizeof(Flit)) == 0;
  }
};

template <typename Port>
uint8_t *getFlit(Port &flits, size_t index) {
  return bytesOf(flits) + index * sizeof(Flit);
}

/// Sends against credits and returns credits, both after random delays.
class LinkPartner {
public:
  void send(const Flit &flit) { unsent[flit.getChannel()].push_back(flit); }
  bool hasSentAll() const { return unsent[0].empty() && unsent[1].empty(); }

  /// Takes what the unit drives, and drives the link for a cycle.
  std::optional<Flit> exchange(const uint8_t *controlIn, const uint8_t *flitIn,
                               uint8_t *controlOut, uint8_t *flitOut,
                               Random &random) {
    flit::LinkControl out;
    auto in = std::bit_cast<flit::LinkControl>(*controlIn);
    for (unsigned channel = 0; channel < flit::NumChannels; ++channel) {
      credits[channel] += in.credit >> channel & 1;
      if (owed[channel] && drains[channel] && (eager || random.oneIn(2))) {
        --owed[channel];
        out.credit |= 1 << channel;
      }
    }
    unsigned channel = eager ? unsent[0].empty() : random.below(2);
    if (credits[channel] && !unsent[channel].empty()) {
      --credits[channel];
      out.valid = 1 << channel;
      std::memcpy(flitOut, &unsent[channel].front(), sizeof(Flit));
      unsent[channel].pop_front();
    }
    *controlOut = std::bit_cast<uint8_t>(out);

    if (!in.valid)
      return std::nullopt;
    Flit received;
    std::memcpy(bytesOf(received), flitIn, sizeof(Flit));
    EXPECT_LE(++owed[received.getChannel()], flit::LinkBufferDepth);
    return received;
  }

  /// Whether it frees the buffers of each virtual channel at all.
  std::array<bool, flit::NumChannels> drains{true, true};
  /// Whether it never delays.
  bool eager = false;

private:
  std::array<std::deque<Flit>, flit::NumChannels> unsent;
  std::array<unsigned, flit::NumChannels> credits{flit::LinkBufferDepth,
                                                  flit::LinkBufferDepth};
  std::array<unsigned, flit::NumChannels> owed{};
};

} // namespace hilt::test
