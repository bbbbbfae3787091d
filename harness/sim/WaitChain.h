// Who waits for whom in a mesh that has stopped.
#pragma once

#include "harness/sim/Mesh.h"

namespace hilt {

/// A line for each unit of the chain, which waits for the next. The chain is
/// one that closes a cycle if there is any, and else the longest. Empty if the
/// RTL has no probes for it.
std::string describeWaitChain(Mesh &mesh, const ProgramNames &names);

} // namespace hilt
