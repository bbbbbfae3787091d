#include "compiler/Conversion/LinalgToDevice/Product.h"

#include "compiler/Dialect/Device/IR/Device.h"

using namespace mlir;

namespace hilt::offload {

//===----------------------------------------------------------------------===//
// Product
//===----------------------------------------------------------------------===//

SmallVector<Access> Product::listOperands(const Contraction &contraction,
                                          const Epilogue &epilogue) {
  SmallVector<Access> operands{contraction.factors[0].access,
                               contraction.factors[1].access,
                               epilogue.getResult()};
  llvm::append_range(operands, epilogue.getOperands());
  return operands;
}

static Role getRole(const Contraction &contraction, unsigned weights,
                    unsigned loop) {
  if (!contraction.sums.map.isFunctionOfDim(loop))
    return Role::Depth;
  if (!contraction.factors[weights].access.map.isFunctionOfDim(loop))
    return Role::Rows;
  if (!contraction.factors[1 - weights].access.map.isFunctionOfDim(loop))
    return Role::Columns;
  return Role::Batches;
}

Product::Product(const LoopNest &nest, const Contraction &contraction,
                 const Epilogue &epilogue, unsigned weights)
    : contraction(contraction), epilogue(epilogue), origin(nest.getOrigin()),
      weights(weights), starts{0} {
  for (const Access &operand : listOperands(contraction, epilogue)) {
    auto type = cast<MemRefType>(operand.value.getType());
    elements.emplace_back(type.getElementType(), device::getElementBytes(type));
  }

  for (const Role role : AllRoles) {
    LoopSet set;
    for (auto [position, loop] : llvm::enumerate(nest.getLoops()))
      if (getRole(contraction, weights, position) == role)
        set.insert(loop);
    // Short strides go inside, so that a box has long runs.
    llvm::append_range(
        loops, set.sortByStride(role == Role::Depth ? getInputs() : Result));
    starts.push_back(loops.size());
    if (llvm::any_of(set.getLoops(),
                     [](const Loop &loop) { return !loop.size.getConstant(); }))
      dynamicRoles.push_back(role);
  }
}

SmallVector<unsigned> Product::listLoops(ArrayRef<Role> roles) const {
  SmallVector<unsigned> positions;
  for (const Role role : roles) {
    const auto number = static_cast<size_t>(role);
    llvm::append_range(positions,
                       llvm::seq(starts[number], starts[number + 1]));
  }
  return positions;
}

int64_t Product::estimateSize(Role role) const {
  return countPoints(llvm::map_to_vector(
      getLoops(role), [](const Loop &loop) { return loop.estimateSize(); }));
}

//===----------------------------------------------------------------------===//
// ProductBox
//===----------------------------------------------------------------------===//

static Footprint getReadFootprint(const Product &product,
                                  ArrayRef<int64_t> shape, unsigned operand) {
  return Footprint::forReading(product.getLoops(), shape, operand,
                               product.getElementBytes(operand));
}

ProductBox::ProductBox(const Product &product, ArrayRef<int64_t> boxShape)
    : product(&product), shape(boxShape),
      inputs(getReadFootprint(product, shape, product.getInputs())),
      weights(getReadFootprint(product, shape, product.getWeights())),
      result(
          Footprint::withoutGaps(product.getLoops(), shape, Product::Result)) {
  for (const Role role : AllRoles)
    sizes.push_back(countPoints(product.select(shape, role)));
  for (const size_t number :
       llvm::seq(product.getEpilogue().getOperands().size()))
    epilogueOperands.push_back(
        getReadFootprint(product, shape, Product::Result + 1 + number));

  auto arrange = [&](const Footprint &footprint, Role down,
                     Role across) -> std::optional<Layout> {
    const Layout &layout = footprint.getLayout();
    if (getStride(layout, Role::Batches) && getStride(layout, down) &&
        getStride(layout, across) == 1)
      return std::nullopt;
    return Layout::pack(shape,
                        product.listLoops({Role::Batches, down, across}));
  };
  arrangedInputs = arrange(inputs, Role::Rows, Role::Depth);
  arrangedWeights = arrange(weights, Role::Depth, Role::Columns);
  sums =
      arrange(result, Role::Rows, Role::Columns).value_or(result.getLayout());
}

std::optional<int64_t> ProductBox::getStride(const Layout &layout,
                                             Role role) const {
  int64_t stride = 1;
  int64_t inner = 1;
  for (auto [length, step] :
       llvm::zip_equal(llvm::reverse(product->select(shape, role)),
                       llvm::reverse(product->select(layout.strides, role)))) {
    if (length == 1)
      continue;
    if (inner == 1)
      stride = step;
    else if (step != stride * inner)
      return std::nullopt;
    inner *= length;
  }
  return stride;
}

} // namespace hilt::offload
