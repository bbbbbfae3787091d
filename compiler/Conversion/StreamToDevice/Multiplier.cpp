#include "compiler/Conversion/StreamToDevice/Multiplier.h"

#include "compiler/Conversion/Utils/Bodies.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using hilt::device::UnitSet;
using hilt::offload::Box;

namespace hilt::stream {

static SmallVector<unsigned> join(ArrayRef<unsigned> outer,
                                  ArrayRef<unsigned> inner) {
  return llvm::to_vector_of<unsigned>(
      llvm::concat<const unsigned>(outer, inner));
}

static SmallVector<offload::Loop> selectLoops(const Box &box,
                                              ArrayRef<unsigned> loops) {
  SmallVector<offload::Loop> selected;
  for (const unsigned loop : loops)
    selected.emplace_back(box[loop].size, ArrayRef<Index>());
  return selected;
}

Multiplier::Multiplier(StageTile &tile, const Window &weights, const Box &all)
    : tile(tile), builder(tile.builder), product(tile.stage),
      shape(tile.stage.getSizes()) {
  Box step = all;
  step.front().size = {builder, static_cast<int64_t>(tile.stage.getStep())};
  for (auto [loop, length] : llvm::zip_equal(
           product.vectorLoops,
           offload::getRowMajorShape(selectLoops(step, product.vectorLoops),
                                     product.batch)))
    shape[loop] = length;
  unfolded =
      tile.allocate(2 * product.batch * product.depth, builder.getI8Type());
  partialSums =
      tile.allocate(2 * product.blocksDown * product.batch * product.columns,
                    builder.getI32Type());

  const SmallVector<unsigned> loops =
      join(product.depthLoops, product.columnLoops);
  const Window matrix{
      tile.allocate(product.depth * product.columns, builder.getI8Type()),
      {builder, 0},
      Walk::pack(shape, loops).strides};
  Value source = weights.view(builder, all, loops);
  linalg::CopyOp::create(builder, source, matrix.view(builder, all, loops));
  builder.fence(UnitSet::vector());
  forEachBlock([&](Index, const Block &block) {
    Value part = viewMatrix(matrix.value, matrix.offset, block.depth,
                            block.columns, product.columns);
    device::CrossbarProgramOp::create(builder, block.crossbar.getValue(), part,
                                      isSigned(1));
  });
}

bool Multiplier::isSigned(unsigned factor) {
  return llvm::any_of(tile.stage.getBody()->getArgument(factor).getUsers(),
                      llvm::IsaPred<arith::ExtSIOp>);
}

/// `body` is also given the number of the replica that the block is of.
void Multiplier::forEachBlock(function_ref<void(Index, const Block &)> body) {
  const MachineAttr machine = tile.stage.getMachine();
  const Span depth{{builder, 0}, {builder, product.depth}};
  const Span columns{{builder, 0}, {builder, product.columns}};
  builder.forEach({builder, product.replicas}, [&](Index replica) {
    builder.forEach({builder, product.blocksDown}, [&](Index down) {
      builder.forEach({builder, product.blocksAcross}, [&](Index across) {
        const Index row = replica * product.blocksDown + down;
        body(replica, {row * product.blocksAcross + across, down,
                       depth.getPiece(down, machine.getCrossbarRows()),
                       columns.getPiece(across, machine.getCrossbarColumns())});
      });
    });
  });
}

Value Multiplier::viewMatrix(Value buffer, Index offset, Span rows,
                             Span columns, int64_t pitch) {
  return Window{buffer, offset, {pitch, 1}}.view(builder, {rows, columns},
                                                 {0, 1});
}

Value Multiplier::viewBatch(Value buffer, Index offset, Box box,
                            ArrayRef<unsigned> inner) {
  for (Span &span : box)
    span.first = {builder, 0};
  const SmallVector<unsigned> loops = join(product.vectorLoops, inner);
  return Window{buffer, offset, Walk::pack(shape, loops).strides}.view(
      builder, box, loops);
}

Index Multiplier::getInputSlot(Index batch) {
  return batch % 2 * (product.batch * product.depth);
}

Index Multiplier::getSumSlot(Index batch, Index layer) {
  return (batch % 2 * product.blocksDown + layer) *
         (product.batch * product.columns);
}

void Multiplier::runCrossbars(Index batch, Index vectors) {
  forEachBlock([&](Index replica, const Block &block) {
    const Span own =
        Span{{builder, 0}, vectors}.getShare(replica, product.replicas);
    builder.when(Index(builder, 0).isWithin(own.size), [&] {
      Value inputs = viewMatrix(unfolded, getInputSlot(batch), own, block.depth,
                                product.depth);
      Value sums = viewMatrix(partialSums, getSumSlot(batch, block.layer), own,
                              block.columns, product.columns);
      device::CrossbarMultiplyOp::create(builder, block.crossbar.getValue(),
                                         inputs, sums, isSigned(0),
                                         /*done=*/nullptr);
    });
  });
}

void Multiplier::addSums(Index batch, const Box &box, const Window &start,
                         const Window &sums) {
  const SmallVector<unsigned> loops =
      join(product.vectorLoops, product.columnLoops);
  SmallVector<Value> terms{start.view(builder, box, loops)};
  for (const int64_t layer : llvm::seq(product.blocksDown))
    terms.push_back(viewBatch(partialSums, getSumSlot(batch, {builder, layer}),
                              box, product.columnLoops));
  offload::buildPointwise(builder, terms, sums.view(builder, box, loops),
                          [&](ValueRange elements) {
                            Value sum = elements.front();
                            for (Value term : elements.drop_front().drop_back())
                              sum = arith::AddIOp::create(builder, sum, term);
                            linalg::YieldOp::create(builder, sum);
                          });
}

void Multiplier::multiply(const Box &step, const Window &inputs,
                          const Window &start, const Window &sums) {
  const auto loops = selectLoops(step, product.vectorLoops);
  const auto lengths = llvm::map_to_vector(
      product.vectorLoops, [&](unsigned loop) { return shape[loop]; });
  auto getVectors = [&](Index batch) {
    return offload::getBox(builder, loops, lengths, batch);
  };
  auto getBox = [&](Index batch) {
    Box box = step;
    for (auto [loop, span] :
         llvm::zip_equal(product.vectorLoops, getVectors(batch)))
      box[loop] = span;
    return box;
  };

  auto unfold = [&](Index batch) {
    const Box box = getBox(batch);
    Value windows = inputs.view(builder, box,
                                join(product.vectorLoops, product.depthLoops));
    linalg::CopyOp::create(
        builder, windows,
        viewBatch(unfolded, getInputSlot(batch), box, product.depthLoops));
  };
  auto run = [&](Index batch) {
    runCrossbars(batch, offload::countPoints(builder, getVectors(batch)));
  };
  auto add = [&](Index batch) { addSums(batch, getBox(batch), start, sums); };
  builder.pipeline(offload::countBoxes(builder, loops, lengths),
                   {unfold, run, add},
                   UnitSet::vector() | UnitSet::crossbars());
}

} // namespace hilt::stream
