#include "harness/tensors/Frostt.h"
#include "harness/tensors/MatrixMarket.h"
#include "harness/tensors/RandomInputs.h"
#include "harness/tensors/TensorFile.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using enum ElementType;
using testing::HasSubstr;

constexpr int64_t Any = TensorType::Dynamic;

TensorType makeSparse(ElementType element, llvm::ArrayRef<int64_t> shape) {
  return {element, llvm::to_vector<4>(shape), SparseFormat()};
}

/// The type and the entries, counted from 1, or else the error.
std::string show(llvm::Expected<Tensor> tensor) {
  if (!tensor)
    return getOutcome(tensor.takeError());
  std::string text = toString(tensor->type) + "\n";
  llvm::raw_string_ostream os(text);
  printEntries(*tensor, os);
  std::ranges::replace(text, '\n', ';');
  return text;
}

std::string readMatrix(const std::string &afterBanner,
                       const TensorType &type = makeSparse(F32, {Any, Any})) {
  return show(parseMatrixMarket(
      {"%%MatrixMarket matrix " + afterBanner, "a.mtx"}, type));
}

std::string readTensor(llvm::StringRef text, llvm::ArrayRef<int64_t> shape) {
  return show(parseFrostt({text, "a.tns"}, makeSparse(F32, shape)));
}

TEST(MatrixMarket, SortsEntriesSumsDuplicatesAndKeepsZeros) {
  EXPECT_EQ(readMatrix(
                "coordinate real general\n2 3 4\n2 1 .5\n1 3 0\n2 1 2\n1 1 -1"),
            "2x3xf32;1 1 -1;1 3 0;2 1 2.5;");
}

TEST(MatrixMarket, TakesAnyCaseSpacingAndLineEnds) {
  for (const char *text :
       {"\xef\xbb\xbf%%matrixmarket MATRIX Coordinate REAL General\r\n"
        "% c\r\n\r\n 2\t2 1 \r\n% c\r\n2 1 +1.5E1\r\n\r\n",
        "\n%MatrixMarket matrix coordinate double general\r2 2 1\r2.0 1 "
        "1.5D+01"})
    EXPECT_EQ(show(parseMatrixMarket({text, "a.mtx"}, makeSparse(F64, {2, 2}))),
              "2x2xf64;2 1 15;");
}

TEST(MatrixMarket, MirrorsEitherTriangle) {
  EXPECT_EQ(readMatrix("coordinate pattern symmetric\n3 3 3\n2 1\n2 2\n1 3"),
            "3x3xf32;1 2 1;1 3 1;2 1 1;2 2 1;3 1 1;");
  EXPECT_EQ(readMatrix("coordinate integer skew-symmetric\n2 2 1\n2 1 7"),
            "2x2xf32;1 2 -7;2 1 7;");
}

TEST(MatrixMarket, ReadsAnArrayDownItsColumns) {
  EXPECT_EQ(readMatrix("array real general\n2 2\n1\n2\n0\n4"),
            "2x2xf32;1 1 1;2 1 2;2 2 4;");
  EXPECT_EQ(readMatrix("array integer symmetric\n2 2\n1\n2\n3"),
            "2x2xf32;1 1 1;1 2 2;2 1 2;2 2 3;");
  EXPECT_EQ(readMatrix("array real skew-symmetric\n3 3\n1\n2\n3"),
            "3x3xf32;1 2 -1;1 3 -2;2 1 1;2 3 -3;3 1 2;3 2 3;");
}

TEST(MatrixMarket, OneRowOrColumnIsAVector) {
  for (const std::string rest : {"1 3 1\n1 2 5", "3 1 1\n2 1 5"})
    EXPECT_EQ(
        readMatrix("coordinate real general\n" + rest, makeSparse(I8, {3})),
        "3xi8;2 5;");
}

TEST(MatrixMarket, HoldsValuesToTheElementType) {
  auto read = [](const std::string &value, ElementType element) {
    return readMatrix("coordinate real general\n1 1 1\n1 1 " + value,
                      makeSparse(element, {1}));
  };
  EXPECT_EQ(read("9007199254740993", I64), "1xi64;1 9007199254740993;");
  EXPECT_EQ(read("9007199254740993.0", I64), "1xi64;1 9007199254740993;");
  EXPECT_EQ(read("-128", I8), "1xi8;1 -128;");
  EXPECT_EQ(read("3.3e-306", F32), "1xf32;1 0;");
  EXPECT_EQ(read("-inf", F32), "1xf32;1 -inf;");
  EXPECT_EQ(read("128", I8),
            "invalid: a.mtx:3: the value 128 is too large for i8");
  EXPECT_THAT(read("1e39", F32), HasSubstr(":3: the value 1e+39 is too large"));
  EXPECT_THAT(read("1e400", F64), HasSubstr("too large for f64"));
  EXPECT_THAT(read("2.5", I32), HasSubstr(":3: the value 2.5 is no whole"));
  EXPECT_THAT(readMatrix("coordinate real general\n1 1 2\n1 1 99\n1 1 99",
                         makeSparse(I8, {1})),
              HasSubstr(":4: with its duplicates, the value 198 is too large"));
  EXPECT_THAT(readMatrix("coordinate real skew-symmetric\n2 2 1\n2 1 -128",
                         makeSparse(I8, {2, 2})),
              HasSubstr(":3: the value 128 is too large"));
}

TEST(MatrixMarket, NamesTheLineAndTheCauseOfAFault) {
  const std::string general = "coordinate real general\n";
  const std::pair<std::string, const char *> faults[] = {
      {"coordinate real", ":1: expected a banner"},
      {"coordinate complex general", ":1: the banner has 'complex'"},
      {"array pattern general", ":1: an array has values"},
      {general + "2 2",
       ":2: expected the numbers of rows, columns and entries"},
      {general + "2 -2 0", ":2: the number of columns is '-2'"},
      {general + "2 2 1\n3 1 1",
       ":3: the row is '3', which is out of the range"},
      {general + "2 2 1\n\n1 0 1", ":4: the column is '0'"},
      {general + "2 2 1\n1 1.5 1",
       ":3: the column is '1.5', which is no whole"},
      {general + "2 2 1\n1 1", ":3: expected a row, a column and a value"},
      {general + "2 2 1\n1 1 1,5", ":3: expected a number, found '1,5'"},
      {general + "2 2 2000000000\n1 1 1", ":3: the file ends after 1 entries"},
      {general + "2 2 0\n1 1 1", ":3: more entries than the 0 that line 2"},
      {"coordinate integer general\n1 1 1\n1 1 .5", ":3: the banner announces"},
      {"coordinate real symmetric\n2 3 0", ":2: a matrix with a symmetry is"},
      {"coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1", ":4: line 3 has the"},
      {"coordinate real skew-symmetric\n1 1 1\n1 1 1", ":3: a skew-symmetric"}};
  for (const auto &[text, message] : faults)
    EXPECT_THAT(readMatrix(text), HasSubstr(std::string("a.mtx") + message));
  EXPECT_THAT(readMatrix(general + "2 3 0", makeSparse(F32, {3, Any})),
              HasSubstr(":2: expected 3x?xf32, found a 2x3 matrix"));
}

TEST(MatrixMarket, ReadsNoFurtherThanTheEndOfAWord) {
  for (const std::string start : {"n", "i", "-nan", "inf"})
    EXPECT_THAT(
        readMatrix("array real general\n1 1\n" + start + std::string(99, 'x')),
        HasSubstr("a.mtx:3: expected a number, found '" + start + "xxx"));
}

TEST(Frostt, TakesEachKindOfHeader) {
  for (const std::string header :
       {"# c\n3 2\n4 5 6\n", "3\n4 5 6\n", "4 5 6\n"})
    EXPECT_EQ(readTensor(header + "2 1 3 7\r\n1 2 1 .5\r\n", {Any, Any, Any}),
              "4x5x6xf32;1 2 1 0.5;2 1 3 7;");
}

TEST(Frostt, WithoutAHeaderAnOpenSizeIsTheLargestIndex) {
  EXPECT_EQ(readTensor("2 1 3 7\n1 2 1 1", {Any, 9, Any}),
            "2x9x3xf32;1 2 1 1;2 1 3 7;");
}

TEST(Frostt, TellsAHeaderFromTheEntriesOfAVector) {
  EXPECT_EQ(readTensor("1 1\n5\n2 3", {Any}), "5xf32;2 3;");
  EXPECT_EQ(readTensor("1 1\n2 3", {Any}), "2xf32;1 1;2 3;");
}

TEST(Frostt, NamesTheLineAndTheCauseOfAFault) {
  const std::pair<const char *, const char *> faults[] = {
      {"", ":1: the file is empty"},
      {"1 1 1\n0 1 1", ":2: index 1 is '0', which is out of the range"},
      {"1 1 1\n1 5 1", ":2: index 2 is '5', which is out of the range 1 to 4"},
      {"2 4\n3 1 1", ":2: index 1 is '3', which is out of the range 1 to 2"},
      {"1 1 1 1", ":1: expected 2 indices and a value"},
      {"2 1\n3 3\n1 1 1", ":2: expected ?x4xf32, but this line gives"},
      {"2 2\n3 4\n1 1 1", ":3: the file ends after 1 entries, but line 1"},
      {"2 0\n3 4\n1 1 1", ":3: more entries than the 0 that line 1"}};
  for (const auto &[text, message] : faults)
    EXPECT_THAT(readTensor(text, {Any, 4}),
                HasSubstr(std::string("a.tns") + message));
}

TEST(TensorFile, RoundTripsEveryTypeAndRank) {
  const ScratchFolder folder;
  const std::vector<llvm::SmallVector<int64_t, 4>> shapes{
      {1}, {40}, {2, 2}, {0, 3}, {9, 20}, {3, 4, 5}};
  for (ElementType element : {Bool, I8, I16, I32, I64, F32, F64, U8, U64})
    for (const auto &shape : shapes) {
      const Tensor tensor = generateEntries({element, shape}, 1, 0);
      const std::string path =
          folder.getPath("a" + getFileEnding(tensor).str());
      EXPECT_EQ(getOutcome(writeTensorFile(path, tensor)), "pass");
      const llvm::SmallVector<int64_t> open(shape.size(), Any);
      EXPECT_EQ(unwrap(readTensorFile(path, makeSparse(element, open))),
                tensor);
    }
}

TEST(TensorFile, OnlyADenseArgumentIsMadeDense) {
  const ScratchFolder folder;
  const std::string small = folder.write("small.TNS", "2 5");
  EXPECT_EQ(unwrap(readTensorFile(small, {I8, {3}})).bytes,
            (std::vector<uint8_t>{0, 5, 0}));
  const std::string huge = folder.write("huge.tns", "900000 900000 1");
  EXPECT_EQ(show(readTensorFile(huge, makeSparse(I8, {Any, Any}))),
            "900000x900000xi8;900000 900000 1;");
  EXPECT_THAT(
      show(readTensorFile(huge, {I8, {Any, Any}})),
      HasSubstr("as a dense tensor, 900000x900000xi8 is over the limit"));
}

} // namespace
} // namespace hilt::test
