// convert-halo-to-device: lowers exchanges to streams, copies and fences.
//
// No setting deadlocks. A tile queues one run for each face that it receives,
// on channels that are idle, before it sends anything of that chunk. So a core
// that sleeps on a send waits only for a neighbour to reach the same chunk, and
// the tile that is furthest behind can always go on.

#include "compiler/Conversion/StencilToDevice/Geometry.h"
#include "compiler/Conversion/StencilToDevice/Passes.h"
#include "compiler/Conversion/Utils/Options.h"
#include "compiler/Conversion/Utils/Views.h"
#include "compiler/Dialect/Halo/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace hilt::halo {

#define GEN_PASS_DEF_CONVERTHALOTODEVICEPASS
#include "compiler/Conversion/StencilToDevice/Passes.h.inc"

namespace {

using device::UnitSet;

/// Two sides of two axes.
constexpr unsigned NumDirections = 4;
static_assert(NumDirections <= regmap::NumStreams &&
              2 * NumDirections <= regmap::NumDmaChannels);

/// The resources that carry a face. Credits go to a channel, whatever it is
/// sending, so a direction keeps its own for the whole launch.
struct Link {
  unsigned getStream() const { return direction; }
  unsigned getReceiveChannel() const { return direction; }
  unsigned getSendChannel() const { return NumDirections + direction; }

  FaceOp face;
  unsigned direction;
  /// Flat, so that a chunk of any shape arrives in one run.
  Value buffer;
  /// The tile to send to.
  Value peer;
};

/// The part of a shape that one chunk covers.
struct Part {
  Index begin, end;
  Indices sizes;
};

Index getProduct(ArrayRef<Index> factors) {
  return std::accumulate(factors.begin() + 1, factors.end(), factors.front(),
                         std::multiplies<>());
}

///   before: halo.exchange %faces chunks 2 commutes { A } then { B0; B1 }
///   after:  device.stream_open ...               // for each face
///           scf.for %chunk = 0 to 2 {
///             device.fence vector
///             scf.if %chunk == 0 { B0 }
///             scf.if %chunk == 1 { B1 }
///             device.copy %stream to %buffer     // for each face
///             device.copy %part to %stream on %peer
///             device.fence channels [receiving]
///             A
///           }
///           device.fence channels [sending]
class ExchangeLowering {
public:
  ExchangeLowering(ExchangeOp exchange, int64_t fifoElements);

  void run();

private:
  Link openLink(FaceOp face, const Tile &tile);
  void takeEarlyWork();
  /// Issues the early work that is due before `link` sends `chunk`.
  void issueEarlyWork(Index chunk, unsigned link);
  Part getPart(FaceOp face, ArrayRef<OpFoldResult> sizes, Index chunk);
  /// Returns the first region's arguments for this face.
  ExchangeOp::Chunk receive(Link &link, Index chunk);
  void send(Link &link, Index chunk);
  void buildChunk(Index chunk);
  void fence(unsigned (Link::*getChannel)() const);
  void inlineHere(Block *block);

  ExchangeOp exchange;
  int64_t fifoElements;
  ImplicitLocOpBuilder builder;
  int64_t numChunks = 1;
  SmallVector<Link, NumDirections> links;
  /// Ops of the second region that run while chunks are under way.
  SmallVector<Operation *> earlyWork;
};

ExchangeLowering::ExchangeLowering(ExchangeOp exchange, int64_t fifoElements)
    : exchange(exchange), fifoElements(fifoElements),
      builder(exchange.getLoc(), exchange) {
  // Beyond the length of the longest face, chunks would all be empty.
  for (unsigned number = 0; number < exchange.getFaces().size(); ++number) {
    FaceOp face = exchange.getFace(number);
    numChunks = std::max(numChunks, face.getBound()[face.getChunkAxis()]);
  }
  numChunks = std::min<int64_t>(numChunks, exchange.getChunks());
}

Link ExchangeLowering::openLink(FaceOp face, const Tile &tile) {
  bool isFromLow = face.getSide() == Side::Low;
  bool isAlongRow = face.getAxis() == exchange.getPartition().getAxes()[0];
  Link link{.face = face,
            .direction = (isAlongRow ? 0U : 2U) + (isFromLow ? 0U : 1U)};

  Type element = face.getChunkType().getElementType();
  stencil::Point largest(face.getBound());
  int64_t &length = largest[face.getChunkAxis()];
  length = llvm::divideCeilSigned(length, numChunks);
  link.buffer =
      offload::allocateScratchpad(builder, llvm::product_of(largest), element);

  auto [x, y] =
      tile.getNeighbour(face.getAxis(), isFromLow ? Side::High : Side::Low);
  link.peer = device::TilesOp::create(builder, x.getValue(), y.getValue());

  int64_t elementBytes = device::getElementBytes(face.getChunkType());
  Index capacity(builder, fifoElements * elementBytes);
  Index bytes(builder, elementBytes);
  for (Value size : face.getSizes())
    bytes = bytes * Index(builder, size);
  Tile::Position producer = tile.getNeighbour(face.getAxis(), face.getSide());
  device::StreamOpenOp::create(builder, link.getStream(), capacity.getValue(),
                               bytes.getValue(), producer.x.getValue(),
                               producer.y.getValue(), link.getSendChannel());
  return link;
}

void ExchangeLowering::takeEarlyWork() {
  for (Operation &op : llvm::make_early_inc_range(*exchange.getLocalBlock())) {
    if (isPure(&op))
      op.moveBefore(exchange);
    else
      earlyWork.push_back(&op);
  }
}

/// The vector queue is short and the core is busy for as long as it sends, so
/// the work is dealt out evenly over all the sends of the exchange.
void ExchangeLowering::issueEarlyWork(Index chunk, unsigned link) {
  size_t numSends = numChunks * links.size();
  DenseMap<int64_t, scf::IfOp> branches;
  for (auto [position, op] : llvm::enumerate(earlyWork)) {
    size_t send = position * numSends / earlyWork.size();
    if (send % links.size() != link)
      continue;
    auto due = static_cast<int64_t>(send / links.size());
    scf::IfOp &ifDue = branches[due];
    if (!ifDue)
      ifDue = scf::IfOp::create(builder, chunk.equals(due));
    op->moveBefore(ifDue.thenYield());
  }
}

Part ExchangeLowering::getPart(FaceOp face, ArrayRef<OpFoldResult> sizes,
                               Index chunk) {
  Indices shape;
  for (OpFoldResult size : sizes)
    shape.emplace_back(builder, size);
  unsigned axis = face.getChunkAxis();
  auto getBegin = [&](Index number) {
    return min(getPartBegin(number, face.getBound()[axis], numChunks),
               shape[axis]);
  };
  Part part{getBegin(chunk), getBegin(chunk + 1), shape};
  part.sizes[axis] = part.end - part.begin;
  return part;
}

ExchangeOp::Chunk ExchangeLowering::receive(Link &link, Index chunk) {
  Part part =
      getPart(link.face, getAsOpFoldResult(link.face.getSizes()), chunk);
  MemRefType type = link.face.getChunkType();
  OpFoldResult zero = builder.getIndexAttr(0);
  OpFoldResult one = builder.getIndexAttr(1);
  OpFoldResult count = getProduct(part.sizes).getValue();
  Value stream = device::StreamViewOp::create(builder, link.getStream(),
                                              type.getElementType(), count);
  Value run = memref::SubViewOp::create(builder, link.buffer, zero, count, one);
  device::CopyOp::create(builder, stream, run, link.getReceiveChannel());

  SmallVector<OpFoldResult> sizes, strides;
  for (auto [axis, size] : llvm::enumerate(part.sizes)) {
    ArrayRef<Index> inner = ArrayRef(part.sizes).drop_front(axis + 1);
    sizes.push_back(size.getValue());
    strides.push_back(inner.empty() ? one : getProduct(inner).getValue());
  }
  Value shaped = memref::ReinterpretCastOp::create(builder, type, link.buffer,
                                                   zero, sizes, strides);
  return {shaped, part.begin.getValue(), part.end.getValue()};
}

void ExchangeLowering::send(Link &link, Index chunk) {
  TypedValue<MemRefType> outgoing = link.face.getOutgoing();
  Part part = getPart(
      link.face, memref::getMixedSizes(builder, builder.getLoc(), outgoing),
      chunk);
  SmallVector<OpFoldResult> sizes = getMixed(part.sizes);
  Value source =
      offload::viewPart(builder, outgoing, sizes, link.face.getChunkAxis(),
                        part.begin.getValue());
  Value stream = device::StreamViewOp::create(
      builder, link.getStream(), outgoing.getType().getElementType(), sizes);
  device::CopyOp::create(builder, source, stream, link.getSendChannel(),
                         link.peer);
}

void ExchangeLowering::buildChunk(Index chunk) {
  // What is sent has been computed, and the last chunk has left the buffers.
  device::FenceOp::create(builder, UnitSet::vector());
  issueEarlyWork(chunk, 0);

  for (auto [number, link] : llvm::enumerate(links)) {
    ExchangeOp::Chunk arguments = exchange.getChunk(number);
    ExchangeOp::Chunk received = receive(link, chunk);
    arguments.part.replaceAllUsesWith(received.part);
    arguments.begin.replaceAllUsesWith(received.begin);
    arguments.end.replaceAllUsesWith(received.end);
  }
  for (auto [number, link] : llvm::enumerate(links)) {
    if (number > 0)
      issueEarlyWork(chunk, number);
    send(link, chunk);
  }
  fence(&Link::getReceiveChannel);
  inlineHere(exchange.getChunkBlock());
}

void ExchangeLowering::fence(unsigned (Link::*getChannel)() const) {
  UnitSet channels;
  for (const Link &link : links)
    channels = channels | UnitSet::channel((link.*getChannel)());
  device::FenceOp::create(builder, channels);
}

void ExchangeLowering::inlineHere(Block *block) {
  builder.getBlock()->getOperations().splice(builder.getInsertionPoint(),
                                             block->getOperations());
}

void ExchangeLowering::run() {
  Tile tile(builder, exchange.getPartition());
  for (unsigned number = 0; number < exchange.getFaces().size(); ++number)
    links.push_back(openLink(exchange.getFace(number), tile));
  if (exchange.getCommutes())
    takeEarlyWork();

  buildChunk(enterLoop(Index(builder, numChunks)));

  builder.setInsertionPoint(exchange);
  inlineHere(exchange.getLocalBlock());
  // What follows may overwrite the faces.
  fence(&Link::getSendChannel);
  // Only another exchange takes their place, and it starts with a fence.
  for (Link &link : links)
    memref::DeallocOp::create(builder, link.buffer);

  exchange.erase();
  for (Link &link : links)
    if (link.face.use_empty())
      link.face.erase();
}

struct ConvertHaloToDevice final
    : impl::ConvertHaloToDevicePassBase<ConvertHaloToDevice> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(verifyPositive(getOperation(), {&fifoElements})))
      return signalPassFailure();
    materializeStores(getOperation());
    getOperation()->walk([&](ExchangeOp exchange) {
      ExchangeLowering(exchange, fifoElements).run();
    });
    getOperation()->walk([](IsBorderOp op) {
      ImplicitLocOpBuilder builder(op.getLoc(), op);
      op.replaceAllUsesWith(Tile(builder, op.getPartition()).isBorder());
      op.erase();
    });
  }
};

} // namespace
} // namespace hilt::halo
