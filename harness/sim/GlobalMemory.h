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

  bool isIdle() const;
  uint64_t getWrittenBytes() const { return writtenBytes; }
  /// The address of a request that was out of range. Sound RTL sends none.
  std::optional<uint32_t> getFault() const { return fault; }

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
  };

  size_t getFlitBytes() const {
    return offsetof(Flit, data) + timing.linkBytes;
  }
  void receive(Port &port, uint64_t cycle);
  /// Serves what it can of the port's first request, and says if it could.
  bool serve(Port &port, flit::LinkControl &control);

  llvm::MutableArrayRef<uint8_t> bytes;
  Timing timing;
  Stalls stalls;
  std::vector<Port> ports;
  size_t firstInTurn = 0;
  uint32_t budget = 0;
  uint64_t writtenBytes = 0;
  std::optional<uint32_t> fault;
};

} // namespace hilt
