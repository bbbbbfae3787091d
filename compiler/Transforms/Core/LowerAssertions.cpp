#include "compiler/Transforms/Diagnostics.h"
#include "compiler/Transforms/Passes.h"
#include "compiler/Transforms/Symbols.h"
#include "compiler/runtime/HaltCode.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_LOWERASSERTIONSPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

///   before: cf.assert %ok, "message"
///   after:  scf.if %ok {} else { func.call @hilt_halt(%code) }
void lowerAssertion(cf::AssertOp assertion, func::FuncOp halt, uint32_t code) {
  ImplicitLocOpBuilder builder(assertion.getLoc(), assertion);
  auto branch =
      scf::IfOp::create(builder, assertion.getArg(), /*withElseRegion=*/true);
  builder.setInsertionPointToStart(branch.elseBlock());
  func::CallOp::create(
      builder, halt,
      arith::ConstantIntOp::create(builder, code, 32).getResult());
  assertion.erase();
}

struct LowerAssertionsPass final
    : impl::LowerAssertionsPassBase<LowerAssertionsPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<cf::AssertOp> assertions;
    module.walk(
        [&](cf::AssertOp assertion) { assertions.push_back(assertion); });
    if (assertions.empty())
      return markAllAnalysesPreserved();

    auto builder = OpBuilder::atBlockBegin(module.getBody());
    auto halt =
        func::FuncOp::create(builder, module.getLoc(), HaltSymbol,
                             builder.getFunctionType(builder.getI32Type(), {}));
    halt.setPrivate();
    SmallVector<Attribute> messages;
    for (cf::AssertOp assertion : assertions) {
      const uint32_t code = runtime::HaltFirstAssertion + messages.size();
      messages.push_back(builder.getStringAttr(formatAt(
          assertion.getLoc(), "assertion failed: " + assertion.getMsg())));
      lowerAssertion(assertion, halt, code);
    }
    module->setDiscardableAttr(AssertionsAttrName,
                               builder.getArrayAttr(messages));
  }
};

} // namespace
} // namespace hilt
