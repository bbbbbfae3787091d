// Routers and links, with every tile sending at once.
#include "../../include/Units.h"

using namespace suite;

constexpr uint32_t MaxSenders = 32, Slot = 256;
HILT_LOCAL uint8_t own[Slot], inbox[MaxSenders][Slot], numbers[4096];
HILT_GLOBAL uint8_t global[MaxSenders][Slot];

static uint32_t countSenders() { return least(Tile::getCount(), MaxSenders); }

static bool contains(TileRange range, Tile tile) {
  return range.xFirst <= tile.x && tile.x <= range.xLast &&
         range.yFirst <= tile.y && tile.y <= range.yLast;
}

/// Each tile can work out what any other sends.
struct Message {
  Message(uint32_t sender, uint32_t round) {
    Random random(1000 * round + sender);
    const TileRange mesh = getMesh();
    peers.xFirst = random.between(0, mesh.xLast);
    peers.xLast = random.between(peers.xFirst, mesh.xLast);
    peers.yFirst = random.between(0, mesh.yLast);
    peers.yLast = random.between(peers.yFirst, mesh.yLast);
    if (round == 0)
      peers = mesh;
    bytes = random.between(1, Slot - 8);
  }

  TileRange peers;
  uint32_t bytes;
};

/// A multicast reaches each tile of its rectangle once, and no other.
HILT_CHECK(multicast) {
  constexpr uint32_t Rounds = 6, Arrival = 1, Done = 2;
  const Tile here = Tile::here();
  const uint32_t number = here.getNumber();
  fillPattern(getAddress(own), Slot, number);
  for (uint32_t round = 0; round < Rounds; ++round) {
    fillBlank(getAddress(inbox), countSenders() * Slot);
    barrier();
    if (number < MaxSenders) {
      const auto [peers, bytes] = Message(number, round);
      send(peers, getAddress(own), getAddress(inbox[number]), bytes,
           {.channel = round, .doneEvent = Done, .arrivalEvent = Arrival});
      wait(Done,
           (peers.xLast - peers.xFirst + 1) * (peers.yLast - peers.yFirst + 1));
    }
    barrier();
    for (uint32_t sender = 0; sender < countSenders(); ++sender) {
      const auto [peers, bytes] = Message(sender, round);
      const uint32_t received = contains(peers, here) ? bytes : 0;
      wait(Arrival, received);
      expectPattern(getAddress(inbox[sender]), received, sender);
      expectEqual(memoryAt<uint8_t>(getAddress(inbox[sender]) + received),
                  Blank);
    }
  }
}

/// Requests and replies fill every link, and cross in all directions.
HILT_CHECK(allToAll) {
  constexpr uint32_t Rounds = 3, Arrival = 1;
  const uint32_t number = Tile::here().getNumber(), senders = countSenders();
  if (number >= senders)
    return;
  fillPattern(getAddress(own), Slot, number);
  copy(getAddress(own), getAddress(global[number]), Slot);
  fence();
  for (uint32_t round = 0; round < Rounds; ++round)
    for (uint32_t peer = 0; peer < senders; ++peer) {
      send(Tile::get(peer).alone(), getAddress(own), getAddress(inbox[number]),
           Slot, {.channel = peer % 4, .arrivalEvent = Arrival});
      copy(getAddress(global[number]), getAddress(numbers) + Slot * (peer % 4),
           Slot, {.channel = 4 + peer % 4});
      memoryAt<uint8_t>(getAddress(global[number]) + peer) =
          memoryAt<uint8_t>(getAddress(global[number]) + peer);
    }
  wait(Arrival, Rounds * senders * Slot);
  fence();
  for (uint32_t sender = 0; sender < senders; ++sender)
    expectPattern(getAddress(inbox[sender]), Slot, sender);
  expectPattern(getAddress(numbers), Slot, number);
}

/// Many short runs to one tile, whose acknowledgements queue up.
HILT_CHECK(manyAcknowledgements) {
  constexpr uint32_t Rounds = 40, Arrival = 1, Done = 2;
  const Tile last = Tile::get(Tile::getCount() - 1);
  at(RegDmaPeers) = toWord(getMesh());
  at(RegDmaBytes) = 3;
  for (uint32_t round = 0; round < Rounds; ++round)
    command(RegDmaStart, toWord(DmaControl{.channel = round % 8,
                                           .doneEvent = Done,
                                           .arrivalEvent = Arrival,
                                           .remote = 1,
                                           .signal = 1}));
  wait(Done, Rounds * (last.getNumber() + 1));
  wait(Arrival, 3 * Rounds * Tile::getCount());
  if (isLeader())
    expectCounter(DmaRuns, 0);
}

/// A flit passes the routers of a shortest path, and so does its answer.
HILT_CHECK(hops) {
  constexpr uint32_t Flits = 10;
  if (!isLeader())
    return;
  const Tile far = Tile::get(Tile::getCount() - 1);
  send(far.alone(), getAddress(numbers), getAddress(numbers),
       Flits * getStrap(StrapLinkBytes));
  expectCounter(RouterFlits, (Flits + 1) * (far.x + far.y + 1));
  expectCounter(NeighbourFlits, 0);
}
