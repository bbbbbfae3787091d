// An ONNX graph, free of protobuf.
#pragma once

#include "compiler/Import/Onnx/DataType.h"
#include "compiler/Import/Onnx/OnnxModel.h"
#include "compiler/Support/Status.h"
#include "compiler/Support/Text.h"

#include "llvm/ADT/StringMap.h"

#include <optional>
#include <variant>

namespace hilt::onnx_import {

using Shape = llvm::SmallVector<int64_t, 4>;

constexpr int64_t MaxOpset = 21;
constexpr size_t MaxRank = 16;
/// Of a tensor, where a size of 0 counts as 1. So no product of sizes
/// overflows, and every position fits the device's 32-bit index.
constexpr int64_t MaxElements = int64_t(1) << 30;

/// Whether no size is negative, and MaxRank and MaxElements hold.
bool isWithinLimits(llvm::ArrayRef<int64_t> shape);
/// Says why `shape` is not within the limits.
std::string describeExcess(llvm::ArrayRef<int64_t> shape);

/// "[2, 3]".
std::string formatList(llvm::ArrayRef<int64_t> list);

/// The elements of a tensor, shared among all who view them.
using Bytes = std::shared_ptr<const std::vector<uint8_t>>;

struct Literal {
  TensorType type;
  Bytes bytes;
};

/// In the order of Attribute's alternatives. No operator takes the last one.
enum class AttributeKind : size_t { Int, Ints, Float, Floats, String, Tensor };
using Attribute = std::variant<int64_t, Shape, float, std::vector<float>,
                               std::string, Literal, std::monostate>;

struct Operator;

struct Node {
  const Operator *op = nullptr;
  /// The version of the operator's domain that the model imports.
  int64_t opset = 0;
  /// "node 'conv1' (Conv)", or "node 3 (Conv)" if it has no name.
  std::string label;
  /// An empty name stands for one that is left out.
  std::vector<std::string> inputs, outputs;
  llvm::StringMap<Attribute> attributes;
};

struct Graph {
  std::string fileName;
  std::vector<OnnxPort> inputs, outputs;
  llvm::StringMap<Literal> initializers;
  std::vector<Node> nodes;
  bool wasUnsorted = false;
  std::vector<std::string> dataFiles;
  /// Of the inputs, outputs and constants.
  unsigned leastPrecision = FullPrecision;
};

/// An error in the file, whose message begins with `place`.
template <typename... Args>
llvm::Error failAt(const llvm::Twine &place, const char *format,
                   Args &&...args) {
  return fail(Status::Invalid, "{0}: {1}", place.str(),
              llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// Reads a model whose operators are all supported.
llvm::Expected<Graph> readGraph(llvm::StringRef path);

/// Checks all that needs no types: that each tensor is defined once, and that
/// each node has its operator's inputs and attributes.
llvm::Error verify(const Graph &graph);

/// Puts the nodes of a verified graph in topological order, or refuses a cycle.
/// ONNX requires that order, but ONNX Runtime's own tools do not keep it.
llvm::Error sortNodes(Graph &graph);

/// Sets `decidesShape` on the inputs of a sorted graph.
void markShapeInputs(Graph &graph);
/// Sets `indexLimit` on the inputs of a verified graph.
void markIndexInputs(Graph &graph);

} // namespace hilt::onnx_import
