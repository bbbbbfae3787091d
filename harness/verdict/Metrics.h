// How far a run's outputs are from those of the kernel as the user gave it.
#pragma once

#include "compiler/Support/Tensor.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

#include <optional>

namespace hilt {

/// Over all results and written arguments, of all data sets. An error that is
/// not finite is given as the largest double, which JSON can hold.
struct Metrics {
  /// Whether the baseline is the float kernel that was quantised. Otherwise it
  /// is the reference.
  bool quantized = false;
  /// Whether ADCs with enough bits gave other outputs.
  bool adcClipped = false;

  double maxAbsError = 0;
  /// The Euclidean norm of the errors over that of the baseline.
  double relativeRmsError = 0;
  /// The share of the rows, along last axes of two or more elements, whose
  /// greatest element is where the baseline's is.
  std::optional<double> top1Agreement;
};

llvm::json::Value toJSON(const Metrics &metrics);
bool fromJSON(const llvm::json::Value &value, Metrics &metrics,
              llvm::json::Path path);

class ErrorMeter {
public:
  /// Leaves out the arguments that both keep equal to `inputs`.
  void add(const KernelOutputs &got, const KernelOutputs &baseline,
           llvm::ArrayRef<Tensor> inputs);
  void add(const Tensor &got, const Tensor &baseline);

  /// The flags are the caller's to set.
  Metrics getMetrics() const;

private:
  long double largestError = 0;
  long double errorSquares = 0;
  long double baselineSquares = 0;
  int64_t numRows = 0;
  int64_t numAgreeing = 0;
};

} // namespace hilt
