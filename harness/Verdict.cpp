#include "harness/Verdict.h"

#include "compiler/Support/Status.h"
#include "harness/Compare.h"
#include "harness/Elements.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace hilt {
namespace {

/// One argument or result, and all that is known about its right value.
struct Output {
  const Tensor &got;
  const Tensor &reference;
  const Noise &noise;
  const ExpectedFile *expected;
  Comparison comparison;
};

const ExpectedFile *findFile(const std::map<unsigned, ExpectedFile> &files,
                             unsigned index) {
  auto found = files.find(index);
  return found == files.end() ? nullptr : &found->second;
}

std::optional<std::string> checkValues(const Output &output,
                                       const Tolerance &tolerance) {
  if (output.comparison == Comparison::BitExact) {
    if (auto difference = compareBitsOrNaN(output.got, output.reference))
      return "differs from the reference, which sw.strict_fp holds it to bit "
             "for bit: " +
             *difference;
  } else if (auto difference = compareValues(output.got, output.reference,
                                             output.noise, tolerance)) {
    return "differs from the reference: " + *difference;
  }
  if (output.expected)
    if (auto difference = compareValues(output.got, output.expected->tensor,
                                        output.noise, tolerance))
      return "agrees with the reference, but differs from " +
             output.expected->path + ": " + *difference;
  return std::nullopt;
}

std::optional<std::string> checkArgument(const Output &output, unsigned index,
                                         const Workload &workload,
                                         const Tolerance &tolerance) {
  const Tensor &input = workload.inputs[index];
  if (workload.hasExpectedFiles() && !output.expected) {
    if (auto difference = compareBits(output.got, input))
      return llvm::formatv(
          "has no out_{0}.npy, so it must come back unchanged: {1}", index,
          *difference);
  } else if (output.reference == input &&
             llvm::all_of(output.noise, [](double x) { return x == 0; })) {
    // By value, since a kernel may also write zeros over zeros.
    if (auto difference = compareValues(output.got, input, {}, {0, 0, 0}))
      return "must come back unchanged: " + *difference;
  }
  return checkValues(output, tolerance);
}

void noteWeakChecks(const llvm::Twine &name, const Tensor &wanted,
                    const Noise &noise, std::vector<std::string> &remarks) {
  if (!isFloat(wanted.type.element))
    return;
  int64_t total = wanted.type.getNumElements();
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
                  Comparison comparison) {
  if (outputs.arguments.size() != reference.outputs.arguments.size() ||
      outputs.results.size() != reference.outputs.results.size())
    return fail(Status::Error,
                "the program and the reference differ in their signatures");
  std::vector<std::string> failures;
  for (unsigned i = 0; i < outputs.arguments.size(); ++i) {
    Output output{outputs.arguments[i], reference.outputs.arguments[i],
                  reference.argumentNoise[i],
                  findFile(workload.expectedArguments, i), comparison};
    if (auto failure = checkArgument(output, i, workload, tolerance))
      failures.push_back(llvm::formatv("argument {0} {1}", i, *failure));
  }
  for (unsigned i = 0; i < outputs.results.size(); ++i) {
    Output output{outputs.results[i], reference.outputs.results[i],
                  reference.resultNoise[i],
                  findFile(workload.expectedResults, i), comparison};
    if (auto failure = checkValues(output, tolerance))
      failures.push_back(llvm::formatv("result {0} {1}", i, *failure));
  }
  if (failures.empty())
    return llvm::Error::success();
  return fail(Status::Mismatch, "{0}", llvm::join(failures, "\n"));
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
