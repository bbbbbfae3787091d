// The rates and latencies of docs/hardware.md and docs/hardware/core.md, and
// the counters of stalls. They hold for the built-in RTL at its default
// parameters.
#include "../include/Units.h"

using namespace suite;

constexpr uint32_t Bytes = 32768;
HILT_LOCAL uint8_t buffers[4][Bytes];
HILT_GLOBAL uint8_t global[Bytes];

/// Starting, reporting and halting take less than this.
constexpr uint32_t Overhead = 600;

static uint32_t buffer(uint32_t number) { return getAddress(buffers[number]); }
static void expectAbout(uint32_t cycles) {
  expectCycles(cycles, cycles + Overhead);
}
static void expectAbout(Counter counter, uint32_t cycles) {
  expectCounter(counter, cycles - cycles / 50, cycles + Overhead);
}

constexpr uint32_t Turns = 1000;

/// A loop adds a cycle for its count, and two for its branch.
#define TIME(cycles, code)                                                     \
  [] {                                                                         \
    uint32_t left = Turns;                                                     \
    expectAbout(Turns * ((cycles) + 3));                                       \
    asm volatile("1: " code "; addi %0, %0, -1; bnez %0, 1b"                   \
                 : "+r"(left)                                                  \
                 : "r"(buffer(0))                                              \
                 : "t0", "ft0", "ft1", "ft2", "f31");                          \
  }

constexpr void (*Loops[])() = {
    TIME(2, "mul t0, t0, t0; beq zero, %0, 1b"),
    TIME(2, "j 2f; 2:"),
    TIME(3, "sw t0, 0(%1); lw t0, 0(%1)"),
    TIME(18, "div t0, t0, %0"),
    TIME(4, "fadd.s ft0, ft2, ft2; fmul.s ft1, ft2, ft2; nop; nop"),
    TIME(5, "fmadd.d ft0, ft1, ft1, ft1; fmv.d ft2, ft0"),
    TIME(14, "fdiv.s ft0, ft1, ft1; fmv.s ft2, ft0"),
    // Integer instructions go on beside a division, whatever register it is
    // for.
    TIME(11, "fdiv.s f31, ft1, ft1; .rept 3; add t0, t0, t0; addi t0, t0, 1; "
             "lui t0, 1; .endr; sw t0, 0(%1)"),
    TIME(24, "fsqrt.d ft0, ft1; fmv.d ft2, ft0"),
};

HILT_CHECK_EACH(instructions, sizeof Loops / sizeof *Loops) {
  if (isLeader())
    Loops[variant]();
}

HILT_CHECK_EACH(vectorRates, 8) {
  constexpr uint32_t Points = 4000;
  if (!isLeader())
    return;
  const uint32_t steps = Points / getStrap(StrapLanes);
  VectorJob job =
      addWords(words(buffer(0)), words(buffer(1) + 36), buffer(2), Points);
  uint32_t cycles = steps;
  switch (variant) {
  case 0:
    expectCounter(BankConflictStalls, 0);
    break;
  case 1:
    job.operands[OperandB].strides[0] = 0;
    job.operands[OperandA] = {{KindIndex}, 0, {3}};
    break;
  case 2:
    job.operands[OperandA].strides[0] = 8;
    cycles = Points;
    break;
  case 3:
    // Three runs on a bank with two ports.
    job.operands[OperandB] = job.operands[OperandC] = words(buffer(0));
    expectAbout(BankConflictStalls, steps);
    cycles = 2 * steps;
    break;
  case 4:
    job.control = {.op = VecFma,
                   .dataType = TypeF32,
                   .reduce = 1,
                   .width = job.control.width};
    job.operands[OperandD].strides[0] = 0;
    break;
  case 5:
    job.control = {
        .op = VecDiv, .dataType = TypeF32, .width = job.control.width};
    cycles = 15 * steps;
    break;
  case 6:
    addWords(scalar(0), scalar(0), buffer(1) + 36, Points).start();
    job.control.op = VecGather;
    job.operands[OperandA] = {};
    job.operands[OperandC] = words(buffer(0));
    cycles = steps + Points;
    break;
  default:
    job.counts[0] = getStrap(StrapLanes);
    job.counts[1] = 50;
    job.counts[2] = steps / 50;
  }
  expectAbout(cycles);
  expectAbout(VectorBusyCycles, cycles);
  job.start();
}

HILT_CHECK(vectorQueue) {
  constexpr uint32_t Steps = 20, Gap = 7, Jobs = 300;
  if (!isLeader())
    return;
  const VectorJob job =
      addWords(scalar(1), scalar(2), buffer(0), Steps * getStrap(StrapLanes));
  expectAbout(Jobs * (Steps + Gap));
  expectCounter(CoreQueueStalls, (Jobs - 10) * Steps, Jobs * (Steps + Gap));
  job.start();
  for (uint32_t i = 1; i < Jobs; ++i)
    command(RegVectorStart, toWord(job.control));
}

/// A link width a cycle: within a tile, to and from global memory, and to the
/// farthest tile, also when the channels share the work.
HILT_CHECK_EACH(dmaRates, 5) {
  if (!isLeader())
    return;
  const uint32_t flits = Bytes / getStrap(StrapLinkBytes);
  expectAbout(flits);
  if (variant == 0)
    copy(buffer(0), buffer(1), Bytes);
  else if (variant == 1)
    copy(buffer(0), getAddress(global), Bytes);
  else if (variant == 2)
    copy(getAddress(global), buffer(0), Bytes);
  else if (variant == 3)
    send(Tile::get(Tile::getCount() - 1).alone(), buffer(0), buffer(1), Bytes);
  for (uint32_t channel = 0; channel < NumDmaChannels && variant == 4;
       ++channel)
    copy(buffer(0), buffer(1), Bytes / NumDmaChannels, {.channel = channel});
}

/// A short run does not wait for a long one: on one tile, and in a router.
HILT_CHECK_EACH(turnsAreFair, 4) {
  constexpr uint32_t Flits = 100;
  const uint32_t number = Tile::here().getNumber(),
                 bytes = Flits * getStrap(StrapLinkBytes);
  const uint32_t hurried = variant % 2, other = 1 - hurried;
  const TileRange goal = Tile::get(2).alone();
  // The halt ends the run while the long one is still under way.
  if (isLeader()) {
    expectCycles(2 * Flits, 2 * Flits + 100 + Overhead);
    expectTrap("halted with code 99");
  }
  if (number == (variant < 2 ? 0 : other))
    send(goal, buffer(0), buffer(1), Bytes, {.channel = other});
  if (number == (variant < 2 ? 0 : hurried)) {
    idle(100);
    send(goal, buffer(0), buffer(2), bytes, {.channel = hurried});
    fence(1 << hurried);
    command(RegHalt, 99);
  }
}

HILT_CHECK(sharedLink) {
  const uint32_t flits = Bytes / getStrap(StrapLinkBytes);
  if (Tile::here().getNumber() < 2)
    send(Tile::get(2).alone(), buffer(0), buffer(1), Bytes);
  if (!isLeader())
    return;
  expectAbout(2 * flits);
  expectCounter(NetworkStalls, 3 * flits - Overhead, 3 * flits + Overhead);
}

/// Credits keep a stream at its consumer's rate.
HILT_CHECK(streamRate) {
  const uint32_t number = Tile::here().getNumber(),
                 steps = Bytes / 4 / getStrap(StrapLanes);
  if (number == 1) {
    open({.stream = 0}, getFifoBytes(), Bytes);
    addWords(words(stream(0)), scalar(0), buffer(0), Bytes / 4).start();
  } else if (number == 0) {
    expectAbout(steps);
    send(Tile::get(1).alone(), buffer(0), stream(0), Bytes);
  }
}

/// With room for all: one credit, the data, and one acknowledgement. Of the
/// built-in targets, the one without crossbars has neighbour links.
HILT_CHECK(neighbourLink) {
  const uint32_t number = Tile::here().getNumber();
  const uint32_t flits = Bytes / getStrap(StrapLinkBytes) + 2;
  const bool isDirect = getStrap(StrapCrossbars) == 0;
  if (number == 1) {
    open({.stream = 0}, Bytes, Bytes, buffer(0));
  } else if (number == 0) {
    expectCounter(NeighbourFlits, isDirect ? flits : 0);
    expectCounter(RouterFlits, isDirect ? 0 : 2 * flits);
    send(Tile::get(1).alone(), buffer(0), stream(0), Bytes);
  }
}

HILT_CHECK_EACH(streamStalls, 4) {
  constexpr uint32_t Delay = 4000;
  if (!isLeader())
    return;
  open({.stream = 0}, 4, variant == 3 ? 8 : 0);
  if (variant == 0)
    addWords(words(stream(0)), scalar(0), buffer(0), 1).start();
  else if (variant == 1)
    copy(stream(0), buffer(0), 4);
  else if (variant == 3)
    copy(buffer(0), stream(0), 8);
  for (uint32_t i = 0; i < 2 && variant == 2; ++i)
    addWords(scalar(1), scalar(0), stream(0), 1).start();
  idle(Delay);
  if (variant < 2)
    memoryAt<uint32_t>(stream(0)) = 1;
  else
    buffers[0][0] = memoryAt<uint32_t>(stream(0));
  for (const Counter counter :
       each(StreamEmptyStalls, StreamFullStalls, DmaCreditStalls))
    if (counter == StreamEmptyStalls + (variant < 2 ? 0 : variant - 1))
      expectCounter(counter, Delay / 2, Delay + Overhead);
    else
      expectCounter(counter, 0, 50);
}

/// A tile that sleeps counts its waiting too.
HILT_CHECK(globalLoads) {
  constexpr uint32_t Loads = 500, Latency = 50, Trip = 6;
  if (!isLeader())
    return;
  expectCounter(CoreMemoryStalls, Loads * (Latency + Trip));
  expectCounter(CoreWaitCycles, 0, Overhead);
  for (uint32_t i = 0; i < Loads; ++i)
    buffers[0][0] = memoryAt<uint8_t>(getAddress(global));
}

/// Only a tile that sleeps is known at once to be stuck.
HILT_CHECK(sleepsAfterWork) {
  if (!isLeader())
    return;
  expectAbout(0);
  expectDeadlock("");
  open({.stream = 0}, 8, 8);
  copy(getAddress(global), stream(0), 8);
  addWords(words(stream(0)), scalar(1), buffer(0), 2).start();
  if (getStrap(StrapCrossbars) != 0)
    CrossbarJob{{.programming = 1, .columns = 8}, 8, buffer(1)}.start();
  wait(1, 1);
}

HILT_CHECK(eventWait) {
  constexpr uint32_t Points = 8000;
  if (!isLeader())
    return;
  expectAbout(CoreWaitCycles, Points / getStrap(StrapLanes));
  expectCounter(CoreQueueStalls, 0);
  addWords(scalar(1), scalar(2), buffer(0), Points).start();
  fence();
}

/// Not on a target without crossbars, whose strap is 0.
HILT_CHECK_EACH(crossbarRates, 2) {
  constexpr uint32_t Vectors = 500;
  const uint32_t rows = getStrap(StrapCrossbarRows),
                 columns = getStrap(StrapCrossbarCols);
  if (!isLeader() || getStrap(StrapCrossbars) == 0)
    return;
  const uint32_t crossbars = 1 + variant,
                 programming = rows * divideUp(columns, 32) * crossbars;
  const uint32_t perVector = divideUp(rows, 32) + divideUp(columns, 8) + 2 +
                             8 * divideUp(columns, getStrap(StrapAdcCount));
  expectAbout(programming + Vectors * perVector);
  expectAbout(CrossbarBusyCycles, programming + Vectors * perVector);
  expectAbout(CrossbarProgramCycles, programming);
  for (uint32_t x = 0; x < crossbars; ++x) {
    CrossbarJob{
        {.crossbar = x, .programming = 1, .columns = columns}, rows, buffer(0)}
        .start();
    CrossbarJob{{.crossbar = x}, Vectors, buffer(0), 0, buffer(1 + x)}.start();
  }
}
