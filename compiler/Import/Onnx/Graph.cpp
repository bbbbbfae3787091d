#include "compiler/Import/Onnx/Graph.h"

#include "compiler/Import/Onnx/Operators.h"

#include "llvm/ADT/StringSet.h"

using llvm::ArrayRef;
using llvm::Error;
using llvm::StringRef;

namespace hilt::onnx_import {

bool isWithinLimits(ArrayRef<int64_t> shape) {
  uint64_t count = 1;
  for (int64_t size : shape) {
    if (size < 0)
      return false;
    count = llvm::SaturatingMultiply<uint64_t>(count, size == 0 ? 1 : size);
  }
  return shape.size() <= MaxRank && count <= MaxElements;
}

std::string describeExcess(ArrayRef<int64_t> shape) {
  if (shape.size() > MaxRank)
    return llvm::formatv("rank {0} is above the limit of {1}", shape.size(),
                         MaxRank);
  if (*llvm::min_element(shape) < 0)
    return llvm::formatv("shape {0} has a negative size", formatList(shape));
  return llvm::formatv("shape {0} is above the limit of {1} elements",
                       formatList(shape), MaxElements);
}

std::string formatList(ArrayRef<int64_t> list) {
  const ArrayRef<int64_t> shown = list.take_front(2 * MaxRank);
  return llvm::formatv("[{0}{1}]", llvm::make_range(shown.begin(), shown.end()),
                       shown.size() < list.size() ? ", ..." : "");
}

//===----------------------------------------------------------------------===//
// Verifying
//===----------------------------------------------------------------------===//

static Error verifyOperands(const Node &node, StringRef place) {
  const ArrayRef<InputSpec> specs = node.op->inputs;
  if (node.inputs.size() > specs.size() &&
      (specs.empty() || !specs.back().repeats))
    return failAt(place, "has {0} inputs, but takes at most {1} in opset {2}",
                  node.inputs.size(), specs.size(), node.opset);
  for (size_t i = 0; i < std::max(specs.size(), node.inputs.size()); ++i)
    if (!node.op->getInput(i).optional &&
        (i >= node.inputs.size() || node.inputs[i].empty()))
      return failAt(place, "input {0} is missing", i);

  if (node.outputs.empty())
    return failAt(place, "has no output");
  if (node.outputs.size() > node.op->maxOutputs)
    return failAt(place, "has {0} outputs, but gives at most {1}",
                  node.outputs.size(), node.op->maxOutputs);
  return Error::success();
}

static Error verifyAttributes(const Node &node, StringRef place) {
  static constexpr StringRef KindNames[] = {"an integer", "a list of integers",
                                            "a float",    "a list of floats",
                                            "a string",   "a tensor"};
  for (const auto &[name, value] : node.attributes) {
    // A hint about memory, which opset 6 dropped.
    if (name == "consumed_inputs" && node.opset < 6)
      continue;
    auto spec = llvm::find_if(node.op->attributes, [&](AttributeSpec known) {
      return known.name == name;
    });
    if (spec == node.op->attributes.end())
      return failAt(place, "attribute {0} is not supported in opset {1}",
                    quote(name), node.opset);
    if (value.index() != llvm::to_underlying(spec->kind))
      return failAt(place, "attribute {0} must be {1}", quote(name),
                    KindNames[llvm::to_underlying(spec->kind)]);
  }
  for (const AttributeSpec &spec : node.op->attributes)
    if (spec.required && !node.attributes.contains(spec.name))
      return failAt(place, "attribute '{0}' is missing", spec.name);
  return Error::success();
}

Error verify(const Graph &graph) {
  llvm::StringSet<> defined(llvm::from_range, graph.initializers.keys());
  for (const OnnxPort &input : graph.inputs)
    if (!defined.insert(input.name).second)
      return failAt(graph.fileName, "two inputs are named {0}",
                    quote(input.name));

  for (const Node &node : graph.nodes) {
    const std::string place = graph.fileName + ": " + node.label;
    if (Error error = verifyOperands(node, place))
      return error;
    if (Error error = verifyAttributes(node, place))
      return error;
    for (const std::string &name : node.outputs)
      if (!name.empty() && !defined.insert(name).second)
        return failAt(place, "defines {0} a second time", quote(name));
  }

  for (const Node &node : graph.nodes)
    for (const std::string &name : node.inputs)
      if (!name.empty() && !defined.contains(name))
        return failAt(graph.fileName + ": " + node.label,
                      "reads {0}, which nothing defines", quote(name));

  if (graph.outputs.empty())
    return failAt(graph.fileName, "the graph has no outputs");
  for (const OnnxPort &output : graph.outputs)
    if (!defined.contains(output.name))
      return failAt(graph.fileName, "nothing defines output {0}",
                    quote(output.name));
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Following the edges
//===----------------------------------------------------------------------===//

Error sortNodes(Graph &graph) {
  llvm::StringMap<size_t> producers;
  for (auto [index, node] : llvm::enumerate(graph.nodes))
    for (const std::string &name : node.outputs)
      producers[name] = index;
  producers.erase("");

  // A search in depth from each node in turn, which keeps an order that is
  // already right.
  enum State { Unseen, Open, Placed };
  struct Visit {
    size_t node, nextInput = 0;
  };
  std::vector<State> states(graph.nodes.size(), Unseen);
  std::vector<Node> sorted;
  for (size_t root = 0; root < graph.nodes.size(); ++root) {
    llvm::SmallVector<Visit> path;
    if (states[root] == Unseen)
      path.push_back({root});
    while (!path.empty()) {
      auto &[index, nextInput] = path.back();
      Node &node = graph.nodes[index];
      if (nextInput == node.inputs.size()) {
        states[index] = Placed;
        sorted.push_back(std::move(node));
        path.pop_back();
        continue;
      }
      states[index] = Open;
      const std::string &name = node.inputs[nextInput++];
      const auto producer = producers.find(name);
      if (producer == producers.end() || states[producer->second] == Placed)
        continue;
      if (states[producer->second] == Open)
        return failAt(graph.fileName + ": " + node.label,
                      "the graph has a cycle through its input {0}",
                      quote(name));
      graph.wasUnsorted = true;
      path.push_back({producer->second});
    }
  }
  graph.nodes = std::move(sorted);
  return Error::success();
}

void markShapeInputs(Graph &graph) {
  llvm::StringSet<> needed;
  auto isNeeded = [&](StringRef name) {
    return !name.empty() && needed.contains(name);
  };
  for (const Node &node : llvm::reverse(graph.nodes)) {
    const bool evaluated = llvm::any_of(node.outputs, isNeeded);
    for (auto [index, name] : llvm::enumerate(node.inputs)) {
      const InputUse use = node.op->getInput(index).use;
      if (use == InputUse::Known || (use == InputUse::Elements && evaluated))
        needed.insert(name);
    }
  }
  for (OnnxPort &input : graph.inputs)
    input.decidesShape = isNeeded(input.name);
}

void markIndexInputs(Graph &graph) {
  for (const Node &node : graph.nodes) {
    if (node.op->name != "Gather")
      continue;
    const Shape sizes = graph.initializers.lookup(node.inputs[0]).type.shape;
    // An axis out of range is refused when the node is translated.
    if (sizes.empty())
      continue;
    const int64_t axis = std::get<int64_t>(node.attributes.lookup("axis"));
    const int64_t size = sizes[llvm::mod(axis, std::ssize(sizes))];
    for (OnnxPort &input : graph.inputs)
      if (input.name == node.inputs[1] && size > 0)
        input.indexLimit = std::min(input.indexLimit.value_or(size), size);
  }
}

} // namespace hilt::onnx_import
