#include "compiler/Conversion/StencilToDevice/ApplyBody.h"

#include "compiler/Dialect/Device/Transforms/VectorSteps.h"
#include "compiler/Dialect/Halo/IR/Halo.h"
#include "compiler/Dialect/Stencil/Transforms/Bodies.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt::halo {

using stencil::AccessOp;
using stencil::ApplyOp;

//===----------------------------------------------------------------------===//
// Taps and uniform values
//===----------------------------------------------------------------------===//

stencil::Point project(ArrayRef<int64_t> point, ArrayRef<int64_t> axes) {
  return llvm::map_to_vector(axes, [&](int64_t axis) { return point[axis]; });
}

Tap Tap::of(AccessOp access) {
  auto apply = cast<ApplyOp>(access->getParentOp());
  auto argument = cast<BlockArgument>(Value(access.getGrid()));
  Tap tap{.field = apply.getArgs()[argument.getArgNumber()],
          .axes = access.getAxes(),
          .offset = stencil::Point(apply.getRank(), 0)};
  for (auto [axis, distance] : llvm::zip_equal(tap.axes, access.getOffset()))
    tap.offset[axis] = distance;
  return tap;
}

SmallVector<Tap> getTaps(ApplyOp apply) {
  SmallVector<Tap> taps;
  for (AccessOp access : apply.getOps<AccessOp>())
    if (Tap tap = Tap::of(access); !llvm::is_contained(taps, tap))
      taps.push_back(std::move(tap));
  return taps;
}

UniformValues::UniformValues(ApplyOp apply) : apply(apply) {
  for (Value argument : apply.getBody()->getArguments())
    if (!isa<stencil::GridType>(argument.getType()))
      values.insert(argument);
  for (Operation &op : apply.getBody()->without_terminator())
    if (computes(op))
      values.insert_range(op.getResults());
}

bool UniformValues::computes(Operation &op) const {
  return !isa_and_present<stencil::StencilDialect>(op.getDialect()) &&
         op.getNumRegions() == 0 &&
         llvm::all_of(op.getOperands(),
                      [&](Value operand) { return contains(operand); });
}

IRMapping UniformValues::hoist(OpBuilder &builder) const {
  ApplyOp source = apply;
  IRMapping mapping;
  mapping.map(source.getBody()->getArguments(), source.getArgs());
  for (Operation &op : source.getBody()->without_terminator())
    if (computes(op))
      builder.clone(op, mapping);
  return mapping;
}

std::optional<WeightedSum> WeightedSum::match(ApplyOp apply) {
  if (apply.getOuts().size() != 1)
    return std::nullopt;
  UniformValues uniform(apply);
  WeightedSum sum{.bias = apply.getReturn().getOperand(0)};
  while (!uniform.contains(sum.bias)) {
    auto link = sum.bias.getDefiningOp<math::FmaOp>();
    auto access = link ? link.getB().getDefiningOp<AccessOp>() : nullptr;
    if (!access || !uniform.contains(link.getA()))
      return std::nullopt;
    Tap tap = Tap::of(access);
    if (llvm::any_of(sum.terms, [&](Term &term) { return term.tap == tap; }))
      return std::nullopt;
    sum.terms.push_back({link.getA(), std::move(tap)});
    sum.bias = link.getC();
  }
  if (sum.terms.empty())
    return std::nullopt;
  std::ranges::reverse(sum.terms);
  auto *update = llvm::find_if(sum.terms, [&](const Term &term) {
    return term.tap.field == apply.getOuts().front();
  });
  if (update != sum.terms.end())
    std::rotate(sum.terms.begin(), update, update + 1);
  return sum;
}

void WeightedSum::hoist(OpBuilder &builder, ApplyOp apply) {
  IRMapping hoisted = UniformValues(apply).hoist(builder);
  bias = hoisted.lookup(bias);
  for (Term &term : terms)
    term.weight = hoisted.lookup(term.weight);
}

//===----------------------------------------------------------------------===//
// Obstacles
//===----------------------------------------------------------------------===//

static std::optional<std::string> findObstacle(Value field,
                                               const stencil::Box &points) {
  Type element = cast<stencil::GridType>(field.getType()).getElementType();
  if (!stencil::isLaneElement(element))
    return llvm::formatv("it has a field of {0}", element);
  if (!isAddressable(points))
    return llvm::formatv("it has a coordinate beyond {0}", MaxCoordinate);
  return std::nullopt;
}

static bool hasNestedStencilOp(Operation &op) {
  return llvm::any_of(op.getRegions(), [](Region &region) {
    return llvm::any_of(region.getOps(), [](Operation &inner) {
      return stencil::containsStencilOps(&inner);
    });
  });
}

static std::optional<std::string> findObstacle(ApplyOp apply, Operation &op,
                                               const UniformValues &uniform) {
  if (auto access = dyn_cast<AccessOp>(op))
    return findObstacle(access.getGrid(),
                        apply.getRange()->shift(Tap::of(access).offset));
  if (isa<stencil::IndexOp>(op))
    return std::nullopt;
  if (isa_and_present<stencil::StencilDialect>(op.getDialect()) ||
      hasNestedStencilOp(op) || op.getNumResults() == 0 ||
      !isMemoryEffectFree(&op) ||
      (!uniform.computes(op) && !device::canComputePointwise(&op)))
    return llvm::formatv("its body has a {0}", op.getName());
  return std::nullopt;
}

std::optional<std::string> findObstacle(ApplyOp apply) {
  if (!apply.isBufferForm())
    return "it is not in buffer form";
  if (apply.getReturn().getUnroll())
    return "it is unrolled";
  for (Type type : apply.getBody()->getArgumentTypes())
    if (!isa<stencil::FieldType>(type) && !type.isIntOrIndexOrFloat())
      return llvm::formatv("it takes a {0}", type);
  for (Value output : apply.getOuts())
    if (auto obstacle = findObstacle(output, *apply.getRange()))
      return obstacle;
  UniformValues uniform(apply);
  for (Operation &op : apply.getBody()->without_terminator())
    if (auto obstacle = findObstacle(apply, op, uniform))
      return obstacle;
  return std::nullopt;
}

} // namespace hilt::halo
