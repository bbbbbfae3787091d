#include "harness/RandomInputs.h"

#include "harness/Elements.h"

#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <limits>
#include <random>

namespace hilt {
namespace {

double toFloat(uint64_t random, ElementType element) {
  int digits = element == ElementType::F32
                   ? std::numeric_limits<float>::digits
                   : std::numeric_limits<double>::digits;
  return std::ldexp(static_cast<double>(random >> (64 - digits)), 1 - digits) -
         1;
}

int64_t toInteger(uint64_t random, const TensorType &type) {
  int64_t byte = llvm::SignExtend64<8>(random);
  if (type.element == ElementType::Bool)
    return byte & 1;
  if (type.shape.empty())
    return (byte & 3) + 1;
  if (type.element == ElementType::U8)
    return byte;
  if (isUnsigned(type.element))
    return (byte & 0xff) + 1;
  return byte == 0 && type.element != ElementType::I8 ? 128 : byte;
}

} // namespace

Tensor generateInput(const TensorType &type, uint64_t seed, unsigned argument,
                     std::optional<int64_t> indexLimit) {
  // The standard fixes the output of engines, but not of distributions.
  std::seed_seq sequence{llvm::Lo_32(seed), llvm::Hi_32(seed), argument};
  std::mt19937_64 engine(sequence);
  Tensor tensor = createZeros(type);
  for (int64_t i = 0, count = type.getNumElements(); i < count; ++i) {
    if (isFloat(type.element))
      setFloat(tensor, i, toFloat(engine(), type.element));
    else if (indexLimit)
      setBits(tensor, i, engine() % *indexLimit);
    else
      setBits(tensor, i, toInteger(engine(), type));
  }
  return tensor;
}

} // namespace hilt
