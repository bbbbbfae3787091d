// The values of operators, above all where ONNX's own cases do not reach.

#include "tests/import/Models.h"

using namespace hilt;
using namespace hilt::test;

/// Both when the node is compiled, and when it is evaluated at import.
static void check(llvm::StringRef node, const Strings &inputs,
                  const Strings &outputs) {
  for (bool constant : {false, true})
    EXPECT_EQ(Model::withNode(node, inputs, outputs.size(), constant).run(),
              outputs)
        << node.str() << (constant ? " of constants" : " of arguments");
}

constexpr const char *Matrix = "f32[2,3] 1 2 3 4 5 6";
constexpr const char *Row = "f32[1,1,4] 1 2 3 4";

TEST(Operators, ArithmeticBroadcasts) {
  check("Sub-6 broadcast:1 axis:0", {Matrix, "f32[2] 1 4"},
        {"f32[2,3] 0 1 2 0 1 2"});
  check("Mul-14", {"i64[2,1] 4294967296 -1", "i64[2] 2 3"},
        {"i64[2,2] 8589934592 12884901888 -2 -3"});
  check("Sum-13", {"f64[] 1", "f64[2] 1 2", "f64[1,1] 10"}, {"f64[1,2] 12 13"});
  check("Add-14", {"f32[0,3]", "f32[3] 1 2 3"}, {"f32[0,3]"});
}

TEST(Operators, IntegersKeepTheirSign) {
  check("Div-14", {"ui8[2] 200 7", "ui8[2] 3 200"}, {"ui8[2] 66 0"});
  check("Div-14", {"i32[2] -7 7", "i32[2] 2 -2"}, {"i32[2] -3 -3"});
  check("Clip-13", {"ui64[2] 18446744073709551615 1", "", "ui64[] 5"},
        {"ui64[2] 5 1"});
  check("PRelu-16", {"ui32[1] 4294967295", "ui32[1] 2"},
        {"ui32[1] 4294967295"});
  check("MaxPool-12 kernel_shape:[2] pads:[1,0]", {"i8[1,1,2] -128 -3"},
        {"i8[1,1,2] -128 -3"});
}

TEST(Operators, Cast) {
  check("Cast-21 to:1", {"ui64[1] 18446744073709551615"},
        {"f32[1] 1.8447e+19"});
  check("Cast-21 to:7", {"ui8[1] 255"}, {"i64[1] 255"});
  check("Cast-21 to:2", {"i32[2] -1 257"}, {"ui8[2] 255 1"});
  check("Cast-21 to:3", {"f64[2] -2.9 2.9"}, {"i8[2] -2 2"});
  check("Cast-21 to:12", {"f32[1] 4e9"}, {"ui32[1] 4000000000"});
  check("Cast-21 to:9", {"f32[3] -0 0.5 nan"}, {"i1[3] 0 1 1"});
  check("Cast-21 to:9", {"i32[2] 256 0"}, {"i1[2] 1 0"});
  check("Cast-21 to:11", {"i1[2] 1 0"}, {"f64[2] 1 0"});
}

TEST(Operators, CastRoundsToSixteenBits) {
  check("Cast-21 to:10", {"i64[3] 2049 2051 -4099"},
        {"f32[3] 2048 2052 -4100"});
  check("Cast-21 to:10", {"f32[6] 65519 65520 -3e38 inf nan -0"},
        {"f32[6] 65504 inf -inf inf nan -0"});
  check("Cast-21 to:10", {"f32[3] 0.1 1e-7 2e-8"},
        {"f32[3] 0.099976 1.1921e-07 0"});
  check("Cast-21 to:16", {"f32[4] 257 259 3.4e38 1e-40"},
        {"f32[4] 256 260 inf 9.1835e-41"});
}

TEST(Operators, AMeanOfIntegersDoesNotOverflow) {
  check("ReduceMean-13", {"i32[2] -2000000000 -2000000003"},
        {"i32[1] -2000000001"});
  check("ReduceMean-13", {"ui32[2] 4000000000 4000000002"},
        {"ui32[1] 4000000001"});
}

TEST(Operators, Activations) {
  check("Relu-14", {"f32[3] -1 nan 2"}, {"f32[3] 0 nan 2"});
  check("Sigmoid-13", {"f32[3] -1000 0 1000"}, {"f32[3] 0 0.5 1"});
  check("Tanh-1 consumed_inputs:[0]", {"f64[] 1"}, {"f64[] 0.76159"});
  check("LeakyRelu-6", {"f32[2] -2 2"}, {"f32[2] -0.02 2"});
  check("Clip-6 min:0.", {"f32[2] -1 inf"}, {"f32[2] 0 3.4028e+38"});
  check("Clip-13", {"f32[1] 0", "f32[] 2", "f32[] 1"}, {"f32[1] 1"});
}

TEST(Operators, PReluHadASlopeForEachChannel) {
  const Strings inputs{"f32[1,2,2] -1 -1 -1 -1", "f32[2] 2 3"};
  check("PRelu-6", inputs, {"f32[1,2,2] -2 -2 -3 -3"});
  check("PRelu-7", inputs, {"f32[1,2,2] -2 -3 -2 -3"});
}

TEST(Operators, SoftmaxUsedToFlatten) {
  const Strings inputs{"f32[1,2,2] 900 900 900 900"};
  check("Softmax-11", inputs, {"f32[1,2,2] 0.25 0.25 0.25 0.25"});
  check("Softmax-13 axis:1", inputs, {"f32[1,2,2] 0.5 0.5 0.5 0.5"});
  check("LogSoftmax-13", {"f32[2] 0 -500"}, {"f32[2] 0 -500"});
}

TEST(Operators, BatchNormalizationOfEachActivation) {
  check("BatchNormalization-7 spatial:0 epsilon:3.",
        {"f32[1,1,2] 5 9", "f32[1,2] 1 2", "f32[1,2] 10 20", "f32[1,2] 1 1",
         "f32[1,2] 1 13"},
        {"f32[1,1,2] 12 24"});
}

TEST(Operators, DropoutKeepsAll) {
  check("Dropout-7", {"f32[2] 3 4"}, {"f32[2] 3 4", "f32[2] 1 1"});
  check("Dropout-13", {"f32[2] 3 4", "f32[] 0.5", "i1[] 0"},
        {"f32[2] 3 4", "i1[2] 1 1"});
}

TEST(Operators, ConstantForms) {
  check("Constant-13 value_int:3", {}, {"i64[] 3"});
  check("Constant-13 value_ints:[3,4]", {}, {"i64[2] 3 4"});
  check("Constant-13 value_float:0.5", {}, {"f32[] 0.5"});
  check("Constant-13 value_floats:[0.5,2]", {}, {"f32[2] 0.5 2"});
}

TEST(Operators, Shapes) {
  check("Shape-15 start:-1 end:9", {Matrix}, {"i64[1] 3"});
  check("Shape-15 start:2 end:1", {Matrix}, {"i64[0]"});
  check("Reshape-14", {"f32[2,0]", "i64[2] 0 -1"}, {"f32[2,0]"});
  check("Reshape-14 allowzero:1", {"f32[2,0]", "i64[2] 0 5"}, {"f32[0,5]"});
  check("Reshape-14", {"i1[1,1] 1", "i64[0]"}, {"i1[] 1"});
  check("Flatten-13 axis:2", {Matrix}, {"f32[6,1] 1 2 3 4 5 6"});
  check("Squeeze-13", {Row}, {"f32[4] 1 2 3 4"});
  check("Unsqueeze-11 axes:[-1,0]", {"f32[2] 1 2"}, {"f32[1,2,1] 1 2"});
}

TEST(Operators, SliceClamps) {
  check("Slice-1 starts:[-9] ends:[-1] axes:[1]", {Matrix},
        {"f32[2,2] 1 2 4 5"});
  check("Slice-13",
        {Matrix, "i64[2] 9 -1", "i64[2] -9223372036854775808 -4", "",
         "i64[2] -9223372036854775808 -2"},
        {"f32[1,2] 6 4"});
  check("Slice-13", {Matrix, "i32[1] 1", "i32[1] 0"}, {"f32[0,3]"});
}

TEST(Operators, SplitAndConcat) {
  check("Split-18 axis:1 num_outputs:2", {Matrix},
        {"f32[2,2] 1 2 4 5", "f32[2,1] 3 6"});
  check("Split-11 split:[0,2]", {Matrix}, {"f32[0,3]", Matrix});
  check("Concat-13 axis:-1", {"i1[2,1] 1 0", "i1[2,0]", "i1[2,1] 1 1"},
        {"i1[2,2] 1 1 0 1"});
}

TEST(Operators, PadModes) {
  const char *three = "i32[3] 1 2 3";
  check("Pad-19 mode:'reflect'", {three, "i64[2] 5 2"},
        {"i32[10] 2 1 2 3 2 1 2 3 2 1"});
  check("Pad-19 mode:'wrap'", {three, "i64[2] 1 4"},
        {"i32[8] 3 1 2 3 1 2 3 1"});
  check("Pad-19 mode:'edge'", {three, "i64[2] 2 -1"}, {"i32[4] 1 1 1 2"});
  check("Pad-19", {three, "i64[2] -4 3", "i32[] 9"}, {"i32[2] 9 9"});
  check("Pad-18", {Matrix, "i64[2] -1 1", "f32[] 7", "i64[1] -1"},
        {"f32[2,3] 2 3 7 5 6 7"});
  check("Pad-2 pads:[1,0] value:0.5", {"f64[1] 2"}, {"f64[2] 0.5 2"});
}

TEST(Operators, Gather) {
  check("Gather-13 axis:1", {Matrix, "i32[2,2] 0 -1 1 1"},
        {"f32[2,2,2] 1 3 2 2 4 6 5 5"});
  check("Gather-13", {Matrix, "i64[] -1"}, {"f32[3] 4 5 6"});
  check("Gather-13", {Matrix, "i64[0]"}, {"f32[0,3]"});
  check("Gather-13 axis:1",
        {"i8[1,2] 5 6", "i64[18] 1 1 1 1 1 1 1 1 1 0 0 0 0 0 0 0 0 0"},
        {"i8[1,18] 6 6 6 6 6 6 6 6 6 5 5 5 5 5 5 5 5 5"});
}

TEST(Operators, Reductions) {
  check("ReduceMean-13 axes:[-2] keepdims:0", {Matrix}, {"f32[3] 2.5 3.5 4.5"});
  check("ReduceMean-18", {"i32[2] -1 -2"}, {"i32[1] -1"});
  check("ReduceMean-18 noop_with_empty_axes:1", {Matrix}, {Matrix});
  check("ReduceSum-13", {"f32[2,0]", "i64[1] 1"}, {"f32[2,1] 0 0"});
  check("ReduceSum-13", {"f64[] 3"}, {"f64[] 3"});
}

TEST(Operators, CeilModeStartsNoWindowInThePadding) {
  check("MaxPool-12 kernel_shape:[3] strides:[2] ceil_mode:1", {Row},
        {"f32[1,1,2] 3 4"});
  check("MaxPool-12 kernel_shape:[1] strides:[2] ceil_mode:1", {Row},
        {"f32[1,1,2] 1 3"});
}

TEST(Operators, AveragePoolCountsPadsButNoOverhang) {
  const std::string pool =
      "AveragePool-19 kernel_shape:[3] strides:[3] pads:[1,0] ceil_mode:1";
  check(pool, {Row}, {"f32[1,1,2] 1.5 3.5"});
  check(pool + " count_include_pad:1", {Row}, {"f32[1,1,2] 1 3.5"});
  check("AveragePool-19 kernel_shape:[2] dilations:[2] pads:[1,1]", {Row},
        {"f32[1,1,4] 2 2 3 3"});
}

TEST(Operators, MaxPoolIndicesAreOfTheFirstMaximum) {
  const Strings inputs{"ui8[1,2,2,2] 0 0 0 0 1 9 9 2"};
  const std::string pool =
      "MaxPool-12 kernel_shape:[3,3] pads:[1,1,0,0] storage_order:";
  check(pool + "0", inputs, {"ui8[1,2,1,1] 0 9", "i64[1,2,1,1] 0 5"});
  check(pool + "1", inputs, {"ui8[1,2,1,1] 0 9", "i64[1,2,1,1] 0 6"});
}

TEST(Operators, Conv) {
  const Strings inputs{Row, "f32[1,1,2] 1 10"};
  check("Conv-11 auto_pad:'SAME_UPPER'", inputs, {"f32[1,1,4] 21 32 43 4"});
  check("Conv-11 auto_pad:'SAME_LOWER' dilations:[3]", inputs,
        {"f32[1,1,4] 20 30 41 2"});
  check("Conv-11 group:2",
        {"f32[1,2,1] 1 10", "f32[4,1,1] 1 2 3 4", "f32[4] 0 0 0 0.5"},
        {"f32[1,4,1] 1 2 30 40.5"});
}

TEST(Operators, MatMulOfVectorsAndBatches) {
  check("MatMul-13", {"i64[2] 1 2", "i64[2] 3 4"}, {"i64[] 11"});
  check("MatMul-13", {"f32[2] 1 10", Matrix}, {"f32[3] 41 52 63"});
  check("MatMul-13", {"f32[2,1,1,1] 1 10", "f32[3,1,1] 1 2 3"},
        {"f32[2,3,1,1] 1 2 3 10 20 30"});
  check("Gemm-13 beta:2.", {"f32[1,0]", "f32[0,2]", "f32[] 3"},
        {"f32[1,2] 6 6"});
  check("Gemm-13 transA:1 alpha:2.", {"i32[2,1] 1 2", "i32[2,1] 3 4"},
        {"i32[1,1] 22"});
}

TEST(Operators, QuantizeRoundsToEvenAndSaturates) {
  check("QuantizeLinear-13",
        {"f32[6] 1 3 -1e30 inf nan 5", "f32[] 2", "i8[] 1"},
        {"i8[6] 1 3 -128 127 -128 3"});
  check("QuantizeLinear-21 output_dtype:4", {"f32[2] 7e4 -1", "f32[] 1"},
        {"ui16[2] 65535 0"});
  check("QuantizeLinear-13 axis:0", {"i32[2,1] 8 8", "f32[2] 2 4"},
        {"ui8[2,1] 4 2"});
}

TEST(Operators, Dequantize) {
  check("DequantizeLinear-21 block_size:2",
        {"ui8[1,3] 200 1 2", "f32[1,2] 1 10", "ui8[1,2] 0 1"},
        {"f32[1,3] 200 1 10"});
  check("DequantizeLinear-13", {"i32[] -70000", "f32[] 0.5"}, {"f32[] -35000"});
}

TEST(Operators, IntegerProductsTakeParametersForEachLine) {
  check("MatMulInteger-10",
        {"ui8[2,1] 200 3", "i8[1,2] -5 7", "ui8[2] 100 1", "i8[2] 1 2"},
        {"i32[2,2] -600 500 -12 10"});
  check("QLinearMatMul-21",
        {"i8[2,1] 8 8", "f32[2,1] 1 2", "i8[] 0", "i8[1,2] 1 1", "f32[2] 1 40",
         "i8[] 0", "f32[] 2", "ui8[] 1"},
        {"ui8[2,2] 5 161 9 255"});
  // The padding stands for 0, which is the zero point.
  check("ConvInteger-10 pads:[1,0] group:2",
        {"ui8[1,2,1] 130 131", "ui8[2,1,2] 9 5 9 5", "ui8[] 128", "ui8[2] 1 2"},
        {"i32[1,2,1] 8 9"});
  check("QLinearConv-10",
        {"ui8[1,1,1] 3", "f32[] 1", "ui8[] 1", "i8[2,1,1] 1 -1", "f32[2] 1 4",
         "i8[] 0", "f32[] 2", "ui8[] 11", "i32[2] 3 0"},
        {"ui8[1,2,1] 13 7"});
}

TEST(Operators, QLinearAddRoundsAfterItsZeroPoint) {
  check("QLinearAdd-13",
        {"ui8[3] 1 3 255", "f32[] 1", "", "ui8[3] 4 4 255", "f32[] 2",
         "ui8[] 4", "f32[] 2", "ui8[] 1"},
        {"ui8[3] 2 2 255"});
}
