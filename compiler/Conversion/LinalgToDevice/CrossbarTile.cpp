#include "compiler/Conversion/LinalgToDevice/CrossbarTile.h"

#include "compiler/Conversion/Utils/Views.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::offload {

/// Has a queue of its own, so that loads and multicasts travel at once.
constexpr unsigned MulticastChannel = 2;

static Staging stage(LaunchBuilder &builder, const Product &product,
                     int64_t slots, const Footprint &footprint,
                     size_t operand) {
  return {builder, slots, footprint, product.getOrigin(),
          product.getElementType(operand)};
}

CrossbarTile::CrossbarTile(LaunchBuilder &builder, const CrossbarPlan &plan)
    : builder(builder), plan(plan), slots(plan.getSlots()),
      inputs(stage(builder, *plan.box->product, slots.inputs, plan.box->inputs,
                   plan.box->product->getInputs())),
      weights(stage(builder, *plan.box->product, 1, plan.box->weights,
                    plan.box->product->getWeights())),
      sums(builder, slots.sums + slots.partialSums + slots.receivedSums,
           plan.box->sums, builder.getI32Type()),
      gang(builder.getX() / plan.gangs.width * plan.gangs.down +
           builder.getY() / plan.gangs.height),
      rank(builder.getX() % plan.gangs.width * plan.gangs.height +
           builder.getY() % plan.gangs.height) {
  const ProductBox &box = *plan.box;
  if (box.arrangedInputs)
    arrangedInputs.emplace(builder, slots.arrangedInputs, *box.arrangedInputs,
                           builder.getI8Type());
  if (box.arrangedWeights)
    arrangedWeights.emplace(builder, 1, *box.arrangedWeights,
                            builder.getI8Type());
  for (auto [number, footprint] : llvm::enumerate(box.epilogueOperands))
    epilogueOperands.push_back(stage(builder, *box.product,
                                     slots.epilogueOperands, footprint,
                                     Product::FirstOfEpilogue + number));
  if (!box.storesSums())
    results.emplace(stage(builder, *box.product, slots.results, box.result,
                          Product::Result));
  if (plan.gangs.getCount() == 1)
    gang = Index(builder, 0);
}

/// The tiles from (x, y) on.
static Value getRectangle(LaunchBuilder &builder, Index x, Index y,
                          int64_t width, int64_t height) {
  const SmallVector<Value> corners =
      getValues({x, y, x + (width - 1), y + (height - 1)});
  return device::TilesOp::create(builder, corners[0], corners[1], corners[2],
                                 corners[3]);
}

/// Sleeps until `event` has counted the bytes of `view`, a view of bytes.
static void waitForBytes(LaunchBuilder &builder, CrossbarEvent event,
                         Value view) {
  Index bytes(builder, 1);
  for (const OpFoldResult size :
       memref::getMixedSizes(builder, builder.getLoc(), view))
    bytes = bytes * Index(builder, size);
  device::WaitOp::create(builder, event, bytes.getValue());
}

//===----------------------------------------------------------------------===//
// Weights
//===----------------------------------------------------------------------===//

/// The part of `whole`, along its first dimension, that falls to `rank`.
static Value viewShare(LaunchBuilder &builder, Value whole, Index rank,
                       int64_t shares) {
  SmallVector<OpFoldResult> sizes =
      memref::getMixedSizes(builder, builder.getLoc(), whole);
  const Span share =
      Span{{builder, 0}, {builder, sizes[0]}}.getShare(rank, shares);
  sizes[0] = share.size.getMixed();
  return viewPart(builder, whole, sizes, /*dimension=*/0,
                  share.first.getMixed());
}

void CrossbarTile::fetchWeights(ArrayRef<Span> box) const {
  const Gangs &gangs = plan.gangs;
  const Index slot(builder, 0);
  if (!gangs.sharesWeights) {
    weights.load(slot, box);
    return builder.fence(UnitSet::channel(LoadChannel));
  }

  const Index x = builder.getX() / gangs.width * gangs.width;
  const Index y = builder.getY() / gangs.height * gangs.height;
  Value peers = getRectangle(builder, x, y, gangs.width, gangs.height);
  if (reloads)
    device::SignalOp::create(builder, RoomForWeightsEvent,
                             Index(builder, 1).getValue(), peers,
                             MulticastChannel);

  Value whole = weights.viewLocal(slot, box);
  Value source =
      viewShare(builder, weights.viewGlobal(box), rank, gangs.getSize());
  Value share = viewShare(builder, whole, rank, gangs.getSize());
  device::CopyOp::create(builder, source, share, LoadChannel);
  builder.fence(UnitSet::channel(LoadChannel));
  if (reloads)
    device::WaitOp::create(builder, RoomForWeightsEvent,
                           Index(builder, gangs.getSize()).getValue());
  device::CopyOp::create(builder, share, share, MulticastChannel, peers,
                         WeightsEvent);
  waitForBytes(builder, WeightsEvent, whole);
}

//===----------------------------------------------------------------------===//
// Inputs
//===----------------------------------------------------------------------===//

void CrossbarTile::ifLoadsInputs(function_ref<void()> load) const {
  if (plan.gangs.sharesInputs)
    builder.when(builder.getX().equals(0), load);
  else
    load();
}

/// Each chunk of a round has a slot of its own, so one grant of room does for
/// them all.
void CrossbarTile::startSharingInputs() const {
  if (!reloads)
    return;
  builder.when(
      builder.getX().equals(0),
      [&] {
        device::WaitOp::create(
            builder, RoomForInputsEvent,
            Index(builder, plan.gangs.across - 1).getValue());
      },
      [&] {
        Value sender =
            getRectangle(builder, {builder, 0}, builder.getY(), 1, 1);
        device::SignalOp::create(builder, RoomForInputsEvent,
                                 Index(builder, 1).getValue(), sender,
                                 MulticastChannel);
      });
}

void CrossbarTile::shareInputs(Index chunk, ArrayRef<Span> box) const {
  Value view = inputs.viewLocal(chunk, box);
  builder.when(
      builder.getX().equals(0),
      [&] {
        Value others = getRectangle(builder, {builder, 1}, builder.getY(),
                                    plan.gangs.across - 1, 1);
        device::CopyOp::create(builder, view, view, MulticastChannel, others,
                               InputsEvent);
      },
      [&] { waitForBytes(builder, InputsEvent, view); });
}

void CrossbarTile::finishSharingInputs() const {
  builder.fence(UnitSet::channel(MulticastChannel));
}

} // namespace hilt::offload
