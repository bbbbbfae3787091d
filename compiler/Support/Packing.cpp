#include "compiler/Support/Packing.h"

#include "compiler/Support/Status.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

namespace hilt {
namespace {

using Kind = SparseLevel::Kind;

/// Of one level. So many words fill global memory.
constexpr int64_t MaxPositions = int64_t{1} << 28;

ElementType getIndexElement(unsigned bits) {
  using enum ElementType;
  return bits == 8    ? U8
         : bits == 16 ? U16
         : bits == 32 ? U32
         : bits == 64 ? U64
                      : I64;
}

void setWord(Tensor &field, int64_t number, int64_t word) {
  const size_t size = getByteSize(field.type.element);
  std::memcpy(&field.bytes[number * size], &word, size);
}

class Packer {
public:
  Packer(const Tensor &tensor, const SparseFormat &format)
      : tensor(tensor), format(format) {}

  /// Takes time and memory for the entries only, however large the shape.
  llvm::Expected<TensorType> getType() {
    sortEntries();
    if (llvm::Error error = measure())
      return error;
    return TensorType{tensor.type.element, tensor.type.shape, format,
                      occupancy};
  }

  llvm::Expected<PackedTensor> run() {
    PackedTensor packed;
    if (llvm::Error error = getType().moveInto(packed.type))
      return error;
    for (const TensorType &type : getFieldTypes(packed.type))
      packed.fields.push_back({type, std::vector<uint8_t>(type.getByteSize())});
    fill(packed.fields);
    return packed;
  }

private:
  int64_t getCoordinate(int64_t entry, unsigned level) const {
    const SparseLevel &its = format.levels[level];
    return its.getCoordinate(tensor.getIndices(entry)[its.dimension]);
  }

  /// The first level at which two entries differ.
  unsigned findFork(int64_t a, int64_t b) const {
    unsigned level = 0;
    while (level < format.levels.size() &&
           getCoordinate(a, level) == getCoordinate(b, level))
      ++level;
    return level;
  }

  void sortEntries() {
    order.resize(tensor.getNumValues());
    std::iota(order.begin(), order.end(), 0);
    auto precedes = [&](int64_t a, int64_t b) {
      const unsigned level = findFork(a, b);
      return level < format.levels.size() &&
             getCoordinate(a, level) < getCoordinate(b, level);
    };
    if (!llvm::is_sorted(order, precedes))
      llvm::sort(order, precedes);
    forks.resize(order.size());
    for (size_t i = 1; i < order.size(); ++i)
      forks[i] = findFork(order[i - 1], order[i]);
  }

  int64_t countIndices(unsigned dimension) const {
    std::vector<int32_t> indices;
    indices.reserve(order.size());
    for (const int64_t entry : order)
      indices.push_back(tensor.getIndices(entry)[dimension]);
    llvm::sort(indices);
    return llvm::unique(indices) - indices.begin();
  }

  llvm::Error checkLevel(unsigned number) const {
    const SparseLevel &level = format.levels[number];
    const int64_t count = occupancy.positions[number];
    auto exceeds = [](int64_t word, unsigned bits) {
      return bits != 0 && word > 0 && !llvm::isUIntN(bits, word);
    };
    if (count > MaxPositions)
      return fail(Status::Invalid,
                  "level {0} would have {1} positions, and the limit is {2}",
                  number, count, MaxPositions);
    if (level.hasPositions() && exceeds(count, format.positionBits))
      return fail(Status::Invalid,
                  "level {0} has {1} positions, which {2} bits cannot count",
                  number, count, format.positionBits);
    if (const int64_t size = level.getSize(tensor.type.shape);
        level.kind != Kind::Dense && exceeds(size - 1, format.coordinateBits))
      return fail(Status::Invalid,
                  "level {0} has {1} coordinates, which {2} bits cannot count",
                  number, size, format.coordinateBits);
    if (level.kind != Kind::Dense && level.isUnique &&
        occupancy.prefixes[number] != count)
      return fail(Status::Invalid,
                  "level {0} is unique and a singleton follows it, but two "
                  "entries share a coordinate there",
                  number);
    return llvm::Error::success();
  }

  llvm::Error measure() {
    for (const unsigned level : llvm::seq<unsigned>(format.levels.size()))
      occupancy.prefixes.push_back(
          llvm::count_if(forks, [&](unsigned fork) { return fork <= level; }));
    for (const unsigned dimension :
         llvm::seq<unsigned>(tensor.type.shape.size()))
      occupancy.indices.push_back(countIndices(dimension));
    int64_t count = 1;
    for (auto [number, level] : llvm::enumerate(format.levels)) {
      if (level.kind == Kind::Dense)
        count *= level.getSize(tensor.type.shape);
      else
        count = occupancy.prefixes[format.skipSingletons(number) - 1];
      occupancy.positions.push_back(count);
      if (llvm::Error error = checkLevel(number))
        return error;
    }
    return llvm::Error::success();
  }

  /// Moves each entry's position on from the level above to a compressed one,
  /// and writes where the children of each parent begin.
  void fillPositions(unsigned level, Tensor &field) {
    const int64_t stride =
        format.levels[level].kind == Kind::LooseCompressed ? 2 : 1;
    const unsigned end = format.skipSingletons(level);
    int64_t count = 0;
    int64_t written = 0;
    auto writeUpTo = [&](int64_t last) {
      while (written <= last)
        setWord(field, written++, count);
    };
    for (auto [position, fork] : llvm::zip_equal(positions, forks)) {
      writeUpTo(position * stride);
      count += fork < end;
      position = count - 1;
    }
    writeUpTo(field.getNumValues() - 1);
  }

  void fill(llvm::MutableArrayRef<Tensor> fields) {
    positions.resize(order.size());
    Tensor *next = fields.begin();
    Tensor *coordinates = nullptr;
    int64_t column = 0;
    for (auto [number, level] : llvm::enumerate(format.levels)) {
      if (level.kind == Kind::Dense) {
        const int64_t size = level.getSize(tensor.type.shape);
        for (auto [position, entry] : llvm::zip_equal(positions, order))
          position = position * size + getCoordinate(entry, number);
        continue;
      }
      if (level.hasPositions())
        fillPositions(number, *next++);
      column = level.isInterleaved ? column + 1 : 0;
      if (column == 0)
        coordinates = next++;
      const int64_t width = coordinates->getNumValues() /
                            std::max<int64_t>(occupancy.positions[number], 1);
      for (auto [position, entry] : llvm::zip_equal(positions, order))
        setWord(*coordinates, position * width + column,
                getCoordinate(entry, number));
    }
    const size_t size = getByteSize(tensor.type.element);
    for (auto [position, entry] : llvm::zip_equal(positions, order))
      llvm::copy(tensor.getValue(entry), &next->bytes[position * size]);
  }

  const Tensor &tensor;
  const SparseFormat &format;
  Occupancy occupancy;
  /// The entries in the order of the levels. For each of them, the first level
  /// at which it differs from the one before, and its position in the level
  /// that is being filled.
  std::vector<int64_t> order;
  std::vector<uint8_t> forks;
  std::vector<int64_t> positions;
};

int64_t countWords(const SparseField &field, const SparseFormat &format,
                   const Occupancy &occupancy) {
  if (field.kind != SparseField::Kind::Positions)
    return occupancy.positions[field.level] * field.width;
  const int64_t parents =
      field.level == 0 ? 1 : occupancy.positions[field.level - 1];
  return format.levels[field.level].kind == Kind::LooseCompressed
             ? 2 * parents + 1
             : parents + 1;
}

} // namespace

llvm::Expected<PackedTensor> pack(const Tensor &tensor,
                                  const SparseFormat &format) {
  return Packer(tensor, format).run();
}

llvm::Error giveFormat(Tensor &tensor, const SparseFormat &format) {
  for (const SparseLevel &level : format.levels)
    if (const int64_t size = tensor.type.shape[level.dimension];
        size % level.divisor != 0)
      return fail(Status::Invalid,
                  "blocks of {0} do not divide the size {1} of dimension {2}",
                  level.divisor, size, level.dimension);
  return Packer(tensor, format).getType().moveInto(tensor.type);
}

std::vector<TensorType> getFieldTypes(const TensorType &type) {
  if (!type.format)
    return {type};
  const SparseFormat &format = *type.format;
  std::vector<TensorType> types;
  for (const SparseField &field : format.getFields())
    types.push_back(
        {field.kind == SparseField::Kind::Values
             ? type.element
             : getIndexElement(field.kind == SparseField::Kind::Positions
                                   ? format.positionBits
                                   : format.coordinateBits),
         {type.occupancy ? countWords(field, format, *type.occupancy)
                         : TensorType::Dynamic}});
  if (!type.occupancy)
    types.push_back({ElementType::I64, {std::ssize(format.levels)}});
  return types;
}

} // namespace hilt
