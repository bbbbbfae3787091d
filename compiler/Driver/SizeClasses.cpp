#include "compiler/Driver/SizeClasses.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SparseTensor/IR/SparseTensor.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;

namespace hilt {
namespace {

class SizeTies {
public:
  void visit(Operation *op) {
    if (auto loops = dyn_cast<linalg::LinalgOp>(op)) {
      tieLoops(loops);
    } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
      for (auto [first, current] :
           llvm::zip_equal(loop.getInitArgs(), loop.getRegionIterArgs()))
        tieShapes(first, current);
    } else if (op->hasTrait<OpTrait::Elementwise>() ||
               isa<memref::CastOp, sparse_tensor::ConvertOp, tensor::CastOp>(
                   op)) {
      for (Value result : op->getResults())
        for (Value operand : op->getOperands())
          tieShapes(operand, result);
    }
  }

  SmallVector<unsigned, 4> getClasses(Value value) {
    SmallVector<unsigned, 4> found;
    for (const unsigned dimension : llvm::seq(getRank(value)))
      found.push_back(classes.findLeader(getNumber(value, dimension)));
    return found;
  }

private:
  static unsigned getRank(Value value) {
    auto type = dyn_cast<ShapedType>(value.getType());
    return type && type.hasRank() ? type.getRank() : 0;
  }

  unsigned getNumber(Value value, unsigned dimension) {
    const unsigned number =
        numbers.try_emplace({value, dimension}, numbers.size()).first->second;
    classes.grow(numbers.size());
    return number;
  }

  void tieShapes(Value a, Value b) {
    for (const unsigned dimension : llvm::seq(std::min(getRank(a), getRank(b))))
      classes.join(getNumber(a, dimension), getNumber(b, dimension));
  }

  void tieLoops(linalg::LinalgOp op) {
    llvm::DenseMap<AffineExpr, unsigned> sizes;
    for (OpOperand &operand : op->getOpOperands())
      for (auto [dimension, index] :
           llvm::enumerate(op.getMatchingIndexingMap(&operand).getResults()))
        if (isa<AffineDimExpr>(index)) {
          const unsigned number = getNumber(operand.get(), dimension);
          classes.join(number, sizes.try_emplace(index, number).first->second);
        }
    for (auto [init, result] : llvm::zip(op.getDpsInits(), op->getResults()))
      tieShapes(init, result);
  }

  llvm::DenseMap<std::pair<Value, unsigned>, unsigned> numbers;
  llvm::IntEqClasses classes;
};

} // namespace

SizeClasses findSizeClasses(func::FuncOp entry) {
  SizeTies ties;
  entry.walk([&](Operation *op) { ties.visit(op); });
  SizeClasses classes;
  for (Value argument : entry.getArguments())
    classes.push_back(ties.getClasses(argument));
  return classes;
}

} // namespace hilt
