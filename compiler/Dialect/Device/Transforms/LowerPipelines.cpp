// device-lower-pipelines: turns pipelines into loops, buffers and fences.

#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;

namespace hilt::device {

#define GEN_PASS_DEF_LOWERPIPELINESPASS
#include "compiler/Dialect/Device/Transforms/Passes.h.inc"

namespace {

enum StageNumber : unsigned { Load, Compute, Store, NumStages };

/// The units that a region may give work to.
UnitSet getUnits(Region &region, unsigned stage) {
  UnitSet units = stage == Compute ? UnitSet::vector() : UnitSet();
  region.walk([&](CopyOp copy) {
    units = units | UnitSet::channel(copy.getChannel());
  });
  return units;
}

class PipelineLowering {
public:
  explicit PipelineLowering(PipelineOp pipeline)
      : pipeline(pipeline), builder(pipeline.getLoc(), pipeline) {}

  void run() {
    allocate();
    if (pipeline.getOverlapped())
      buildOverlapped();
    else
      buildInTurn();
    for (Value buffer : llvm::reverse(copies))
      memref::DeallocOp::create(builder, buffer);
    pipeline.erase();
  }

private:
  /// The copies of one buffer. Each is with the stage that has its number.
  struct Ring {
    unsigned getCopy(unsigned stage) const {
      return start + std::clamp(stage, firstStage, firstStage + size - 1) -
             firstStage;
    }

    /// The first one's place among all copies.
    unsigned start;
    unsigned firstStage = 0;
    unsigned size = 1;
  };

  Value getIndex(int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  }

  void allocate() {
    for (auto [number, buffer] :
         llvm::enumerate(PipelineOp::Stage(pipeline.getLoad()).buffers)) {
      SmallVector<unsigned, NumStages> users;
      for (auto [stage, region] : llvm::enumerate(pipeline->getRegions()))
        if (!PipelineOp::Stage(region).buffers[number].use_empty())
          users.push_back(stage);
      Ring ring{.start = static_cast<unsigned>(copies.size())};
      if (pipeline.getOverlapped() && !users.empty()) {
        ring.firstStage = users.front();
        ring.size = users.back() - users.front() + 1;
      }
      rings.push_back(ring);
      for (unsigned copy = 0; copy < ring.size; ++copy)
        copies.push_back(memref::AllocOp::create(
            builder, cast<MemRefType>(buffer.getType())));
    }
  }

  scf::ForOp enterLoop(Value end, ValueRange carried = {}) {
    Value zero = getIndex(0);
    auto loop = scf::ForOp::create(builder, zero, end, getIndex(1), carried);
    builder.setInsertionPointToStart(loop.getBody());
    return loop;
  }

  void inlineStage(unsigned stage, Value item, Value slice,
                   ValueRange buffers) {
    SmallVector<Value> arguments{item, slice};
    for (const Ring &ring : rings)
      arguments.push_back(buffers[ring.getCopy(stage)]);
    IRRewriter(builder).inlineBlockBefore(
        &pipeline->getRegion(stage).front(), builder.getBlock(),
        builder.getInsertionPoint(), arguments);
  }

  ///   for item {
  ///     for slice { load }; fence
  ///     for slice { compute }; fence
  ///     for slice { store }; fence
  ///   }
  void buildInTurn() {
    OpBuilder::InsertionGuard guard(builder);
    Value item = enterLoop(pipeline.getCount()).getInductionVar();
    for (unsigned stage : {Load, Compute, Store}) {
      UnitSet units = getUnits(pipeline->getRegion(stage), stage);
      scf::ForOp slices = enterLoop(getIndex(pipeline.getSlices()));
      inlineStage(stage, item, slices.getInductionVar(), copies);
      builder.setInsertionPointAfter(slices);
      if (units.getMask() != 0)
        FenceOp::create(builder, units);
    }
  }

  ///   for turn = 0 to count + 2 {
  ///     for slice { compute(turn - 1); load(turn); store(turn - 2) }
  ///     fence; hand each buffer on to the next stage
  ///   }
  void buildOverlapped() {
    OpBuilder::InsertionGuard guard(builder);
    Value count = pipeline.getCount();
    scf::ForOp turns = enterLoop(
        builder.createOrFold<arith::AddIOp>(count, getIndex(NumStages - 1)),
        copies);
    scf::ForOp slices = enterLoop(getIndex(pipeline.getSlices()));

    // The vector unit comes first, to be busy while the core issues runs.
    UnitSet units;
    for (unsigned stage : {Compute, Load, Store}) {
      OpBuilder::InsertionGuard stageGuard(builder);
      units = units | getUnits(pipeline->getRegion(stage), stage);
      Value item = builder.createOrFold<arith::SubIOp>(turns.getInductionVar(),
                                                       getIndex(stage));
      Value exists = arith::CmpIOp::create(builder, arith::CmpIPredicate::ult,
                                           item, count);
      builder.setInsertionPointToStart(
          scf::IfOp::create(builder, exists).thenBlock());
      inlineStage(stage, item, slices.getInductionVar(),
                  turns.getRegionIterArgs());
    }
    builder.setInsertionPointAfter(slices);
    FenceOp::create(builder, units);
    if (copies.empty())
      return;

    SmallVector<Value> next(turns.getRegionIterArgs());
    for (const Ring &ring : rings) {
      MutableArrayRef<Value> own =
          MutableArrayRef(next).slice(ring.start, ring.size);
      std::rotate(own.begin(), own.end() - 1, own.end());
    }
    scf::YieldOp::create(builder, next);
  }

  PipelineOp pipeline;
  ImplicitLocOpBuilder builder;
  SmallVector<Ring> rings;
  SmallVector<Value> copies;
};

struct LowerPipelinesPass final
    : impl::LowerPipelinesPassBase<LowerPipelinesPass> {
  void runOnOperation() override {
    getOperation()->walk(
        [](PipelineOp pipeline) { PipelineLowering(pipeline).run(); });
  }
};

} // namespace
} // namespace hilt::device
