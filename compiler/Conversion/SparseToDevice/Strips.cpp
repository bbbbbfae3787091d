#include "compiler/Conversion/SparseToDevice/Strips.h"

using namespace mlir;

namespace hilt::sparse {

/// Keeps `size` steps of a loop, from step `first`.
static Traversal narrow(Traversal traversal, unsigned loop, int64_t first,
                        int64_t size) {
  traversal.loops[loop] = size;
  for (Operand &operand : llvm::concat<Operand>(
           traversal.inputs, MutableArrayRef(traversal.output)))
    for (Axis &axis : operand.loops)
      if (axis.number == loop) {
        axis.size = size;
        operand.offset += first * axis.stride;
      }
  return traversal;
}

/// A strip's launch starts from what the strips before have left.
static bool canCut(const Traversal &traversal, unsigned loop) {
  return traversal.loops[loop] > 1 &&
         !llvm::is_contained(llvm::make_first_range(traversal.body.loops),
                             loop) &&
         (traversal.output.getLoopStride(loop) != 0 ||
          (traversal.combiner && !traversal.start));
}

/// At most half of `length`, rounded up. It divides `size` if one nearby does.
static int64_t shorten(int64_t length, int64_t size) {
  const int64_t half = llvm::divideCeilSigned(length, 2);
  for (int64_t divisor = half; divisor > half / 2; --divisor)
    if (size % divisor == 0)
      return divisor;
  return half;
}

/// Halves the longest loop in turn. Gives the lengths at which there is a plan.
static std::optional<SmallVector<int64_t>> findLengths(const Traversal &whole,
                                                       const Machine &machine) {
  Traversal strip = whole;
  while (!makePlan(strip, machine)) {
    const auto loops = llvm::filter_to_vector(
        llvm::seq<unsigned>(strip.loops.size()),
        [&](unsigned loop) { return canCut(strip, loop); });
    if (loops.empty())
      return std::nullopt;
    const unsigned loop =
        *llvm::max_element(loops, [&](unsigned a, unsigned b) {
          return strip.loops[a] < strip.loops[b];
        });
    strip =
        narrow(strip, loop, 0, shorten(strip.loops[loop], whole.loops[loop]));
  }
  return strip.loops;
}

SmallVector<Strips, 0> cutIntoStrips(const Traversal &traversal,
                                     const Machine &machine) {
  const auto lengths = findLengths(traversal, machine);
  if (!lengths)
    return {};
  SmallVector<Strips, 0> all{{.traversal = traversal}};
  for (auto [loop, size, length] : llvm::enumerate(traversal.loops, *lengths))
    for (Strips &strips : std::exchange(all, {}))
      for (auto [first, steps, count] :
           {std::array<int64_t, 3>{0, length, size / length},
            std::array<int64_t, 3>{size - size % length, size % length, 1}})
        if (steps != 0) {
          Strips &part = all.emplace_back(strips);
          part.traversal = narrow(strips.traversal, loop, first, steps);
          part.counts.push_back(count);
        }
  for (Strips &strips : all) {
    const std::optional<Plan> plan = makePlan(strips.traversal, machine);
    if (!plan)
      return {};
    strips.plan = *plan;
  }
  return all;
}

} // namespace hilt::sparse
