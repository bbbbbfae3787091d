// What a node is told about inputs and attributes that cannot work.

#include "tests/import/Models.h"

#include <gmock/gmock.h>

using namespace hilt;
using namespace hilt::test;

static void refuse(llvm::StringRef node, const Strings &inputs,
                   const std::string &message, size_t outputs = 1) {
  EXPECT_THAT(
      Model::withNode(node, inputs, outputs, /*constantInputs=*/true).run(),
      testing::ElementsAre(testing::StartsWith(
          "node 0 (" + node.split('-').first.str() + "): " + message)));
}

constexpr const char *One = "f32[1] 1";
constexpr const char *Pair = "f32[2] 1 2";
constexpr const char *Wide = "f32[1,3] 1 2 3";
constexpr const char *Signal = "f32[1,1,2] 1 2";

TEST(Refusals, Signatures) {
  refuse("Add-14", {One}, "input 1 is missing");
  refuse("Sum-13", {One, ""}, "input 1 is missing");
  refuse("Clip-6", {One, One}, "has 2 inputs, but takes at most 1 in opset 6");
  refuse("Relu-14", {One}, "has 2 outputs, but gives at most 1", 2);
  refuse("Relu-14", {One}, "has no output", 0);
  refuse("ReduceSum-13 axes:[0]", {One},
         "attribute 'axes' is not supported in opset 13");
  refuse("Softmax-13 axis:1.", {One}, "attribute 'axis' must be an integer");
  refuse("Softmax-13 axis:0 axis:0", {One}, "has attribute 'axis' twice");
  refuse("Concat-13", {One}, "attribute 'axis' is missing");
  refuse("Constant-13 value_int:1 value_float:1.", {}, "has 2 values");
}

TEST(Refusals, Types) {
  refuse("Exp-13", {"i32[] 1"}, "input 0 has element type i32, which is not");
  refuse("Add-14", {"i8[] 1", "ui8[] 1"},
         "input 1 has element type ui8, but input 0 has i8");
  refuse("ReduceMean-18", {"i8[] 1"}, "element type i8 is not supported");
  refuse("Cast-21 to:8", {One}, "element type string is not supported");
  refuse("Cast-21 to:17", {One}, "element type float8e4m3fn is not supported");
  refuse("QuantizeLinear-21 output_dtype:6", {One, One},
         "output_dtype int32 is not supported");
  refuse("QuantizeLinear-21 output_dtype:3", {One, One, "ui8[] 0"},
         "output_dtype is i8, but the zero point is ui8");
}

TEST(Refusals, TrainingMode) {
  const std::string training = "training mode is not supported: ";
  const Strings norm{Signal, One, One, One, One};
  refuse("Dropout-6", {One}, training + "is_test is not set");
  refuse("Dropout-13", {One, "", "i1[] 1"}, training + "training_mode is true");
  refuse("BatchNormalization-6", norm, training + "is_test is not set");
  refuse("BatchNormalization-9", norm, training + "statistics are among", 5);
  refuse("BatchNormalization-15 training_mode:1", norm,
         training + "training_mode is set");
}

TEST(Refusals, Elementwise) {
  refuse("Add-14", {Pair, Wide}, "shapes [2] and [1, 3] do not broadcast");
  refuse("Add-6", {Pair, One}, "shapes [2] and [1] differ, and 'broadcast'");
  refuse("Add-6 broadcast:1 axis:2", {Wide, Pair},
         "shape [2] does not broadcast to [1, 3] from axis 2");
  refuse("Div-14", {"i32[] 1", "i32[2] 1 0"}, "divides an integer by zero");
  refuse("PRelu-16", {One, Pair}, "the slope's shape [2] does not broadcast");
  refuse("Clip-13", {One, Pair}, "min has shape [2], but must be a scalar");
  refuse("BatchNormalization-15", {Signal, One, One, Pair, One},
         "input 3 has shape [2], but must have [1]");
}

TEST(Refusals, Shapes) {
  for (const char *shape :
       {"i64[1] 2", "i64[2] -1 -1", "i64[2] -1 2", "i64[3] 1 3 0",
        "i64[2] -3 -1", "i64[2] 4611686018427387904 4611686018427387904"})
    refuse("Reshape-14", {Wide, shape}, "cannot reshape [1, 3] to [");
  refuse("Reshape-14", {One, "i64[1,1] 1"},
         "input 1 has shape [1, 1], but must be a list");
  refuse("Flatten-13 axis:3", {Wide}, "axis 3 is out of range for rank 2");
  refuse("Squeeze-11 axes:[1]", {Wide}, "axis 1 has size 3, not 1");
  refuse("Unsqueeze-11 axes:[0,-3]", {One}, "axis 0 is named twice");
  refuse("Transpose-13 perm:[0,0]", {Wide}, "perm [0, 0] is no permutation");
}

TEST(Refusals, Slices) {
  const char *zero = "i64[1] 0";
  refuse("Slice-13", {One, zero, "i64[0]"}, "has 1 starts, 0 ends, 1 axes");
  refuse("Slice-13", {One, zero, zero, zero, zero}, "a step is 0");
  refuse("Split-13 axis:1", {Wide}, "cannot split size 3 into 2 equal", 2);
  refuse("Split-11 split:[3,-1]", {Pair}, "cannot split size 2 into 2", 2);
  refuse("Split-18 num_outputs:2", {Pair}, "num_outputs is 2, but there are 1");
  refuse("Concat-13 axis:0", {Pair, Wide}, "cannot join [2] and [1, 3]");
  refuse("Pad-19", {One, zero}, "has 1 pads for 1 axes");
  refuse("Pad-19", {One, "i64[2] -1 -1"}, "cannot pad size 1 by -1 and -1");
  refuse("Pad-19 mode:'odd'", {One, "i64[2] 0 0"}, "mode 'odd' is not");
  refuse("Pad-19 mode:'wrap'", {"f32[0]", "i64[2] 0 1"},
         "mode 'wrap' has no elements to repeat along axis 0");
  refuse("Gather-13", {Pair, "i64[] -3"}, "index -3 is outside [-2, 2)");
  refuse("Gather-13", {"f32[0]", zero}, "axis 0 is empty");
}

TEST(Refusals, GatherChecksIndicesAtRunTime) {
  for (const char *index : {"i64[] 2", "i32[] -3", "i64[] 4294967296"})
    EXPECT_THAT(Model::withNode("Gather-13", {Pair, index}, 1,
                                /*constantInputs=*/false)
                    .run(),
                testing::ElementsAre(testing::ContainsRegex(
                    "node 0 .Gather.: .*an index is outside .-2, 2.")));
}

TEST(Refusals, Windows) {
  const std::string pool = "MaxPool-12 kernel_shape:";
  refuse(pool + "[1]", {Wide}, "input 0 has shape [1, 3], but needs rank 3");
  refuse(pool + "[1,1]", {Signal}, "kernel_shape is [1, 1], but must have 1");
  refuse(pool + "[1] strides:[0]", {Signal}, "strides is [0], but must have");
  refuse(pool + "[1] pads:[-1,0]", {Signal}, "pads is [-1, 0], but must have");
  refuse(pool + "[1] auto_pad:'SAME'", {Signal}, "auto_pad 'SAME' is not");
  refuse(pool + "[1] storage_order:2", {Signal}, "storage_order 2 is not");
  refuse(pool + "[3]", {Signal},
         "the window spans 3 elements along axis 2, which has only 2");
  refuse("Conv-11 group:0", {Signal, Signal}, "weights of shape [1, 1, 2] do");
  refuse("Conv-11 kernel_shape:[1]", {Signal, Signal},
         "kernel_shape is [1], but the weights have [2]");
  refuse("Conv-11", {Signal, Signal, Pair}, "the bias has shape [2]");
}

TEST(Refusals, Products) {
  refuse("MatMul-13", {Wide, Pair}, "cannot multiply shapes [1, 3] and [2]");
  refuse("MatMul-13", {"f32[] 1", One}, "cannot multiply shapes [] and [1]");
  refuse("Gemm-13", {Wide, Pair}, "A and B have shapes [1, 3] and [2]");
  refuse("Gemm-13 transB:1", {Wide, Wide, Pair}, "C's shape [2] does not");
  refuse("Gemm-13 alpha:0.5", {"i32[1,1] 1", "i32[1,1] 1"},
         "alpha must be a whole number");
  refuse("MatMulInteger-10", {"i8[1,2] 1 2", "i8[2] 1 2", "i8[1,2] 1 2"},
         "a_zero_point has shape [1, 2], which does not broadcast to [1, 1]");
}

TEST(Refusals, Quantization) {
  refuse("QuantizeLinear-13", {Wide, Pair},
         "the scale has shape [2], but must be a scalar or [3]");
  refuse("QuantizeLinear-21 block_size:2", {Wide, Wide},
         "the scale has shape [1, 3], but blocks of 2 need [1, 2]");
  refuse("QuantizeLinear-21 block_size:-1", {One, One}, "block_size is -1");
}

TEST(Refusals, ShapesBeyondTheLimits) {
  refuse("Pad-19 mode:'edge'", {Wide, "i64[4] 1000000000 1000000000 0 0"},
         "shape [1, 1000000000, 1, 1, 3] is above the limit of 1073741824");
  refuse("Reshape-14 allowzero:1", {"f32[0]", "i64[2] 0 4611686018427387904"},
         "shape [0, 4611686018427387904] is above the limit");
  refuse("Unsqueeze-11 axes:[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15]", {One},
         "rank 17 is above the limit of 16");
}
