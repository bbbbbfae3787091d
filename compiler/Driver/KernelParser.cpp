#include "compiler/Driver/KernelParser.h"

#include "compiler/Driver/EntryChoice.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/ScopeExit.h"

using namespace mlir;

namespace hilt {

/// The ops that the parser builds for the body of a named op have no place, so
/// they get that of the named op before the verifier can speak of them.
static void inheritLocations(ModuleOp module) {
  module.getBodyRegion().walk<WalkOrder::PreOrder>([](Operation *op) {
    if (isa<UnknownLoc>(op->getLoc()))
      op->setLoc(op->getParentOp()->getLoc());
  });
}

/// xDSL's generic form of a linalg.matmul lacks the casts from its inputs' type
/// to its result's. The name says what the op computes, so the body is built
/// anew, as it is for the custom form.
///   before: %p = muli %a, %b : i8;  "arith.addi"(%p, %c) : (i8, i32) -> i8
///   after:  extsi %a; extsi %b; muli : i32; addi : i32
static void restoreCasts(linalg::MatmulOp op) {
  constexpr unsigned NumOperands = 3;
  if (op->getNumRegions() != 1 || !op->getRegion(0).hasOneBlock())
    return;
  Block &body = op->getRegion(0).front();
  auto mixesTypes = [](Operation &step) {
    return isa<arith::AddIOp, arith::AddFOp>(step) &&
           !llvm::all_equal(step.getOperandTypes());
  };
  if (body.getNumArguments() != NumOperands ||
      llvm::none_of(body, mixesTypes) ||
      !llvm::all_of(body.getArgumentTypes(), std::mem_fn(&Type::isIntOrFloat)))
    return;
  body.clear();
  auto builder = ImplicitLocOpBuilder::atBlockEnd(op.getLoc(), &body);
  linalg::MatmulOp::regionBuilder(builder, body,
                                  op->getAttrDictionary().getValue(),
                                  [&] { return emitError(op.getLoc()); });
}

/// Unknown ops are let through, since they may lie where the entry never goes.
static OwningOpRef<ModuleOp> parseFile(MLIRContext &context, StringRef text,
                                       StringRef fileName) {
  const llvm::scope_exit restore(
      [&, allowed = context.allowsUnregisteredDialects()] {
        context.allowUnregisteredDialects(allowed);
      });
  context.allowUnregisteredDialects();
  const ParserConfig config(&context, /*verifyAfterParse=*/false);
  OwningOpRef<ModuleOp> file =
      parseSourceString<ModuleOp>(text, config, fileName);
  if (!file)
    return nullptr;
  inheritLocations(*file);
  file->walk(restoreCasts);
  if (failed(verify(*file)))
    return nullptr;
  return file;
}

/// Erases the symbols and nested modules that `entry` does not reach, such as a
/// `main` that prints. Upstream's --symbol-dce would keep the public ones, and
/// gives up on unknown ops.
static void eraseUnreached(ModuleOp module, func::FuncOp entry) {
  const SymbolTable symbols(module);
  llvm::SetVector<Operation *> reached;
  for (Operation &op : module.getOps())
    if (&op == entry || !isa<SymbolOpInterface, ModuleOp>(op))
      reached.insert(&op);
  for (size_t next = 0; next < reached.size(); ++next)
    if (auto uses = SymbolTable::getSymbolUses(reached[next]))
      for (const SymbolTable::SymbolUse &use : *uses)
        if (Operation *symbol =
                symbols.lookup(use.getSymbolRef().getRootReference()))
          reached.insert(symbol);
  for (Operation &op : llvm::make_early_inc_range(module.getOps()))
    if (!reached.contains(&op))
      op.erase();
}

/// The parser's own message for a generic op of an unknown dialect names no op.
static LogicalResult checkOpsAreKnown(ModuleOp module) {
  return failure(
      module
          .walk<WalkOrder::PreOrder>([](Operation *op) -> WalkResult {
            if (op->isRegistered())
              return success();
            return emitError(op->getLoc())
                   << "unknown op '" << op->getName() << "'";
          })
          .wasInterrupted());
}

FailureOr<ParsedKernel> parseKernel(MLIRContext &context, StringRef text,
                                    StringRef fileName, StringRef entryName) {
  OwningOpRef<ModuleOp> file = parseFile(context, text, fileName);
  if (!file)
    return failure();
  // Functions of another dialect are better named than missed.
  if (!file->walk([](func::FuncOp) { return WalkResult::interrupt(); })
           .wasInterrupted() &&
      failed(checkOpsAreKnown(*file)))
    return failure();
  FailureOr<EntryChoice> choice = chooseEntry(*file, entryName);
  if (failed(choice))
    return failure();

  // Nothing in a module can refer to a symbol outside it.
  auto module = choice->function->getParentOfType<ModuleOp>();
  if (module != *file) {
    module->remove();
    file = OwningOpRef(module);
  }
  eraseUnreached(module, choice->function);
  if (failed(checkOpsAreKnown(module)))
    return failure();
  return ParsedKernel{std::move(file), choice->function,
                      std::move(choice->name)};
}

} // namespace hilt
