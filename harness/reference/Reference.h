// Runs a kernel on the host, to know what the device should compute.
#pragma once

#include "compiler/Support/Tensor.h"
#include "harness/verdict/Spread.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

namespace hilt {

class Kernel;

/// For each element of a tensor, how far rounding alone can move it: its
/// largest deviation in runs whose float arithmetic is perturbed at random.
///
/// It is 0 for a value that is only copied, and for an infinity or a NaN that
/// every run gives. It is infinite where rounding or the order of operations
/// decides whether the element is finite; any value is right there. Underflow
/// is not covered, so allow an absolute error of the smallest normal number
/// besides.
///
/// The vector is empty for a tensor of integers, and if noise was not asked
/// for.
using Noise = std::vector<double>;

/// A right result, however its sums are ordered and its products fused, stays
/// within this multiple of the noise.
constexpr double RecommendedNoiseFactor = 4;

/// The share of that multiple which the steps of tipped roundings get.
constexpr double SpreadMargin = 0.5;

/// One for each output, or none if they were not measured.
struct Spreads {
  std::vector<Spread> arguments;
  std::vector<Spread> results;
};

struct Reference {
  /// From IEEE arithmetic in the kernel's own order, with no contraction.
  KernelOutputs outputs;
  /// One for each of outputs.arguments, and one for each of outputs.results.
  std::vector<Noise> argumentNoise;
  std::vector<Noise> resultNoise;
  /// Roughly how many scalar operations one run executes.
  uint64_t work = 0;
  /// Of its roundings to whole numbers, to tell the runs in which one tipped.
  uint64_t checksum = 0;
  /// What hilt's compiler may cause, and what another implementation may.
  Spreads spreads = {};
  Spreads foreignSpreads = {};
};

struct ReferenceOptions {
  /// A kernel that exceeds either limit counts as never ending.
  uint64_t maxWork = std::numeric_limits<uint64_t>::max();
  /// Of processor time, for one run.
  std::chrono::milliseconds timeLimit = std::chrono::seconds(20);
  /// The noise takes all runs but one.
  bool withNoise = true;
};

/// A kernel that is compiled for the host once, and serves any inputs of the
/// same types. Noise and spreads take many runs, so they are steps of their
/// own, for outputs that turn out to need them.
class ReferenceProgram {
public:
  ReferenceProgram(const Kernel &kernel, llvm::ArrayRef<TensorType> types,
                   const ReferenceOptions &options = {});
  ~ReferenceProgram();

  /// One run, which leaves every Noise empty. Fails like computeReference().
  llvm::Expected<Reference> run(llvm::ArrayRef<Tensor> inputs);

  /// Each fills in its part of what run() gave for the same inputs.
  llvm::Error addNoise(llvm::ArrayRef<Tensor> inputs, Reference &reference);
  llvm::Error addSpreads(llvm::ArrayRef<Tensor> inputs, Reference &reference);
  llvm::Error addForeignSpreads(llvm::ArrayRef<Tensor> inputs,
                                Reference &reference);

private:
  class Variants;
  std::unique_ptr<Variants> variants;
  ReferenceOptions options;
};

/// Whether any float is infinite or NaN.
bool hasNonFinite(const KernelOutputs &outputs);

/// Runs `kernel` on `inputs`, one for each argument. The result is the same
/// every time. A kernel that cannot be lowered, goes out of bounds or divides
/// an integer by zero gives Status::Invalid, and one that never ends gives
/// Status::Timeout, each with a location.
llvm::Expected<Reference>
computeReference(const Kernel &kernel, llvm::ArrayRef<Tensor> inputs,
                 const ReferenceOptions &options = {});

} // namespace hilt
