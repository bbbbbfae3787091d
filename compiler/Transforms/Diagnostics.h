// How passes speak to the user, and how the driver listens.
#pragma once

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Error.h"

#include <set>
#include <string>
#include <vector>

namespace hilt {

/// An error that is the fault of the parameters, not of the kernel. It ends the
/// compilation as Status::Infeasible; any other error, as Status::Invalid.
mlir::InFlightDiagnostic emitInfeasible(mlir::Location loc);

/// Records why an offload pass leaves `op` alone; the last reason wins. If no
/// other pass takes the op, --report-core-ops gives the reason in its remark,
/// after "runs on the control core: ".
void declineOffload(mlir::Operation *op, const llvm::Twine &reason);
inline constexpr llvm::StringLiteral DeclinedAttrName = "hilt.declined";

/// "file:line:column: text", or just the text if `loc` names no place.
std::string formatAt(mlir::Location loc, const llvm::Twine &text);

/// Takes a context's diagnostics for as long as it lives.
class DiagnosticCollector {
public:
  explicit DiagnosticCollector(mlir::MLIRContext &context);

  /// The first error, with its notes. Call it after something has failed.
  llvm::Error takeError();
  /// Remarks and warnings, each once.
  std::vector<std::string> takeRemarks() { return remarks.takeVector(); }

private:
  void record(mlir::Diagnostic &diagnostic);

  std::string error;
  bool infeasible = false;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      remarks;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace hilt
