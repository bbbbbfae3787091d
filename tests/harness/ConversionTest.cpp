#include "harness/tensors/Conversion.h"
#include "harness/tensors/Elements.h"
#include "tests/harness/Tensors.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

#include <cfloat>
#include <cmath>

namespace hilt::test {
namespace {

using enum ElementType;
using testing::HasSubstr;

template <typename T>
std::string convert(ElementType from, T value, ElementType to) {
  Tensor tensor = makeTensor<T>({from, {}}, {value});
  llvm::Expected<std::string> remark = convertElements(tensor, to);
  return remark ? formatElement(tensor, 0) : getOutcome(remark.takeError());
}

TEST(Conversion, KeepsEveryValue) {
  EXPECT_EQ(convert<uint8_t>(U8, 255, F32), "255");
  EXPECT_EQ(convert<float>(F32, 0x1p63F, U64), "9223372036854775808");
  EXPECT_EQ(convert<int64_t>(I64, 1, Bool), "1");
  EXPECT_EQ(convert<int64_t>(I64, -128, I8), "-128");
  EXPECT_EQ(convert<float>(F32, -0.0F, F64), "-0");
}

TEST(Conversion, RefusesToChangeOne) {
  EXPECT_EQ(convert<int64_t>(I64, 200, I8),
            "invalid: element [] is 200, which i8 cannot hold exactly");
  auto refused = HasSubstr("cannot hold exactly");
  EXPECT_THAT(convert<int8_t>(I8, -1, U64), refused);
  EXPECT_THAT(convert<int8_t>(I8, 2, Bool), refused);
  EXPECT_THAT(convert<double>(F64, 0.5, I32), refused);
  EXPECT_THAT(convert<float>(F32, NAN, I32), refused);
  EXPECT_THAT(convert<float>(F32, -INFINITY, I64), refused);
  EXPECT_THAT(convert<float>(F32, 0x1p63F, I64), refused);
  EXPECT_THAT(convert<int32_t>(I32, (1 << 24) + 1, F32), refused);
  EXPECT_THAT(convert<int64_t>(I64, (int64_t{1} << 53) + 1, F64), refused);
}

TEST(Conversion, RoundsDoublesAndCountsThem) {
  Tensor tensor = makeTensor<double>({F64, {4}}, {0.1, 0.5, 1e-60, -INFINITY});
  EXPECT_EQ(unwrap(convertElements(tensor, F32)),
            "converted from f64 to f32, which rounds 2 of 4 elements");
  EXPECT_EQ(tensor, makeFloats({0.1F, 0.5F, 0, -INFINITY}));
  EXPECT_EQ(convert<double>(F64, NAN, F32), "nan");
}

TEST(Conversion, NeverRoundsToInfinity) {
  EXPECT_EQ(convert<double>(F64, std::nextafter(double{FLT_MAX}, DBL_MAX), F32),
            "3.4028235e+38");
  EXPECT_EQ(convert<double>(F64, -1e39, F32),
            "invalid: element [] is -1e+39, which f32 cannot hold");
}

TEST(Conversion, RemarksOnAnUnsignedValueThatTurnsNegative) {
  Tensor small = makeTensor<uint8_t>({U8, {2}}, {0, 127});
  EXPECT_EQ(reinterpretAsSignless(small, I8), "");
  Tensor large = makeTensor<uint8_t>({U8, {2}}, {0, 255});
  EXPECT_EQ(
      reinterpretAsSignless(large, I8),
      "ui8 is taken for i8 bit for bit, so element [1] is -1 and not 255");
  EXPECT_EQ(large, makeTensor<int8_t>({I8, {2}}, {0, -1}));
}

} // namespace
} // namespace hilt::test
