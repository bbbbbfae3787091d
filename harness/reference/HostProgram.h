// A kernel compiled for the host by MLIR's JIT.
#pragma once

#include "compiler/Support/Tensor.h"
#include "harness/reference/Checks.h"
#include "harness/reference/Perturbation.h"
#include "harness/reference/Runtime.h"

#include <memory>

namespace mlir {
class ExecutionEngine;
} // namespace mlir

namespace hilt::reference {

/// Which of the rewrites in Perturbation.h the code gets, if any.
enum class Arithmetic { Perturbed, Saturating, Plain, Foreign };

class HostProgram {
public:
  struct Run {
    KernelOutputs outputs;
    uint64_t work = 0;
    /// Of perturbed code: equal for runs that round to the same integers.
    uint64_t checksum = 0;
  };

  /// `module` comes from Kernel::specialize(), and is lowered in place. Its
  /// context must outlive the program. Of `resultTypes`, only the elements, the
  /// ranks and the formats matter.
  static llvm::Expected<HostProgram>
  compile(mlir::ModuleOp module, llvm::ArrayRef<TensorType> resultTypes,
          Arithmetic arithmetic);

  /// Whether a run's amplitude can make a difference.
  bool hasFloatArithmetic() const { return perturbed.arithmetic; }
  /// Whether it can make a rounding to an integer go the other way.
  bool mayFlipRoundings() const {
    return perturbed.arithmetic && perturbed.roundsToIntegers;
  }

  llvm::Expected<Run> run(llvm::ArrayRef<Tensor> inputs,
                          const RunOptions &options) const;

private:
  HostProgram() = default;

  void runAndSend(llvm::ArrayRef<Tensor> inputs, std::FILE *file) const;
  bool receive(llvm::ArrayRef<Tensor> inputs, std::FILE *file,
               std::vector<Tensor> &tensors) const;
  llvm::Error explain(const Outcome &outcome) const;

  std::shared_ptr<mlir::ExecutionEngine> engine;
  void (*main)(void **) = nullptr;
  std::vector<Site> sites;
  std::vector<TensorType> resultTypes;
  /// What the code gives for them.
  std::vector<TensorType> resultFields;
  Perturbed perturbed;
};

} // namespace hilt::reference
