// Runs single passes, hilt's and upstream's, on MLIR files.

#include "compiler/Driver/Registry.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/CommandLine.h"

int main(int argc, char **argv) {
  llvm::cl::AddExtraVersionPrinter(
      [](llvm::raw_ostream &os) { os << "hilt-opt " HILT_VERSION "\n"; });
  mlir::DialectRegistry registry;
  hilt::registerDialects(registry);
  hilt::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(
      argc, argv,
      "hilt's pass driver\n\nExample:\n  hilt-opt kernel.mlir --canonicalize\n",
      registry));
}
