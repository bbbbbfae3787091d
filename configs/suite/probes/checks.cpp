// What the probes tell of a deadlock or a trap, as a report gives it.
#include "../include/Units.h"

using namespace suite;

HILT_LOCAL uint8_t buffer[4096];

/// Two tiles each send before they receive.
HILT_CHECK(cycleOfStreams) {
  const uint32_t number = Tile::here().getNumber(), last = Tile::getCount() - 1;
  if (number != 0 && number != last)
    return;
  const Tile peer = Tile::get(last - number);
  if (isLeader())
    expectDeadlock(
        "1. tile (0, 0): the core waits at a fence, at checks.cpp:*"
        "2. tile (0, 0): DMA channel 5 waits for room in FIFO 3 of tile "
        "(2, 1), which holds 24 of 24 bytes*"
        "3. tile (2, 1): the core waits at a fence*"
        "4. tile (2, 1): DMA channel 5*for 1 again");
  open({3, 5, peer.x, peer.y}, 24, 100);
  send(peer.alone(), getAddress(buffer), stream(3), 100, {.channel = 5});
  fence(1 << 5);
}

HILT_CHECK(chainOfUnits) {
  const Tile here = Tile::here();
  if (isLeader()) {
    expectDeadlock(
        "the core waits for a count of 7 on event 12*"
        "tile (1, 1): DMA channel 6 waits for data in FIFO 4 of tile (1, 1), "
        "which holds 0 of 16 bytes*"
        "the vector unit waits for data in FIFO 7 of tile (1, 1), which holds "
        "2 of 32 bytes*"
        "tile (2, 1): DMA channel 1 waits for data in FIFO 0 of tile (2, 1), "
        "which is not open*tile (2, 1): the core waits to halt");
    wait(12, 7);
  } else if (here.x == 1 && here.y == 1) {
    open({.stream = 4}, 16);
    open({7, 1, 2, 1}, 32, 64);
    addWords(scalar(0), words(stream(7)), stream(4), 1).start();
    send({}, stream(4), getAddress(buffer), 7,
         {.channel = 6, .arrivalEvent = 12});
  } else if (here.x == 2 && here.y == 1) {
    send({1, 1, 1, 1}, getAddress(buffer), stream(7), 2, {.channel = 1});
    send({1, 1, 1, 1}, stream(0), stream(7), 2, {.channel = 1});
  }
}

HILT_CHECK_EACH(fullQueue, 3) {
  if (!isLeader())
    return;
  open({.stream = 1}, 4);
  const char *patterns[] = {"the core waits for room in a queue*the vector "
                            "unit waits for room in FIFO 1*"
                            "DMA channel 2 waits for room in FIFO 6",
                            "the core waits for a count of 1 on event 3*DMA "
                            "channel 2 waits for room in FIFO 6",
                            "the core waits for room in FIFO 1*DMA channel 2 "
                            "waits for room in FIFO 6"};
  expectDeadlock(patterns[variant]);
  copy(stream(1), stream(6), 4, {.channel = 2, .doneEvent = 3});
  while (variant == 0)
    addWords(scalar(0), scalar(0), stream(1), 1).start();
  while (variant == 2)
    memoryAt<uint32_t>(stream(1)) = 0;
  wait(3, 1);
}

/// Credits for one stream are spent on another, so flits back up in the
/// routers, which stay awake.
HILT_CHECK(blockedNetwork) {
  const uint32_t number = Tile::here().getNumber();
  if (number == 5) {
    open({.stream = 0}, 2048, 2048, getAddress(buffer));
    open({.stream = 1}, 16);
  } else if (number == 0) {
    expectDeadlock("DMA channel 0 waits for the network*"
                   "tile (0, 0): the router has no credit for its east link*"
                   "tile (2, 0): the router has no credit for its south link*"
                   "tile (2, 1): the router has no credit for its local link*"
                   "the network interface waits for room in FIFO 1");
    send(Tile::get(5).alone(), getAddress(buffer), stream(1), 2048);
    fence();
  }
}

/// Crossbars that wait pass their turn round for good.
HILT_CHECK(starvedCrossbars) {
  if (!isLeader() || getStrap(StrapCrossbars) < 3)
    return;
  expectDeadlock("the core waits to halt*a crossbar waits for data in FIFO");
  for (uint32_t x = 0; x < 3; ++x)
    CrossbarJob{{.crossbar = x, .programming = 1, .columns = 8}, 8, stream(x)}
        .start();
}

constexpr uint32_t Wild = SpmBase - 64;

/// The statement on the next line is the place that the report must give.
static void expectPlace(const char *pattern, uint32_t line = __builtin_LINE()) {
  expectTrap(pattern, line + 1);
}

/// Of three descriptors in the queue, the second is at fault.
HILT_CHECK(placeOfAVectorFault) {
  if (!isLeader())
    return;
  const VectorJob job =
      addWords(scalar(0), scalar(0), getAddress(buffer), 1000);
  job.start();
  at(RegVectorOperands + 16 * OperandD) = Wild;
  expectPlace("the vector unit accessed*for checks.cpp:{d}");
  at(RegVectorStart) = toWord(job.control);
  job.start();
}

HILT_CHECK(placeOfADmaFault) {
  if (!isLeader())
    return;
  expectPlace("the DMA accessed*for checks.cpp:{d}");
  copy(Wild, getAddress(buffer), 8);
}

HILT_CHECK(placeOfACrossbarFault) {
  if (!isLeader() || getStrap(StrapCrossbars) == 0)
    return;
  const CrossbarJob job{{.programming = 1, .columns = 8}, 8, Wild};
  expectPlace("a crossbar accessed*for checks.cpp:{d}");
  job.start();
}

HILT_CHECK(placeOfACoreFault) {
  if (!isLeader())
    return;
  expectPlace("store to the out-of-range*in checks.cpp:{d}");
  memoryAt<uint32_t>(Wild) = 0;
}
