#include "compiler/Conversion/StencilToDevice/ApplyBody.h"

#include "compiler/Dialect/Device/Transforms/VectorSteps.h"
#include "compiler/Dialect/Halo/IR/Halo.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace hilt::halo {

using stencil::AccessOp;
using stencil::ApplyOp;

//===----------------------------------------------------------------------===//
// Taps and uniform values
//===----------------------------------------------------------------------===//

Tap Tap::of(AccessOp access) {
  auto apply = cast<ApplyOp>(access->getParentOp());
  auto argument = cast<BlockArgument>(Value(access.getGrid()));
  return {apply.getArgs()[argument.getArgNumber()],
          stencil::Point(access.getOffset())};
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
  return sum;
}

//===----------------------------------------------------------------------===//
// The body as a linalg op
//===----------------------------------------------------------------------===//

linalg::GenericOp
buildElementwise(ImplicitLocOpBuilder &builder, ValueRange inputs,
                 ValueRange outputs,
                 function_ref<SmallVector<Value>(ValueRange)> buildBody) {
  unsigned rank = cast<MemRefType>(outputs.front().getType()).getRank();
  SmallVector<AffineMap> maps(inputs.size() + outputs.size(),
                              builder.getMultiDimIdentityMap(rank));
  SmallVector<utils::IteratorType> loops(rank, utils::IteratorType::parallel);
  return linalg::GenericOp::create(
      builder, inputs, outputs, maps, loops,
      [&](OpBuilder &inner, Location, ValueRange elements) {
        OpBuilder::InsertionGuard guard(builder);
        builder.setInsertionPointToEnd(inner.getBlock());
        linalg::YieldOp::create(builder, buildBody(elements));
      });
}

linalg::GenericOp buildElementwise(ImplicitLocOpBuilder &builder, ApplyOp apply,
                                   ValueRange inputs, ValueRange outputs,
                                   ValueRange corner) {
  SmallVector<Tap> taps = getTaps(apply);
  UniformValues uniform(apply);
  IRMapping mapping = uniform.hoist(builder);

  // Until the body is built, an index stands for its value at the corner.
  for (auto index : apply.getOps<stencil::IndexOp>()) {
    int64_t axis = index.getDim();
    Value offset =
        arith::ConstantIndexOp::create(builder, index.getOffset()[axis]);
    mapping.map(index.getResult(),
                builder.createOrFold<arith::AddIOp>(corner[axis], offset));
  }

  return buildElementwise(builder, inputs, outputs, [&](ValueRange elements) {
    for (Operation &op : apply.getBody()->without_terminator()) {
      if (auto access = dyn_cast<AccessOp>(op)) {
        const Tap *tap = llvm::find(taps, Tap::of(access));
        mapping.map(access.getResult(), elements[tap - taps.begin()]);
      } else if (auto index = dyn_cast<stencil::IndexOp>(op)) {
        Value distance = linalg::IndexOp::create(builder, index.getDim());
        Value start = mapping.lookup(index.getResult());
        mapping.map(index.getResult(),
                    builder.createOrFold<arith::AddIOp>(distance, start));
      } else if (!uniform.computes(op)) {
        builder.clone(op, mapping);
      }
    }
    return llvm::map_to_vector(
        apply.getReturn().getOperands(),
        [&](Value result) { return mapping.lookup(result); });
  });
}

//===----------------------------------------------------------------------===//
// Obstacles
//===----------------------------------------------------------------------===//

static std::optional<std::string> findObstacle(Value field,
                                               const stencil::Box &points) {
  Type element = cast<stencil::GridType>(field.getType()).getElementType();
  if (!element.isF32() && !element.isF64() && !element.isSignlessInteger(32))
    return llvm::formatv("it has a field of {0}", element);
  if (!isAddressable(points))
    return llvm::formatv("it has a coordinate beyond {0}", MaxCoordinate);
  return std::nullopt;
}

static std::optional<std::string> findObstacle(ApplyOp apply, Operation &op,
                                               const UniformValues &uniform) {
  if (auto access = dyn_cast<AccessOp>(op)) {
    if (access.getOffset().size() != apply.getRank())
      return "it reads a field of lower rank";
    return findObstacle(access.getGrid(),
                        apply.getRange()->shift(access.getOffset()));
  }
  if (isa<stencil::IndexOp>(op))
    return std::nullopt;
  if (isa_and_present<stencil::StencilDialect>(op.getDialect()) ||
      op.getNumRegions() != 0 || op.getNumResults() == 0 ||
      !isMemoryEffectFree(&op))
    return llvm::formatv("its body has a {0}", op.getName());
  if (!uniform.computes(op) && !device::selectSteps(&op))
    return llvm::formatv("the vector unit has no {0} from {1} to {2}",
                         op.getName(), op.getOperand(0).getType(),
                         op.getResult(0).getType());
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
