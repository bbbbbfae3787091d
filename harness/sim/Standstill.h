// Finds a deadlock in which some tiles stay awake.
#pragma once

#include "harness/sim/Mesh.h"

namespace hilt {

/// A blocked flit keeps its router awake, and a faulty unit may stay busy for
/// good. No length of silence tells those from a unit that is merely slow, so
/// silence only prompts a proof: that the whole state of the RTL recurs.
class Standstill {
public:
  explicit Standstill(Mesh &mesh) : mesh(mesh) {}

  uint64_t getNextCheck() const { return nextCheck; }

  /// True only if nothing will ever move, unless global memory does.
  bool check(uint64_t cycle);
  /// Likewise, however much has moved of late.
  bool prove() const;

private:
  static constexpr uint64_t LeastInterval = 8192;

  uint64_t sumWork() const;

  Mesh &mesh;
  uint64_t interval = LeastInterval;
  uint64_t nextCheck = LeastInterval;
  uint64_t work = 0;
};

} // namespace hilt
