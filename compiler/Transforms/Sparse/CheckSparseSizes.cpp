// check-sparse-sizes: refuses sparse results that no tile could store.

#include "compiler/Support/TensorType.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/SparseTypes.h"
#include "compiler/Transforms/Symbols.h"

#include "mlir/Dialect/SparseTensor/IR/SparseTensorType.h"

using namespace mlir;
using namespace mlir::sparse_tensor;

namespace hilt {

#define GEN_PASS_DEF_CHECKSPARSESIZESPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

LogicalResult checkSizes(Operation *op, const SparseTensorType &type) {
  auto refuse = [&] {
    return emitError(op->getLoc()) << "the sparse result has ";
  };
  for (const int64_t size : type.getDimShape())
    if (size > hilt::TensorType::MaxSparseSize)
      return refuse() << "a size of " << size << ", over the limit of "
                      << hilt::TensorType::MaxSparseSize;
  if (type.hasDynamicDimShape())
    return success();
  for (auto [size, block] :
       llvm::zip_equal(type.getDimShape(), getBlockSizes(type)))
    if (block != 0 && size % block != 0)
      return refuse() << "a size of " << size << ", which its blocks of "
                      << block << " do not divide";
  uint64_t bytes = sizeof(int32_t);
  for (auto [level, size] :
       llvm::zip_equal(type.getLvlTypes(), type.getLvlShape())) {
    if (!isDenseLT(level))
      break;
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, size);
  }
  if (bytes > MaxGlobalBytes)
    return refuse() << "dense levels that exceed " << MaxGlobalBytes
                    << " bytes";
  return success();
}

struct CheckSparseSizesPass final
    : impl::CheckSparseSizesPassBase<CheckSparseSizesPass> {
  void runOnOperation() override {
    const WalkResult walk =
        getOperation()->walk([](Operation *op) -> WalkResult {
          return success(llvm::all_of(op->getResults(), [&](Value result) {
            return !getSparseTensorEncoding(result.getType()) ||
                   succeeded(checkSizes(op, getSparseTensorType(result)));
          }));
        });
    if (walk.wasInterrupted())
      signalPassFailure();
  }
};

} // namespace
} // namespace hilt
