// The DMA channels of one tile.
#include "../../include/Units.h"

using namespace suite;

constexpr uint32_t Slot = 320;
HILT_LOCAL uint8_t sources[NumDmaChannels][Slot], copies[NumDmaChannels][Slot];
HILT_LOCAL uint8_t large[8192];
HILT_GLOBAL uint8_t global[NumDmaChannels][Slot], largeGlobal[sizeof large];

/// All channels at once, at any length and alignment, and with bursts: within
/// the scratchpad, or out to global memory and back.
HILT_CHECK_EACH(runs, 4) {
  if (!isLeader())
    return;
  const bool isGlobal = variant % 2;
  Random random(variant);
  struct {
    uint32_t source, middle, destination, bytes;
  } runs[NumDmaChannels];
  fillBlank(getAddress(copies), sizeof copies);
  uint32_t total = 0;
  for (uint32_t c = 0; c < NumDmaChannels; ++c) {
    runs[c].source = getAddress(sources[c]) + random.below(16);
    runs[c].middle = getAddress(global[c]) + random.below(16);
    runs[c].destination = getAddress(copies[c]) + 1 + random.below(16);
    runs[c].bytes = c == variant ? 0 : 1 + random.below(c % 2 ? 24 : Slot - 20);
    fillPattern(runs[c].source, runs[c].bytes, c);
    total += runs[c].bytes;
  }

  for (uint32_t c = 0; c < NumDmaChannels; ++c) {
    const auto [source, middle, destination, bytes] = runs[c];
    copy(source, isGlobal ? middle : destination, bytes,
         {.channel = c,
          .doneEvent = 1 + c,
          .arrivalEvent = isGlobal ? 0 : 11 + c,
          .burst = variant < 2 ? 0 : random.below(70)});
  }
  for (uint32_t c = 0; c < NumDmaChannels && isGlobal; ++c) {
    wait(1 + c, 1);
    copy(runs[c].middle, runs[c].destination, runs[c].bytes,
         {.channel = c,
          .doneEvent = 1 + c,
          .arrivalEvent = 11 + c,
          .burst = variant < 2 ? 0 : random.below(70)});
  }
  for (uint32_t c = 0; c < NumDmaChannels; ++c) {
    const auto [source, middle, destination, bytes] = runs[c];
    wait(11 + c, bytes);
    expectPattern(destination, bytes, c);
    wait(1 + c, 1);
    for (uint32_t i = 0; i < bytes; ++i)
      memoryAt<uint8_t>(destination + i) = Blank;
  }
  expectBlank(getAddress(copies), sizeof copies);
  expectCounter(DmaRuns, (1 + isGlobal) * NumDmaChannels);
  expectCounter(DmaBytes, (1 + isGlobal) * total);
  expectCounter(GlobalBytes, 2 * isGlobal * total);
}

/// A fence, or an event, means that the last byte has arrived.
HILT_CHECK_EACH(completion, 2 * NumDmaChannels) {
  if (!isLeader())
    return;
  const uint32_t channel = variant / 2, last = sizeof large - 4;
  auto move = [&](uint32_t from, uint32_t to) {
    copy(from, to, sizeof large, {.channel = channel, .doneEvent = 3});
    if (variant % 2)
      wait(3, 1);
    else
      fence(1 << (FenceDma + channel));
  };
  memoryAt<uint32_t>(getAddress(large) + last) = 41 + variant;
  move(getAddress(large), getAddress(largeGlobal));
  memoryAt<uint32_t>(getAddress(large) + last) = 0;
  move(getAddress(largeGlobal), getAddress(large));
  expectEqual(memoryAt<uint32_t>(getAddress(large) + last), 41 + variant);
}

/// More runs than a queue holds, and than may be unanswered, arrive in order.
HILT_CHECK(order) {
  constexpr uint32_t Runs = 80;
  if (!isLeader())
    return;
  const uint32_t source = getAddress(large);
  fillPattern(source, 2 * Runs + 200, 1);
  for (uint32_t i = 0; i < Runs; ++i)
    copy(source + 2 * i, getAddress(global) + i, i < 10 ? 200 : 2,
         {.channel = 2});
  fence();
  copy(getAddress(global), getAddress(copies), Runs);
  fence();
  for (uint32_t i = 0; i < Runs; ++i)
    expectEqual(memoryAt<uint8_t>(getAddress(copies) + i),
                getPattern(1, 2 * i));
}

HILT_CHECK_EACH(refusedDescriptor, 12) {
  if (!isLeader())
    return;
  const uint32_t here = getAddress(large), far = getAddress(global);
  const uint32_t end = GlobalBase + getStrap(StrapGlobalBytes);
  const TileRange mesh = getMesh();
  // The last bytes can be read.
  copy(end - 8, here, 8);
  fence();
  expectTrap("the DMA was given a descriptor");
  switch (variant) {
  case 0:
    return copy(here, here, 8, {.reserved = 1});
  case 1:
    return copy(far, far + 8, 8);
  case 2:
    return copy(end - 8, here, 9);
  case 3:
    return copy(here, end - 8, 9);
  case 4:
    return send({}, far, here, 8);
  case 5:
    return send({}, here, far, 8);
  case 6:
    return send({.xLast = mesh.xLast + 1U}, here, here, 8);
  case 7:
    return send({.yLast = mesh.yLast + 1U}, here, here, 8);
  case 8:
    return send({.xFirst = 1}, here, here, 8);
  case 9:
    return send({.yFirst = 1}, here, here, 8);
  case 10:
    return copy(end + 64, here, 1);
  default:
    // A stream has one consumer.
    return send(Tile::getCount() > 1 ? mesh : TileRange{.xFirst = 1}, here,
                stream(0), 8);
  }
}
