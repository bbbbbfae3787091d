#include "compiler/Conversion/SparseToDevice/BlockProduct.h"

#include "compiler/Conversion/SparseToDevice/Body.h"
#include "compiler/Conversion/Utils/Views.h"
#include "compiler/Dialect/Device/Transforms/StridedView.h"
#include "compiler/Target/CrossbarTiming.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using hilt::device::UnitSet;
using llvm::divideCeilSigned;

namespace hilt::sparse {

/// The op that extends input `number` to a factor of the term, or null.
static Operation *findExtension(const Traversal::Body &body, unsigned number) {
  for (Value factor : body.term.getDefiningOp()->getOperands())
    if (Operation *op = factor.getDefiningOp();
        isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(op) &&
        op->getOperand(0) == body.inputs[number] &&
        body.inputs[number].getType().isInteger(8))
      return op;
  return nullptr;
}

std::optional<BlockProduct::Roles>
BlockProduct::findRoles(const Traversal &traversal, unsigned weights) {
  Roles roles{.weights = weights};
  for (auto [loop, size] : llvm::enumerate(traversal.loops)) {
    const bool movesWeights =
        traversal.inputs[weights].getLoopStride(loop) != 0;
    const bool movesInputs =
        traversal.inputs[1 - weights].getLoopStride(loop) != 0;
    const bool movesSums = traversal.output.getLoopStride(loop) != 0;
    Role &role = !movesSums     ? roles.depth
                 : movesWeights ? roles.columns
                                : roles.rows;
    if (role.loop || movesWeights + movesInputs + movesSums != 2)
      return std::nullopt;
    role = {loop, size};
  }
  return roles;
}

bool BlockProduct::match(const Traversal &traversal) {
  const Traversal::Body &body = traversal.body;
  if (!traversal.combiner || body.inputs.size() != 2 ||
      !body.result.getType().isInteger(32) ||
      !body.result.getDefiningOp<arith::AddIOp>() ||
      !body.term.getDefiningOp<arith::MulIOp>() || !findExtension(body, 0) ||
      !findExtension(body, 1))
    return false;
  const std::optional<Roles> roles = findRoles(traversal, 0);
  return roles && roles->depth.loop &&
         llvm::any_of(traversal.inputs, [&](const Operand &input) {
           return input.level == traversal.getLastLevel() &&
                  input.positionStride != 0 && input.loops.size() == 2;
         });
}

/// Cycles for one block, by the timing of docs/hardware.md. A transposition, or
/// a sum along a stride, takes a cycle for each element.
double
BlockProduct::estimate(const Roles &roles,
                       const std::array<const Operand *, 2> &factors) const {
  const auto &[weights, rows, depth, columns] = roles;
  const int64_t perVector =
      CrossbarTiming(depth.size, columns.size, machine.adcCount).getTotal();
  int64_t cycles = divideCeilSigned(rows.size, machine.crossbars) * perVector +
                   std::min(rows.size, machine.crossbars) * depth.size *
                       CrossbarTiming::countBeats(columns.size);
  if (!columns.isContiguousIn(*factors[weights]))
    cycles += depth.size * columns.size;
  if (!depth.isContiguousIn(*factors[1 - weights]))
    cycles += rows.size * depth.size;
  cycles += rows.size * columns.size /
            (columns.isContiguousIn(traversal.output) ? machine.width : 1);
  return static_cast<double>(cycles);
}

BlockProduct::BlockProduct(LaunchBuilder &builder, const Machine &machine,
                           const Operand &first, const Operand &second,
                           const Traversal &traversal)
    : builder(builder), machine(machine), traversal(traversal) {
  const std::array factors{&first, &second};
  double best = std::numeric_limits<double>::infinity();
  for (const unsigned number : {0, 1}) {
    isSigned[number] =
        isa<arith::ExtSIOp>(findExtension(traversal.body, number));
    const std::optional<Roles> candidate = findRoles(traversal, number);
    if (!candidate)
      continue;
    if (const double cycles = estimate(*candidate, factors); cycles < best) {
      best = cycles;
      roles = *candidate;
    }
  }
  auto allocate = [&](int64_t elements, unsigned bits) {
    return offload::allocateScratchpad(builder, {elements},
                                       builder.getIntegerType(bits));
  };
  if (!roles.columns.isContiguousIn(*factors[roles.weights]))
    packedWeights = allocate(roles.depth.size * roles.columns.size, 8);
  if (!roles.depth.isContiguousIn(*factors[1 - roles.weights]))
    packedInputs = allocate(roles.rows.size * roles.depth.size, 8);
  sums = allocate(roles.rows.size *
                      std::min(roles.columns.size, machine.crossbarColumns),
                  32);
}

Value BlockProduct::view(const Matrix &matrix, Index row, Index column,
                         Index rows, Index columns) const {
  return device::StridedView{
      matrix.buffer,
      matrix.offset + row * matrix.rowStride + column * matrix.columnStride,
      {rows, columns},
      {{builder, std::max<int64_t>(matrix.rowStride, 1)},
       {builder, std::max<int64_t>(matrix.columnStride, 1)}}}
      .build(builder);
}

BlockProduct::Matrix BlockProduct::pack(const Blocks &blocks, Role rows,
                                        Role columns, Value packed) const {
  const Operand &operand = *blocks.operand;
  const Matrix matrix{operand.buffer, blocks.offset, rows.getStride(operand),
                      columns.size == 1 ? 1 : columns.getStride(operand)};
  if (!packed)
    return matrix;
  const Index zero(builder, 0);
  const Matrix copy{packed, zero, columns.size, 1};
  Value source =
      view(matrix, zero, zero, zero + rows.size, zero + columns.size);
  linalg::CopyOp::create(
      builder, source,
      view(copy, zero, zero, zero + rows.size, zero + columns.size));
  return copy;
}

void BlockProduct::add(const std::array<Blocks, 2> &factors,
                       const Blocks &output) const {
  const auto &[number, rows, depth, columns] = roles;
  const Matrix weights = pack(factors[number], depth, columns, packedWeights);
  const Matrix inputs = pack(factors[1 - number], rows, depth, packedInputs);
  const Matrix target = pack(output, rows, columns, /*packed=*/{});
  const Index zero(builder, 0);
  const Matrix products{sums, zero,
                        std::min(columns.size, machine.crossbarColumns), 1};

  const OpBuilder::InsertionGuard guard(builder);
  auto enterParts = [&](int64_t size, int64_t most) {
    const Index first = enterLoop(zero + size, most);
    return std::pair(first, size % most == 0 ? zero + most
                                             : min(zero + size - first, most));
  };
  const auto [column, width] =
      enterParts(columns.size, machine.crossbarColumns);
  const auto [level, height] = enterParts(depth.size, machine.crossbarRows);
  builder.fence(UnitSet::vector());
  {
    // Each crossbar gets the same weights, and a share of the rows.
    const OpBuilder::InsertionGuard crossbars(builder);
    const int64_t share = divideCeilSigned(rows.size, machine.crossbars);
    const auto [row, count] = enterParts(rows.size, share);
    Value crossbar = (row / share).getValue();
    device::CrossbarProgramOp::create(
        builder, crossbar, view(weights, level, column, height, width),
        isSigned[number]);
    Value vectors = view(inputs, row, level, count, height);
    device::CrossbarMultiplyOp::create(builder, crossbar, vectors,
                                       view(products, row, zero, count, width),
                                       isSigned[1 - number], /*done=*/nullptr);
  }
  builder.fence(UnitSet::crossbars());
  Value source = view(products, zero, zero, zero + rows.size, width);
  combineViews(builder, traversal.combiner, source,
               view(target, zero, column, zero + rows.size, width), {0, 1});
}

} // namespace hilt::sparse
