#include "compiler/CodeGen/SharedCode.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

#include <gtest/gtest.h>

using namespace llvm;

namespace hilt {
namespace {

/// How one function differs from the others.
struct Variant {
  int addend = 1;
  int factor = 3;
  StringRef flags = "nsw";
  StringRef callee = "use";
};

class SharedCode : public testing::Test {
protected:
  /// Defines @first and @second, and lets them share code.
  void share(Variant first, Variant second, uint64_t codeBytes = 0) {
    std::string text = "declare void @use(i32)\ndeclare void @other(i32)\n";
    for (auto [name, variant] : {std::pair("first", first), {"second", second}})
      text += formatv(R"(define void @{0}(i32 %x) {{
                           %a = add {1} i32 %x, {2}
                           %b = mul i32 %a, {3}
                           %c = xor i32 %b, {2}
                           call void @{4}(i32 %c)
                           ret void
                         })",
                      name, variant.flags, variant.addend, variant.factor,
                      variant.callee);
    SMDiagnostic error;
    module = parseAssemblyString(text, error, context);
    ASSERT_TRUE(module) << error.getMessage().str();
    shareSimilarCode(*module, codeBytes);
    ASSERT_FALSE(verifyModule(*module, &errs()));
  }

  Function *getShared() { return module->getFunction("first.shared"); }

  int64_t getPassedConstant(StringRef caller) {
    auto &call = cast<CallInst>(*inst_begin(module->getFunction(caller)));
    return cast<ConstantInt>(call.getArgOperand(1))->getSExtValue();
  }

  LLVMContext context;
  std::unique_ptr<Module> module;
};

TEST_F(SharedCode, OperandsThatDifferAlikeBecomeOneParameter) {
  share({.addend = 5}, {.addend = 7});
  ASSERT_TRUE(getShared());
  EXPECT_EQ(getShared()->arg_size(), 2U);
  EXPECT_EQ(getPassedConstant("first"), 5);
  EXPECT_EQ(getPassedConstant("second"), 7);
}

TEST_F(SharedCode, KeepsOnlyTheFlagsThatAllFunctionsHave) {
  share({.flags = "nuw nsw"}, {.flags = "nuw"});
  ASSERT_TRUE(getShared());
  EXPECT_TRUE(inst_begin(getShared())->hasNoUnsignedWrap());
  EXPECT_FALSE(inst_begin(getShared())->hasNoSignedWrap());
}

TEST_F(SharedCode, MakesNoCallIndirect) {
  share({.callee = "use"}, {.callee = "other"});
  EXPECT_FALSE(getShared());
}

TEST_F(SharedCode, DeclinesIfPassingTheConstantsSavesTooLittle) {
  share({.addend = 5, .factor = 9}, {.addend = 7, .factor = 11});
  EXPECT_FALSE(getShared());
}

TEST_F(SharedCode, LeavesAProgramThatFits) {
  share({.addend = 5}, {.addend = 7}, /*codeBytes=*/1024);
  EXPECT_FALSE(getShared());
}

} // namespace
} // namespace hilt
