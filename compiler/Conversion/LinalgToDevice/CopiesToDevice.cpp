// Fills and copies of global memory become launches, in which the tiles pass
// pieces through their scratchpads.

#include "compiler/Conversion/LinalgToDevice/LaunchBuilder.h"
#include "compiler/Conversion/LinalgToDevice/LoopNest.h"
#include "compiler/Conversion/LinalgToDevice/Passes.h"
#include "compiler/Transforms/Diagnostics.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using hilt::device::UnitSet;

namespace hilt::offload {

#define GEN_PASS_DEF_CONVERTCOPIESTODEVICEPASS
#include "compiler/Conversion/LinalgToDevice/Passes.h.inc"

namespace {

/// The control core moves fewer elements in less time than a launch takes. It
/// waits for each load, but not for a store.
constexpr int64_t MinCopiedElements = 8;
constexpr int64_t MinFilledElements = 64;
/// A smaller piece does not repay waking a tile. It is also the length of a
/// fill's runs, which the core has to write first.
constexpr int64_t MinPieceBytes = 256;
/// A piece of this size hides the latency of global memory.
constexpr int64_t MaxPieceBytes = 8192;
/// Two pieces on either side of a transposition.
constexpr int64_t MaxPiecesHeld = 4;

// The operands of the loop nest. A fill has no source.
constexpr unsigned Target = 0;
constexpr unsigned Source = 1;

/// A part of one of the matrices that a move consists of.
struct Piece {
  Cursor cursor;
  Span rows, columns;
};

class MoveEmitter {
public:
  MoveEmitter(linalg::LinalgOp op, const Move &move)
      : move(move), element(getElementTypeOrSelf(move.target.value)),
        builder(op),
        nest(builder, op,
             move.isFill() ? SmallVector<Access>{move.target}
                           : SmallVector<Access>{move.target, move.source}),
        matrices(nest.getLoops()), columns(nest.take(matrices, Target)),
        rows(nest.take(matrices, move.isFill() ? Target : Source)) {}

  void emit(const ConvertCopiesToDevicePassOptions &machine) {
    cut(machine);
    const Index pieces = nest.countPoints(matrices) *
                         rows.size.ceilDiv(pieceRows) *
                         columns.size.ceilDiv(pieceColumns);
    if (move.isFill())
      emitFill(pieces);
    else
      emitCopy(pieces);
  }

private:
  /// The vector unit moves only these types.
  bool transposes() const {
    return !move.isFill() && isColumnMajor(Source, rows, columns) &&
           (element.isF32() || element.isF64() || element.isInteger(32) ||
            element.isInteger(8));
  }

  /// Chooses the shape of a piece, and the tiles.
  void cut(const ConvertCopiesToDevicePassOptions &machine) {
    const int64_t tiles = int64_t{machine.columns} * machine.rows;
    const int64_t elementBytes = element.getIntOrFloatBitWidth() / 8;
    const int64_t height = rows.estimateSize();
    const int64_t width = columns.estimateSize();
    const int64_t count = matrices.estimateSize();
    const auto share = static_cast<int64_t>(
        llvm::SaturatingMultiply<uint64_t>(count, height * width) / 2 / tiles);
    const int64_t elements = std::min(
        std::clamp(share, MinPieceBytes / elementBytes,
                   MaxPieceBytes / elementBytes),
        std::max<int64_t>(
            machine.scratchpadBytes / MaxPiecesHeld / elementBytes, 1));

    int64_t widest = elements;
    if (move.isFill())
      widest = std::min(widest, MinPieceBytes / elementBytes);
    else if (transposes())
      widest = std::max<int64_t>(int64_t{1} << (llvm::Log2_64(elements) / 2),
                                 elements / height);
    pieceColumns = std::min(width, widest);
    pieceRows = std::min(height, elements / pieceColumns);
    const int64_t perMatrix = llvm::divideCeilSigned(height, pieceRows) *
                              llvm::divideCeilSigned(width, pieceColumns);
    builder.useTiles(std::min(tiles, count * std::min(tiles, perMatrix)),
                     machine.rows);
  }

  Piece getPiece(Index number) const {
    const Index across = columns.size.ceilDiv(pieceColumns);
    const Index down = rows.size.ceilDiv(pieceRows);
    return {nest.getOrigin().advance(matrices, number / across / down),
            nest.getSpan(rows).getPiece(number / across % down, pieceRows),
            nest.getSpan(columns).getPiece(number % across, pieceColumns)};
  }

  Value viewGlobal(unsigned operand, const Piece &piece) const {
    return piece.cursor.view(operand, rows, piece.rows, columns, piece.columns);
  }

  /// One run of the value serves as every row of every piece.
  void emitFill(Index pieces) {
    Value run = builder.allocate(1, 1, pieceColumns, element);
    const Index zero(builder, 0);
    builder.forEach({builder, pieceColumns}, [&](Index column) {
      memref::StoreOp::create(builder, move.source.value, run,
                              getValues({zero, zero, column}));
    });
    builder.forEachTask(pieces, [&](Index number) {
      const Piece piece = getPiece(number);
      Value repeated = memref::ReinterpretCastOp::create(
          builder, run, zero.getMixed(),
          getMixed({piece.rows.size, piece.columns.size}),
          getMixed({zero, zero + 1}));
      device::CopyOp::create(builder, repeated, viewGlobal(Target, piece),
                             StoreChannel);
    });
  }

  void emitCopy(Index pieces) {
    Value byRows = builder.allocate(2, pieceRows, pieceColumns, element);
    Value byColumns =
        transposes() ? builder.allocate(2, pieceColumns, pieceRows, element)
                     : Value();
    const Index tile = builder.getTile();
    const int64_t tiles = builder.getNumTiles();
    auto getOwn = [&](Index turn) { return getPiece(turn * tiles + tile); };
    auto viewRows = [&](Index turn, const Piece &piece) {
      return builder.viewSlot(byRows, turn, piece.rows.size,
                              piece.columns.size);
    };
    auto viewColumns = [&](Index turn, const Piece &piece) {
      return builder.viewSlot(byColumns, turn, piece.columns.size,
                              piece.rows.size);
    };

    SmallVector<LaunchBuilder::Stage> stages;
    stages.emplace_back([&](Index turn) {
      const Piece piece = getOwn(turn);
      Value source = byColumns
                         ? piece.cursor.view(Source, columns, piece.columns,
                                             rows, piece.rows)
                         : viewGlobal(Source, piece);
      device::CopyOp::create(builder, source,
                             byColumns ? viewColumns(turn, piece)
                                       : viewRows(turn, piece),
                             LoadChannel);
    });
    if (byColumns)
      stages.emplace_back([&](Index turn) {
        const Piece piece = getOwn(turn);
        Value source = viewColumns(turn, piece);
        builder.transpose(source, viewRows(turn, piece));
      });
    stages.emplace_back([&](Index turn) {
      const Piece piece = getOwn(turn);
      Value source = viewRows(turn, piece);
      device::CopyOp::create(builder, source, viewGlobal(Target, piece),
                             StoreChannel);
    });
    builder.pipeline((pieces - tile).ceilDiv(tiles), stages,
                     UnitSet::channel(LoadChannel) |
                         UnitSet::channel(StoreChannel) | UnitSet::vector());
  }

  const Move &move;
  Type element;
  LaunchBuilder builder;
  LoopNest nest;
  /// The loops other than `columns` and `rows`.
  LoopSet matrices;
  Loop columns, rows;
  int64_t pieceRows = 1;
  int64_t pieceColumns = 1;
};

/// Why a move is better left to the control core, or nothing.
std::optional<StringRef> findObstacle(const Move &move,
                                      const Overlaps &overlaps) {
  auto type = cast<MemRefType>(move.target.value.getType());
  Type element = type.getElementType();
  if (!element.isIntOrFloat() ||
      !llvm::is_contained({8U, 16U, 32U, 64U}, element.getIntOrFloatBitWidth()))
    return "its elements are not numbers of 8, 16, 32 or 64 bits";
  const int64_t fewest = move.isFill() ? MinFilledElements : MinCopiedElements;
  if (llvm::is_contained(type.getShape(), 0) ||
      (type.hasStaticShape() && type.getNumElements() < fewest))
    return "it is too small to repay a launch";
  if (!move.isFill() &&
      overlaps.mayOverlap(move.source.value, move.target.value))
    return "its source and its target may overlap";
  return std::nullopt;
}

struct ConvertCopiesToDevicePass final
    : impl::ConvertCopiesToDevicePassBase<ConvertCopiesToDevicePass> {
  using Base::Base;

  void runOnOperation() override {
    if (columns == 0 || rows == 0) {
      getOperation()->emitError("the sizes of the hardware must not be 0");
      return signalPassFailure();
    }
    const Overlaps overlaps(getOperation());
    for (linalg::LinalgOp op : findCandidates(getOperation())) {
      const std::optional<Move> move = matchMove(op);
      if (!move)
        continue;
      if (const std::optional<StringRef> reason =
              findObstacle(*move, overlaps)) {
        declineOffload(op, *reason);
        continue;
      }
      MoveEmitter(op, *move).emit({columns, rows, scratchpadBytes});
      op->erase();
    }
  }
};

} // namespace
} // namespace hilt::offload
