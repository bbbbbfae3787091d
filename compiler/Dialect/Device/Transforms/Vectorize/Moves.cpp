#include "compiler/Dialect/Device/Transforms/Vectorize/Moves.h"

#include "compiler/Dialect/Device/IR/Device.h"
#include "compiler/Dialect/Device/Transforms/UniformOps.h"
#include "compiler/Dialect/Device/Transforms/UnitCycles.h"

using namespace mlir;

namespace hilt::device {
namespace {

constexpr std::array<int64_t, 3> WordSizes{8, 4, 1};

/// The largest word of which `bytes` are a whole number.
int64_t getWord(int64_t bytes) {
  return *llvm::find_if(WordSizes,
                        [&](int64_t word) { return bytes % word == 0; });
}

/// An i64 full of copies of `scalar`, which takes `bytes` in memory.
Value repeat(ImplicitLocOpBuilder &builder, Value scalar, int64_t bytes) {
  Type i64 = builder.getI64Type();
  if (scalar.getType().isIndex())
    scalar =
        builder.createOrFold<arith::IndexCastOp>(builder.getI32Type(), scalar);
  unsigned bits = scalar.getType().getIntOrFloatBitWidth();
  scalar = builder.createOrFold<arith::BitcastOp>(builder.getIntegerType(bits),
                                                  scalar);
  if (bits < 64)
    scalar = builder.createOrFold<arith::ExtUIOp>(i64, scalar);
  APInt ones = APInt::getSplat(64, APInt(8 * bytes, 1));
  return builder.createOrFold<arith::MulIOp>(
      scalar, arith::ConstantIntOp::create(builder, i64, ones));
}

class MoveEmitter {
public:
  /// `value` is what the body yields: an input's element, or a uniform one.
  MoveEmitter(ImplicitLocOpBuilder &builder, linalg::LinalgOp op,
              const LoopNest &nest, unsigned width, Value value)
      : builder(builder), nest(nest), width(width), value(value),
        target(op.getNumDpsInputs()),
        elementBytes(getElementBytes(value.getType())) {
    if (!isUniform(value))
      source = cast<BlockArgument>(value).getArgNumber();
    for (const LoopNest::Loop &loop : nest.parallel)
      if (!row && loop.isContiguous(target) &&
          (!source || loop.isContiguous(*source)))
        row = &loop;
      else
        loops.push_back(&loop);
  }

  bool run() {
    SmallVector<Part, 2> parts = cutRow();
    // A fill has the same in every word.
    if (!source && parts.front().word < elementBytes)
      return false;
    for (const Part &part : parts)
      emit(part);
    return true;
  }

private:
  /// Some elements of each row.
  struct Part {
    int64_t first;
    Index count;
    int64_t word;
  };

  /// A row that is no whole number of large words may be quicker as those that
  /// fit, and then one more that overlaps them.
  SmallVector<Part, 2> cutRow() {
    const Index size = row ? row->size : Index(builder, 1);
    std::optional<int64_t> count = size.getConstant();
    const int64_t bytes = count.value_or(1) * elementBytes;
    const Part whole{0, size, getWord(bytes)};
    if (count.value_or(0) <= 0)
      return {whole};
    const int64_t large =
        *llvm::find_if(WordSizes, [&](int64_t word) { return word <= bytes; });
    if (large == whole.word)
      return {whole};

    double rows = 1;
    for (const LoopNest::Loop *loop : takeLargest(loops, 2))
      rows *= static_cast<double>(loop->getLikelySize());
    auto countSteps = [&](int64_t word) {
      return static_cast<double>(llvm::divideCeil(bytes / word, width));
    };
    if (rows * (countSteps(whole.word) - countSteps(large) - 1) <=
            IssueCycles &&
        (source || whole.word >= elementBytes))
      return {whole};
    const int64_t perWord = large / elementBytes;
    return {{0, {builder, *count - *count % perWord}, large},
            {*count - perWord, {builder, perWord}, large}};
  }

  /// The loops for a descriptor that has `count` to spare.
  Loops chooseWalk(size_t count, bool movesElements) const {
    // A broadcast along the target's rows runs at full rate.
    const auto *broadcast =
        llvm::find_if(loops, [&](const LoopNest::Loop *loop) {
          return movesElements && source && !loop->moves(*source) &&
                 loop->isContiguous(target);
        });
    if (broadcast == loops.end())
      return takeLargest(loops, count);
    Loops walk = loops;
    llvm::erase(walk, *broadcast);
    walk = takeLargest(walk, count - 1);
    walk.push_back(*broadcast);
    return walk;
  }

  void emit(const Part &part) {
    const bool isOneWord =
        part.count.getConstant().value_or(0) * elementBytes == part.word;
    const Loops walk = chooseWalk(regmap::NumVectorLoops - (isOneWord ? 0 : 1),
                                  isOneWord && !row);
    Value pattern = source ? nullptr : repeat(builder, value, elementBytes);

    OpBuilder::InsertionGuard guard(builder);
    SmallVector<StridedView> columns = nest.origins;
    Loops others = loops;
    llvm::erase_if(others, [&](const LoopNest::Loop *loop) {
      return llvm::is_contained(walk, loop);
    });
    enterLoops(others, columns);
    auto buildView = [&](unsigned column) {
      StridedView view{.buffer = columns[column].buffer,
                       .offset = columns[column].offset + part.first};
      for (const LoopNest::Loop *loop : walk) {
        view.sizes.push_back(loop->size);
        view.strides.push_back(loop->strides[column]);
      }
      view.sizes.push_back(part.count);
      view.strides.emplace_back(builder, 1);
      return view.build(builder);
    };
    Value from = source ? buildView(*source) : pattern;
    MoveOp::create(builder, from, buildView(target), part.word, width);
  }

  ImplicitLocOpBuilder &builder;
  const LoopNest &nest;
  unsigned width;
  Value value;
  /// Columns of the nest. A fill has no source.
  std::optional<unsigned> source;
  unsigned target;
  int64_t elementBytes;
  /// The loop that is contiguous at both ends, if any, and the others.
  const LoopNest::Loop *row = nullptr;
  Loops loops;
};

} // namespace

bool emitMoves(ImplicitLocOpBuilder &builder, linalg::LinalgOp op,
               const LoopNest &nest, unsigned width) {
  Block &body = *op.getBlock();
  if (op.getNumDpsInits() != 1 || !nest.reductions.empty() ||
      !body.without_terminator().empty() ||
      llvm::any_of(op->getOperandTypes(), isStream))
    return false;
  return MoveEmitter(builder, op, nest, width,
                     body.getTerminator()->getOperand(0))
      .run();
}

} // namespace hilt::device
