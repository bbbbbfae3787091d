// The half of Packing.h that reads arrays back. A faulty design may have
// written them, so no word in them is trusted.

#include "compiler/Support/Packing.h"
#include "compiler/Support/Status.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace hilt {
namespace {

using Kind = SparseLevel::Kind;

int64_t getWord(const Tensor &field, int64_t number) {
  int64_t word = 0;
  llvm::copy(field.getValue(number), reinterpret_cast<uint8_t *>(&word));
  return word;
}

class Unpacker {
public:
  Unpacker(llvm::ArrayRef<Tensor> fields, const SparseFormat &format,
           ElementType element, llvm::ArrayRef<int64_t> shape)
      : format(format), arrays(format.levels.size()),
        entries(Tensor::getSparse(element, shape)), indices(shape.size()) {
    for (auto [field, tensor] : llvm::zip(format.getFields(), fields)) {
      if (field.kind == SparseField::Kind::Values)
        values = &tensor;
      else if (field.kind == SparseField::Kind::Positions)
        arrays[field.level].positions = &tensor;
      else
        for (const unsigned column : llvm::seq(field.width)) {
          Arrays &level = arrays[field.level + column];
          level = {level.positions, &tensor, field.width, column};
        }
    }
  }

  llvm::Expected<Tensor> run() {
    if (llvm::Error error = visit(0, 0))
      return error;
    Tensor sorted = Tensor::getSparse(entries.type.element, entries.type.shape);
    llvm::ArrayRef<int32_t> last;
    for (const int64_t entry : entries.getRowMajorOrder()) {
      const llvm::ArrayRef<int32_t> at = entries.getIndices(entry);
      if (std::exchange(last, at) == at)
        return fail(Status::Mismatch, "it holds the entry [{0}] twice",
                    llvm::iterator_range(at));
      sorted.addEntry(at, entries.getValue(entry));
    }
    return sorted;
  }

private:
  struct Arrays {
    const Tensor *positions = nullptr;
    const Tensor *coordinates = nullptr;
    int64_t width = 1;
    int64_t column = 0;
  };
  using Range = std::pair<int64_t, int64_t>;

  llvm::Expected<Range> getChildren(unsigned number, int64_t parent) const {
    const SparseLevel &level = format.levels[number];
    const Arrays &its = arrays[number];
    if (level.kind == Kind::Dense) {
      const int64_t size = level.getSize(entries.type.shape);
      return Range(parent * size, (parent + 1) * size);
    }
    Range range(parent, parent + 1);
    if (level.hasPositions()) {
      const int64_t first =
          level.kind == Kind::LooseCompressed ? 2 * parent : parent;
      if (first + 1 >= its.positions->getNumValues())
        return fail(Status::Mismatch, "level {0} has too few positions",
                    number);
      range = {getWord(*its.positions, first),
               getWord(*its.positions, first + 1)};
    }
    if (const int64_t count = its.coordinates->getNumValues() / its.width;
        range.first < 0 || range.first > range.second || range.second > count)
      return fail(Status::Mismatch,
                  "level {0} has {1} coordinates, but a range from {2} to {3}",
                  number, count, range.first, range.second);
    return range;
  }

  llvm::Error visit(unsigned number, int64_t parent) {
    if (number == format.levels.size()) {
      if (std::max(parent, entries.getNumValues()) >= values->getNumValues())
        return fail(Status::Mismatch, "it has too few values");
      if (llvm::equal(indices, entries.type.shape, std::less()))
        entries.addEntry(indices, values->getValue(parent));
      return llvm::Error::success();
    }
    llvm::Expected<Range> range = getChildren(number, parent);
    if (!range)
      return range.takeError();
    const SparseLevel &level = format.levels[number];
    const Arrays &its = arrays[number];
    int32_t &index = indices[level.dimension];
    const int32_t base = index;
    int64_t previous = 0;
    for (int64_t position = range->first; position < range->second;
         ++position) {
      const int64_t coordinate =
          its.coordinates
              ? getWord(*its.coordinates, position * its.width + its.column)
              : position - range->first;
      if (coordinate < 0 || coordinate >= level.getSize(entries.type.shape))
        return fail(Status::Mismatch,
                    "the coordinate {0} of level {1} is out of range",
                    coordinate, number);
      if (std::exchange(previous, coordinate) > coordinate && level.isOrdered)
        return fail(Status::Mismatch,
                    "level {0} is out of order at position {1}", number,
                    position);
      index = static_cast<int32_t>(base + coordinate * level.divisor);
      if (llvm::Error error = visit(number + 1, position))
        return error;
    }
    index = base;
    return llvm::Error::success();
  }

  const SparseFormat &format;
  std::vector<Arrays> arrays;
  const Tensor *values = nullptr;
  /// In the order of the levels.
  Tensor entries;
  std::vector<int32_t> indices;
};

} // namespace

llvm::Expected<Tensor> unpack(llvm::ArrayRef<Tensor> fields,
                              const TensorType &type) {
  if (!type.format)
    return fields.front();
  llvm::SmallVector<int64_t, 4> shape = type.shape;
  if (!type.occupancy)
    for (auto [number, level] : llvm::enumerate(type.format->levels)) {
      const int64_t size = getWord(fields.back(), static_cast<int64_t>(number));
      if (size < 0 || size > TensorType::MaxSparseSize / level.divisor)
        return fail(Status::Mismatch, "level {0} has the size {1}", number,
                    size);
      if (level.modulus == 0)
        shape[level.dimension] = size * level.divisor;
    }
  return Unpacker(fields, *type.format, type.element, shape).run();
}

llvm::Expected<KernelOutputs>
unpackOutputs(std::vector<Tensor> fields, llvm::ArrayRef<TensorType> arguments,
              llvm::ArrayRef<TensorType> results) {
  KernelOutputs outputs;
  llvm::MutableArrayRef<Tensor> rest(fields.data(), fields.size());
  for (auto [role, types, tensors] :
       {std::tuple{"argument", arguments, &outputs.arguments},
        {"result", results, &outputs.results}}) {
    for (const TensorType &type : types) {
      const size_t count = getFieldTypes(type).size();
      llvm::Expected<Tensor> tensor = type.format
                                          ? unpack(rest.take_front(count), type)
                                          : std::move(rest.front());
      if (!tensor)
        return fail(Status::Mismatch, "{0} {1} is no valid sparse tensor: {2}",
                    role, tensors->size(), llvm::toString(tensor.takeError()));
      tensors->push_back(std::move(*tensor));
      rest = rest.drop_front(count);
    }
  }
  return outputs;
}

} // namespace hilt
