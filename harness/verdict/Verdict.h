// Decides whether a run's outputs are right.
#pragma once

#include "compiler/Driver/Program.h"
#include "harness/cases/Workload.h"
#include "harness/reference/Reference.h"
#include "harness/verdict/Tolerance.h"

namespace hilt {

/// How floats are held against the reference. An expected file comes from
/// other arithmetic, so it always has the tolerance.
enum class Comparison { WithinTolerance, BitExact };

/// Gives more to say about a wrong element of an output, which is `tensor`.
using Witness = llvm::function_ref<std::string(
    OutputId output, const Tensor &tensor, int64_t element)>;

/// Holds every output against the reference and against its expected file. An
/// argument must come back unchanged if the reference leaves it so, or if the
/// case has expected files but none for it. The error is Status::Mismatch, and
/// describes each output that fails. `remarks`, unless null, gains a line for
/// each that passes only by its spread.
///
/// The expected files of a quantised or QDQ workload are left to judgeFiles().
llvm::Error judge(const KernelOutputs &outputs, const Workload &workload,
                  const Reference &reference, const Tolerance &tolerance,
                  Comparison comparison = Comparison::WithinTolerance,
                  std::vector<std::string> *remarks = nullptr,
                  Witness witness = nullptr);

/// Holds `outputs` against the expected files alone, within the noise and the
/// spreads of `reference`.
llvm::Error judgeFiles(const KernelOutputs &outputs, const Workload &workload,
                       const Reference &reference, const Tolerance &tolerance,
                       std::vector<std::string> *remarks = nullptr);

/// A remark for each output with elements that a wrong computation would pass
/// too: those that are NaN, and those whose noise is infinite.
std::vector<std::string> findWeakChecks(const Reference &reference,
                                        const Workload &workload);

} // namespace hilt
