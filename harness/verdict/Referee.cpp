#include "harness/verdict/Referee.h"

#include "harness/Stopwatch.h"
#include "harness/reference/Transcendentals.h"
#include "harness/verdict/LastWriters.h"

namespace hilt {

llvm::Expected<Comparison> Referee::chooseComparison(const Workload &workload,
                                                     const Config &config) {
  llvm::Expected<Config> compiled = config.forCompiler();
  if (!compiled)
    return compiled.takeError();
  if (!compiled->getBoolean("sw.strict_fp"))
    return Comparison::WithinTolerance;
  auto op = findTranscendentalOp(workload.kernel, workload.getInputTypes());
  if (!op)
    return op.takeError();
  if (!*op)
    return Comparison::BitExact;
  result.addRemarks(**op +
                    " rounds as its math library does, so the outputs keep "
                    "their tolerance in spite of sw.strict_fp");
  return Comparison::WithinTolerance;
}

llvm::Expected<const Reference &> Referee::ask(Oracle &oracle,
                                               const Workload &workload) {
  return timed(result.seconds.reference,
               [&] { return oracle.getReference(workload); });
}

llvm::Expected<std::optional<uint64_t>>
Referee::findWork(const Workload &workload) {
  llvm::Expected<const Reference &> reference = getReference(workload);
  if (reference)
    return reference->work;
  if (!oracles.kernel.findFailure(workload))
    return reference.takeError();
  llvm::consumeError(reference.takeError());
  return std::nullopt;
}

llvm::Error Referee::assignBlame(const Workload &workload,
                                 llvm::Error error) const {
  Failure failure = Failure::from(std::move(error));
  const Failure *cause = oracles.kernel.findFailure(workload);
  if (!cause || !isDesignFailure(failure.status))
    return llvm::make_error<Failure>(std::move(failure));
  // A model has no code of its own to be at fault, so its inputs are.
  if (isOnnxFile(workload.kernel.getFileName()) &&
      cause->status == Status::Invalid)
    return llvm::make_error<Failure>(*cause);
  return fail(failure.status, "{0}\nthe reference fails too: {1}", failure.text,
              cause->text);
}

llvm::Error Referee::measure(const Workload &workload,
                             const KernelOutputs &outputs) {
  llvm::Expected<const Reference &> baseline =
      ask(getOriginal(workload), workload);
  if (!baseline)
    return baseline.takeError();
  meter.add(outputs, baseline->outputs, workload.inputs);
  ++numMeasured;
  return llvm::Error::success();
}

llvm::Error Referee::judgeOutputs(const Workload &workload,
                                  const KernelOutputs &outputs,
                                  Comparison comparison, const Program &program,
                                  Testbed &source) {
  result.bitExact =
      result.bitExact.value_or(true) && comparison == Comparison::BitExact;
  Witness witness = nullptr;
  auto judgeRtl = [&](const Reference &reference,
                      std::vector<std::string> &remarks) {
    remarks = findWeakChecks(reference, workload);
    return judge(outputs, workload, reference, tolerance, comparison, &remarks,
                 witness);
  };

  std::vector<std::string> remarks;
  llvm::Error error = timed(result.seconds.reference, [&]() -> llvm::Error {
    auto check = [&] {
      remarks.clear();
      return oracles.kernel.check(workload, judgeRtl, remarks);
    };
    llvm::Error verdict = check();
    if (!verdict)
      return judgeForeignFiles(workload, outputs, remarks);
    // Only the first mismatch is shown.
    if (std::exchange(hasExplained, true))
      return verdict;
    llvm::consumeError(std::move(verdict));
    return judgeWithLastWriters(program, workload.inputs, source,
                                [&](Witness given) {
                                  witness = given;
                                  return check();
                                });
  });
  result.addRemarks(remarks);
  return error;
}

llvm::Error Referee::judgeForeignFiles(const Workload &workload,
                                       const KernelOutputs &outputs,
                                       std::vector<std::string> &remarks) {
  if (!workload.hasExpectedFiles() ||
      (!workload.floatKernel && !workload.qdqModel))
    return llvm::Error::success();
  Oracle &oracle = getOriginal(workload);
  llvm::Expected<const Reference &> own = oracle.getReference(workload);
  if (!own)
    return own.takeError();
  auto verdict = [&](const Reference &reference,
                     std::vector<std::string> &added) {
    return judgeFiles(workload.floatKernel ? own->outputs : outputs, workload,
                      reference, tolerance, &added);
  };
  if (!workload.qdqModel)
    return oracle.check(workload, verdict, remarks);
  // The model is read a second time only if it takes noise to pass.
  if (!llvm::errorToBool(verdict(*own, remarks)))
    return llvm::Error::success();
  if (llvm::Error error = oracles.qdqModel.check(workload, verdict, remarks))
    return error;
  remarks.emplace_back(
      "the outputs differ from the expected files, but by no more than a "
      "runtime may that sums the model's products in floats");
  return llvm::Error::success();
}

} // namespace hilt
