#include "compiler/Driver/FifoOutline.h"

#include "compiler/Dialect/Device/IR/Device.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

using namespace mlir;

namespace hilt {
namespace {

/// Works out values that depend on nothing but a tile's position.
class TileValues {
public:
  TileValues(device::LaunchOp launch, int64_t x, int64_t y) {
    Builder builder(launch);
    known[launch.getX()] = builder.getIndexAttr(x);
    known[launch.getY()] = builder.getIndexAttr(y);
  }

  /// Null for any other value.
  Attribute get(Value value) {
    if (auto found = known.find(value); found != known.end())
      return found->second;
    const Attribute result = fold(value.getDefiningOp());
    return known[value] = result;
  }

private:
  Attribute fold(Operation *op) {
    if (!op || !isa_and_present<arith::ArithDialect>(op->getDialect()))
      return {};
    const auto operands = llvm::map_to_vector(
        op->getOperands(), [&](Value operand) { return get(operand); });
    if (llvm::is_contained(operands, Attribute()))
      return {};
    // Folding may change an op in place.
    OwningOpRef<Operation *> copy = op->clone();
    SmallVector<OpFoldResult, 1> results;
    if (failed(copy.get()->fold(operands, results)) || results.size() != 1)
      return {};
    if (auto attribute = dyn_cast<Attribute>(results.front()))
      return attribute;
    const auto same = cast<Value>(results.front());
    return same.getDefiningOp() == copy.get() ? Attribute() : get(same);
  }

  DenseMap<Value, Attribute> known;
};

/// Whether the first grant of credits covers all that the stream will be sent.
bool holdsAll(device::StreamOpenOp open, int64_t capacity) {
  if (std::optional<int64_t> bytes = getConstantIntValue(open.getBytes()))
    return *bytes <= capacity;
  auto launch = open->getParentOfType<device::LaunchOp>();
  if (!launch)
    return false;
  for (const int64_t x : llvm::seq<int64_t>(launch.getColumns()))
    for (const int64_t y : llvm::seq<int64_t>(launch.getRows())) {
      auto bytes = dyn_cast_if_present<IntegerAttr>(
          TileValues(launch, x, y).get(open.getBytes()));
      if (!bytes || bytes.getInt() > capacity)
        return false;
    }
  return true;
}

/// Constants are hashed where they are used, since their number and order
/// change as sizes happen to equal other values.
class OutlineHasher {
public:
  explicit OutlineHasher(const DenseSet<OpOperand *> &omitted)
      : omitted(omitted) {}

  std::string hash(ModuleOp module) {
    add(module.getBodyRegion());
    return llvm::toHex(hasher.final());
  }

private:
  void add(mlir::Region &region) {
    for (Block &block : region) {
      addText("{");
      for (const Value argument : block.getArguments())
        define(argument);
      for (Operation &op : block)
        if (!op.hasTrait<OpTrait::ConstantLike>())
          add(op);
      addText("}");
    }
  }

  void add(Operation &op) {
    addText(op.getName());
    for (const NamedAttribute attribute : op.getAttrDictionary()) {
      addText(attribute.getName());
      add(attribute.getValue());
    }
    for (OpOperand &operand : op.getOpOperands()) {
      if (omitted.contains(&operand))
        addText("?");
      else if (Attribute value; matchPattern(operand.get(), m_Constant(&value)))
        add(value);
      else
        addText(numbers.lookup(operand.get()));
    }
    for (mlir::Region &region : op.getRegions())
      add(region);
    for (const Value result : op.getResults())
      define(result);
  }

  void add(Attribute attribute) {
    auto elements = dyn_cast<DenseIntOrFPElementsAttr>(attribute);
    if (!elements)
      return addText(attribute);
    addText(elements.getType());
    hasher.update(
        StringRef(elements.getRawData().data(), elements.getRawData().size()));
  }

  void define(Value value) {
    numbers.try_emplace(value, numbers.size() + 1);
    addText(value.getType());
  }

  template <typename T>
  void addText(const T &printable) {
    SmallString<64> text;
    llvm::raw_svector_ostream(text) << printable << '\0';
    hasher.update(text);
  }

  const DenseSet<OpOperand *> &omitted;
  DenseMap<Value, size_t> numbers;
  llvm::BLAKE3 hasher;
};

} // namespace

FifoOutline FifoOutline::find(ModuleOp module) {
  FifoOutline outline;
  DenseSet<OpOperand *> sizes;
  module.walk([&](device::StreamOpenOp open) {
    if (open.getBacking())
      return;
    const std::optional<int64_t> size = getConstantIntValue(open.getCapacity());
    outline.largest = std::max(outline.largest, size.value_or(INT64_MAX));
    if (size && holdsAll(open, *size)) {
      outline.elasticSizes.push_back(*size);
      sizes.insert(&open.getCapacityMutable());
    }
  });
  if (!sizes.empty())
    outline.hash = OutlineHasher(sizes).hash(module);
  return outline;
}

} // namespace hilt
