#include "tests/import/Models.h"

#include "compiler/Driver/Kernel.h"
#include "harness/reference/Reference.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <cmath>

using llvm::formatv;
using llvm::StringRef;

namespace hilt::test {

namespace {
struct ProtoType {
  StringRef spelling;
  int code;
  StringRef field;
};
} // namespace

static ProtoType findType(StringRef tensor) {
  static constexpr ProtoType Types[] = {
      {"f32", 1, "float"},    {"ui8", 2, "int32"},   {"i8", 3, "int32"},
      {"ui16", 4, "int32"},   {"i16", 5, "int32"},   {"i32", 6, "int32"},
      {"i64", 7, "int64"},    {"i1", 9, "int32"},    {"f64", 11, "double"},
      {"ui32", 12, "uint64"}, {"ui64", 13, "uint64"}};
  for (const ProtoType &type : Types)
    if (type.spelling == tensor.split('[').first)
      return type;
  throw std::invalid_argument(tensor.str());
}

std::string toProto(StringRef tensor) {
  const auto [type, values] = tensor.split(' ');
  return formatv("data_type: {0} dims: [{1} {2}_data: [{3}]",
                 findType(tensor).code, type.split('[').second,
                 findType(tensor).field,
                 llvm::join(llvm::split(values, ' '), ","));
}

std::string spell(const Tensor &tensor) {
  const ElementType element = tensor.type.element;
  const llvm::ArrayRef<int64_t> shape = tensor.type.shape;
  std::string text = formatv("{0}[{1:$[,]}]", toString(element),
                             llvm::make_range(shape.begin(), shape.end()));
  llvm::raw_string_ostream os(text);
  const unsigned width = getByteSize(element);
  for (size_t at = 0; at < tensor.bytes.size(); at += width) {
    uint64_t bits = 0;
    std::memcpy(&bits, &tensor.bytes[at], width);
    if (isFloat(element)) {
      const double real = width == 4 ? std::bit_cast<float>(uint32_t(bits))
                                     : std::bit_cast<double>(bits);
      os << (std::isnan(real) ? llvm::format(" %g", double(NAN))
                              : llvm::format(" %.5g", real));
    } else if (isUnsigned(element)) {
      os << ' ' << bits;
    } else {
      os << ' ' << llvm::SignExtend64(bits, 8 * width);
    }
  }
  return text;
}

Model Model::withNode(StringRef node, const Strings &inputs, size_t outputs,
                      bool constantInputs) {
  const auto [versioned, attributes] = node.split(' ');
  const auto [name, opset] = versioned.split('-');
  Model model(std::stoi(opset.str()));
  Strings names;
  for (const std::string &input : inputs) {
    if (input.empty())
      names.emplace_back();
    else
      names.push_back(constantInputs ? model.addConstant(input)
                                     : model.addInput(input));
  }
  for (const std::string &output :
       model.addNode((name + " " + attributes).str(), names, outputs))
    model.addOutput(output);
  return model;
}

std::string Model::addInput(StringRef tensor) {
  std::string name = createName();
  inputs.push_back(
      unwrap(OnnxTensor::load(folder->write("input.txtpb", toProto(tensor))))
          .tensor);
  graph += "input { name: '" + name + "' type { tensor_type { elem_type: " +
           std::to_string(findType(tensor).code) + " } } }\n";
  return name;
}

std::string Model::addConstant(StringRef tensor) {
  std::string name = createName();
  graph += "initializer { name: '" + name + "' " + toProto(tensor) + " }\n";
  return name;
}

static StringRef getAttributeField(StringRef value) {
  if (value.starts_with("'"))
    return "s";
  if (value.starts_with("["))
    return value.contains('.') ? "floats" : "ints";
  return value.contains('.') ? "f" : "i";
}

Strings Model::addNode(StringRef node, const Strings &operands,
                       size_t outputs) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(node, words);
  graph += formatv("node {{ op_type: '{0}' domain: '{1}'", words[0],
                   words[0] == "QLinearAdd" ? "com.microsoft" : "");
  for (StringRef word : llvm::drop_begin(words)) {
    const auto [name, value] = word.split(':');
    graph += formatv(" attribute {{ name: '{0}' {1}: {2} }", name,
                     getAttributeField(value), value);
  }
  for (const std::string &name : operands)
    graph += " input: '" + name + "'";
  Strings results;
  while (results.size() < outputs)
    graph += " output: '" + results.emplace_back(createName()) + "'";
  graph += " }\n";
  return results;
}

void Model::addOutput(StringRef name) {
  graph += "output { name: '" + name.str() + "' }\n";
}

llvm::Expected<OnnxTranslation> Model::translate() const {
  llvm::Expected<OnnxModel> model = OnnxModel::load(
      folder->write("model.txtpb",
                    "opset_import { domain: 'com.microsoft' version: 1 }\n"
                    "opset_import { version: " +
                        std::to_string(opset) + " }\ngraph {\n" + graph + "}"));
  if (!model)
    return model.takeError();
  return model->translate(inputs);
}

Strings Model::run() const {
  auto describe = [](llvm::Error error) -> Strings {
    const std::string outcome = getOutcome(std::move(error));
    EXPECT_TRUE(outcome.starts_with("invalid: ")) << outcome;
    return {StringRef(outcome).split("model.txtpb: ").second.str()};
  };
  llvm::Expected<OnnxTranslation> translation = translate();
  if (!translation)
    return describe(translation.takeError());
  const Kernel kernel = unwrap(Kernel::parse(translation->mlir, "model"));
  llvm::Expected<Reference> reference =
      computeReference(kernel, inputs, {.withNoise = false});
  if (!reference)
    return describe(reference.takeError());

  Strings outputs;
  for (const Tensor &result : reference->outputs.results)
    outputs.push_back(spell(result));
  return outputs;
}

} // namespace hilt::test
