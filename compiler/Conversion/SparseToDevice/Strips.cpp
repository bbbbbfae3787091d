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

/// Appends the strips of `length` along `loop`, and the shorter one that is
/// left over.
static void cutAlong(const Strips &strips, unsigned loop, int64_t length,
                     SmallVectorImpl<Strips> &parts) {
  auto append = [&](int64_t first, int64_t steps, int64_t count) {
    Strips &part = parts.emplace_back(strips);
    part.traversal = narrow(strips.traversal, loop, first, steps);
    part.counts.push_back(count);
  };
  const int64_t size = strips.traversal.loops[loop];
  append(0, length, size / length);
  if (const int64_t rest = size % length)
    append(size - rest, rest, 1);
}

SmallVector<Strips, 0> cutIntoStrips(const Traversal &traversal,
                                     const Machine &machine) {
  const auto lengths = findLengths(traversal, machine);
  if (!lengths)
    return {};
  SmallVector<Strips, 0> all{{.traversal = traversal}};
  for (auto [loop, length] : llvm::enumerate(*lengths))
    for (const Strips &strips : std::exchange(all, {}))
      cutAlong(strips, loop, length, all);
  for (Strips &strips : all) {
    const std::optional<Plan> plan = makePlan(strips.traversal, machine);
    if (!plan)
      return {};
    strips.plan = *plan;
  }
  return all;
}

} // namespace hilt::sparse
