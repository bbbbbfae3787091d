// Post-training quantisation of a kernel's f32 products to int8.
#pragma once

#include "compiler/Driver/Kernel.h"
#include "compiler/Support/Tensor.h"

namespace hilt {

/// A kernel with the same arguments that returns, in place of the results, the
/// least and the greatest finite value of each factor that needs calibrating.
/// It has no results if there is no such factor.
llvm::Expected<Kernel> createProbe(const Kernel &kernel,
                                   llvm::ArrayRef<TensorType> argumentTypes);

/// The ranges of the factors over all samples so far.
class Calibration {
public:
  /// Widens the ranges by the results of one run of the probe.
  void add(llvm::ArrayRef<Tensor> probeResults);

  /// The least and the greatest value of each factor, in turn.
  llvm::ArrayRef<float> getBounds() const { return bounds; }

private:
  std::vector<float> bounds;
};

struct QuantizedKernel {
  /// Takes `argumentTypes`, gives the same results as the original, and keeps
  /// its locations.
  Kernel kernel;
  /// Each with its place: how many products were quantised, and why any was
  /// not.
  std::vector<std::string> remarks;
};

/// Replaces each f32 contraction and convolution by one on 8-bit integers.
/// `calibration` comes from the probe of the same kernel, and holds at least
/// one sample.
llvm::Expected<QuantizedKernel>
quantize(const Kernel &kernel, llvm::ArrayRef<TensorType> argumentTypes,
         const Calibration &calibration);

} // namespace hilt
