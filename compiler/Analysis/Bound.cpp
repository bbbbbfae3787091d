#include "compiler/Analysis/Bound.h"

#include "compiler/Target/CrossbarTiming.h"

#include "llvm/Support/MathExtras.h"

using llvm::divideCeil;

namespace hilt {

constexpr uint64_t InputBits = CrossbarTiming::InputBits;

/// The products of one tile in InputBits cycles. The ADCs sample so many
/// columns a cycle, so a wider matrix takes longer in proportion, or worse.
static uint64_t getCrossbarProducts(const Config &config) {
  if (!config.has("hw.crossbars"))
    return 0;
  return config.getInteger("hw.crossbars") *
         config.getInteger("hw.crossbar_rows") *
         std::min(config.getInteger("hw.crossbar_cols"),
                  config.getInteger("hw.adc_count"));
}

uint64_t getBoundCycles(const Work &work, const Config &config) {
  const MeshShape mesh = config.getMesh();
  // The core counts as one more lane.
  const uint64_t lanes =
      mesh.getNumTiles() * (config.getInteger("hw.lanes") + 1);
  const uint64_t products = mesh.getNumTiles() * getCrossbarProducts(config);
  const uint64_t allOperations =
      llvm::SaturatingAdd(work.operations, work.crossbarOperations);
  const uint64_t linkBytes = mesh.rows * config.getInteger("hw.link_bytes");
  const uint64_t globalBytes = config.getInteger("hw.global_bytes");

  return std::max({
      // Even halting takes a cycle, so a ratio to the bound always exists.
      uint64_t{1},
      divideCeil(work.operations, lanes),
      divideCeil(llvm::SaturatingMultiply(allOperations, InputBits),
                 lanes * InputBits + products),
      divideCeil(llvm::SaturatingAdd(work.bytesRead, work.bytesWritten),
                 globalBytes),
      divideCeil(std::max(work.bytesRead, work.bytesWritten), linkBytes),
  });
}

uint64_t getBoundCycles(llvm::ArrayRef<Work> forms, const Config &config) {
  uint64_t least = UINT64_MAX;
  for (const Work &work : forms)
    least = std::min(least, getBoundCycles(work, config));
  return least;
}

} // namespace hilt
