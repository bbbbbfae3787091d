#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Utils/Shapes.h"
#include "compiler/Transforms/Aliases.h"
#include "compiler/Transforms/Entry.h"
#include "compiler/Transforms/NewBuffers.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_PLACEBUFFERSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Whether a fixed place can serve for every execution of `alloc`.
bool canPlace(memref::AllocOp alloc, const BufferViewFlowAnalysis &flow) {
  MemRefType type = alloc.getType();
  if (!type.hasStaticShape() || !type.getLayout().isIdentity() ||
      type.getMemorySpace() || alloc->getParentOfType<device::LaunchOp>())
    return false;

  Block *block = alloc->getBlock();
  if (block->isEntryBlock() && isa<func::FuncOp>(block->getParentOp()))
    return true;
  // Otherwise each instance must die with the run of the block that made it.
  return llvm::all_of(getAliases(flow, alloc), [&](Value alias) {
    Operation *definer = alias.getDefiningOp();
    return block->findAncestorOpInBlock(
               definer ? *definer : *alias.getParentBlock()->getParentOp()) !=
           nullptr;
  });
}

/// The ops of the function's own block from the first to the last that touch a
/// buffer, by their positions.
struct Lifetime {
  static constexpr size_t Forever = SIZE_MAX;

  bool overlaps(const Lifetime &other) const {
    return first <= other.last && other.first <= last;
  }

  size_t first = 0;
  size_t last = Forever;
};

/// Whether the buffer can be reached later by a way that no analysis sees.
bool escapesBy(OpOperand &use) {
  Operation *user = use.getOwner();
  auto store = dyn_cast<memref::StoreOp>(user);
  return (store && store.getValue() == use.get()) ||
         isa<CallOpInterface, memref::ExtractAlignedPointerAsIndexOp,
             UnrealizedConversionCastOp>(user);
}

Lifetime getLifetime(memref::AllocOp alloc, const BufferViewFlowAnalysis &flow,
                     const DenseMap<Operation *, size_t> &positions) {
  Region &body = alloc->getParentOfType<func::FuncOp>().getBody();
  if (!body.hasOneBlock())
    return {};
  auto getPosition = [&](Operation *op) {
    return positions.at(body.findAncestorOpInRegion(*op));
  };
  Lifetime life{Lifetime::Forever, getPosition(alloc)};
  for (Value alias : getAliases(flow, alloc)) {
    for (OpOperand &use : alias.getUses()) {
      if (isa<ViewLikeOpInterface>(use.getOwner()))
        continue;
      const size_t position = getPosition(use.getOwner());
      life.first = std::min(life.first, position);
      life.last =
          std::max(life.last, escapesBy(use) ? Lifetime::Forever : position);
    }
  }
  life.first = std::min(life.first, life.last);
  return life;
}

/// A global, and when the buffers in it live.
struct SharedPlace {
  memref::GlobalOp global;
  SmallVector<Lifetime> lives;
};

/// Finds a global that is free for `life`, or makes one. All earlier buffers
/// must be at least as large.
memref::GlobalOp findPlace(memref::AllocOp alloc, Lifetime life,
                           SmallVectorImpl<SharedPlace> &places,
                           SymbolTable &symbols) {
  for (SharedPlace &place : places) {
    if (place.global.getType().getElementType() ==
            alloc.getType().getElementType() &&
        llvm::none_of(place.lives,
                      [&](Lifetime other) { return life.overlaps(other); })) {
      place.lives.push_back(life);
      return place.global;
    }
  }
  auto global = createPrivateGlobal(alloc.getLoc(), "buffer", alloc.getType());
  symbols.insert(global);
  places.push_back({global, {life}});
  return global;
}

void moveInto(memref::GlobalOp global, memref::AllocOp alloc,
              const BufferViewFlowAnalysis &flow) {
  for (Value alias : getAliases(flow, alloc))
    for (Operation *user : llvm::make_early_inc_range(alias.getUsers()))
      if (isa<memref::DeallocOp>(user))
        user->erase();

  ImplicitLocOpBuilder builder(alloc.getLoc(), alloc);
  Value buffer = memref::GetGlobalOp::create(builder, global.getType(),
                                             global.getSymName());
  if (MemRefType type = alloc.getType(); type != global.getType())
    buffer = memref::ReinterpretCastOp::create(
        builder, type, buffer, /*offset=*/0, type.getShape(),
        computeSuffixProduct(type.getShape()));
  alloc.replaceAllUsesWith(buffer);
}

int64_t getBytes(MemRefType type, const DataLayout &layout) {
  Type element = type.getElementType();
  if (!isa<IntegerType, FloatType, ComplexType, VectorType>(element))
    return getSaturatedProduct(type.getShape(), sizeof(uint32_t));
  return getSaturatedProduct(
      type.getShape(),
      static_cast<int64_t>(layout.getTypeSize(element).getKnownMinValue()));
}

/// Blames the largest buffer if all do not fit.
LogicalResult checkGlobalMemory(ModuleOp module) {
  const DataLayout layout(module);
  uint64_t total = 0;
  int64_t largestBytes = 0;
  Location largest = module.getLoc();
  module.walk([&](Operation *op) {
    MemRefType type;
    if (auto global = dyn_cast<memref::GlobalOp>(op))
      type = global.getType();
    else if (auto alloc = dyn_cast<memref::AllocOp>(op))
      type = alloc.getType();
    if (!type || type.getMemorySpace())
      return;
    const int64_t bytes = getBytes(type, layout);
    total = llvm::SaturatingAdd<uint64_t>(total, bytes);
    if (bytes > largestBytes) {
      largestBytes = bytes;
      largest = op->getLoc();
    }
  });
  if (total <= MaxGlobalBytes)
    return success();
  return emitError(largest)
         << "the buffers need " << total << " bytes of global memory, this one "
         << largestBytes << ", but there are " << MaxGlobalBytes;
}

struct PlaceBuffersPass final : impl::PlaceBuffersPassBase<PlaceBuffersPass> {
  void runOnOperation() override {
    func::FuncOp entry = getEntryFunction(getOperation());
    if (!entry)
      return signalPassFailure();

    DenseMap<Operation *, size_t> positions;
    for (Operation &op : entry.getOps())
      positions.try_emplace(&op, positions.size());
    const BufferViewFlowAnalysis flow(entry);
    SmallVector<std::pair<memref::AllocOp, Lifetime>> buffers;
    entry.walk([&](memref::AllocOp alloc) {
      if (canPlace(alloc, flow))
        buffers.emplace_back(alloc, getLifetime(alloc, flow, positions));
    });
    auto getSize = [](memref::AllocOp alloc) {
      return getSaturatedProduct(alloc.getType().getShape());
    };
    llvm::sort(buffers, [&](const auto &a, const auto &b) {
      return getSize(a.first) > getSize(b.first);
    });

    SymbolTable symbols(getOperation());
    SmallVector<SharedPlace> places;
    for (auto [alloc, life] : buffers)
      moveInto(findPlace(alloc, life, places, symbols), alloc, flow);
    // Not before: the analysis refers to them.
    for (memref::AllocOp alloc : llvm::make_first_range(buffers))
      alloc.erase();
    if (failed(checkGlobalMemory(getOperation())))
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
