// Stream FIFOs, their credits, and the neighbour links that carry them.
#include "../../include/Units.h"

using namespace suite;

constexpr uint32_t Bytes = 1000;
HILT_LOCAL uint8_t source[Bytes], received[NumStreams][1024],
    rings[NumStreams][512];
HILT_GLOBAL uint8_t global[2][Bytes];

/// Every stream at once, filled to its capacity, and round its ring a few
/// times.
HILT_CHECK_EACH(allAtOnce, 2) {
  uint32_t capacities[NumStreams], pushes = 0;
  for (uint32_t s = 0; s < NumStreams; ++s) {
    capacities[s] = variant ? 8 + 36 * s : least(getFifoBytes(), 8 + 100 * s);
    open({.stream = s}, capacities[s], 0, variant ? getAddress(rings[s]) : 0);
  }
  for (uint32_t round = 0; round < 3; ++round)
    for (const bool pops : each(false, true))
      for (uint32_t s = 0; s < NumStreams; ++s) {
        // A byte leaves the words after it unaligned.
        const uint32_t count = capacities[s] / 4 - (round == 1);
        for (uint32_t i = 0; i < count; ++i) {
          const uint32_t word = 0x01020304 * (i + 1) + 0x55 * s + round;
          if (pops)
            expectEqual(memoryAt<uint32_t>(stream(s)), word);
          else
            memoryAt<uint32_t>(stream(s)) = word;
        }
        if (round == 1 && pops)
          expectEqual(memoryAt<uint8_t>(stream(s)), s);
        else if (round == 1)
          memoryAt<uint8_t>(stream(s)) = s;
        pushes += pops ? 0 : count + (round == 1);
      }
  if (isLeader())
    expectCounter(StreamWords, pushes * Tile::getCount());
}

HILT_CHECK_EACH(blocks, 4) {
  if (!isLeader())
    return;
  if (variant != 3)
    open({.stream = 2}, 7);
  if (variant < 3)
    memoryAt<uint32_t>(stream(2)) = 1;
  // Opening it again empties it.
  if (variant == 2)
    open({.stream = 2}, 7);
  expectDeadlock("");
  if (variant == 0)
    memoryAt<uint32_t>(stream(2)) = 2;
  else if (variant == 1)
    expectEqual(memoryAt<double>(stream(2)) == 0, false);
  else
    expectEqual(memoryAt<uint8_t>(stream(2)), 0);
}

/// From global memory, through the vector unit, and back.
HILT_CHECK_EACH(throughTheVectorUnit, 4) {
  if (!isLeader())
    return;
  const uint32_t step = 4 * getStrap(StrapLanes), burst = variant % 2 ? 36 : 0;
  const bool isBacked = variant >= 2 || getFifoBytes() < burst + step;
  const uint32_t capacity = isBacked ? step + 44 : getFifoBytes();
  fillPattern(getAddress(source), Bytes, variant);
  copy(getAddress(source), getAddress(global[0]), Bytes);
  fence();

  copy(getAddress(global[0]), stream(5), Bytes, {.channel = 6, .burst = burst});
  open({.stream = 5, .producerChannel = 6}, capacity, Bytes,
       isBacked * getAddress(rings[0]));
  open({.stream = 1}, capacity, 0, isBacked * getAddress(rings[1]));
  addWords(words(stream(5)), scalar(0), stream(1), Bytes / 4).start();
  idle(400);
  copy(stream(1), getAddress(global[1]), Bytes, {.channel = 3, .burst = burst});
  fence();
  copy(getAddress(global[1]), getAddress(received), Bytes);
  fence();
  expectPattern(getAddress(received), Bytes, variant);
}

/// To and from the tiles on all four sides, and one that is farther off.
HILT_CHECK_EACH(betweenTiles, 3) {
  const Tile here = Tile::here();
  const uint32_t columns = getStrap(StrapMeshCols),
                 rows = getStrap(StrapMeshRows);
  constexpr uint32_t NumPeers = 5;
  const Tile steps[NumPeers] = {
      {1, 0}, {columns - 1, 0}, {0, 1}, {0, rows - 1}, {1, 1}};
  auto getProducer = [&](uint32_t s) {
    return Tile{(here.x + columns - steps[s].x % columns) % columns,
                (here.y + rows - steps[s].y % rows) % rows};
  };
  fillPattern(getAddress(source), Bytes, here.getNumber());
  // Either end may be ready first, and a stream may take several runs.
  for (const bool sends : each(variant == 0, variant != 0))
    for (uint32_t s = 0; s < NumPeers; ++s) {
      const Tile consumer{(here.x + steps[s].x) % columns,
                          (here.y + steps[s].y) % rows};
      const Tile producer = getProducer(s);
      if (!sends) {
        open({s, s, producer.x, producer.y},
             variant == 2 ? 100 + s : least(getFifoBytes(), 5 + 40 * s), Bytes,
             variant == 2 ? getAddress(rings[s]) : 0);
        continue;
      }
      send(consumer.alone(), getAddress(source), stream(s), 333,
           {.channel = s});
      send(consumer.alone(), getAddress(source) + 333, stream(s), Bytes - 333,
           {.channel = s});
    }
  for (uint32_t s = 0; s < 3; ++s)
    copy(stream(s), getAddress(received[s]), Bytes, {.channel = NumPeers + s});
  for (uint32_t i = 0; i < Bytes; ++i)
    for (uint32_t s = 3; s < NumPeers; ++s)
      received[s][i] = memoryAt<uint8_t>(stream(s));
  fence();
  for (uint32_t s = 0; s < NumPeers; ++s)
    expectPattern(getAddress(received[s]), Bytes, getProducer(s).getNumber());
}

/// A stream grants its budget and no more, so that its producer can go on to
/// another.
HILT_CHECK_EACH(creditsEnd, 2) {
  if (!isLeader())
    return;
  fillPattern(getAddress(source), 64, 0);
  for (uint32_t s = 0; s < 2; ++s) {
    open({.stream = s, .producerChannel = 1}, 8, 21);
    copy(getAddress(source), stream(s), 21, {.channel = 1});
    for (uint32_t i = 0; i < 21; ++i)
      expectEqual(memoryAt<uint8_t>(stream(s)), getPattern(0, i));
    fence();
  }
  if (variant == 1)
    open({.stream = 1, .producerChannel = 1}, 8, 0);
  copy(getAddress(source), stream(1), 1, {.channel = 1});
  expectDeadlock("");
}

/// A burst starts only when all of it can move.
HILT_CHECK_EACH(burstsAreWhole, 2) {
  if (!isLeader())
    return;
  open({.stream = 0}, 40, variant ? 100 : 0, getAddress(rings));
  expectCounter(DmaBytes, 24);
  expectDeadlock("");
  if (variant == 1)
    return copy(getAddress(source), stream(0), 100, {.burst = 24});
  copy(stream(0), getAddress(received), 100, {.burst = 24});
  for (uint32_t i = 0; i < 47; ++i)
    memoryAt<uint8_t>(stream(0)) = i;
}

HILT_CHECK_EACH(refusedOpening, 8) {
  if (!isLeader())
    return;
  const uint32_t size = 1024 * getStrap(StrapSpmKib), end = SpmBase + size;
  const TileRange mesh = getMesh();
  open({.producerX = mesh.xLast, .producerY = mesh.yLast}, getFifoBytes());
  open({}, 64, 0, end - 64);
  if (size >= 1024 && (size & (size - 1)) == 0)
    open({}, size, 0, SpmBase);
  expectTrap("a stream was given a descriptor");
  switch (variant) {
  case 0:
    return open({}, 0);
  case 1:
    return open({}, getFifoBytes() + 1);
  case 2:
    return open({.producerX = mesh.xLast + 1U}, 8);
  case 3:
    return open({.producerY = mesh.yLast + 1U}, 8);
  case 4:
    return open({}, 8, 0, getAddress(rings) + 4);
  case 5:
    return open({}, 33, 0, end - 56);
  case 6:
    return open({}, 0x80000001, 0, SpmBase);
  default:
    return open({}, 8, 0, SpmBase - 8);
  }
}
