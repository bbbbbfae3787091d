#include "compiler/Conversion/StencilToDevice/Elementwise.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace hilt::halo {

using Values = SmallVector<Value>;

Input Input::of(ImplicitLocOpBuilder &builder, const Tap &tap,
                const Placement &source, const TileBox &points) {
  return {source.view(builder, points.project(tap.axes),
                      project(tap.offset, tap.axes)),
          tap.axes};
}

/// A linalg.generic that yields the results of `compute`, which gets an element
/// of each input and then of each output.
static void buildElementwise(ImplicitLocOpBuilder &builder,
                             ArrayRef<Input> inputs, ValueRange outputs,
                             function_ref<Values(ValueRange)> compute) {
  unsigned rank = cast<MemRefType>(outputs.front().getType()).getRank();
  AffineMap identity = builder.getMultiDimIdentityMap(rank);
  Values views;
  SmallVector<AffineMap> maps;
  for (const Input &input : inputs) {
    views.push_back(input.view);
    maps.push_back(
        identity.getSubMap(llvm::to_vector_of<unsigned>(input.axes)));
  }
  maps.append(outputs.size(), identity);
  SmallVector<utils::IteratorType> loops(rank, utils::IteratorType::parallel);
  linalg::GenericOp::create(
      builder, views, outputs, maps, loops,
      [&](OpBuilder &inner, Location, ValueRange elements) {
        OpBuilder::InsertionGuard guard(builder);
        builder.setInsertionPointToEnd(inner.getBlock());
        linalg::YieldOp::create(builder, compute(elements));
      });
}

void buildMove(ImplicitLocOpBuilder &builder, Value source, Value target) {
  int64_t rank = cast<MemRefType>(source.getType()).getRank();
  Input input{source, llvm::to_vector(llvm::seq(rank))};
  buildElementwise(builder, input, target,
                   [](ValueRange elements) { return Values{elements[0]}; });
}

void buildFill(ImplicitLocOpBuilder &builder, Value scalar, Value output) {
  buildElementwise(builder, {}, output,
                   [&](ValueRange) { return Values{scalar}; });
}

void buildTerm(ImplicitLocOpBuilder &builder, Value weight, const Input &input,
               Value output, Value bias) {
  buildElementwise(builder, input, output, [&](ValueRange elements) {
    return Values{math::FmaOp::create(builder, weight, elements[0],
                                      bias ? bias : elements[1])};
  });
}

void buildBody(ImplicitLocOpBuilder &builder, stencil::ApplyOp apply,
               ArrayRef<Input> inputs, ValueRange outputs,
               const Indices &corner) {
  SmallVector<Tap> taps = getTaps(apply);
  UniformValues uniform(apply);
  IRMapping mapping = uniform.hoist(builder);

  // Until the body is built, an index stands for its value at the corner.
  for (auto index : apply.getOps<stencil::IndexOp>()) {
    int64_t axis = index.getDim();
    mapping.map(index.getResult(),
                (corner[axis] + index.getOffset()[axis]).getValue());
  }

  buildElementwise(builder, inputs, outputs, [&](ValueRange elements) {
    for (Operation &op : apply.getBody()->without_terminator()) {
      if (auto access = dyn_cast<stencil::AccessOp>(op)) {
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

} // namespace hilt::halo
