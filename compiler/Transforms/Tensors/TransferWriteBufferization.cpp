#include "compiler/Transforms/Tensors/TransferWriteBufferization.h"

#include "mlir/Dialect/Bufferization/IR/DstBufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace hilt {
namespace {

/// The base class takes every destination to be read.
struct TransferWriteModel final
    : bufferization::DstBufferizableOpInterfaceExternalModel<
          TransferWriteModel, vector::TransferWriteOp> {
  static LogicalResult
  bufferize(Operation *op, RewriterBase &rewriter,
            const bufferization::BufferizationOptions &options,
            bufferization::BufferizationState &state) {
    auto write = cast<vector::TransferWriteOp>(op);
    const FailureOr<Value> buffer =
        bufferization::getBuffer(rewriter, write.getBase(), options, state);
    if (failed(buffer))
      return failure();
    vector::TransferWriteOp::create(rewriter, write.getLoc(), write.getVector(),
                                    *buffer, write.getIndices(),
                                    write.getPermutationMapAttr(),
                                    write.getMask(), write.getInBoundsAttr());
    bufferization::replaceOpWithBufferizedValues(rewriter, op, *buffer);
    return success();
  }
};

} // namespace

void registerTransferWriteBufferization(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, vector::VectorDialect *) {
    vector::TransferWriteOp::attachInterface<TransferWriteModel>(*context);
  });
}

} // namespace hilt
