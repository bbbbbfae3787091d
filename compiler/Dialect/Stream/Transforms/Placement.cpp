#include "compiler/Dialect/Stream/Transforms/Placement.h"

namespace hilt::stream {

std::optional<Placement> Placement::find(GraphOp graph, int64_t copies) {
  const MachineAttr machine = graph.getMachine();
  const int64_t stages = std::ssize(getAll<StageOp>(graph));
  for (int64_t height = std::min(stages, machine.getRows()); height > 0;
       --height) {
    const int64_t width = llvm::divideCeilSigned(stages, height);
    const int64_t down = std::min(machine.getRows() / height, copies);
    if (down * (machine.getColumns() / width) >= copies)
      return Placement{width, height, down};
  }
  return std::nullopt;
}

} // namespace hilt::stream
