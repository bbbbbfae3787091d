#include "harness/reference/Reference.h"

#include "compiler/Driver/Guard.h"
#include "compiler/Driver/Kernel.h"
#include "compiler/Driver/Registry.h"
#include "compiler/Support/Status.h"
#include "harness/reference/HostProgram.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/Entries.h"

#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <map>

namespace hilt {

using reference::Arithmetic;
using reference::HostProgram;

// Together these two make a false alarm rarer than once in 10^9 elements. The
// amplitude, in epsilons, is above true rounding errors because floats are
// discrete: two terms that cancel get the same factor in one run of about 20,
// whereas at amplitude 1 they would in every third.
constexpr unsigned PerturbedRuns = 8;
constexpr double Amplitude = 8;
/// Nearly every other run flips a rounding that a true error can flip.
constexpr unsigned SpreadRuns = 16;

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

/// For a run in which a rounding tipped. Its steps are as large as true ones,
/// whatever the amplitude, so they get only the margin of a spread.
static double getDeviationOfTipped(double exact, double perturbed) {
  return SpreadMargin * getDeviation(exact, perturbed);
}

using Measure = double (*)(double exact, double other);

static void widen(llvm::MutableArrayRef<Noise> noises,
                  llvm::ArrayRef<Tensor> exacts, llvm::ArrayRef<Tensor> others,
                  Measure measure) {
  for (auto [noise, exact, other] : llvm::zip_equal(noises, exacts, others)) {
    // Even the shape of a result may depend on floats.
    if (!areAligned(exact, other) || exact.bytes == other.bytes)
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
         llvm::any_of(llvm::seq(tensor.getNumValues()), [&](int64_t i) {
           return !std::isfinite(getFloat(tensor, i));
         });
}

bool hasNonFinite(const KernelOutputs &outputs) {
  return llvm::any_of(
      llvm::concat<const Tensor>(outputs.arguments, outputs.results),
      [](const Tensor &tensor) { return hasNonFinite(tensor); });
}

static std::vector<Noise> createZeroNoise(llvm::ArrayRef<Tensor> tensors) {
  std::vector<Noise> noises;
  for (const Tensor &tensor : tensors)
    noises.emplace_back(isFloat(tensor.type.element) ? tensor.getNumValues()
                                                     : 0);
  return noises;
}

/// Runs the kernel with other arithmetic. Gives nothing if it fails then, as it
/// may where a float decides an index or the end of a loop.
static llvm::Expected<std::optional<HostProgram::Run>>
runAgain(const HostProgram &program, llvm::ArrayRef<Tensor> inputs,
         reference::RunOptions options, const Reference &reference) {
  options.limits.maxWork =
      llvm::SaturatingMultiplyAdd<uint64_t>(reference.work, 4, 1 << 20);
  llvm::Expected<HostProgram::Run> run = program.run(inputs, options);
  if (run)
    return std::move(*run);
  Failure failure = Failure::from(run.takeError());
  if (failure.status == Status::Error)
    return llvm::make_error<Failure>(std::move(failure));
  return std::nullopt;
}

/// Passes each of `count` perturbed runs to `cover`, unless it fails.
static llvm::Error
runPerturbed(const HostProgram &program, llvm::ArrayRef<Tensor> inputs,
             const ReferenceOptions &limits, const Reference &reference,
             unsigned count,
             llvm::function_ref<void(const HostProgram::Run &)> cover) {
  reference::RunOptions options{.limits = limits, .amplitude = Amplitude};
  for (options.seed = 1; options.seed <= count; ++options.seed) {
    auto run = runAgain(program, inputs, options, reference);
    if (!run)
      return run.takeError();
    if (*run)
      cover(**run);
    else
      options.amplitude /= 4;
  }
  return llvm::Error::success();
}

static llvm::Expected<Spreads>
measureSpreads(llvm::Expected<const HostProgram &> program,
               llvm::ArrayRef<Tensor> inputs, const ReferenceOptions &limits,
               const Reference &reference) {
  if (!program)
    return program.takeError();
  Spreads spreads;
  if (!program->mayFlipRoundings())
    return spreads;
  auto exact = program->run(inputs, {.limits = limits});
  if (!exact)
    return exact.takeError();
  auto arguments = llvm::to_vector_of<SpreadMeter, 0>(exact->outputs.arguments);
  auto results = llvm::to_vector_of<SpreadMeter, 0>(exact->outputs.results);
  auto cover = [&](const HostProgram::Run &run) {
    if (run.checksum == exact->checksum)
      return;
    for (auto [meter, tensor] :
         llvm::zip_equal(arguments, run.outputs.arguments))
      meter.add(tensor);
    for (auto [meter, tensor] : llvm::zip_equal(results, run.outputs.results))
      meter.add(tensor);
  };
  if (llvm::Error error =
          runPerturbed(*program, inputs, limits, reference, SpreadRuns, cover))
    return error;
  for (const SpreadMeter &meter : arguments)
    spreads.arguments.push_back(meter.getSpread());
  for (const SpreadMeter &meter : results)
    spreads.results.push_back(meter.getSpread());
  return spreads;
}

/// Compiles the kernel for each arithmetic when that is first needed.
class ReferenceProgram::Variants {
public:
  Variants(Kernel kernel, llvm::ArrayRef<TensorType> types)
      : kernel(std::move(kernel)), types(types) {}

  llvm::Expected<const HostProgram &> get(Arithmetic arithmetic) {
    if (auto found = programs.find(arithmetic); found != programs.end())
      return found->second;
    auto module = kernel.specialize(*context, types);
    if (!module)
      return module.takeError();
    auto program = runGuarded(kernel.getFileName(), [&] {
      return HostProgram::compile(**module, kernel.getResultTypes(),
                                  arithmetic);
    });
    if (!program)
      return program.takeError();
    return programs.emplace(arithmetic, std::move(*program)).first->second;
  }

private:
  Kernel kernel;
  std::vector<TensorType> types;
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  std::map<Arithmetic, HostProgram> programs;
};

ReferenceProgram::ReferenceProgram(const Kernel &kernel,
                                   llvm::ArrayRef<TensorType> types,
                                   const ReferenceOptions &options)
    : variants(std::make_unique<Variants>(kernel, types)), options(options) {}

ReferenceProgram::~ReferenceProgram() = default;

llvm::Expected<Reference> ReferenceProgram::run(llvm::ArrayRef<Tensor> inputs) {
  // Code that can be perturbed serves this run too, and spares a compilation.
  auto program = variants->get(options.withNoise ? Arithmetic::Perturbed
                                                 : Arithmetic::Plain);
  if (!program)
    return program.takeError();
  auto exact = program->run(inputs, {.limits = options});
  if (!exact)
    return exact.takeError();
  Reference reference{.outputs = std::move(exact->outputs),
                      .work = exact->work,
                      .checksum = exact->checksum};
  reference.argumentNoise.resize(reference.outputs.arguments.size());
  reference.resultNoise.resize(reference.outputs.results.size());
  return reference;
}

llvm::Error ReferenceProgram::addNoise(llvm::ArrayRef<Tensor> inputs,
                                       Reference &reference) {
  reference.argumentNoise = createZeroNoise(reference.outputs.arguments);
  reference.resultNoise = createZeroNoise(reference.outputs.results);
  auto program = variants->get(Arithmetic::Perturbed);
  if (!program || !program->hasFloatArithmetic())
    return program.takeError();
  if (llvm::Error error = runPerturbed(
          *program, inputs, options, reference, PerturbedRuns,
          [&](const HostProgram::Run &run) {
            widen(reference, run.outputs,
                  run.checksum == reference.checksum ? getDeviation
                                                     : getDeviationOfTipped);
          }))
    return error;
  if (!hasNonFinite(reference.outputs))
    return llvm::Error::success();

  // Small perturbations do not show that another order would not overflow.
  auto saturating = variants->get(Arithmetic::Saturating);
  if (!saturating)
    return saturating.takeError();
  auto run = runAgain(*saturating, inputs, {.limits = options}, reference);
  if (run && *run)
    widen(reference, (*run)->outputs, getDeviationOfNonFinite);
  return run.takeError();
}

llvm::Error ReferenceProgram::addSpreads(llvm::ArrayRef<Tensor> inputs,
                                         Reference &reference) {
  return measureSpreads(variants->get(Arithmetic::Perturbed), inputs, options,
                        reference)
      .moveInto(reference.spreads);
}

llvm::Error ReferenceProgram::addForeignSpreads(llvm::ArrayRef<Tensor> inputs,
                                                Reference &reference) {
  return measureSpreads(variants->get(Arithmetic::Foreign), inputs, options,
                        reference)
      .moveInto(reference.foreignSpreads);
}

llvm::Expected<Reference> computeReference(const Kernel &kernel,
                                           llvm::ArrayRef<Tensor> inputs,
                                           const ReferenceOptions &options) {
  ReferenceProgram program(
      kernel,
      llvm::map_to_vector(inputs,
                          [](const Tensor &input) { return input.type; }),
      options);
  llvm::Expected<Reference> reference = program.run(inputs);
  if (reference && options.withNoise)
    if (llvm::Error error = program.addNoise(inputs, *reference))
      return error;
  return reference;
}

} // namespace hilt
