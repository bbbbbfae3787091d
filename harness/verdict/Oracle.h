// The references of a suite's workloads, each as thorough as a verdict needs.
#pragma once

#include "compiler/Support/Status.h"
#include "harness/cases/Workload.h"
#include "harness/reference/Reference.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <variant>

namespace hilt {

/// How long one run of a kernel on the host may take.
std::chrono::milliseconds getReferenceTimeLimit(const Workload &workload);

/// Computes nothing twice. It tells workloads apart by their addresses.
class Oracle {
public:
  /// Which member of a workload runs. A QDQ model is read in floats.
  enum class Subject { Kernel, FloatKernel, QdqModel };
  /// Gives Status::Mismatch, or else adds any remarks.
  using Verdict = llvm::function_ref<llvm::Error(const Reference &,
                                                 std::vector<std::string> &)>;

  explicit Oracle(Subject subject) : subject(subject) {}

  /// Its outputs and its work are known; the rest may not be.
  llvm::Expected<const Reference &> getReference(const Workload &workload);
  /// Null unless getReference() has failed.
  const Failure *findFailure(const Workload &workload) const;

  /// Asks `verdict`, and while that fails, again with the noise and then with
  /// each kind of spread. These only ever excuse, and take many runs each.
  llvm::Error check(const Workload &workload, Verdict verdict,
                    std::vector<std::string> &remarks);

private:
  /// What a reference holds, each with all before it.
  enum class Depth { Outputs, Noise, Spreads, ForeignSpreads };

  struct Entry {
    /// A failure is kept too, since it takes long to find that a kernel never
    /// ends.
    std::variant<Reference, Failure> outcome;
    Depth depth = Depth::Outputs;
  };

  llvm::Expected<Kernel> getKernel(const Workload &workload) const;
  llvm::Expected<Reference> run(const Workload &workload);
  llvm::Error deepen(const Workload &workload, Entry &entry);

  Subject subject;
  /// By Workload::program.
  std::map<size_t, ReferenceProgram> programs;
  std::map<const Workload *, Entry> entries;
};

} // namespace hilt
