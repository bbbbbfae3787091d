#include "harness/tensors/MatrixMarket.h"

#include "compiler/Support/Text.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/EntryList.h"
#include "harness/tensors/Frostt.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace hilt {
namespace {

class MatrixReader {
public:
  MatrixReader(llvm::MemoryBufferRef file, const TensorType &type)
      : lines(file), type(type),
        entries(lines, type.element, type.shape.size()) {}

  llvm::Expected<Tensor> read() {
    if (llvm::Error error = readBanner())
      return error;
    if (llvm::Error error = readSizes())
      return error;
    const uint32_t sizeLine = lines.getNumber();
    for (int64_t number = 0;; ++number) {
      const llvm::ArrayRef<llvm::StringRef> words = lines.next();
      if (words.empty() && number == count)
        return entries.finish(shape);
      if (words.empty())
        return lines.refuse(
            "the file ends after {0} entries, but line {1} announces {2}",
            number, sizeLine, count);
      if (number == count)
        return lines.refuse("more entries than the {0} that line {1} announces",
                            count, sizeLine);
      if (llvm::Error error = readEntry(words))
        return error;
    }
  }

private:
  llvm::Error choose(llvm::StringRef word,
                     llvm::ArrayRef<llvm::StringRef> choices) const {
    if (llvm::is_contained(choices, word.lower()))
      return llvm::Error::success();
    return lines.refuse("the banner has {0}, but hilt reads only: {1}",
                        quoteWord(word), llvm::join(choices, ", "));
  }

  llvm::Error readBanner() {
    llvm::ArrayRef<llvm::StringRef> words = lines.next(/*commentMarks=*/"");
    // A shell's printf turns the two percent signs into one.
    const bool isBanner =
        !words.empty() &&
        words[0].ltrim('%').equals_insensitive("MatrixMarket");
    if (!isBanner || words.size() != 5)
      return lines.refuse("expected a banner such as '%%MatrixMarket matrix "
                          "coordinate real general', found {0}",
                          isBanner || words.empty()
                              ? countOf(words.size(), "word")
                              : quoteWord(words[0]));
    const std::array<llvm::SmallVector<llvm::StringRef>, 4> choices{
        {{"matrix"},
         {"coordinate", "array"},
         {"real", "double", "integer", "unsigned-integer", "pattern"},
         {"general", "symmetric", "skew-symmetric", "hermitian"}}};
    for (auto [word, allowed] : llvm::zip_equal(words.drop_front(), choices))
      if (llvm::Error error = choose(word, allowed))
        return error;
    isArray = words[2].equals_insensitive("array");
    isPattern = words[3].equals_insensitive("pattern");
    isInteger = words[3].ends_with_insensitive("integer");
    isMirrored = !words[4].equals_insensitive("general");
    isSkew = words[4].starts_with_insensitive("skew");
    if (isArray && isPattern)
      return lines.refuse("an array has values, so it cannot be a pattern");
    return llvm::Error::success();
  }

  llvm::Error readSizes() {
    const llvm::ArrayRef<llvm::StringRef> words = lines.next();
    if (words.size() != (isArray ? 2 : 3))
      return lines.refuse("expected the numbers of {0}",
                          isArray ? "rows and columns"
                                  : "rows, columns and entries");
    for (auto [word, size, what] :
         llvm::zip(words, std::array{&rows, &columns, &count},
                   std::array{"rows", "columns", "entries"}))
      if (llvm::Error error =
              lines
                  .parseInteger(word, llvm::Twine("the number of ") + what, 0,
                                TensorType::MaxSparseSize)
                  .moveInto(*size))
        return error;
    if (isMirrored && rows != columns)
      return lines.refuse(
          "a matrix with a symmetry is square, but this one is {0}x{1}", rows,
          columns);
    if (isArray)
      count = isMirrored ? rows * (isSkew ? rows - 1 : rows + 1) / 2
                         : rows * columns;
    nextRow = isSkew;

    shape = {rows, columns};
    if (type.shape.size() == 1 && (rows == 1 || columns == 1))
      shape = {rows * columns};
    if (!allowsShape(type, shape))
      return lines.refuse("expected {0}, found a {1}x{2} matrix",
                          toString(type), rows, columns);
    return llvm::Error::success();
  }

  llvm::Error readEntry(llvm::ArrayRef<llvm::StringRef> words) {
    if (words.size() != (isArray ? 1 : isPattern ? 2 : 3))
      return lines.refuse("expected {0}, found {1} words",
                          isArray     ? "one value"
                          : isPattern ? "a row and a column"
                                      : "a row, a column and a value",
                          words.size());
    long double value = 1;
    if (!isPattern)
      if (llvm::Error error = lines.parseNumber(words.back()).moveInto(value))
        return error;
    if (isInteger && std::trunc(value) != value)
      return lines.refuse("the banner announces integers, but the value is {0}",
                          quoteWord(words.back()));
    if (isArray)
      return addNextElement(value);
    int64_t row = 0;
    int64_t column = 0;
    if (llvm::Error error =
            lines.parseInteger(words[0], "the row", 1, rows).moveInto(row))
      return error;
    if (llvm::Error error =
            lines.parseInteger(words[1], "the column", 1, columns)
                .moveInto(column))
      return error;
    if (llvm::Error error = checkTriangle(row, column, value))
      return error;
    return add(row - 1, column - 1, value);
  }

  /// An array runs down the columns, from the diagonal if it has a symmetry.
  llvm::Error addNextElement(long double value) {
    const int64_t row = nextRow;
    const int64_t column = nextColumn;
    if (++nextRow == rows) {
      ++nextColumn;
      nextRow = isMirrored ? nextColumn + isSkew : 0;
    }
    // A dense tensor keeps the sign of a zero.
    if (value == 0 && (type.format || !std::signbit(value)))
      return llvm::Error::success();
    return add(row, column, value);
  }

  /// Either triangle may be given. A file that has both may mean sums or not.
  llvm::Error checkTriangle(int64_t row, int64_t column, long double value) {
    if (isSkew && row == column && value != 0)
      return lines.refuse("a skew-symmetric matrix has zeros on its diagonal");
    if (!isMirrored || row == column)
      return llvm::Error::success();
    listedAt.try_emplace(row * columns + column, lines.getNumber());
    if (const uint32_t other = listedAt.lookup(column * columns + row))
      return lines.refuse(
          "line {0} has the mirror image of this entry; list one "
          "triangle, or make the banner say 'general'",
          other);
    return llvm::Error::success();
  }

  llvm::Error add(int64_t row, int64_t column, long double value) {
    const auto i = static_cast<int32_t>(row);
    const auto j = static_cast<int32_t>(column);
    if (shape.size() == 1)
      return entries.add({i + j}, value);
    if (llvm::Error error = entries.add({i, j}, value))
      return error;
    if (!isMirrored || i == j)
      return llvm::Error::success();
    return entries.add({j, i}, isSkew ? -value : value);
  }

  TextLines lines;
  const TensorType &type;
  EntryList entries;

  bool isArray = false, isPattern = false, isInteger = false;
  bool isMirrored = false, isSkew = false;
  int64_t rows = 0, columns = 0, count = 0;
  llvm::SmallVector<int64_t, 2> shape;
  int64_t nextRow = 0, nextColumn = 0;
  /// The line of each entry of a matrix with a symmetry.
  llvm::DenseMap<int64_t, uint32_t> listedAt;
};

} // namespace

llvm::Expected<Tensor> parseMatrixMarket(llvm::MemoryBufferRef file,
                                         const TensorType &type) {
  return MatrixReader(file, type).read();
}

void printMatrixMarket(const Tensor &matrix, llvm::raw_ostream &os) {
  os << "%%MatrixMarket matrix coordinate "
     << (isFloat(matrix.type.element) ? "real" : "integer") << " general\n"
     << matrix.type.shape[0] << " " << matrix.type.shape[1] << " "
     << matrix.getNumValues() << "\n";
  printEntries(matrix, os);
}

} // namespace hilt
