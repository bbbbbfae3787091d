// bind-sparse-storage: leaves only the arrays of sparse tensors in the entry's
// signature.

#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Sparse/Conversions.h"
#include "compiler/Transforms/SparseTypes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensorStorageLayout.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

#define GEN_PASS_DEF_BINDSPARSESTORAGEPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// How a storage specifier knows the length of one array.
struct LengthKey {
  StorageSpecifierKind kind;
  IntegerAttr level;
};

/// The arrays come just before the specifier, in this order.
SmallVector<LengthKey> getLengthKeys(StorageSpecifierType type) {
  SmallVector<LengthKey> keys;
  foreachFieldInSparseTensor(type.getEncoding(), [&](FieldIndex,
                                                     SparseTensorFieldKind kind,
                                                     Level level, LevelType) {
    if (kind != SparseTensorFieldKind::StorageSpec)
      keys.push_back({toSpecifierKind(kind),
                      kind == SparseTensorFieldKind::ValMemRef
                          ? IntegerAttr()
                          : Builder(type.getContext())
                                .getIndexAttr(static_cast<int64_t>(level))});
    return true;
  });
  return keys;
}

LogicalResult checkInput(BlockArgument specifier, const SparseInput &input) {
  auto type = cast<StorageSpecifierType>(specifier.getType());
  const size_t levels = type.getEncoding().getLvlRank();
  const size_t arrays = getLengthKeys(type).size();
  if (input.levelSizes.size() == levels && input.lengths.size() == arrays &&
      input.occupancy.positions.size() == levels)
    return success();
  return emitError(specifier.getLoc())
         << "expected the sparse input to have sizes and positions for "
         << levels << " levels, and " << arrays << " lengths";
}

/// Gives the arrays their static lengths, and makes the specifier of constants.
void bindInput(func::FuncOp entry, BlockArgument specifier,
               const SparseInput &input) {
  auto type = cast<StorageSpecifierType>(specifier.getType());
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(specifier.getLoc(), &entry.front());
  Value known = StorageSpecifierInitOp::create(builder, type);
  auto set = [&](LengthKey key, int64_t value) {
    known = SetStorageSpecifierOp::create(
        builder, known, key.kind, key.level,
        arith::ConstantIndexOp::create(builder, value));
  };
  for (auto [level, size] : llvm::enumerate(input.levelSizes))
    set({StorageSpecifierKind::LvlSize,
         builder.getIndexAttr(static_cast<int64_t>(level))},
        size);

  const SmallVector<LengthKey> keys = getLengthKeys(type);
  unsigned number = specifier.getArgNumber() - keys.size();
  for (auto [key, length] : llvm::zip_equal(keys, input.lengths)) {
    set(key, length);
    if (key.kind == StorageSpecifierKind::PosMemSize)
      entry.setArgAttr(number, PositionsAttrName,
                       builder.getI64IntegerAttr(
                           input.occupancy.positions[key.level.getInt()]));
    BlockArgument array = entry.getArgument(number++);
    auto open = cast<MemRefType>(array.getType());
    array.setType(open.clone({length}));
    // No view may start at the end of an array, as those of an empty one would.
    Value storage = array;
    if (length == 0)
      storage = memref::AllocOp::create(
          builder, open.clone({std::ssize(input.levelSizes)}));
    auto cast = memref::CastOp::create(builder, open, storage);
    array.replaceAllUsesExcept(cast, cast);
  }
  specifier.replaceAllUsesWith(known);
}

/// Cuts the arrays to what they hold, and puts the sizes of the levels in place
/// of the specifier.
void bindOutput(func::ReturnOp exit, OpOperand &specifier) {
  auto type = cast<StorageSpecifierType>(specifier.get().getType());
  ImplicitLocOpBuilder builder(exit.getLoc(), exit);
  auto get = [&](LengthKey key) -> Value {
    return GetStorageSpecifierOp::create(builder, specifier.get(), key.kind,
                                         key.level);
  };
  const SmallVector<LengthKey> keys = getLengthKeys(type);
  unsigned number = specifier.getOperandNumber() - keys.size();
  for (const LengthKey key : keys) {
    OpOperand &array = exit->getOpOperand(number++);
    array.set(memref::ReinterpretCastOp::create(
        builder, cast<MemRefType>(array.get().getType()), array.get(),
        builder.getIndexAttr(0), ArrayRef<OpFoldResult>(get(key)),
        ArrayRef<OpFoldResult>(builder.getIndexAttr(1))));
  }
  const auto rank = static_cast<int64_t>(type.getEncoding().getLvlRank());
  Value sizes = memref::AllocOp::create(
      builder, MemRefType::get({rank}, builder.getIndexType()));
  for (const int64_t level : llvm::seq(rank))
    memref::StoreOp::create(
        builder,
        get({StorageSpecifierKind::LvlSize, builder.getIndexAttr(level)}),
        sizes, arith::ConstantIndexOp::create(builder, level).getResult());
  specifier.set(sizes);
}

bool isSpecifier(Value value) {
  return isa<StorageSpecifierType>(value.getType());
}

struct BindSparseStoragePass final
    : impl::BindSparseStoragePassBase<BindSparseStoragePass> {
  void runOnOperation() override {
    func::FuncOp entry = getEntryFunction(getOperation());
    if (!entry)
      return signalPassFailure();
    removeShapeCasts(getOperation());
    const std::map<unsigned, SparseInput> inputs = getSparseInputs(entry);
    const auto specifiers =
        llvm::filter_to_vector(entry.getArguments(), isSpecifier);
    if (specifiers.size() != inputs.size()) {
      entry.emitError() << "has " << specifiers.size()
                        << " sparse arguments, but describes " << inputs.size();
      return signalPassFailure();
    }
    // The sparsifier has left these with the wrong arguments.
    entry.removeArgAttrsAttr();
    entry.removeResAttrsAttr();
    setSparseInputs(entry, {});

    llvm::BitVector bound(entry.getNumArguments());
    for (auto [specifier, input] :
         llvm::zip_equal(specifiers, llvm::make_second_range(inputs))) {
      if (failed(checkInput(specifier, input)))
        return signalPassFailure();
      bindInput(entry, specifier, input);
      bound.set(specifier.getArgNumber());
    }
    SmallVector<Type> results(entry.getResultTypes());
    for (auto exit : entry.getOps<func::ReturnOp>()) {
      for (OpOperand &result : exit->getOpOperands())
        if (isSpecifier(result.get()))
          bindOutput(exit, result);
      results = llvm::to_vector(exit.getOperandTypes());
    }
    entry.setFunctionType(FunctionType::get(
        &getContext(), entry.front().getArgumentTypes(), results));
    if (failed(entry.eraseArguments(bound)))
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
