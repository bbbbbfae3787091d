// The products to quantise. The probe and the quantiser must agree on their
// factors, and on the order of these.
#pragma once

#include "compiler/Transforms/ArrayBuilder.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <limits>

namespace hilt::quantization {

inline constexpr float Infinity = std::numeric_limits<float>::infinity();
/// The greatest magnitudes of a quantised factor, less its zero point.
inline constexpr int MaxActivation = 255;
inline constexpr int MaxWeight = 127;

struct FloatFactor {
  mlir::OpOperand *operand;
  bool isWeight;
};

struct FloatProduct {
  mlir::linalg::LinalgOp op;
  llvm::SmallVector<FloatFactor, 2> factors;
};

/// The products to quantise, in order. `decline` hears of all others.
llvm::SmallVector<FloatProduct> findFloatProducts(
    mlir::func::FuncOp entry,
    llvm::function_ref<void(mlir::Operation *, llvm::StringRef)> decline);

mlir::Value createFloat(ArrayBuilder &builder, float value);

enum class Extreme { Least, Greatest, GreatestMagnitude };

/// What a search for `extreme` gives among no elements.
float getStart(Extreme extreme);
mlir::Value createExtreme(ArrayBuilder &builder, Extreme extreme, mlir::Value x,
                          mlir::Value y);
/// Among the finite elements of `array`, along all axes but `keptAxes`.
mlir::Value createFiniteExtreme(ArrayBuilder &builder, Extreme extreme,
                                mlir::Value array,
                                llvm::ArrayRef<unsigned> keptAxes);

} // namespace hilt::quantization
