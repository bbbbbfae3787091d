#include "compiler/Transforms/ArrayBuilder.h"
#include "compiler/Transforms/ConstantArray.h"
#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_PLANDESTINATIONSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

//===----------------------------------------------------------------------===//
// Destinations of their own
//===----------------------------------------------------------------------===//

bool isFillOrBroadcast(Operation *op) {
  auto generic = dyn_cast_if_present<linalg::GenericOp>(op);
  return isa_and_present<linalg::FillOp, linalg::BroadcastOp>(op) ||
         (generic && (linalg::isaFillOpInterface(generic) ||
                      linalg::isaBroadcastOpInterface(generic)));
}

/// A loop copies what it yields, unless it made that itself. Otherwise a buffer
/// is better made outside of a region, where it has a fixed place.
bool canRepeatEmpty(Operation *empty, Operation *user) {
  return empty->getBlock() == user->getBlock() ||
         (empty->getNumOperands() == 0 &&
          isa<scf::ForOp, scf::WhileOp>(user->getParentOp()));
}

/// Makes `init` anew, right before its user. A shared fill would be copied,
/// which costs more than to repeat it, and hides that a sum starts from 0.
void renewDestination(OpOperand &init) {
  Operation *user = init.getOwner();
  Operation *definer = init.get().getDefiningOp();
  const bool isEmpty = isa_and_present<tensor::EmptyOp>(definer);
  if (isEmpty ? !canRepeatEmpty(definer, user) : !isFillOrBroadcast(definer))
    return;
  Operation *own = OpBuilder(user).clone(*definer);
  init.set(own->getResult(0));
  if (definer->use_empty())
    definer->erase();
  if (!isEmpty)
    renewDestination(*cast<linalg::LinalgOp>(own).getDpsInitOperand(0));
}

bool isReadOnly(Value tensor) {
  auto argument = dyn_cast<BlockArgument>(tensor);
  if (!argument)
    return matchPattern(tensor, m_Constant());
  auto function = dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp());
  if (!function || !argument.getOwner()->isEntryBlock())
    return false;
  auto writable = function.getArgAttrOfType<BoolAttr>(
      argument.getArgNumber(),
      bufferization::BufferizationDialect::kWritableAttrName);
  return writable && !writable.getValue();
}

bool isUsedAfter(Value tensor, Operation *op) {
  return llvm::any_of(tensor.getUsers(), [&](Operation *user) {
    Operation *sibling = op->getBlock()->findAncestorOpInBlock(*user);
    return sibling && op->isBeforeInBlock(sibling) && !isa<tensor::DimOp>(user);
  });
}

/// Spares the copy of a destination that must stay as it is.
///   before: linalg.generic ins(%x) outs(%argument)
///   after:  linalg.generic ins(%x, %argument) outs(%empty)
void readDestinationAsInput(linalg::GenericOp op, unsigned index) {
  const Indexed init = Indexed::get(op, op.getDpsInitOperand(index));
  BlockArgument element = op.getRegionOutputArgs()[index];
  if (!op.hasPureTensorSemantics() || element.use_empty() ||
      !init.map.isPermutation() ||
      !(isReadOnly(init.value) || isUsedAfter(init.value, op)))
    return;
  element.replaceAllUsesWith(appendInput(op, init));
  op.setDpsInitOperand(
      index,
      ArrayBuilder(op, nullptr).createEmptyLike(init.value, element.getType()));
}

//===----------------------------------------------------------------------===//
// Writing slices in place
//===----------------------------------------------------------------------===//

/// Inserts of disjoint, static slices into a new tensor, each into the result
/// of the one before. It is what a pad or a concat becomes.
using Assembly = SmallVector<tensor::InsertSliceOp>;

bool isStaticSlice(tensor::InsertSliceOp op) {
  return op.getType().hasStaticShape() && op.getOffsets().empty() &&
         op.getSizes().empty() && op.hasUnitStride();
}

bool areDisjoint(tensor::InsertSliceOp a, tensor::InsertSliceOp b) {
  return llvm::any_of(llvm::seq(a.getType().getRank()), [&](unsigned axis) {
    return a.getStaticOffset(axis) + a.getStaticSize(axis) <=
               b.getStaticOffset(axis) ||
           b.getStaticOffset(axis) + b.getStaticSize(axis) <=
               a.getStaticOffset(axis);
  });
}

/// The ops that give `tensor`, first to last, if they are a `tensor.empty` and
/// linalg ops that each write the result of the one before, and directly follow
/// it. Otherwise none.
SmallVector<Operation *> getMakers(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  if (isa_and_present<tensor::EmptyOp>(op))
    return {op};
  auto structured = dyn_cast_if_present<linalg::LinalgOp>(op);
  if (!structured || op->getNumResults() != 1)
    return {};
  Value init = structured.getDpsInits().front();
  if (!init.hasOneUse() || init.getDefiningOp() != op->getPrevNode())
    return {};
  SmallVector<Operation *> makers = getMakers(init);
  if (!makers.empty())
    makers.push_back(op);
  return makers;
}

Assembly findAssembly(tensor::InsertSliceOp first) {
  Assembly assembly;
  if (getMakers(first.getDest()).empty() ||
      first.getDest().getDefiningOp()->getBlock() != first->getBlock())
    return assembly;
  for (Value whole = first.getDest(); whole.hasOneUse();) {
    auto insert = dyn_cast<tensor::InsertSliceOp>(*whole.user_begin());
    if (!insert || insert.getDest() != whole || !isStaticSlice(insert) ||
        insert->getBlock() != first->getBlock() ||
        !llvm::all_of(assembly, [&](tensor::InsertSliceOp earlier) {
          return areDisjoint(earlier, insert);
        }))
      break;
    assembly.push_back(insert);
    whole = insert;
  }
  return assembly;
}

/// Whether the source of `insert` can be computed in its place in the whole.
/// Other readers must take a strided view, and must see no later write to the
/// whole: One-Shot Bufferize would answer one with a copy.
bool canComputeInPlace(tensor::InsertSliceOp insert, bool isOnlySlice) {
  Value source = insert.getSource();
  auto onlyReads = [](OpOperand &use) {
    auto user = dyn_cast<DestinationStyleOpInterface>(use.getOwner());
    return user && !user.isDpsInit(&use);
  };
  return getMakers(source).size() > 1 &&
         source.getParentBlock() == insert->getBlock() &&
         (source.hasOneUse() ||
          (isOnlySlice && llvm::all_of(source.getUses(), onlyReads)));
}

/// Moves the makers of `tensor` up to `target`, unless they need a later value
/// or have effects. Says whether they now stand before it.
bool hoistMakers(Value tensor, Operation *target) {
  const SmallVector<Operation *> makers = getMakers(tensor);
  if (makers.back()->isBeforeInBlock(target))
    return true;
  const DominanceInfo dominance;
  SetVector<Value> needed;
  for (Operation *maker : makers) {
    if (!isMemoryEffectFree(maker))
      return false;
    needed.insert_range(maker->getOperands());
    getUsedValuesDefinedAbove(maker->getRegions(), needed);
  }
  if (!llvm::all_of(needed, [&](Value value) {
        return llvm::is_contained(makers, value.getDefiningOp()) ||
               dominance.properlyDominates(value, target);
      }))
    return false;
  for (Operation *maker : makers)
    maker->moveBefore(target);
  return true;
}

/// Eliminates the `tensor.empty` of each slice. Upstream's pass for that needs
/// the whole to exist before a slice is computed, which no pad or concat does.
///   before: %part = linalg.exp ins(%x) outs(%empty)
///           %whole = linalg.fill
///           tensor.insert_slice %part into %whole[1] [8] [1]
///   after:  %whole = linalg.fill
///           %place = tensor.extract_slice %whole[1] [8] [1]
///           %part = linalg.exp ins(%x) outs(%place)
///           tensor.insert_slice %part into %whole[1] [8] [1]
void computeInPlace(const Assembly &assembly) {
  Assembly inPlace;
  Assembly copied;
  for (tensor::InsertSliceOp insert : assembly)
    (canComputeInPlace(insert, assembly.size() == 1) ? inPlace : copied)
        .push_back(insert);
  llvm::sort(inPlace, [](tensor::InsertSliceOp a, tensor::InsertSliceOp b) {
    return a.getSource().getDefiningOp()->isBeforeInBlock(
        b.getSource().getDefiningOp());
  });
  Value whole = tensor::InsertSliceOp(assembly.front()).getDest();
  if (inPlace.empty() ||
      !hoistMakers(whole, getMakers(inPlace.front().getSource()).front()))
    return;

  auto uses =
      llvm::to_vector(llvm::make_pointer_range(assembly.back()->getUses()));
  for (tensor::InsertSliceOp insert : inPlace) {
    Operation *empty = getMakers(insert.getSource()).front();
    IRRewriter(empty).replaceOpWithNewOp<tensor::ExtractSliceOp>(
        empty, insert.getSourceType(), whole, insert.getMixedOffsets(),
        insert.getMixedSizes(), insert.getMixedStrides());
    insert->moveAfter(insert.getSource().getDefiningOp());
    insert.getDestMutable().set(std::exchange(whole, insert));
  }
  for (tensor::InsertSliceOp insert : copied) {
    if (insert->isBeforeInBlock(whole.getDefiningOp()))
      insert->moveAfter(whole.getDefiningOp());
    insert.getDestMutable().set(std::exchange(whole, insert));
  }
  for (OpOperand *use : uses)
    use->set(whole);
}

//===----------------------------------------------------------------------===//
// Filling borders
//===----------------------------------------------------------------------===//

/// A run of the DMA takes at least as long as so many bytes.
constexpr int64_t LeastRunBytes = 64;

struct Slab {
  SmallVector<int64_t> offsets;
  SmallVector<int64_t> sizes;
  SmallVector<int64_t> strides;
};

Slab getWholeSlab(ArrayRef<int64_t> shape) {
  return {SmallVector<int64_t>(shape.size(), 0), llvm::to_vector(shape),
          SmallVector<int64_t>(shape.size(), 1)};
}

/// What lies around the slice. Two opposite faces of thickness 1 are one slab.
SmallVector<Slab> getBorder(tensor::InsertSliceOp insert) {
  ArrayRef<int64_t> shape = insert.getType().getShape();
  SmallVector<Slab> border;
  Slab rest = getWholeSlab(shape);
  for (auto [axis, size] : llvm::enumerate(shape)) {
    auto add = [&](int64_t offset, int64_t count, int64_t stride) {
      if (count == 0)
        return;
      Slab &slab = border.emplace_back(rest);
      slab.offsets[axis] = offset;
      slab.sizes[axis] = count;
      slab.strides[axis] = stride;
    };
    const int64_t begin = insert.getStaticOffset(axis);
    const int64_t end = begin + insert.getStaticSize(axis);
    if (begin == 1 && end == size - 1) {
      add(0, 2, size - 1);
    } else {
      add(0, begin, 1);
      add(end, size - end, 1);
    }
    rest.offsets[axis] = begin;
    rest.sizes[axis] = end - begin;
  }
  return border;
}

/// In the time that a byte takes.
double getFillCost(const Slab &slab, ShapedType whole, int64_t fillBytes) {
  double runs = 1;
  double runBytes = std::max(1U, getStorageBytes(whole.getElementType()));
  bool isContiguous = true;
  for (int64_t axis : llvm::reverse(llvm::seq(whole.getRank()))) {
    isContiguous &= slab.strides[axis] == 1;
    (isContiguous ? runBytes : runs) *= static_cast<double>(slab.sizes[axis]);
    isContiguous &= slab.sizes[axis] == whole.getDimSize(axis);
  }
  return static_cast<double>(fillBytes) +
         runs * std::max<double>(runBytes, LeastRunBytes);
}

/// Makes `fill` leave out the slice of `insert`, if that is cheaper.
void fillOnlyBorder(linalg::FillOp fill, tensor::InsertSliceOp insert,
                    int64_t fillBytes) {
  RankedTensorType type = insert.getType();
  const SmallVector<Slab> border = getBorder(insert);
  double cost = 0;
  for (const Slab &slab : border)
    cost += getFillCost(slab, type, fillBytes);
  if (cost >= getFillCost(getWholeSlab(type.getShape()), type, fillBytes))
    return;

  ImplicitLocOpBuilder builder(fill.getLoc(), fill);
  Value whole = fill.getDpsInits().front();
  for (const Slab &slab : border) {
    auto offsets = getAsIndexOpFoldResult(fill.getContext(), slab.offsets);
    auto sizes = getAsIndexOpFoldResult(fill.getContext(), slab.sizes);
    auto strides = getAsIndexOpFoldResult(fill.getContext(), slab.strides);
    Value part =
        tensor::ExtractSliceOp::create(builder, whole, offsets, sizes, strides);
    part = linalg::FillOp::create(builder, fill.getInputs(), part).getResult(0);
    whole = tensor::InsertSliceOp::create(builder, part, whole, offsets, sizes,
                                          strides);
  }
  IRRewriter(builder).replaceOp(fill, whole);
}

struct PlanDestinationsPass final
    : impl::PlanDestinationsPassBase<PlanDestinationsPass> {
  using Base::Base;

  void runOnOperation() override {
    // A walk may change what it has visited already.
    getOperation()->walk([](DestinationStyleOpInterface op) {
      for (unsigned index : llvm::seq(op.getNumDpsInits())) {
        if (auto generic = dyn_cast<linalg::GenericOp>(op.getOperation()))
          readDestinationAsInput(generic, index);
        renewDestination(*op.getDpsInitOperand(index));
      }
    });

    SmallVector<Assembly> assemblies;
    getOperation()->walk([&](tensor::InsertSliceOp insert) {
      if (Assembly assembly = findAssembly(insert); !assembly.empty())
        assemblies.push_back(std::move(assembly));
    });
    for (Assembly &assembly : assemblies) {
      auto fill = assembly.front().getDest().getDefiningOp<linalg::FillOp>();
      computeInPlace(assembly);
      if (fill && assembly.size() == 1)
        fillOnlyBorder(fill, assembly.front(), fillBytes);
    }
  }
};

} // namespace
} // namespace hilt
