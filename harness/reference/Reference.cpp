#include "harness/reference/Reference.h"

#include "compiler/Driver/Guard.h"
#include "compiler/Driver/Kernel.h"
#include "compiler/Driver/Registry.h"
#include "compiler/Support/Status.h"
#include "harness/reference/HostProgram.h"

#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace hilt {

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

template <typename Float>
static void widen(Noise &noise, const Tensor &exact, const Tensor &perturbed) {
  auto read = [](const Tensor &tensor, size_t i) {
    return llvm::support::endian::read<Float>(&tensor.bytes[i * sizeof(Float)],
                                              llvm::endianness::little);
  };
  for (auto [i, largest] : llvm::enumerate(noise))
    largest =
        std::max(largest, getDeviation(read(exact, i), read(perturbed, i)));
}

static void widenAll(llvm::MutableArrayRef<Noise> noises,
                     llvm::ArrayRef<Tensor> exacts,
                     llvm::ArrayRef<Tensor> perturbeds) {
  for (auto [noise, exact, perturbed] :
       llvm::zip_equal(noises, exacts, perturbeds)) {
    // Even the shape of a result may depend on floats.
    if (exact.type != perturbed.type)
      continue;
    if (exact.type.element == ElementType::F32)
      widen<float>(noise, exact, perturbed);
    else if (exact.type.element == ElementType::F64)
      widen<double>(noise, exact, perturbed);
  }
}

static std::vector<Noise> createZeroNoise(llvm::ArrayRef<Tensor> tensors) {
  std::vector<Noise> noises;
  for (const Tensor &tensor : tensors)
    noises.emplace_back(
        isFloat(tensor.type.element) ? tensor.type.getNumElements() : 0);
  return noises;
}

static llvm::Error measureNoise(const HostProgram &program,
                                llvm::ArrayRef<Tensor> inputs,
                                const ReferenceOptions &limits,
                                Reference &reference) {
  reference::RunOptions options{.limits = limits, .amplitude = Amplitude};
  options.limits.maxWork =
      llvm::SaturatingMultiplyAdd<uint64_t>(reference.work, 4, 1 << 20);
  for (options.seed = 1; options.seed <= PerturbedRuns; ++options.seed) {
    llvm::Expected<HostProgram::Run> run = program.run(inputs, options);
    if (run) {
      widenAll(reference.argumentNoise, reference.outputs.arguments,
               run->outputs.arguments);
      widenAll(reference.resultNoise, reference.outputs.results,
               run->outputs.results);
      continue;
    }
    Failure failure = Failure::from(run.takeError());
    if (failure.status == Status::Error)
      return llvm::make_error<Failure>(std::move(failure));
    // A float decides an index or the end of a loop, and cannot take so much.
    options.amplitude /= 4;
  }
  return llvm::Error::success();
}

llvm::Expected<Reference> computeReference(const Kernel &kernel,
                                           llvm::ArrayRef<Tensor> inputs,
                                           const ReferenceOptions &options) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  auto module = kernel.specialize(
      *context, llvm::map_to_vector(
                    inputs, [](const Tensor &input) { return input.type; }));
  if (!module)
    return module.takeError();
  auto program = runGuarded(kernel.getFileName(), [&] {
    return HostProgram::compile(**module, kernel.getResultTypes());
  });
  if (!program)
    return program.takeError();
  auto exact = program->run(inputs, {.limits = options});
  if (!exact)
    return exact.takeError();

  Reference reference{.outputs = std::move(exact->outputs),
                      .work = exact->work};
  reference.argumentNoise = createZeroNoise(reference.outputs.arguments);
  reference.resultNoise = createZeroNoise(reference.outputs.results);
  if (program->hasFloatArithmetic())
    if (llvm::Error error = measureNoise(*program, inputs, options, reference))
      return error;
  return reference;
}

} // namespace hilt
