// The core's view of the scratchpad, the registers and global memory.
#include "../../include/Units.h"

using namespace suite;

HILT_LOCAL uint8_t local[4096];
HILT_GLOBAL uint8_t global[512];

static uint32_t getScratchpadEnd() {
  return SpmBase + 1024 * getStrap(StrapSpmKib);
}

/// Stores of each size land among their neighbours, and read back as bytes.
static void storeEachSize(uint32_t base) {
  fillPattern(base, 48, 0);
  uint8_t wanted[48];
  for (uint32_t i = 0; i < sizeof wanted; ++i)
    wanted[i] = getPattern(0, i);
  auto store = [&](uint32_t offset, auto value) {
    memoryAt<decltype(value)>(base + offset) = value;
    __builtin_memcpy(wanted + offset, &value, sizeof value);
    expectEqual(memoryAt<decltype(value)>(base + offset) == value, true);
  };
  store(7, uint8_t{0x81});
  store(10, uint16_t{0x8765});
  store(20, uint32_t{0xfedcba98});
  store(32, -1.0 / 3);
  for (uint32_t i = 0; i < sizeof wanted; ++i)
    expectEqual(memoryAt<uint8_t>(base + i), wanted[i]);
}

HILT_CHECK(localSizes) { storeEachSize(getAddress(local)); }

HILT_CHECK(globalSizes) {
  if (Tile::here().getNumber() + 1 == Tile::getCount())
    storeEachSize(getAddress(global));
}

/// No two addresses share a word, up to the last.
HILT_CHECK(everyAddressLine) {
  const uint32_t first = getAddress(local), end = getScratchpadEnd();
  for (const bool reads : each(false, true))
    for (uint32_t step = 8; end - step >= first + 64 * 1024 || step <= 4096;
         step *= 2) {
      if (!reads)
        memoryAt<uint32_t>(end - step + 4) = step;
      else
        expectEqual(memoryAt<uint32_t>(end - step + 4), step);
    }
}

/// More stores than the core may have unanswered.
HILT_CHECK(manyGlobalStores) {
  constexpr uint32_t Stores = 600;
  if (!isLeader())
    return;
  for (uint32_t i = 0; i < Stores; ++i)
    memoryAt<uint32_t>(getAddress(global) + i % 128 * 4) = i;
  fence(1 << FenceCoreStores);
  copy(getAddress(global), getAddress(local), sizeof global);
  fence();
  for (uint32_t i = Stores - 128; i < Stores; ++i)
    expectEqual(memoryAt<uint32_t>(getAddress(local) + i % 128 * 4), i);
  expectCounter(GlobalBytes, 4 * Stores + sizeof global);
}

/// The core, the DMA and the vector unit all at once, on the same banks.
HILT_CHECK(contention) {
  constexpr uint32_t Bytes = 768, Rounds = 4;
  const uint32_t source = getAddress(local), copied = source + 1024,
                 added = source + 2048, own = source + 3072;
  fillPattern(source, Bytes, 5);
  for (uint32_t round = 0; round < Rounds; ++round) {
    copy(source, copied + 3, Bytes, {.channel = round});
    VectorJob job = addWords(words(source), words(source), added, Bytes / 4);
    job.control.op = VecFma;
    job.operands[OperandC] = words(source);
    job.start();
  }
  for (uint32_t i = 0; i < Bytes; ++i)
    memoryAt<uint8_t>(own + i) = memoryAt<uint8_t>(source + i);
  fence();
  expectPattern(own, Bytes, 5);
  expectPattern(copied + 3, Bytes, 5);
  for (uint32_t i = 0; i < Bytes; i += 4) {
    const uint32_t word = memoryAt<uint32_t>(source + i);
    expectEqual(memoryAt<uint32_t>(added + i), word * word + word);
  }
}

HILT_CHECK_EACH(unmappedAddress, 20) {
  if (!isLeader())
    return;
  const uint32_t addresses[] = {0,
                                ImemBase,
                                SpmBase - 4,
                                getScratchpadEnd(),
                                RegisterBase + RegWait,
                                RegisterBase + RegVectorStart + 4,
                                RegisterBase + 0x1000,
                                stream(NumStreams),
                                stream(0) + 4,
                                GlobalBase +
                                    (getStrap(StrapGlobalBytes) + 3) / 4 * 4};
  const uint32_t address = addresses[variant / 2];
  if (variant % 2) {
    expectTrap("store to the out-of-range address {x}", address);
    memoryAt<uint32_t>(address) = 0;
  } else {
    expectTrap("load from the out-of-range address {x}", address);
    expectEqual(memoryAt<uint32_t>(address), 0);
  }
}

HILT_CHECK_EACH(misusedRegister, 3) {
  if (!isLeader())
    return;
  expectTrap("the out-of-range address");
  if (variant == 0)
    memoryAt<uint16_t>(RegisterBase + RegDmaBytes) = 0;
  else if (variant == 1)
    at(RegTileX) = 0;
  else
    expectEqual(at(RegDmaBytes), 0);
}

/// A run may end at the last byte, and no later.
HILT_CHECK_EACH(unitOutOfRange, 4) {
  if (!isLeader())
    return;
  const uint32_t inside = getAddress(local), last = getScratchpadEnd() - 4;
  const bool writes = variant % 2;
  auto move = [&](uint32_t address) {
    const uint32_t from = writes ? inside : address,
                   to = writes ? address : inside;
    if (variant < 2)
      copy(from, to, 4);
    else
      addWords(words(from), scalar(0), to, 1).start();
    fence();
  };
  move(last);
  expectTrap("accessed the out-of-range address {x}", last + 1);
  move(last + 1);
}
