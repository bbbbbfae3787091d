#include "compiler/Import/Onnx/Operators.h"

namespace hilt::onnx_import {

template <typename... Types>
static InputSpec oneOf(Types... types) {
  return {.types = ((1u << static_cast<unsigned>(types)) | ...)};
}

static InputSpec like(unsigned input) { return {.sameTypeAs = input}; }

static InputSpec maybe(InputSpec spec) {
  spec.optional = true;
  return spec;
}

static InputSpec known(InputSpec spec) {
  spec.use = InputUse::Known;
  return spec;
}

static InputSpec several(InputSpec spec) {
  spec.sameTypeAs = 0;
  spec.repeats = true;
  return spec;
}

/// A signature has the attributes and types that later versions added, since
/// they change the meaning of no older model.
static std::vector<Operator> createTable() {
  using enum ElementType;
  using enum AttributeKind;
  using Attributes = std::vector<AttributeSpec>;
  constexpr bool Required = true;
  constexpr size_t Many = SIZE_MAX;

  const InputSpec any, real = oneOf(F32, F64), byte = oneOf(I8, U8),
                       number = {.types = ~oneOf(Bool).types},
                       scale = oneOf(F32), index = oneOf(I32, I64),
                       list = known(index);

  auto with = [](Attributes attributes, const Attributes &more) {
    llvm::append_range(attributes, more);
    return attributes;
  };
  const Attributes axis = {{"axis", Int}},
                   broadcast = with(axis, {{"broadcast", Int}}),
                   reduction = {{"keepdims", Int},
                                {"noop_with_empty_axes", Int}},
                   oldReduction = {{"keepdims", Int}, {"axes", Ints}},
                   window = {{"auto_pad", String},
                             {"dilations", Ints},
                             {"pads", Ints},
                             {"strides", Ints}},
                   conv =
                       with(window, {{"kernel_shape", Ints}, {"group", Int}}),
                   pool = with(window, {{"kernel_shape", Ints, Required},
                                        {"ceil_mode", Int}}),
                   gemm = {{"alpha", Float},
                           {"beta", Float},
                           {"transA", Int},
                           {"transB", Int}},
                   norm = {{"epsilon", Float}, {"momentum", Float}},
                   blocks = with(axis, {{"block_size", Int}});

  // clang-format off
  return {
    {"Add", 1, importAdd, {number, like(0)}, broadcast},
    {"Add", 7, importAdd, {number, like(0)}},
    {"AveragePool", 1, importAveragePool, {real}, with(pool, {{"count_include_pad", Int}})},
    {"BatchNormalization", 1, importBatchNormalization, {real, real, real, real, real},
     with(norm, {{"is_test", Int}, {"spatial", Int}}), 5},
    {"BatchNormalization", 7, importBatchNormalization, {real, real, real, real, real},
     with(norm, {{"spatial", Int}}), 5},
    {"BatchNormalization", 9, importBatchNormalization, {real, real, real, real, real},
     with(norm, {{"training_mode", Int}}), 5},
    {"Cast", 6, importCast, {any}, {{"to", Int, Required}, {"saturate", Int}}},
    {"Clip", 1, importClip, {real}, {{"min", Float}, {"max", Float}}},
    {"Clip", 11, importClip, {number, maybe(like(0)), maybe(like(0))}},
    {"Concat", 4, importConcat, {several(any)}, {{"axis", Int, Required}}},
    {"Constant", 1, importConstant, {},
     {{"value", Tensor}, {"sparse_value", Tensor}, {"value_float", Float},
      {"value_floats", Floats}, {"value_int", Int}, {"value_ints", Ints}}},
    {"Conv", 1, importConv, {real, like(0), maybe(like(0))}, conv},
    {"ConvInteger", 10, importConvInteger, {byte, byte, maybe(like(0)), maybe(like(1))}, conv},
    {"DequantizeLinear", 10, importDequantizeLinear,
     {oneOf(I8, U8, I16, U16, I32), scale, maybe(like(0))}, blocks},
    {"Div", 1, importDiv, {number, like(0)}, broadcast},
    {"Div", 7, importDiv, {number, like(0)}},
    {"Dropout", 1, importDropout, {real}, {{"ratio", Float}, {"is_test", Int}}, 2},
    {"Dropout", 7, importDropout, {real}, {{"ratio", Float}}, 2},
    {"Dropout", 12, importDropout, {real, maybe(real), maybe(known(oneOf(Bool)))},
     {{"seed", Int}}, 2},
    {"Exp", 1, importExp, {real}},
    {"Flatten", 1, importFlatten, {any}, axis},
    {"Gather", 1, importGather, {any, index}, axis},
    {"Gemm", 1, importGemm, {number, like(0), like(0)}, with(gemm, {{"broadcast", Int}})},
    {"Gemm", 7, importGemm, {number, like(0), maybe(like(0))}, gemm},
    {"GlobalAveragePool", 1, importGlobalAveragePool, {real}},
    {"GlobalMaxPool", 1, importGlobalMaxPool, {real}},
    {"Identity", 1, importIdentity, {any}},
    {"LeakyRelu", 1, importLeakyRelu, {real}, {{"alpha", Float}}},
    {"LogSoftmax", 1, importLogSoftmax, {real}, axis},
    {"MatMul", 1, importMatMul, {number, like(0)}},
    {"MatMulInteger", 10, importMatMulInteger, {byte, byte, maybe(like(0)), maybe(like(1))}},
    {"MaxPool", 1, importMaxPool, {oneOf(F32, F64, I8, U8)},
     with(pool, {{"storage_order", Int}}), 2},
    {"Mul", 1, importMul, {number, like(0)}, broadcast},
    {"Mul", 7, importMul, {number, like(0)}},
    {"PRelu", 1, importPRelu, {number, like(0)}},
    {"Pad", 2, importPad, {any}, {{"mode", String}, {"pads", Ints, Required}, {"value", Float}}},
    {"Pad", 11, importPad, {any, list, maybe(like(0)), maybe(list)}, {{"mode", String}}},
    {"QLinearAdd", 1, importQLinearAdd,
     {byte, scale, maybe(like(0)), like(0), scale, maybe(like(0)), scale, maybe(like(0))},
     {}, 1, "com.microsoft"},
    {"QLinearConv", 10, importQLinearConv,
     {byte, scale, like(0), byte, scale, like(3), scale, byte, maybe(oneOf(I32))}, conv},
    {"QLinearMatMul", 10, importQLinearMatMul,
     {byte, scale, like(0), byte, scale, like(3), scale, byte}},
    {"QuantizeLinear", 10, importQuantizeLinear,
     {oneOf(F32, I32), oneOf(F32, I32), maybe(oneOf(I8, U8, I16, U16))},
     with(blocks, {{"output_dtype", Int}, {"saturate", Int}})},
    {"ReduceMean", 1, importReduceMean, {number}, oldReduction},
    {"ReduceMean", 18, importReduceMean, {number, maybe(list)}, reduction},
    {"ReduceSum", 1, importReduceSum, {number}, oldReduction},
    {"ReduceSum", 13, importReduceSum, {number, maybe(list)}, reduction},
    {"Relu", 1, importRelu, {number}},
    {"Reshape", 5, importReshape, {any, list}, {{"allowzero", Int}}},
    {"Shape", 1, importShape, {{.use = InputUse::Type}}, {{"start", Int}, {"end", Int}}},
    {"Sigmoid", 1, importSigmoid, {real}},
    {"Slice", 1, importSlice, {any},
     {{"starts", Ints, Required}, {"ends", Ints, Required}, {"axes", Ints}}},
    {"Slice", 10, importSlice, {any, list, list, maybe(list), maybe(list)}},
    {"Softmax", 1, importSoftmax, {real}, axis},
    {"Split", 2, importSplit, {any}, with(axis, {{"split", Ints}}), Many},
    {"Split", 13, importSplit, {any, maybe(list)}, with(axis, {{"num_outputs", Int}}), Many},
    {"Sqrt", 1, importSqrt, {real}},
    {"Squeeze", 1, importSqueeze, {any}, {{"axes", Ints}}},
    {"Squeeze", 13, importSqueeze, {any, maybe(list)}},
    {"Sub", 1, importSub, {number, like(0)}, broadcast},
    {"Sub", 7, importSub, {number, like(0)}},
    {"Sum", 1, importSum, {several(real)}},
    {"Tanh", 1, importTanh, {real}},
    {"Transpose", 1, importTranspose, {any}, {{"perm", Ints}}},
    {"Unsqueeze", 1, importUnsqueeze, {any}, {{"axes", Ints, Required}}},
    {"Unsqueeze", 13, importUnsqueeze, {any, list}},
  };
  // clang-format on
}

const Operator *findOperator(llvm::StringRef domain, llvm::StringRef name,
                             int64_t opset) {
  static const std::vector<Operator> table = createTable();
  for (const Operator &op : llvm::reverse(table))
    if (op.name == name && op.domain == domain && op.since <= opset)
      return &op;
  return nullptr;
}

} // namespace hilt::onnx_import
