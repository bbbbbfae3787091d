#include "harness/tensors/RandomInputs.h"

#include "harness/tensors/Elements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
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

/// Distinct places in a grid, up to `most` of them.
static std::set<std::vector<int32_t>> choosePlaces(llvm::ArrayRef<int64_t> grid,
                                                   uint64_t most,
                                                   std::mt19937_64 &engine) {
  uint64_t cells = 1;
  for (const int64_t size : grid)
    cells = llvm::SaturatingMultiply<uint64_t>(cells, size);
  const uint64_t count =
      std::min({llvm::divideCeil(cells, 8),
                4 * static_cast<uint64_t>(llvm::sum_of(grid)), most});
  std::set<std::vector<int32_t>> places;
  while (places.size() < count) {
    std::vector<int32_t> place;
    for (const int64_t size : grid)
      place.push_back(static_cast<int32_t>(engine() % size));
    places.insert(std::move(place));
  }
  return places;
}

Tensor generateEntries(const TensorType &type, uint64_t seed,
                       unsigned argument) {
  constexpr int64_t MaxEntries = 1 << 20;
  llvm::SmallVector<int64_t, 4> grid = type.shape;
  llvm::SmallVector<int64_t> block(grid.size(), 1);
  const SparseFormat format = type.format.value_or(SparseFormat());
  for (const SparseLevel &level : format.levels) {
    grid[level.dimension] /= level.divisor;
    block[level.dimension] *= level.divisor;
  }
  const int64_t blockSize = llvm::product_of(block);
  std::seed_seq sequence{llvm::Lo_32(seed), llvm::Hi_32(seed), argument, 1U};
  std::mt19937_64 engine(sequence);
  std::set<std::vector<int32_t>> places;
  for (const auto &cell : choosePlaces(grid, MaxEntries / blockSize, engine))
    for (const int64_t element : llvm::seq(blockSize)) {
      std::vector<int32_t> place;
      for (auto [index, size, within] :
           llvm::zip_equal(cell, block, delinearize(block, element)))
        place.push_back(static_cast<int32_t>(index * size + within));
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
