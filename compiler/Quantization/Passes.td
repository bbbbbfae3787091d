// The passes that put a float kernel on the crossbars.

#ifndef HILT_QUANTIZATION_PASSES_TD
#define HILT_QUANTIZATION_PASSES_TD

include "mlir/Pass/PassBase.td"

class QuantizationPass<string flag> : Pass<flag, "::mlir::ModuleOp"> {
  let dependentDialects = ["::mlir::affine::AffineDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::linalg::LinalgDialect",
                           "::mlir::math::MathDialect",
                           "::mlir::memref::MemRefDialect",
                           "::mlir::tensor::TensorDialect"];
}

def ProbeRangesPass : QuantizationPass<"probe-ranges"> {
  let summary = "Make the entry function return the ranges of its factors";
  let description = [{
    There is one result for each factor that is not constant, of each product
    that `--quantize-products` takes. It holds the least and the greatest finite
    value that the factor had, or +inf and -inf if it had none.
  }];
}

def QuantizeProductsPass : QuantizationPass<"quantize-products"> {
  let summary = "Compute f32 contractions and convolutions on 8-bit integers";
  let description = [{
    A constant factor becomes symmetric int8, with a scale for each output
    channel. Any other becomes uint8, with one scale and zero point that follow
    from its range. The sums are in i32, and an elementwise op scales them back.
  }];
  let options = [
    ListOption<"bounds", "bounds", "double",
               "The results of --probe-ranges, one after the other">];
}

#endif // HILT_QUANTIZATION_PASSES_TD
