#include "compiler/Dialect/Stream/Transforms/Placement.h"

namespace hilt::stream {

std::optional<Placement> Placement::find(GraphOp graph, int64_t copies,
                                         int64_t height) {
  const MachineAttr machine = graph.getMachine();
  const int64_t width =
      llvm::divideCeilSigned(std::ssize(getAll<StageOp>(graph)), height);
  const int64_t down = std::min(machine.getRows() / height, copies);
  if (down * (machine.getColumns() / width) < copies)
    return std::nullopt;
  return Placement{copies, width, height, down};
}

} // namespace hilt::stream
