// The supported operators: their versions, signatures and importers.
#pragma once

#include "compiler/Import/Onnx/Graph.h"

namespace hilt::onnx_import {

class ArrayBuilder;
class NodeContext;

inline constexpr llvm::StringRef DefaultDomain = "ai.onnx";

/// What of an input its operator needs.
enum class InputUse {
  /// Its elements, at run time.
  Elements,
  /// Its elements, at import.
  Known,
  /// Only its type.
  Type,
};

struct InputSpec {
  /// Has a bit for each ElementType that is allowed.
  unsigned types = ~0u;
  /// An earlier input whose element type this one must have.
  std::optional<unsigned> sameTypeAs;
  InputUse use = InputUse::Elements;
  bool optional = false;
  /// The last input may stand for one or more.
  bool repeats = false;

  bool allows(ElementType type) const {
    return types >> static_cast<unsigned>(type) & 1;
  }
};

struct AttributeSpec {
  llvm::StringRef name;
  AttributeKind kind;
  bool required = false;
};

/// Gives the node its results. It may count on the node's signature, and
/// checks shapes and the values of attributes itself.
using Importer = llvm::Error(ArrayBuilder &b, NodeContext &node);

/// The versions of an operator that have one signature.
struct Operator {
  llvm::StringRef name;
  /// The first opset. The entry holds until the operator's next one.
  int64_t since;
  Importer *importer;
  std::vector<InputSpec> inputs;
  std::vector<AttributeSpec> attributes = {};
  size_t maxOutputs = 1;
  llvm::StringRef domain = DefaultDomain;

  const InputSpec &getInput(size_t index) const {
    return inputs[std::min(index, inputs.size() - 1)];
  }
};

/// Null if the operator is not supported in that opset.
const Operator *findOperator(llvm::StringRef domain, llvm::StringRef name,
                             int64_t opset);

// ElementwiseOps.cpp
Importer importAdd, importSub, importMul, importDiv, importSum, importRelu,
    importLeakyRelu, importPRelu, importSigmoid, importTanh, importExp,
    importSqrt, importClip, importCast, importBatchNormalization;
// ShapeOps.cpp
Importer importConstant, importShape, importIdentity, importDropout,
    importReshape, importFlatten, importSqueeze, importUnsqueeze,
    importTranspose;
// SliceOps.cpp
Importer importSlice, importSplit, importConcat, importPad, importGather;
// ReductionOps.cpp
Importer importReduceSum, importReduceMean, importSoftmax, importLogSoftmax,
    importGlobalAveragePool, importGlobalMaxPool;
// PoolOps.cpp
Importer importMaxPool, importAveragePool;
// ConvOps.cpp
Importer importConv, importConvInteger, importQLinearConv;
// MatMulOps.cpp
Importer importMatMul, importGemm, importMatMulInteger, importQLinearMatMul;
// QuantizeOps.cpp
Importer importQuantizeLinear, importDequantizeLinear, importQLinearAdd;

} // namespace hilt::onnx_import
