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

bool ProductBox::canBeDiagonal(const Product &product,
                               ArrayRef<int64_t> shape) {
  return countPoints(product.select(shape, Role::Batches)) > 1 &&
         llvm::all_of(
             product.listLoops({Role::Batches, Role::Columns, Role::Depth}),
             [&](unsigned loop) {
               const auto size = product.getLoops()[loop].size.getConstant();
               return size && *size % shape[loop] == 0;
             });
}

ProductBox::ProductBox(const Product &product, ArrayRef<int64_t> boxShape,
                       bool isDiagonal)
    : product(&product), shape(boxShape), isDiagonal(isDiagonal),
      inputs(getReadFootprint(product, shape, product.getInputs())),
      weights(getReadFootprint(product, shape, product.getWeights())),
      result(
          Footprint::withoutGaps(product.getLoops(), shape, Product::Result)) {
  for (const Role role : AllRoles)
    sizes.push_back(countPoints(product.select(shape, role)));
  for (const size_t number :
       llvm::seq(product.getEpilogue().getOperands().size()))
    epilogueOperands.push_back(
        getReadFootprint(product, shape, Product::FirstOfEpilogue + number));
  if (isDiagonal)
    arrangeDiagonal();
  else
    arrangeBatches();
}

void ProductBox::arrangeBatches() {
  auto arrange = [&](const Footprint &footprint, Role down,
                     Role across) -> std::optional<Layout> {
    const Layout &layout = footprint.getLayout();
    if (getStride(layout, Role::Batches) && getStride(layout, down) &&
        getStride(layout, across) == 1)
      return std::nullopt;
    return Layout::pack(shape,
                        product->listLoops({Role::Batches, down, across}));
  };
  arrangedInputs = arrange(inputs, Role::Rows, Role::Depth);
  arrangedWeights = arrange(weights, Role::Depth, Role::Columns);
  sums =
      arrange(result, Role::Rows, Role::Columns).value_or(result.getLayout());
}

void ProductBox::arrangeDiagonal() {
  // A row holds the batches and `across` in the order that they have in memory.
  auto pack = [&](const Footprint &footprint, Role across) {
    SmallVector<unsigned> order = product->listLoops({Role::Batches, across});
    llvm::sort(order, [&](unsigned a, unsigned b) {
      ArrayRef<int64_t> strides = footprint.getLayout().strides;
      return std::tie(strides[b], a) < std::tie(strides[a], b);
    });
    const SmallVector<unsigned> rows = product->listLoops(Role::Rows);
    order.insert(order.begin(), rows.begin(), rows.end());
    return Layout::pack(shape, order);
  };
  const Layout vectors = pack(inputs, Role::Depth);
  if (vectors != inputs.getLayout())
    arrangedInputs = vectors;
  sums = pack(result, Role::Columns);

  const int64_t batches = getSize(Role::Batches);
  sizes = {1, getSize(Role::Rows), batches * getSize(Role::Columns),
           batches * getSize(Role::Depth)};

  // A weight is in the row of its input and in the column of its sum.
  arrangedWeights = {.elements = getSize(Role::Depth) * getSize(Role::Columns),
                     .strides = SmallVector<int64_t>(shape.size(), 0)};
  for (const unsigned loop :
       product->listLoops({Role::Batches, Role::Columns, Role::Depth}))
    arrangedWeights->strides[loop] =
        vectors.strides[loop] * getSize(Role::Columns) + sums.strides[loop];
}

std::optional<int64_t> ProductBox::getStride(const Layout &layout,
                                             Role role) const {
  if (isDiagonal && role == Role::Depth)
    return getSize(Role::Columns);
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
