#include "compiler/Transforms/Diagnostics.h"

#include "compiler/Support/Status.h"

#include "mlir/IR/BuiltinAttributes.h"

using namespace mlir;

namespace hilt {

/// The metadata of an infeasible diagnostic.
constexpr StringLiteral InfeasibleTag = "hilt.infeasible";
/// A diagnostic may quote an op or a type of any size.
constexpr size_t MaxMessageLength = 1000;

InFlightDiagnostic emitInfeasible(Location loc) {
  InFlightDiagnostic diagnostic = emitError(loc);
  diagnostic.getUnderlyingDiagnostic()->getMetadata().emplace_back(
      InfeasibleTag);
  return diagnostic;
}

void declineOffload(Operation *op, const Twine &reason) {
  op->setDiscardableAttr(DeclinedAttrName,
                         StringAttr::get(op->getContext(), reason));
}

std::string formatAt(Location loc, const Twine &text) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place)
    return text.str();
  if (place.getLine() == 0) {
    // In a file without lines, such as an ONNX model, a name is the place.
    std::string prefix = place.getFilename().str() + ": ";
    if (auto name = loc->findInstanceOf<NameLoc>())
      prefix += name.getName().str() + ": ";
    return prefix + text.str();
  }
  return llvm::formatv("{0}:{1}:{2}: {3}", place.getFilename().getValue(),
                       place.getLine(), place.getColumn(), text.str());
}

static std::string format(const Diagnostic &diagnostic, StringRef prefix = "") {
  // What follows this is advice on flags of mlir-opt.
  std::string text =
      StringRef(diagnostic.str()).split(". If this is intended").first.str();
  if (text.size() > MaxMessageLength)
    text.replace(MaxMessageLength, std::string::npos, "...");
  return formatAt(diagnostic.getLocation(), prefix + text);
}

static bool isInfeasibleTag(const DiagnosticArgument &argument) {
  return argument.getKind() ==
             DiagnosticArgument::DiagnosticArgumentKind::String &&
         argument.getAsString() == InfeasibleTag;
}

DiagnosticCollector::DiagnosticCollector(MLIRContext &context)
    : handler(&context, [this](Diagnostic &diagnostic) {
        record(diagnostic);
        return success();
      }) {
  context.printOpOnDiagnostic(false);
}

void DiagnosticCollector::record(Diagnostic &diagnostic) {
  if (diagnostic.getSeverity() != DiagnosticSeverity::Error) {
    remarks.insert(format(diagnostic));
    return;
  }
  if (!error.empty())
    return;
  error = format(diagnostic);
  for (const Diagnostic &note : diagnostic.getNotes())
    error += "\n" + format(note, "note: ");
  infeasible = llvm::any_of(diagnostic.getMetadata(), isInfeasibleTag);
}

llvm::Error DiagnosticCollector::takeError() {
  if (error.empty())
    return fail(Status::Error, "a compiler pass failed and gave no reason");
  return fail(infeasible ? Status::Infeasible : Status::Invalid, "{0}",
              std::exchange(error, {}));
}

} // namespace hilt
