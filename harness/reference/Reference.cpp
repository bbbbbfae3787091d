#include "harness/reference/Reference.h"

#include "compiler/Driver/Guard.h"
#include "compiler/Driver/Kernel.h"
#include "compiler/Driver/Registry.h"
#include "compiler/Support/Status.h"
#include "harness/Elements.h"
#include "harness/reference/HostProgram.h"

#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace hilt {

using reference::Arithmetic;
using reference::HostProgram;

// Together these two make a false alarm rarer than once in 10^9 elements. The
// amplitude, in epsilons, is above true rounding errors because floats are
// discrete: two terms that cancel get the same factor in one run of about 20,
// whereas at amplitude 1 they would in every third.
constexpr unsigned PerturbedRuns = 8;
constexpr double Amplitude = 8;

static double getDeviation(double exact, double perturbed) {
  if (exact == perturbed || (std::isnan(exact) && std::isnan(perturbed)))
    return 0;
  if (!std::isfinite(exact) || !std::isfinite(perturbed))
    return std::numeric_limits<double>::infinity();
  return std::abs(exact - perturbed);
}

/// For a run that says nothing about the elements that are finite.
static double getDeviationOfNonFinite(double exact, double saturated) {
  return std::isfinite(exact) ? 0 : getDeviation(exact, saturated);
}

using Measure = double (*)(double exact, double other);

static void widen(llvm::MutableArrayRef<Noise> noises,
                  llvm::ArrayRef<Tensor> exacts, llvm::ArrayRef<Tensor> others,
                  Measure measure) {
  for (auto [noise, exact, other] : llvm::zip_equal(noises, exacts, others)) {
    // Even the shape of a result may depend on floats.
    if (exact.type != other.type || exact.bytes == other.bytes)
      continue;
    for (int64_t i = 0; i < std::ssize(noise); ++i)
      noise[i] =
          std::max(noise[i], measure(getFloat(exact, i), getFloat(other, i)));
  }
}

static void widen(Reference &reference, const KernelOutputs &other,
                  Measure measure) {
  widen(reference.argumentNoise, reference.outputs.arguments, other.arguments,
        measure);
  widen(reference.resultNoise, reference.outputs.results, other.results,
        measure);
}

static bool hasNonFinite(const Tensor &tensor) {
  return isFloat(tensor.type.element) &&
         llvm::any_of(llvm::seq(tensor.type.getNumElements()), [&](int64_t i) {
           return !std::isfinite(getFloat(tensor, i));
         });
}

static std::vector<Noise> createZeroNoise(llvm::ArrayRef<Tensor> tensors) {
  std::vector<Noise> noises;
  for (const Tensor &tensor : tensors)
    noises.emplace_back(
        isFloat(tensor.type.element) ? tensor.type.getNumElements() : 0);
  return noises;
}

/// Runs the kernel with other arithmetic, and widens the noise to cover what it
/// gives. Returns false if the kernel fails then, as it may where a float
/// decides an index or the end of a loop.
static llvm::Expected<bool> coverRun(const HostProgram &program,
                                     llvm::ArrayRef<Tensor> inputs,
                                     reference::RunOptions options,
                                     Measure measure, Reference &reference) {
  options.limits.maxWork =
      llvm::SaturatingMultiplyAdd<uint64_t>(reference.work, 4, 1 << 20);
  llvm::Expected<HostProgram::Run> run = program.run(inputs, options);
  if (run) {
    widen(reference, run->outputs, measure);
    return true;
  }
  Failure failure = Failure::from(run.takeError());
  if (failure.status == Status::Error)
    return llvm::make_error<Failure>(std::move(failure));
  return false;
}

static llvm::Error measureNoise(const HostProgram &program,
                                llvm::ArrayRef<Tensor> inputs,
                                const ReferenceOptions &limits,
                                Reference &reference) {
  reference::RunOptions options{.limits = limits, .amplitude = Amplitude};
  for (options.seed = 1; options.seed <= PerturbedRuns; ++options.seed) {
    llvm::Expected<bool> ended =
        coverRun(program, inputs, options, getDeviation, reference);
    if (!ended)
      return ended.takeError();
    if (!*ended)
      options.amplitude /= 4;
  }
  return llvm::Error::success();
}

static llvm::Expected<HostProgram> compileForHost(mlir::MLIRContext &context,
                                                  const Kernel &kernel,
                                                  llvm::ArrayRef<Tensor> inputs,
                                                  Arithmetic arithmetic) {
  auto module = kernel.specialize(
      context, llvm::map_to_vector(
                   inputs, [](const Tensor &input) { return input.type; }));
  if (!module)
    return module.takeError();
  return runGuarded(kernel.getFileName(), [&] {
    return HostProgram::compile(**module, kernel.getResultTypes(), arithmetic);
  });
}

llvm::Expected<Reference> computeReference(const Kernel &kernel,
                                           llvm::ArrayRef<Tensor> inputs,
                                           const ReferenceOptions &options) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  auto program = compileForHost(*context, kernel, inputs,
                                options.withNoise ? Arithmetic::Perturbed
                                                  : Arithmetic::Plain);
  if (!program)
    return program.takeError();
  auto exact = program->run(inputs, {.limits = options});
  if (!exact)
    return exact.takeError();

  Reference reference{.outputs = std::move(exact->outputs),
                      .work = exact->work};
  if (!options.withNoise) {
    reference.argumentNoise.resize(reference.outputs.arguments.size());
    reference.resultNoise.resize(reference.outputs.results.size());
    return reference;
  }
  reference.argumentNoise = createZeroNoise(reference.outputs.arguments);
  reference.resultNoise = createZeroNoise(reference.outputs.results);
  if (!program->hasFloatArithmetic())
    return reference;
  if (llvm::Error error = measureNoise(*program, inputs, options, reference))
    return error;
  if (llvm::none_of(reference.outputs.arguments, hasNonFinite) &&
      llvm::none_of(reference.outputs.results, hasNonFinite))
    return reference;

  // Small perturbations do not show that another order would not overflow.
  auto saturating =
      compileForHost(*context, kernel, inputs, Arithmetic::Saturating);
  if (!saturating)
    return saturating.takeError();
  if (llvm::Error error = coverRun(*saturating, inputs, {.limits = options},
                                   getDeviationOfNonFinite, reference)
                              .takeError())
    return error;
  return reference;
}

} // namespace hilt
