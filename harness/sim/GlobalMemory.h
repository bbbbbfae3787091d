// The model of global memory: the one part of a target that is not RTL.
#pragma once

#include "compiler/Target/Flit.h"
#include "harness/sim/Instance.h"
#include "harness/sim/Stalls.h"

#include <array>
#include <deque>
#include <vector>

namespace hilt {

/// Has a port for each row of the mesh. A port serves its requests in order,
/// each no sooner than `latency` cycles after it came, and sends a flit a cycle
/// at most. The ports take turns at the bandwidth, for reads and writes alike.
class GlobalMemory {
public:
  struct Timing {
    uint32_t latency;
    uint32_t bytesPerCycle;
    uint32_t linkBytes;
  };

  GlobalMemory(llvm::MutableArrayRef<uint8_t> bytes, Timing timing,
               llvm::ArrayRef<Link> links, Stalls stalls);

  /// Takes what the links hold in `cycle`, and drives them for its edge.
  void step(uint64_t cycle);

  /// The first cycle from `cycle` on in which it may do anything. None if only
  /// the mesh can make it.
  std::optional<uint64_t> findNextEvent(uint64_t cycle) const;
  /// Stands for that many steps before the next event, while no link is driven.
  void skip(uint64_t cycles);

  void setObserver(std::function<void(const GlobalWrite &)> function) {
    observer = std::move(function);
  }

  uint64_t getWrittenBytes() const;
  /// The most that one link has carried in one direction.
  uint64_t getBusiestLinkBytes() const;

  /// A request, to read or to write, that was out of range. Sound RTL sends
  /// none.
  const std::optional<GlobalWrite> &getFault() const { return fault; }

private:
  static constexpr size_t MaxLinkBytes = 64;

  /// As on the wires.
  struct Flit {
    flit::FlitRoute route;
    flit::FlitOperands operands;
    std::array<uint8_t, MaxLinkBytes> data;
  };

  struct Request {
    Flit flit;
    uint64_t dueCycle;
  };

  struct Port {
    Link link;
    std::deque<Request> requests;
    unsigned replyCredits = flit::LinkBufferDepth;
    unsigned owedCredits = 0;
    uint64_t readBytes = 0;
    uint64_t writtenBytes = 0;
  };

  size_t getFlitBytes() const {
    return offsetof(Flit, data) + timing.linkBytes;
  }
  void receive(Port &port, uint64_t cycle);
  /// Serves what it can of the port's first request, and says if it could.
  bool serve(Port &port, flit::LinkControl &control, uint64_t cycle);
  bool returnsCredit(const Port &port) const;

  llvm::MutableArrayRef<uint8_t> bytes;
  Timing timing;
  Stalls stalls;
  std::vector<Port> ports;
  size_t firstInTurn = 0;
  uint32_t budget = 0;
  std::optional<GlobalWrite> fault;
  std::function<void(const GlobalWrite &)> observer;
};

} // namespace hilt
