// What an operator's importer sees of its node.
#pragma once

#include "compiler/Import/Onnx/ArrayBuilder.h"
#include "compiler/Import/Onnx/Operators.h"

namespace hilt::onnx_import {

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

class NodeContext {
public:
  /// `inputs` has a null for each input that is left out.
  NodeContext(const Node &node, StringRef fileName,
              ArrayRef<const Array *> inputs)
      : node(node), fileName(fileName), inputs(inputs) {}

  int64_t getOpset() const { return node.opset; }

  ArrayRef<const Array *> getInputs() const { return inputs; }
  /// Null if the input is left out.
  const Array *findInput(size_t index) const {
    return index < inputs.size() ? inputs[index] : nullptr;
  }
  /// An input that the signature requires.
  const Array &operator[](size_t index) const { return *inputs[index]; }

  /// Null if the attribute is left out.
  template <typename T>
  const T *find(StringRef name) const {
    auto entry = node.attributes.find(name);
    return entry == node.attributes.end() ? nullptr
                                          : std::get_if<T>(&entry->second);
  }
  template <typename T>
  T get(StringRef name, const T &otherwise) const {
    const T *value = find<T>(name);
    return value ? *value : otherwise;
  }
  int64_t getInt(StringRef name, int64_t otherwise) const {
    return get(name, otherwise);
  }
  size_t getNumAttributes() const { return node.attributes.size(); }

  /// A list that is an attribute in old opsets and a known input in new ones.
  std::optional<Shape> getList(StringRef name, size_t input) const;

  /// Turns negative axes into positive ones, and refuses repeated ones.
  Expected<Axes> resolveAxes(ArrayRef<int64_t> axes, int64_t rank) const;
  /// The same for the attribute `axis`, and the rank of the first input.
  Expected<int64_t> getAxis(int64_t otherwise) const;
  /// The type that an attribute names.
  Expected<DataType> resolveType(int64_t code);

  Error checkRank(size_t input, int64_t least) const;
  /// That an input has one element, if it is there. `name` is for the message.
  Error checkScalar(size_t input, StringRef name) const;
  Error checkBroadcast(ArrayRef<int64_t> x, ArrayRef<int64_t> y) const;

  size_t getNumOutputs() const { return node.outputs.size(); }
  bool hasOutput(size_t index) const {
    return index < node.outputs.size() && !node.outputs[index].empty();
  }

  /// An importer ends with one of these.
  Error yield(ArrayRef<Array> arrays) {
    results.assign(arrays);
    return Error::success();
  }
  template <std::same_as<Array> T>
  Error yield(Expected<T> array) {
    return array ? yield(*array) : array.takeError();
  }
  template <typename... Args>
  Error fail(const char *format, Args &&...args) const {
    return failAt(fileName + ": " + node.label, format,
                  std::forward<Args>(args)...);
  }

  ArrayRef<Array> getResults() const { return results; }
  /// Of the types that resolveType() has seen.
  unsigned getLeastPrecision() const { return leastPrecision; }

private:
  const Node &node;
  StringRef fileName;
  ArrayRef<const Array *> inputs;
  SmallVector<Array, 1> results;
  unsigned leastPrecision = FullPrecision;
};

} // namespace hilt::onnx_import
