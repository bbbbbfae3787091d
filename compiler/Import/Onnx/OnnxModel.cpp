#include "compiler/Import/Onnx/OnnxModel.h"

#include "compiler/Dialect/Utils/DeadOps.h"
#include "compiler/Import/Onnx/NodeContext.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace hilt::onnx_import {

namespace {
/// Builds the function of a graph, a node at a time.
class Translator {
public:
  Translator(const Graph &graph, QdqReading reading, MLIRContext &context)
      : graph(graph), reading(reading),
        fileLoc(FileLineColLoc::get(&context, graph.fileName, 0, 0)),
        function(func::FuncOp::create(fileLoc, "main",
                                      FunctionType::get(&context, {}, {}))),
        body(*function->addEntryBlock()), builder(body, fileLoc),
        result{.leastPrecision = graph.leastPrecision} {}

  Expected<OnnxTranslation> translate(ArrayRef<Tensor> inputs) &&;

private:
  Error addArgument(const OnnxPort &port, const Tensor &input);
  Error addNode(const Node &node);
  Error addResults();

  Location getLocation(const Twine &label) const {
    return NameLoc::get(StringAttr::get(fileLoc.getContext(), label), fileLoc);
  }
  DictionaryAttr getPortAttributes(ElementType element) const;
  void remark(const Twine &text) {
    result.remarks.push_back((graph.fileName + ": " + text).str());
  }

  const Graph &graph;
  QdqReading reading;
  Location fileLoc;
  OwningOpRef<func::FuncOp> function;
  Block &body;
  ArrayBuilder builder;
  llvm::StringMap<Array> arrays;
  SmallVector<DictionaryAttr> argumentAttributes;
  OnnxTranslation result;
};
} // namespace

static bool matchesShape(const OnnxPort &port, ArrayRef<int64_t> shape) {
  return !port.hasRank ||
         llvm::equal(port.type.shape, shape, [](int64_t stated, int64_t size) {
           return stated == TensorType::Dynamic || stated == size;
         });
}

static std::string describeType(const OnnxPort &port) {
  return port.hasRank ? toString(port.type)
                      : ("*x" + toString(port.type.element)).str();
}

DictionaryAttr Translator::getPortAttributes(ElementType element) const {
  Builder b(fileLoc.getContext());
  if (!isUnsigned(element))
    return b.getDictionaryAttr({});
  return b.getDictionaryAttr(b.getNamedAttr(UnsignedAttrName, b.getUnitAttr()));
}

Error Translator::addArgument(const OnnxPort &port, const Tensor &input) {
  const std::string label = "input " + quote(port.name);
  const std::string place = graph.fileName + ": " + label;
  const ElementType element = input.type.element;
  const llvm::ArrayRef<int64_t> shape = input.type.shape;
  if (element != port.type.element || !matchesShape(port, shape))
    return failAt(place, "is declared as {0}, but is given as {1}",
                  describeType(port), toString(input.type));
  if (!isWithinLimits(shape))
    return failAt(place, "{0}", describeExcess(shape));
  if (port.decidesShape && std::ssize(input.bytes) != input.type.getByteSize())
    return failAt(place, "decides a shape or a mode, so its value is needed");

  Value argument = body.addArgument(
      RankedTensorType::get(shape, getMlirType(element, fileLoc.getContext())),
      getLocation(label));
  argumentAttributes.push_back(getPortAttributes(element));
  arrays[port.name] =
      port.decidesShape
          ? Array::get(element, shape, copyBytes<uint8_t>(input.bytes))
          : Array::get(element, shape, argument);
  return Error::success();
}

static Error checkInputs(const Operator &op, const NodeContext &node) {
  for (auto [index, input] : llvm::enumerate(node.getInputs())) {
    if (!input)
      continue;
    const InputSpec &spec = op.getInput(index);
    if (!spec.allows(input->element))
      return node.fail("input {0} has element type {1}, which is not supported",
                       index, toString(input->element));
    if (spec.sameTypeAs && node[*spec.sameTypeAs].element != input->element)
      return node.fail("input {0} has element type {1}, but input {2} has {3}",
                       index, toString(input->element), *spec.sameTypeAs,
                       toString(node[*spec.sameTypeAs].element));
    if (spec.use != InputUse::Known)
      continue;
    if (input->getRank() > 1)
      return node.fail("input {0} has shape {1}, but must be a list", index,
                       formatList(input->shape));
    if (!input->isConstant())
      return node.fail("input {0} must be known at import, but takes too much "
                       "work to evaluate",
                       index);
  }
  return Error::success();
}

Error Translator::addNode(const Node &node) {
  const SmallVector<const Array *> inputs = llvm::map_to_vector(
      node.inputs, [&](const std::string &name) -> const Array * {
        return name.empty() ? nullptr : &arrays.at(name);
      });
  NodeContext context(node, graph.fileName, inputs);
  if (Error error = checkInputs(*node.op, context))
    return error;

  builder.setLocation(getLocation(node.label));
  Error error = node.op->importer(builder, context);
  if (const std::optional<Shape> &excess = builder.getExcess()) {
    llvm::consumeError(std::move(error));
    return context.fail("{0}", describeExcess(*excess));
  }
  if (error)
    return error;

  for (auto [name, array] : llvm::zip(node.outputs, context.getResults())) {
    arrays[name] = array;
    result.dequantizes |= array.origin != nullptr;
    if (reading == QdqReading::Floats)
      arrays[name].origin = nullptr;
  }
  result.leastPrecision =
      std::min(result.leastPrecision, context.getLeastPrecision());
  return Error::success();
}

Error Translator::addResults() {
  SmallVector<Value> values;
  SmallVector<DictionaryAttr> attributes;
  for (const OnnxPort &port : graph.outputs) {
    const std::string label = "output " + quote(port.name);
    const Array &array = arrays.at(port.name);
    const std::string difference =
        llvm::formatv("{0}: is declared as {1}, but is computed as {2}", label,
                      describeType(port), toString(array.getType()));
    if (port.hasElementType && port.type.element != array.element)
      return failAt(graph.fileName, "{0}", difference);
    // Exporters leave stale sizes on outputs, and runtimes let them pass.
    if (!matchesShape(port, array.shape))
      remark(difference);

    builder.setLocation(getLocation(label));
    values.push_back(builder.getTensor(array));
    attributes.push_back(getPortAttributes(array.element));
  }

  auto b = OpBuilder::atBlockEnd(&body);
  func::ReturnOp::create(b, fileLoc, values);
  function->setType(b.getFunctionType(body.getArgumentTypes(),
                                      ValueRange(values).getTypes()));
  function->setAllArgAttrs(argumentAttributes);
  function->setAllResultAttrs(attributes);
  return Error::success();
}

Expected<OnnxTranslation> Translator::translate(ArrayRef<Tensor> inputs) && {
  if (inputs.size() != graph.inputs.size())
    return failAt(graph.fileName, "the model has {0} inputs, but {1} are given",
                  graph.inputs.size(), inputs.size());
  for (const auto &[name, literal] : graph.initializers)
    arrays[name] = Array::get(literal);
  for (auto [port, input] : llvm::zip_equal(graph.inputs, inputs))
    if (Error error = addArgument(port, input))
      return error;
  for (const Node &node : graph.nodes)
    if (Error error = addNode(node))
      return error;
  if (Error error = addResults())
    return error;
  if (graph.wasUnsorted)
    remark("the nodes are not in topological order, and have been sorted");
  if (result.leastPrecision < FullPrecision)
    remark("16-bit floats are widened to f32");

  // Such as the reals of a DequantizeLinear whose users took its integers.
  eraseDeadOps(body);

  llvm::raw_string_ostream os(result.mlir);
  function->print(os, OpPrintingFlags().enableDebugInfo());
  return std::move(result);
}

} // namespace hilt::onnx_import

namespace hilt {

llvm::Expected<OnnxModel> OnnxModel::load(StringRef path) {
  llvm::Expected<onnx_import::Graph> graph = onnx_import::readGraph(path);
  if (!graph)
    return graph.takeError();
  if (llvm::Error error = onnx_import::verify(*graph))
    return error;
  if (llvm::Error error = onnx_import::sortNodes(*graph))
    return error;
  onnx_import::markShapeInputs(*graph);
  onnx_import::markIndexInputs(*graph);
  return OnnxModel(std::make_shared<onnx_import::Graph>(std::move(*graph)));
}

StringRef OnnxModel::getFileName() const { return graph->fileName; }

ArrayRef<std::string> OnnxModel::getDataFiles() const {
  return graph->dataFiles;
}

ArrayRef<OnnxPort> OnnxModel::getInputs() const { return graph->inputs; }

ArrayRef<OnnxPort> OnnxModel::getOutputs() const { return graph->outputs; }

llvm::Expected<OnnxTranslation> OnnxModel::translate(ArrayRef<Tensor> inputs,
                                                     QdqReading reading) const {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<arith::ArithDialect, cf::ControlFlowDialect,
                      func::FuncDialect, linalg::LinalgDialect,
                      math::MathDialect, tensor::TensorDialect>();
  return onnx_import::Translator(*graph, reading, context).translate(inputs);
}

} // namespace hilt
