#include "harness/RandomInputs.h"

#include "harness/Elements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <limits>
#include <random>
#include <set>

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

Tensor generateEntries(const TensorType &type, uint64_t seed,
                       unsigned argument) {
  constexpr uint64_t MaxEntries = 1 << 20;
  uint64_t elements = 1;
  for (const int64_t size : type.shape)
    elements = llvm::SaturatingMultiply<uint64_t>(elements, size);
  const uint64_t count = std::min(
      {llvm::divideCeil(elements, 8),
       4 * static_cast<uint64_t>(llvm::sum_of(type.shape)), MaxEntries});
  std::seed_seq sequence{llvm::Lo_32(seed), llvm::Hi_32(seed), argument, 1U};
  std::mt19937_64 engine(sequence);
  std::set<std::vector<int32_t>> places;
  while (places.size() < count) {
    std::vector<int32_t> place;
    for (const int64_t size : type.shape)
      place.push_back(static_cast<int32_t>(engine() % size));
    places.insert(std::move(place));
  }
  const Tensor values =
      generateInput({type.element, {std::ssize(places)}}, seed, argument);
  Tensor tensor = Tensor::getSparse(type.element, type.shape);
  for (const std::vector<int32_t> &place : places)
    tensor.addEntry(place, values.getValue(tensor.getNumValues()));
  return tensor;
}

} // namespace hilt
