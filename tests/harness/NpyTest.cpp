#include "harness/tensors/Npy.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/RandomInputs.h"
#include "tests/harness/Tensors.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <set>

namespace hilt::test {
namespace {

using namespace std::string_literals;
using enum ElementType;
using testing::HasSubstr;

std::string makeFile(const std::string &header, const std::string &data,
                     char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + length + header + data;
}

std::string makeArray(const std::string &descr, const std::string &shape,
                      const std::string &data, bool fortran = false) {
  return makeFile("{'descr': '" + descr +
                      "', 'fortran_order': " + (fortran ? "True" : "False") +
                      ", 'shape': " + shape + ", }\n",
                  data);
}

template <typename T>
std::string pack(const std::vector<T> &values) {
  return llvm::toStringRef(makeTensor({}, values).bytes).str();
}

llvm::Expected<Tensor> parse(llvm::StringRef file) {
  return parseNpy({file, "x.npy"});
}

/// The type and the value of a 0-d array, or the error.
std::string readScalar(const char *descr, const std::string &data) {
  llvm::Expected<Tensor> tensor = parse(makeArray(descr, "()", data));
  return tensor ? toString(tensor->type) + " " + formatElement(*tensor, 0)
                : getOutcome(tensor.takeError());
}

TEST(Npy, WritesWhatNumPyWrites) {
  std::string header =
      "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  header.resize(117, ' ');
  EXPECT_EQ(toNpy(makeTensor<int16_t>({I16, {2}}, {1, -2})),
            makeFile(header + "\n", "\x01\x00\xfe\xff"s));
}

TEST(Npy, RoundTripsEveryTypeAndOddShapes) {
  const std::vector<llvm::SmallVector<int64_t, 4>> shapes{
      {}, {0}, {1}, {3, 0, 2}, {2, 3, 4}};
  for (ElementType element :
       {Bool, I8, I16, I32, I64, F32, F64, U8, U16, U32, U64})
    for (const auto &shape : shapes) {
      Tensor tensor = generateInput({element, shape}, 1, 0);
      EXPECT_EQ(unwrap(parse(toNpy(tensor))), tensor);
    }
}

TEST(Npy, ReadsEveryVersionAndSpelling) {
  for (char version : {1, 2, 3})
    EXPECT_EQ(unwrap(parse(makeFile(
                  R"({"shape":(2L,),"fortran_order":False,"descr":"i1"})",
                  "\x01\x02", version))),
              makeTensor<int8_t>({I8, {2}}, {1, 2}));
}

TEST(Npy, ReadsFortranOrderAndBigEndian) {
  TensorType cube{I8, {2, 3, 2}};
  EXPECT_EQ(unwrap(parse(
                makeArray("|i1", "(2, 3, 2)",
                          pack<int8_t>({0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}),
                          /*fortran=*/true))),
            makeTensor<int8_t>(cube, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
  EXPECT_EQ(unwrap(parse(makeArray(">f4", "(1,)", "\x3f\xc0\0\0"s))),
            makeFloats({1.5}));
}

TEST(Npy, TakesAnyByteButZeroForTrue) {
  EXPECT_EQ(readScalar("|b1", "\x07"), "i1 1");
}

TEST(Npy, WidensHalves) {
  EXPECT_EQ(readScalar("<f2", "\x00\xbe"s), "f32 -1.5");
  EXPECT_EQ(readScalar(">f2", "\x7c\x00"s), "f32 inf");
}

TEST(Npy, NarrowsLongDoublesThatADoubleHolds) {
  EXPECT_EQ(readScalar("<f16", pack<long double>({0.1})), "f64 0.1");
  EXPECT_EQ(readScalar("<f16", pack<long double>({NAN})), "f64 nan");
  EXPECT_THAT(readScalar("<f16", pack<long double>({0.1L})),
              HasSubstr("element [] is the long double 0.1, which f64 cannot"));
}

TEST(Npy, TakesComplexNumbersThatAreReal) {
  EXPECT_EQ(readScalar(">c8", "\x3f\xc0\0\0\0\0\0\0"s), "f32 1.5");
  EXPECT_EQ(readScalar("<c16", pack<double>({0.1, -0.0})), "f64 0.1");
  EXPECT_EQ(readScalar("<c32", pack<long double>({2, 0})), "f64 2");
  EXPECT_THAT(readScalar("<c8", pack<float>({1, -2})),
              HasSubstr("element [] is 1 with the imaginary part -2"));
}

TEST(Npy, RefusesWithTheCause) {
  const std::vector<std::pair<std::string, const char *>> cases{
      {"1,2,3\n", "x.npy: not a .npy file"},
      {makeFile("{}", "", 4), "unknown .npy format version 4"},
      {"\x93NUMPY\2\0\xff\xff\xff\xff"s, "4294967295 bytes is over the limit"},
      {makeFile("{'descr': '<i4'}", ""), "expected the key 'fortran_order'"},
      {"", "the file is empty"},
      {"PK\3\4", "a zip archive, as np.savez"},
      {"\x80\4", "a pickle"},
      {makeFile("{'descr': [('a', '<i4')]}", ""), "a structured array"},
      {makeArray("<U8", "(1, 2)", ""), "dtype '<U8' holds strings"},
      {makeArray("<M8[s]", "(1, 2)", ""), "holds dates or times"},
      {makeArray("|O", "(1, 2)", ""), "holds pickled Python objects"},
      {makeArray("|i1", "(-1, 2)", ""), "expected a size"},
      {makeArray("|i1", "(2, 2)", "123"), "truncated: its 4 elements take 4"},
      {makeArray("|i1", "(2, 2)", "12345"), "too long"},
      {makeArray("|i1", "(1000000000000, 2)", ""), "over the limit"},
      {makeArray("|i1", "(9223372036854775807, 2)", ""), "over the limit"}};
  for (const auto &[file, cause] : cases)
    EXPECT_THAT(getOutcome(parse(file)), HasSubstr(cause));
}

TEST(Npy, SurvivesTruncationAndCorruption) {
  const std::string file = toNpy(generateInput({F32, {3, 2}}, 0, 0));
  for (size_t size = 0; size < file.size(); ++size)
    EXPECT_THAT(getOutcome(parse(file.substr(0, size))),
                testing::StartsWith("invalid: x.npy: "));
  std::mt19937 random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::string damaged = file;
    damaged[random() % 80] = static_cast<char>(random());
    if (auto tensor = llvm::expectedToOptional(parse(damaged)))
      ASSERT_EQ(std::ssize(tensor->bytes), tensor->type.getByteSize());
  }
}

TEST(RandomInputs, DependOnSeedAndArgumentAlone) {
  TensorType type{F32, {3}};
  // Stored results are keyed by the seed, so these values may never change.
  EXPECT_EQ(formatElement(generateInput(type, 0, 0), 2), "0.8884299");
  EXPECT_NE(generateInput(type, 0, 0), generateInput(type, 0, 1));
  EXPECT_NE(generateInput(type, 0, 0), generateInput(type, 1ULL << 32, 0));
}

TEST(RandomInputs, CoverTheirRanges) {
  Tensor floats = generateInput({F64, {4096}}, 0, 0);
  Tensor words = generateInput({I32, {4096}}, 0, 0);
  std::set<double> floatValues;
  std::set<int32_t> wordValues;
  for (int i = 0; i < 4096; ++i) {
    floatValues.insert(getFloat(floats, i));
    wordValues.insert(static_cast<int32_t>(getBits(words, i)));
  }
  EXPECT_NEAR(*floatValues.begin(), -0.995, 0.005);
  EXPECT_NEAR(*floatValues.rbegin(), 0.995, 0.005);
  EXPECT_EQ(*wordValues.begin(), -128);
  EXPECT_EQ(*wordValues.rbegin(), 128);
  EXPECT_FALSE(wordValues.contains(0));
}

} // namespace
} // namespace hilt::test
