// Parses and verifies a stencil program, and reads back both printed forms.

#include "compiler/Dialect/Stencil/IR/Stencil.h"
#include "compiler/Driver/SourceText.h"
#include "tests/parsers/Fuzzer.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace hilt::test;

static std::string print(ModuleOp module, bool isGeneric) {
  std::string text;
  llvm::raw_string_ostream os(text);
  module.print(os, OpPrintingFlags().printGenericOpForm(isGeneric));
  return text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string text =
      hilt::normalizeSource(llvm::toStringRef({data, size}));
  if (isRefusal(hilt::checkSource(text, "input", /*maxNesting=*/50,
                                  /*maxBytes=*/1 << 16),
                "input:"))
    return 0;

  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<func::FuncDialect, hilt::stencil::StencilDialect>();
  std::string errors;
  const ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error)
      errors += diagnostic.str() + "\n";
  });

  const auto module = parseSourceString<ModuleOp>(text, &context);
  if (!module) {
    require(!errors.empty(), "an error for a program that is refused");
    return 0;
  }
  const std::string custom = print(*module, /*isGeneric=*/false);
  for (const std::string &form : {custom, print(*module, /*isGeneric=*/true)}) {
    const auto again = parseSourceString<ModuleOp>(form, &context);
    require(again && print(*again, /*isGeneric=*/false) == custom,
            "the same program from:\n" + form + errors);
  }
  return 0;
}
