// Single elements of a tensor, and the limits on a whole one.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hilt {

inline constexpr int64_t MaxTensorBytes = int64_t{1} << 30;

/// Status::Invalid if a static type is over MaxTensorBytes. An empty dimension
/// counts as one, so that no product of sizes can overflow.
llvm::Error checkSizeLimit(const TensorType &type);

/// Whether `shape` is one of those that `type` allows.
bool allowsShape(const TensorType &type, llvm::ArrayRef<int64_t> shape);

Tensor createZeros(const TensorType &type);

/// An index counts the values of a tensor, in row-major order.
uint64_t getBits(const Tensor &tensor, int64_t index);
void setBits(Tensor &tensor, int64_t index, uint64_t bits);
/// These two need a float type.
double getFloat(const Tensor &tensor, int64_t index);
void setFloat(Tensor &tensor, int64_t index, double value);
/// The value of an element of any type, exactly.
long double getNumber(const Tensor &tensor, int64_t index);
/// Stores `value` if the type holds it, and else some other number.
void setNumber(Tensor &tensor, int64_t index, long double value);

/// With as many digits as tell the value from its neighbours.
std::string formatNumber(long double value);
std::string formatElement(const Tensor &tensor, int64_t index);
/// The place of an element in each dimension.
llvm::SmallVector<int64_t> delinearize(llvm::ArrayRef<int64_t> shape,
                                       int64_t index);
/// "[2, 0, 7]".
std::string formatIndex(llvm::ArrayRef<int64_t> shape, int64_t index);
std::string formatIndex(const Tensor &tensor, int64_t index);

} // namespace hilt
