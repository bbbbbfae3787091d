#include "compiler/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/IR/AttrTypeSubElements.h"

using namespace mlir;

namespace hilt {

#define GEN_PASS_DEF_DROPFASTMATHPASS
#include "compiler/Transforms/Passes.h.inc"

namespace {

/// Gives the attribute of its kind in which no flag is set.
template <typename FlagsAttr>
Attribute clearFlags(FlagsAttr flags) {
  return FlagsAttr::get(flags.getContext(), {});
}

struct DropFastMathPass final : impl::DropFastMathPassBase<DropFastMathPass> {
  void runOnOperation() override {
    AttrTypeReplacer replacer;
    replacer.addReplacement(clearFlags<arith::FastMathFlagsAttr>);
    replacer.addReplacement(clearFlags<LLVM::FastmathFlagsAttr>);
    replacer.recursivelyReplaceElementsIn(getOperation());
  }
};

} // namespace
} // namespace hilt
