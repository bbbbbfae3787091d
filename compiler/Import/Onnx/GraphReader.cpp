// Turns a ModelProto into a Graph.

#include "compiler/Import/Onnx/Operators.h"
#include "compiler/Import/Onnx/Proto.h"
#include "compiler/Import/Onnx/TensorReader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <set>

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
using onnx::AttributeProto;

namespace hilt::onnx_import {

static StringRef getDomain(StringRef spelling) {
  return spelling.empty() ? DefaultDomain : spelling;
}

/// Early models give no type, and set one field.
static AttributeProto::AttributeType getType(const AttributeProto &proto) {
  if (proto.type() != AttributeProto::UNDEFINED)
    return proto.type();
  const std::pair<bool, AttributeProto::AttributeType> fields[] = {
      {proto.has_i(), AttributeProto::INT},
      {proto.has_f(), AttributeProto::FLOAT},
      {proto.has_s(), AttributeProto::STRING},
      {proto.has_t(), AttributeProto::TENSOR},
      {proto.ints_size() > 0, AttributeProto::INTS},
      {proto.floats_size() > 0, AttributeProto::FLOATS}};
  for (auto [present, type] : fields)
    if (present)
      return type;
  return AttributeProto::UNDEFINED;
}

namespace {
class GraphReader {
public:
  GraphReader(const onnx::ModelProto &model, StringRef path)
      : model(model), tensors(path), graph{.fileName = path.str()} {}

  Expected<Graph> read() &&;

private:
  Error checkOperators();
  void collectUnsupported(const onnx::GraphProto &proto,
                          std::set<std::string> &names) const;
  Error readNodes();
  Expected<Attribute> readAttribute(const AttributeProto &proto,
                                    StringRef place);
  Error readInitializers();
  Error readPorts();
  Expected<OnnxPort> readPort(const onnx::ValueInfoProto &proto, bool isInput);

  template <typename Proto>
  Expected<Literal> readLiteral(const Proto &proto, StringRef place) {
    Expected<Tensor> tensor = tensors.read(proto, place);
    if (!tensor)
      return tensor.takeError();
    return Literal{tensor->type, std::make_shared<std::vector<uint8_t>>(
                                     std::move(tensor->bytes))};
  }

  const onnx::ModelProto &model;
  TensorReader tensors;
  llvm::StringMap<int64_t> opsets;
  Graph graph;
};
} // namespace

void GraphReader::collectUnsupported(const onnx::GraphProto &proto,
                                     std::set<std::string> &names) const {
  auto unquoted = [](StringRef name) {
    return StringRef(quote(name)).drop_front().drop_back().str();
  };
  for (const onnx::NodeProto &node : proto.node()) {
    const StringRef domain = getDomain(node.domain());
    const std::string name = unquoted(domain) + "." + unquoted(node.op_type());
    if (!findOperator(domain, node.op_type(), MaxOpset))
      names.insert(name);
    else if (auto opset = opsets.find(domain);
             opset != opsets.end() &&
             !findOperator(domain, node.op_type(), opset->second))
      names.insert(llvm::formatv("{0} in opset {1}", name, opset->second));

    for (const AttributeProto &attribute : node.attribute()) {
      collectUnsupported(attribute.g(), names);
      for (const onnx::GraphProto &subgraph : attribute.graphs())
        collectUnsupported(subgraph, names);
    }
  }
}

Error GraphReader::checkOperators() {
  // Before IR version 3 there was one opset, and no way to name it.
  if (model.ir_version() == 1 || model.ir_version() == 2)
    opsets[DefaultDomain] = 1;
  for (const onnx::OperatorSetIdProto &opset : model.opset_import())
    opsets[getDomain(opset.domain())] = opset.version();

  std::set<std::string> names;
  collectUnsupported(model.graph(), names);
  llvm::SmallVector<std::string> faults;
  if (const int64_t opset = opsets.lookup(DefaultDomain); opset > MaxOpset)
    faults.push_back(llvm::formatv(
        "opset {0} is not supported, only those up to {1}", opset, MaxOpset));
  if (!names.empty())
    faults.push_back("unsupported operators: " + llvm::join(names, ", "));
  if (faults.empty())
    return Error::success();
  return failAt(graph.fileName, "{0}", llvm::join(faults, "; "));
}

Expected<Attribute> GraphReader::readAttribute(const AttributeProto &proto,
                                               StringRef place) {
  switch (getType(proto)) {
  case AttributeProto::INT:
    return proto.i();
  case AttributeProto::INTS:
    return Shape(proto.ints().begin(), proto.ints().end());
  case AttributeProto::FLOAT:
    return proto.f();
  case AttributeProto::FLOATS:
    return std::vector<float>(proto.floats().begin(), proto.floats().end());
  case AttributeProto::STRING:
    return proto.s();
  case AttributeProto::TENSOR:
    return readLiteral(proto.t(), place);
  case AttributeProto::SPARSE_TENSOR:
    return readLiteral(proto.sparse_tensor(), place);
  default:
    return std::monostate();
  }
}

Error GraphReader::readNodes() {
  for (const auto &[index, proto] : llvm::enumerate(model.graph().node())) {
    Node &node = graph.nodes.emplace_back();
    node.label = llvm::formatv("node {0} ({1})",
                               proto.name().empty() ? std::to_string(index)
                                                    : quote(proto.name()),
                               proto.op_type());
    const std::string place = graph.fileName + ": " + node.label;
    const StringRef domain = getDomain(proto.domain());
    if (!opsets.contains(domain))
      return failAt(place, "the model imports no opset of domain {0}",
                    quote(domain));
    node.opset = opsets[domain];
    node.op = findOperator(domain, proto.op_type(), node.opset);
    node.inputs.assign(proto.input().begin(), proto.input().end());
    node.outputs.assign(proto.output().begin(), proto.output().end());

    for (const AttributeProto &attribute : proto.attribute()) {
      const std::string name = quote(attribute.name());
      Expected<Attribute> value =
          readAttribute(attribute, place + ": attribute " + name);
      if (!value)
        return value.takeError();
      if (!node.attributes.try_emplace(attribute.name(), *value).second)
        return failAt(place, "has attribute {0} twice", name);
    }
  }
  return Error::success();
}

/// One that nothing reads stays empty, so its type does not matter.
Error GraphReader::readInitializers() {
  llvm::StringSet<> used;
  for (const Node &node : graph.nodes)
    used.insert_range(node.inputs);
  for (const onnx::ValueInfoProto &output : model.graph().output())
    used.insert(output.name());

  auto add = [&](StringRef name, const auto &proto) -> Error {
    auto [entry, isNew] = graph.initializers.try_emplace(name);
    if (!isNew)
      return failAt(graph.fileName, "two initializers are named {0}",
                    quote(name));
    if (!used.contains(name))
      return Error::success();
    return readLiteral(proto, graph.fileName + ": initializer " + quote(name))
        .moveInto(entry->second);
  };
  for (const onnx::TensorProto &proto : model.graph().initializer())
    if (Error error = add(proto.name(), proto))
      return error;
  for (const onnx::SparseTensorProto &proto :
       model.graph().sparse_initializer())
    if (Error error = add(proto.values().name(), proto))
      return error;
  return Error::success();
}

Expected<OnnxPort> GraphReader::readPort(const onnx::ValueInfoProto &proto,
                                         bool isInput) {
  const std::string place = graph.fileName +
                            (isInput ? ": input " : ": output ") +
                            quote(proto.name());
  if (!proto.type().has_tensor_type() &&
      proto.type().value_case() != onnx::TypeProto::VALUE_NOT_SET)
    return failAt(place, "only dense tensors are supported");

  const onnx::TypeProto::Tensor &type = proto.type().tensor_type();
  OnnxPort port{.name = proto.name(),
                .hasRank = type.has_shape(),
                .hasElementType = isInput || type.elem_type() != 0};
  if (port.hasElementType) {
    const std::optional<DataType> data = getDataType(type.elem_type());
    if (!data)
      return failAt(place, "element type {0} is not supported",
                    getDataTypeName(type.elem_type()));
    port.type.element = data->element;
    graph.leastPrecision = std::min(graph.leastPrecision, data->getPrecision());
  }

  Shape smallest;
  for (const onnx::TensorShapeProto::Dimension &dim : type.shape().dim()) {
    // Some exporters write an open size as -1.
    const bool open = !dim.has_dim_value() || dim.dim_value() == -1;
    port.type.shape.push_back(open ? TensorType::Dynamic : dim.dim_value());
    smallest.push_back(open ? 1 : dim.dim_value());
  }
  if (!isWithinLimits(smallest))
    return failAt(place, "{0}", describeExcess(smallest));
  return port;
}

Error GraphReader::readPorts() {
  for (const onnx::ValueInfoProto &proto : model.graph().input())
    if (!graph.initializers.contains(proto.name()))
      if (Error error = readPort(proto, /*isInput=*/true)
                            .moveInto(graph.inputs.emplace_back()))
        return error;
  for (const onnx::ValueInfoProto &proto : model.graph().output())
    if (Error error = readPort(proto, /*isInput=*/false)
                          .moveInto(graph.outputs.emplace_back()))
      return error;
  return Error::success();
}

Expected<Graph> GraphReader::read() && {
  if (!model.has_graph())
    return failAt(graph.fileName, "is not an ONNX model: it has no graph");
  for (auto step : {&GraphReader::checkOperators, &GraphReader::readNodes,
                    &GraphReader::readInitializers, &GraphReader::readPorts})
    if (Error error = (this->*step)())
      return error;
  graph.leastPrecision =
      std::min(graph.leastPrecision, tensors.getLeastPrecision());
  graph.dataFiles = tensors.getDataFiles();
  return std::move(graph);
}

Expected<Graph> readGraph(StringRef path) {
  onnx::ModelProto model;
  if (Error error = readMessage(path, "model", model))
    return error;
  return GraphReader(model, path).read();
}

} // namespace hilt::onnx_import
