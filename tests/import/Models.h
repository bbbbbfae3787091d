// Writes ONNX models in few words, and runs them on the host.
//
// A tensor is spelled "f32[2,2] 1 2 3 4", and a node "Pad mode:'edge'" or
// "Conv strides:[2,2] group:2". An attribute with a point is a float.
#pragma once

#include "compiler/Import/Onnx/OnnxModel.h"
#include "tests/support/Helpers.h"

namespace hilt::test {

using Strings = std::vector<std::string>;

/// The fields of a TensorProto, in the text format.
std::string toProto(llvm::StringRef tensor);
/// Floats have five digits.
std::string spell(const Tensor &tensor);

class Model {
public:
  explicit Model(int opset) : opset(opset) {}

  /// One node, of an operator with its opset: "Pad-19 mode:'wrap'". An empty
  /// input is left out.
  static Model withNode(llvm::StringRef node, const Strings &inputs,
                        size_t outputs, bool constantInputs);

  /// These give the names of what they add.
  std::string addInput(llvm::StringRef tensor);
  std::string addConstant(llvm::StringRef tensor);
  Strings addNode(llvm::StringRef node, const Strings &operands,
                  size_t outputs);
  std::string addNode(llvm::StringRef node, const Strings &operands) {
    return addNode(node, operands, 1).front();
  }
  void addOutput(llvm::StringRef name);

  llvm::Expected<OnnxTranslation> translate() const;
  /// The outputs, or else the error from the name of the node on.
  Strings run() const;

private:
  std::string createName() { return "t" + std::to_string(names++); }

  int opset;
  unsigned names = 0;
  std::string graph;
  std::vector<Tensor> inputs;
  std::unique_ptr<ScratchFolder> folder = std::make_unique<ScratchFolder>();
};

} // namespace hilt::test
