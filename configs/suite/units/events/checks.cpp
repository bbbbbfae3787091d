// Counting events, fences and the halt.
#include "../../include/Units.h"

using namespace suite;

HILT_LOCAL uint32_t numbers[2048];
HILT_GLOBAL uint32_t global[sizeof numbers / 4];

static void signal(uint32_t event, uint32_t amount, uint32_t doneEvent = 0) {
  copy(0, 0, amount,
       {.doneEvent = doneEvent, .arrivalEvent = event, .signal = 1});
}

/// Each event holds its own count, of which a wait takes what it asks for.
HILT_CHECK_EACH(counts, 3) {
  if (!isLeader())
    return;
  for (uint32_t event = 1; event < NumEvents; ++event)
    signal(event, 0x01000000 * event + 1);
  for (uint32_t event = 1; event < NumEvents; ++event) {
    wait(event, 0x01000000 * event);
    wait(event, 1);
    wait(event, 0);
  }
  expectDeadlock("");
  wait(1 + 15 * variant, 1);
}

HILT_CHECK(startsAtZero) {
  if (!isLeader())
    return;
  signal(5, 9);
  expectDeadlock("");
  wait(5, 10);
}

/// Several units add to one event, some of them in the same cycle as each other
/// or as the core's waits.
HILT_CHECK(sharedEvent) {
  constexpr uint32_t Rounds = 50, Event = 4, Bytes = 64;
  if (!isLeader())
    return;
  const uint32_t local = getAddress(numbers);
  for (uint32_t round = 0; round < Rounds; ++round) {
    VectorJob job = addWords(scalar(1), scalar(2), local + 1024, round);
    job.control.doneEvent = Event;
    job.start();
    copy(getAddress(global), local, Bytes,
         {.channel = 1, .doneEvent = Event, .arrivalEvent = Event});
    copy(local + 512, local + 768, Bytes,
         {.channel = 2, .doneEvent = Event, .arrivalEvent = Event});
    wait(Event, 1);
  }
  wait(Event, Rounds * (2 + 2 * Bytes));
  expectDeadlock("");
  wait(Event, 1);
}

/// A fence waits for the units that it names, and for no other.
HILT_CHECK(fences) {
  if (!isLeader())
    return;
  const uint32_t local = getAddress(numbers);
  open({.stream = 0}, 4);
  copy(stream(0), local, 4, {.channel = 3});
  addWords(scalar(5), scalar(6), local + 4, 2000).start();
  fence(~(1U << (FenceDma + 3)));
  expectEqual(memoryAt<uint32_t>(local + 4 * 2000), 11);
  expectDeadlock("");
  fence(1 << (FenceDma + 3));
}

/// A tile does not halt while a unit is at work.
HILT_CHECK_EACH(haltWaits, 2) {
  constexpr uint32_t Count = 2000;
  if (!isLeader())
    return;
  if (variant == 0) {
    expectCounter(VectorIntOps, Count);
    addWords(scalar(5), scalar(6), getAddress(numbers), Count).start();
  } else {
    expectCounter(DmaBytes, 4 * Count);
    copy(getAddress(numbers), getAddress(global), 4 * Count);
  }
}
