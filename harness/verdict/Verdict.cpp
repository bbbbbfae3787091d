#include "harness/verdict/Verdict.h"

#include "compiler/Support/Status.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/Entries.h"
#include "harness/verdict/Compare.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <cstring>

namespace hilt {
namespace {

/// One argument or result, and all that is known about its right value.
struct Output {
  OutputId id;
  std::string name;
  const Tensor &got;
  const Tensor &reference;
  const Noise &noise;
  Spread spread;
  Spread foreignSpread;
  const ExpectedFile *expected;
};

/// What an Output refers to, once its sparse tensors have the same entries.
struct AlignedOutput {
  explicit AlignedOutput(const Output &output, const Tensor &input) {
    llvm::SmallVector<const Tensor *> all{&output.got, &output.reference,
                                          &input};
    if (output.expected) {
      all.push_back(&output.expected->tensor);
      expected = {output.expected->path, align(output.expected->tensor, all)};
    }
    got = align(output.got, all);
    reference = align(output.reference, all);
    this->input = align(input, all);
    if (output.noise.empty())
      return;
    Tensor noises{{ElementType::F64, output.reference.type.shape},
                  std::vector<uint8_t>(output.noise.size() * sizeof(double)),
                  output.reference.indices};
    std::memcpy(noises.bytes.data(), output.noise.data(), noises.bytes.size());
    noises = align(noises, all);
    for (const int64_t entry : llvm::seq(noises.getNumValues()))
      noise.push_back(getFloat(noises, entry));
  }

  Output get(const Output &output) const {
    return {output.id, output.name, got, reference,
            noise,     {},          {},  output.expected ? &expected : nullptr};
  }

  Tensor got, reference, input;
  Noise noise;
  ExpectedFile expected;
};

Spread getSpread(llvm::ArrayRef<Spread> spreads, unsigned index) {
  return spreads.empty() ? Spread() : spreads[index];
}

/// A spread is the worst of twice as many runs as a noise, and of all elements,
/// so it needs less of a margin.
Spread scaleSpread(const Spread &spread, const Tolerance &tolerance) {
  double factor =
      SpreadMargin * tolerance.noiseFactor.value_or(RecommendedNoiseFactor);
  return {factor * spread.largest, factor * spread.norm, spread.reached,
          std::llround(factor * static_cast<double>(spread.strays))};
}

struct Judge {
  llvm::Error run(const KernelOutputs &outputs) const {
    if (outputs.arguments.size() != reference.outputs.arguments.size() ||
        outputs.results.size() != reference.outputs.results.size())
      return fail(Status::Error,
                  "the program and the reference differ in their signatures");
    std::vector<std::string> failures;
    for (unsigned i = 0; i < outputs.arguments.size(); ++i) {
      Output output{{false, i},
                    "argument " + std::to_string(i),
                    outputs.arguments[i],
                    reference.outputs.arguments[i],
                    reference.argumentNoise[i],
                    getSpread(reference.spreads.arguments, i),
                    getSpread(reference.foreignSpreads.arguments, i),
                    findFile(workload.expectedArguments, i)};
      std::optional<AlignedOutput> aligned;
      if (output.got.isSparse())
        aligned.emplace(output, workload.inputs[i]);
      if (auto failure =
              aligned ? checkArgument(aligned->get(output), aligned->input, i)
                      : checkArgument(output, workload.inputs[i], i))
        failures.push_back(output.name + " " + *failure);
    }
    for (unsigned i = 0; i < outputs.results.size(); ++i) {
      Output output{{true, i},
                    "result " + std::to_string(i),
                    outputs.results[i],
                    reference.outputs.results[i],
                    reference.resultNoise[i],
                    getSpread(reference.spreads.results, i),
                    getSpread(reference.foreignSpreads.results, i),
                    findFile(workload.expectedResults, i)};
      if (auto failure =
              output.got.isSparse()
                  ? checkValues(AlignedOutput(output, {}).get(output))
                  : checkValues(output))
        failures.push_back(output.name + " " + *failure);
    }
    if (failures.empty())
      return llvm::Error::success();
    return fail(Status::Mismatch, "{0}", llvm::join(failures, "\n"));
  }

  auto annotate(const Output &output) const {
    return [&](int64_t element) {
      return witness ? witness(output.id, output.got, element) : "";
    };
  }

  const ExpectedFile *findFile(const std::map<unsigned, ExpectedFile> &files,
                               unsigned index) const {
    auto found = files.find(index);
    return found == files.end() || !checksFiles ? nullptr : &found->second;
  }

  std::optional<std::string> checkArgument(const Output &output,
                                           const Tensor &input,
                                           unsigned index) const {
    if (checksFiles && workload.hasExpectedFiles() && !output.expected) {
      if (auto difference = compareBits(output.got, input, annotate(output)))
        return llvm::formatv(
            "has no out_{0}.npy, so it must come back unchanged: {1}", index,
            *difference);
    } else if (output.reference == input &&
               llvm::all_of(output.noise, [](double x) { return x == 0; })) {
      // By value, since a kernel may also write zeros over zeros.
      if (auto difference =
              compareValues(output.got, input, {}, {0, 0, 0}, annotate(output)))
        return "must come back unchanged: " + *difference;
    }
    return checkValues(output);
  }

  std::optional<std::string> checkValues(const Output &output) const {
    if (comparison)
      if (auto failure = checkReference(output))
        return failure;
    return output.expected ? checkFile(output) : std::nullopt;
  }

  std::optional<std::string> checkReference(const Output &output) const {
    if (comparison == Comparison::BitExact) {
      if (auto difference =
              compareBitsOrNaN(output.got, output.reference, annotate(output)))
        return "differs from the reference, which sw.strict_fp holds it to bit "
               "for bit: " +
               *difference;
    } else if (auto difference = compare(output, output.reference, tolerance,
                                         output.spread, "the reference")) {
      return "differs from the reference: " + *difference;
    }
    return std::nullopt;
  }

  std::optional<std::string> checkFile(const Output &output) const {
    const auto &[path, wanted] = *output.expected;
    const Tolerance ofFile =
        workload.filePrecision
            ? getRuntimeTolerance(tolerance, wanted.type.element,
                                  *workload.filePrecision)
            : tolerance;
    if (auto difference =
            compare(output, wanted, ofFile, output.foreignSpread, path))
      return (workload.floatKernel
                  ? "of the float kernel, on the host, differs from "
                  : "agrees with the reference, but differs from ") +
             path + ": " + *difference;
    return std::nullopt;
  }

  std::optional<std::string> compare(const Output &output, const Tensor &wanted,
                                     const Tolerance &ofElements,
                                     const Spread &spread,
                                     llvm::StringRef source) const {
    auto difference = compareValues(output.got, wanted, output.noise,
                                    ofElements, annotate(output));
    if (!difference || spread.largest == 0 ||
        !isWithinSpread(output.got, wanted, output.noise, ofElements,
                        scaleSpread(spread, tolerance)))
      return difference;
    if (remarks)
      remarks->push_back(llvm::formatv(
          "{0} differs from {1}, but by no more than when rounding errors tip "
          "a rounding to an integer",
          output.name, source));
    return std::nullopt;
  }

  const Workload &workload;
  const Reference &reference;
  const Tolerance &tolerance;
  /// With the reference, if there is to be one.
  std::optional<Comparison> comparison;
  bool checksFiles;
  std::vector<std::string> *remarks;
  Witness witness = nullptr;
};

void noteWeakChecks(const llvm::Twine &name, const Tensor &wanted,
                    const Noise &noise, std::vector<std::string> &remarks) {
  if (!isFloat(wanted.type.element))
    return;
  int64_t total = wanted.getNumValues();
  auto count = llvm::count_if(llvm::seq(total), [&](int64_t i) {
    return (!noise.empty() && std::isinf(noise[i])) ||
           std::isnan(getFloat(wanted, i));
  });
  if (count != 0)
    remarks.push_back(llvm::formatv(
        "{0} is hardly checked in {1} of {2} elements, which are NaN or may "
        "not be finite; try other inputs",
        name.str(), count, total));
}

} // namespace

llvm::Error judge(const KernelOutputs &outputs, const Workload &workload,
                  const Reference &reference, const Tolerance &tolerance,
                  Comparison comparison, std::vector<std::string> *remarks,
                  Witness witness) {
  return Judge{.workload = workload,
               .reference = reference,
               .tolerance = tolerance,
               .comparison = comparison,
               .checksFiles = !workload.floatKernel && !workload.qdqModel,
               .remarks = remarks,
               .witness = witness}
      .run(outputs);
}

llvm::Error judgeFiles(const KernelOutputs &outputs, const Workload &workload,
                       const Reference &reference, const Tolerance &tolerance,
                       std::vector<std::string> *remarks) {
  return Judge{.workload = workload,
               .reference = reference,
               .tolerance = tolerance,
               .comparison = std::nullopt,
               .checksFiles = true,
               .remarks = remarks}
      .run(outputs);
}

std::vector<std::string> findWeakChecks(const Reference &reference,
                                        const Workload &workload) {
  std::vector<std::string> remarks;
  for (auto [i, wanted, noise, input] :
       llvm::enumerate(reference.outputs.arguments, reference.argumentNoise,
                       workload.inputs))
    if (wanted != input)
      noteWeakChecks("argument " + llvm::Twine(i), wanted, noise, remarks);
  for (auto [i, wanted, noise] :
       llvm::enumerate(reference.outputs.results, reference.resultNoise))
    noteWeakChecks("result " + llvm::Twine(i), wanted, noise, remarks);
  return remarks;
}

} // namespace hilt
