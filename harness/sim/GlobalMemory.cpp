#include "harness/sim/GlobalMemory.h"

#include "compiler/Target/RegisterMap.h"

#include <bit>
#include <cstring>

namespace hilt {

/// The requests that a port holds beyond those that its latency accounts for.
static constexpr size_t QueueSlack = 32;

static GlobalWrite describe(flit::FlitRoute route, uint32_t address,
                            uint32_t bytes, uint64_t cycle) {
  return {address,
          bytes,
          {static_cast<unsigned>(route.sourceX),
           static_cast<unsigned>(route.sourceY)},
          cycle,
          route.tag == flit::CoreTag};
}

static bool wantsAnswer(flit::FlitRoute route) {
  return route.kind == flit::FlitGlobalRead || route.last;
}

GlobalMemory::GlobalMemory(llvm::MutableArrayRef<uint8_t> bytes, Timing timing,
                           llvm::ArrayRef<Link> links, Stalls stalls)
    : bytes(bytes), timing(timing), stalls(stalls) {
  for (Link link : links)
    ports.push_back({.link = link});
}

void GlobalMemory::step(uint64_t cycle) {
  // Unused bandwidth is lost, but for what a flit needs to go at all.
  budget = std::min(budget, timing.linkBytes - 1) + timing.bytesPerCycle;

  size_t row = firstInTurn;
  for (size_t turn = 0; turn < ports.size(); ++turn) {
    Port &port = ports[row];
    size_t nextRow = row + 1 == ports.size() ? 0 : row + 1;
    flit::LinkControl control;
    while (!port.requests.empty() && port.requests.front().dueCycle <= cycle &&
           !stalls.isMemoryStalled(row, cycle) && serve(port, control, cycle))
      firstInTurn = nextRow;

    if (returnsCredit(port)) {
      --port.owedCredits;
      control.credit = 1 << flit::RequestChannel;
    }
    *port.link.controlIn = std::bit_cast<uint8_t>(control);
    receive(port, cycle);
    row = nextRow;
  }
}

bool GlobalMemory::returnsCredit(const Port &port) const {
  return port.owedCredits && port.requests.size() < timing.latency + QueueSlack;
}

std::optional<uint64_t> GlobalMemory::findNextEvent(uint64_t cycle) const {
  std::optional<uint64_t> next;
  for (const Port &port : ports) {
    if (returnsCredit(port))
      return cycle;
    if (port.requests.empty())
      continue;
    const Request &first = port.requests.front();
    if (port.replyCredits != 0 || !wantsAnswer(first.flit.route))
      next =
          std::min(next.value_or(UINT64_MAX), std::max(cycle, first.dueCycle));
  }
  return next;
}

void GlobalMemory::skip(uint64_t cycles) {
  budget = std::min<uint64_t>(budget + cycles * timing.bytesPerCycle,
                              timing.linkBytes - 1 + timing.bytesPerCycle);
}

uint64_t GlobalMemory::getWrittenBytes() const {
  return llvm::sum_of(llvm::map_range(ports, std::mem_fn(&Port::writtenBytes)),
                      uint64_t{0});
}

uint64_t GlobalMemory::getBusiestLinkBytes() const {
  uint64_t most = 0;
  for (const Port &port : ports)
    most = std::max({most, port.readBytes, port.writtenBytes});
  return most;
}

void GlobalMemory::receive(Port &port, uint64_t cycle) {
  auto control = std::bit_cast<flit::LinkControl>(*port.link.controlOut);
  port.replyCredits += (control.credit >> flit::ReplyChannel) & 1;
  if (!control.valid)
    return;

  Request request{.dueCycle = cycle + timing.latency};
  std::memcpy(&request.flit, port.link.flitOut, getFlitBytes());
  uint32_t address = request.flit.operands.address;
  if (uint64_t{address - regmap::GlobalBase} + request.flit.route.bytes >
      bytes.size()) {
    fault =
        describe(request.flit.route, address, request.flit.route.bytes, cycle);
    return;
  }
  port.requests.push_back(request);
  ++port.owedCredits;
}

bool GlobalMemory::serve(Port &port, flit::LinkControl &control,
                         uint64_t cycle) {
  Flit &request = port.requests.front().flit;
  bool reads = request.route.kind == flit::FlitGlobalRead;
  bool answers = wantsAnswer(request.route);
  uint32_t size = std::min<uint32_t>(request.route.bytes, timing.linkBytes);
  if (size > budget || (answers && (control.valid || port.replyCredits == 0)))
    return false;
  budget -= size;

  uint8_t *memory =
      bytes.data() + (request.operands.address - regmap::GlobalBase);
  bool ends = !reads || size == request.route.bytes;
  if (!reads) {
    std::memcpy(memory, request.data.data(), size);
    if (observer)
      observer(describe(request.route, request.operands.address, size, cycle));
  }
  (reads ? port.readBytes : port.writtenBytes) += size;

  if (answers) {
    // It enters its requester's row as if it came from column 0.
    const flit::FlitRoute &asked = request.route;
    Flit reply{.route = {.xFirst = asked.sourceX,
                         .xLast = asked.sourceX,
                         .yFirst = asked.sourceY,
                         .yLast = asked.sourceY,
                         .sourceY = asked.sourceY,
                         .kind = reads ? flit::FlitReadData : flit::FlitAck,
                         .tag = asked.tag,
                         .last = ends,
                         .doneEvent = asked.doneEvent},
               .operands = {.address = request.operands.argument}};
    if (reads) {
      reply.route.bytes = size;
      reply.route.arrivalEvent = asked.arrivalEvent;
      std::memcpy(reply.data.data(), memory, size);
    }
    std::memcpy(port.link.flitIn, &reply, getFlitBytes());
    control.valid = 1 << flit::ReplyChannel;
    --port.replyCredits;
  }

  if (ends) {
    port.requests.pop_front();
    return true;
  }
  request.route.bytes -= size;
  request.operands.address += size;
  // A stream's address does not advance.
  if (request.operands.argument < regmap::StreamBase)
    request.operands.argument += size;
  return true;
}

} // namespace hilt
