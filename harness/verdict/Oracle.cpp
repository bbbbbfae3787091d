#include "harness/verdict/Oracle.h"

namespace hilt {

std::chrono::milliseconds getReferenceTimeLimit(const Workload &workload) {
  // A model has no loop that could fail to end, and its work is out of all
  // proportion to its inputs.
  if (isOnnxFile(workload.kernel.getFileName()))
    return std::chrono::hours(1);
  // A kernel with large arguments may take long and still end.
  constexpr std::chrono::seconds TimePerMiB(2);
  int64_t bytes = 0;
  for (const Tensor &input : workload.inputs)
    bytes += std::ssize(input.bytes);
  return ReferenceOptions().timeLimit + (bytes >> 20) * TimePerMiB;
}

llvm::Expected<Kernel> Oracle::getKernel(const Workload &workload) const {
  if (subject == Subject::FloatKernel && workload.floatKernel)
    return *workload.floatKernel;
  if (subject != Subject::QdqModel || !workload.qdqModel)
    return workload.kernel;
  llvm::Expected<OnnxTranslation> translation =
      workload.qdqModel->translate(workload.inputs, QdqReading::Floats);
  if (!translation)
    return translation.takeError();
  return Kernel::parse(translation->mlir, workload.kernel.getFileName());
}

llvm::Expected<Reference> Oracle::run(const Workload &workload) {
  if (!programs.contains(workload.program)) {
    llvm::Expected<Kernel> kernel = getKernel(workload);
    if (!kernel)
      return kernel.takeError();
    programs.try_emplace(
        workload.program, *kernel, workload.getInputTypes(),
        ReferenceOptions{.timeLimit = getReferenceTimeLimit(workload)});
  }
  return programs.at(workload.program).run(workload.inputs);
}

const Failure *Oracle::findFailure(const Workload &workload) const {
  auto found = entries.find(&workload);
  return found == entries.end() ? nullptr
                                : std::get_if<Failure>(&found->second.outcome);
}

llvm::Expected<const Reference &>
Oracle::getReference(const Workload &workload) {
  if (!entries.contains(&workload)) {
    llvm::Expected<Reference> reference = run(workload);
    if (reference) {
      entries[&workload].outcome = std::move(*reference);
    } else {
      Failure failure = Failure::from(reference.takeError());
      // Such a failure says nothing of the kernel, and may not happen again.
      if (failure.status == Status::Error)
        return llvm::make_error<Failure>(std::move(failure));
      entries[&workload].outcome = std::move(failure);
    }
  }
  if (const Failure *failure = findFailure(workload))
    return llvm::make_error<Failure>(*failure);
  return std::get<Reference>(entries[&workload].outcome);
}

llvm::Error Oracle::deepen(const Workload &workload, Entry &entry) {
  ReferenceProgram &program = programs.at(workload.program);
  auto &reference = std::get<Reference>(entry.outcome);
  const auto next = static_cast<Depth>(llvm::to_underlying(entry.depth) + 1);
  llvm::Error error =
      next == Depth::Noise ? program.addNoise(workload.inputs, reference)
      : next == Depth::Spreads
          ? program.addSpreads(workload.inputs, reference)
          : program.addForeignSpreads(workload.inputs, reference);
  if (!error)
    entry.depth = next;
  return error;
}

llvm::Error Oracle::check(const Workload &workload, Verdict verdict,
                          std::vector<std::string> &remarks) {
  llvm::Expected<const Reference &> reference = getReference(workload);
  if (!reference)
    return reference.takeError();
  Entry &entry = entries[&workload];
  // Only the noise tells whether an infinity is a weak check.
  if (entry.depth == Depth::Outputs && hasNonFinite(reference->outputs))
    if (llvm::Error error = deepen(workload, entry))
      return error;

  const Depth deepest =
      workload.hasExpectedFiles() ? Depth::ForeignSpreads : Depth::Spreads;
  while (true) {
    std::vector<std::string> added;
    llvm::Error error = verdict(*reference, added);
    if (!error || entry.depth == deepest) {
      llvm::append_range(remarks, added);
      return error;
    }
    llvm::consumeError(std::move(error));
    if (llvm::Error error = deepen(workload, entry))
      return error;
  }
}

} // namespace hilt
