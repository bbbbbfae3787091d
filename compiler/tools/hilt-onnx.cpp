// Prints the MLIR that an ONNX model is imported as.

#include "compiler/Import/Onnx/OnnxModel.h"
#include "compiler/Support/Status.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"

using namespace hilt;
namespace cl = llvm::cl;

/// An input without a file has its declared type, with 1 for each open size.
static llvm::Expected<OnnxTranslation>
translateModel(llvm::StringRef path, llvm::ArrayRef<std::string> inputPaths) {
  llvm::Expected<OnnxModel> model = OnnxModel::load(path);
  if (!model)
    return model.takeError();

  std::vector<Tensor> inputs;
  for (const std::string &inputPath : inputPaths) {
    llvm::Expected<OnnxTensor> input = OnnxTensor::load(inputPath);
    if (!input)
      return input.takeError();
    inputs.push_back(std::move(input->tensor));
  }
  while (inputs.size() < model->getInputs().size()) {
    TensorType type = model->getInputs()[inputs.size()].type;
    llvm::replace(type.shape, TensorType::Dynamic, int64_t(1));
    inputs.push_back({.type = type});
  }
  return model->translate(inputs);
}

int main(int argc, char **argv) {
  const llvm::InitLLVM init(argc, argv);
  cl::opt<std::string> model(cl::Positional, cl::Required, cl::desc("MODEL"));
  cl::list<std::string> inputs(cl::Positional, cl::desc("[INPUT...]"));
  cl::AddExtraVersionPrinter(
      [](llvm::raw_ostream &os) { os << "hilt-onnx " HILT_VERSION "\n"; });
  cl::HideUnrelatedOptions({});
  if (!cl::ParseCommandLineOptions(
          argc, argv,
          "Prints the MLIR of an ONNX model\n\nExample:\n  hilt-onnx "
          "model.onnx input_0.pb > model.mlir\n",
          &llvm::errs()))
    return toExitCode(Status::Invalid);

  llvm::Expected<OnnxTranslation> translation = translateModel(model, inputs);
  if (!translation) {
    const Failure failure = Failure::from(translation.takeError());
    llvm::errs() << "error: " << failure.text << "\n";
    return toExitCode(failure.status);
  }
  for (const std::string &remark : translation->remarks)
    llvm::errs() << "remark: " << remark << "\n";
  llvm::outs() << translation->mlir;
}
