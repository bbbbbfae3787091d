// A kernel with one set of inputs, and the outputs that are expected of it.
#pragma once

#include "compiler/Driver/Kernel.h"
#include "compiler/Import/Onnx/OnnxModel.h"
#include "compiler/Support/Tensor.h"
#include "harness/cases/Case.h"

#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>

namespace hilt {

enum class Quantization { None, Int8 };

/// "none" or "int8".
llvm::StringRef toString(Quantization quantization);
llvm::Expected<Quantization> parseQuantization(llvm::StringRef text);

struct WorkloadOptions {
  /// Adds the file for the argument that `key` gives by its index or its name.
  llvm::Error addInput(llvm::StringRef key, llvm::StringRef file);
  /// That of the case or the kernel, and after an "@" that of `entry`.
  std::string getName() const;

  /// A case folder or a kernel file.
  std::string path;
  /// The function to run, as parseEntryName() gives it. If empty, the case's
  /// hilt.toml or the kernel itself decides.
  std::string entry;
  /// Files by the index or the name of their argument. They take the place of
  /// the case's, and if that changes a value its expected files no longer
  /// apply.
  TensorFiles inputs;
  std::map<std::string, std::string> namedInputs;
  /// Of the inputs that no file gives.
  uint64_t seed = 0;
  Quantization quantization = Quantization::None;
  /// For a workload that is compiled but never run: an input that no file gives
  /// gets no bytes, and the inputs no hash. Quantisation overrides this.
  bool typesOnly = false;
};

struct ExpectedFile {
  std::string path;
  Tensor tensor;
};

struct DataSet {
  std::vector<TensorType> getInputTypes() const;
  bool hasExpectedFiles() const {
    return !expectedArguments.empty() || !expectedResults.empty();
  }
  /// As in Provenance.
  std::string hash() const;

  /// "test_data_set_1" or "sample_7". Empty unless it is one of those.
  std::string label;
  std::vector<Tensor> inputs;
  /// By the index of the argument or the result.
  std::map<unsigned, ExpectedFile> expectedArguments;
  std::map<unsigned, ExpectedFile> expectedResults;
};

/// `error`, with the label of `set` before its message if the set has one.
llvm::Error addSetLabel(const DataSet &set, llvm::Error error);

/// What all data sets of a case have in common.
struct CaseInfo {
  /// As WorkloadOptions::getName() gives it.
  std::string name;
  /// The built-in target for this kind of kernel.
  std::string defaultTarget;
  uint64_t seed = 0;
  /// What the user should know about the tensors, and about the kernel's import
  /// and quantisation.
  std::vector<std::string> remarks;
  /// As in Provenance.
  std::string kernelHash;
};

struct Workload : CaseInfo, DataSet {
  /// The first workload of Suite::load(), which is all that an MLIR kernel has.
  static llvm::Expected<Workload> load(const WorkloadOptions &options);

  /// What runs on the RTL.
  Kernel kernel;
  /// What `kernel` was quantised from. The expected files are this one's.
  std::optional<Kernel> floatKernel;
  /// Workloads of a suite that have the same number share their kernels and
  /// their input types, and so their programs. Counts from 0 without gaps.
  size_t program = 0;
  /// Set if the expected files come from an ONNX runtime: the bits in the
  /// significand of the narrowest float type that it computed in.
  std::optional<unsigned> filePrecision;
  /// Set if that runtime may have summed in floats what `kernel` sums in
  /// integers, with rounding errors that no noise of `kernel` shows.
  std::optional<OnnxModel> qdqModel;
  /// As in Provenance.
  std::string inputsHash;
};

} // namespace hilt
