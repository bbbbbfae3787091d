#include "harness/tensors/Frostt.h"

#include "harness/tensors/Elements.h"
#include "harness/tensors/EntryList.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace hilt {
namespace {

class FrosttReader {
public:
  FrosttReader(llvm::MemoryBufferRef file, const TensorType &type)
      : lines(file), type(type), rank(type.shape.size()),
        entries(lines, type.element, rank), shape(type.shape) {}

  llvm::Expected<Tensor> read() {
    if (llvm::Error error = readHeader())
      return error;
    int64_t number = 0;
    for (llvm::ArrayRef<llvm::StringRef> words; !(words = lines.next()).empty();
         ++number) {
      if (number == count)
        return lines.refuse("more entries than the {0} that line {1} announces",
                            number, countLine);
      if (llvm::Error error = readEntry(words))
        return error;
    }
    if (count && number != count)
      return lines.refuse(
          "the file ends after {0} entries, but line {1} announces {2}", number,
          countLine, *count);
    if (lines.getNumber() == 0)
      return lines.refuse("the file is empty");
    if (number == 0 && llvm::is_contained(shape, TensorType::Dynamic))
      return lines.refuse("the file ends before any sizes or entries");
    for (auto [size, extent] : llvm::zip_equal(shape, entries.getExtents()))
      if (size == TensorType::Dynamic)
        size = extent;
    return entries.finish(shape);
  }

private:
  /// A header ends with a line of sizes, which is one word shorter than an
  /// entry. A line with the rank, and maybe the number of entries, may come
  /// first.
  llvm::Error readHeader() {
    TextLines ahead = lines;
    const llvm::SmallVector<llvm::StringRef> first(ahead.next());
    if (rank == 0)
      return llvm::Error::success();
    if (!first.empty() && first.size() <= 2 &&
        first[0] == std::to_string(rank) && ahead.peek() == rank) {
      lines = ahead;
      countLine = lines.getNumber();
      if (first.size() == 2)
        if (llvm::Error error =
                lines
                    .parseInteger(first[1], "the number of entries", 0,
                                  TensorType::MaxSparseSize)
                    .moveInto(count))
          return error;
    } else if (first.size() != rank || ahead.peek() == rank) {
      return llvm::Error::success();
    }
    for (auto [word, size] : llvm::zip_equal(lines.next(), shape))
      if (llvm::Error error =
              lines.parseInteger(word, "a size", 0, TensorType::MaxSparseSize)
                  .moveInto(size))
        return error;
    if (!allowsShape(type, shape))
      return lines.refuse("expected {0}, but this line gives the sizes {1}",
                          toString(type), llvm::iterator_range(shape));
    return llvm::Error::success();
  }

  llvm::Error readEntry(llvm::ArrayRef<llvm::StringRef> words) {
    if (words.size() != rank + 1)
      return lines.refuse(
          "expected {0} indices and a value, as for {1}, found {2} words", rank,
          toString(type), words.size());
    llvm::SmallVector<int32_t> indices;
    for (auto [dimension, word, size] :
         llvm::enumerate(words.drop_back(), shape)) {
      llvm::Expected<int64_t> index = lines.parseInteger(
          word, "index " + llvm::Twine(dimension + 1), 1,
          size == TensorType::Dynamic ? TensorType::MaxSparseSize : size);
      if (!index)
        return index.takeError();
      indices.push_back(static_cast<int32_t>(*index - 1));
    }
    llvm::Expected<long double> value = lines.parseNumber(words.back());
    return value ? entries.add(indices, *value) : value.takeError();
  }

  TextLines lines;
  const TensorType &type;
  size_t rank;
  EntryList entries;
  llvm::SmallVector<int64_t, 4> shape;
  /// The entries that a header announces, and where.
  std::optional<int64_t> count;
  uint32_t countLine = 0;
};

} // namespace

llvm::Expected<Tensor> parseFrostt(llvm::MemoryBufferRef file,
                                   const TensorType &type) {
  return FrosttReader(file, type).read();
}

void printEntries(const Tensor &tensor, llvm::raw_ostream &os) {
  for (const int64_t entry : llvm::seq(tensor.getNumValues())) {
    for (const int32_t index : tensor.getIndices(entry))
      os << index + 1 << " ";
    os << formatElement(tensor, entry) << "\n";
  }
}

void printFrostt(const Tensor &tensor, llvm::raw_ostream &os) {
  os << "# extended FROSTT format\n"
     << tensor.type.shape.size() << " " << tensor.getNumValues() << "\n";
  llvm::interleave(tensor.type.shape, os, " ");
  os << "\n";
  printEntries(tensor, os);
}

} // namespace hilt
