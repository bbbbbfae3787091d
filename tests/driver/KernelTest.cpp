#include "compiler/Driver/Kernel.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

std::string getParseOutcome(llvm::StringRef text, llvm::StringRef entry = "") {
  return getOutcome(Kernel::parse(text, "k.mlir", entry));
}

std::vector<std::string> getArguments(llvm::StringRef text,
                                      llvm::StringRef entry = "") {
  const Kernel kernel = unwrap(Kernel::parse(text, "k.mlir", entry));
  std::vector<std::string> types;
  for (const TensorType &type : kernel.getArgumentTypes())
    types.push_back(toString(type));
  return types;
}

std::string repeat(llvm::StringRef text, unsigned count) {
  return llvm::join(std::vector(count, text), "");
}

TEST(Kernel, GivesTheTypesOfItsArguments) {
  EXPECT_THAT(getArguments(R"(
    func.func @f(%a: tensor<?x3xi1>, %b: memref<2xindex>, %c: f64,
                 %d: !stencil.field<[-1,4]xf32>, %e: !stencil.field<?xf32>) {
      %cast = stencil.cast %e : !stencil.field<?xf32> -> !stencil.field<[0,7]xf32>
      return
    })"),
              ElementsAre("?x3xi1", "2xi64", "f64", "5xf32", "7xf32"));
}

TEST(Kernel, ReadsTheGenericFormInAModule) {
  EXPECT_THAT(getArguments(R"("builtin.module"() ({
    "func.func"() <{sym_name = "f", function_type = (i8) -> ()}> ({
    ^bb0(%x: i8):
      "func.return"() : () -> ()
    }) : () -> ()
  }) : () -> ())"),
              ElementsAre("i8"));
}

TEST(Kernel, IgnoresLineEndsAndAByteOrderMark) {
  EXPECT_EQ(unwrap(Kernel::parse("\xEF\xBB\xBF"
                                 "func.func @f() {\r\n return\r\n}\r\n",
                                 "k.mlir"))
                .getText(),
            "func.func @f() {\n return\n}\n");
}

TEST(Kernel, TheEntryIsTheFunctionThatNothingCalls) {
  EXPECT_THAT(getArguments(R"(
    func.func @helper() { return }
    func.func private @entry(%x: i16) { call @helper() : () -> () return })"),
              ElementsAre("i16"));
}

TEST(Kernel, OrElseThePublicOne) {
  EXPECT_THAT(getArguments(R"(
    func.func private @unused() { return }
    func.func @entry(%x: i16) { return })"),
              ElementsAre("i16"));
}

TEST(Kernel, ListsTheCandidatesForTheEntry) {
  EXPECT_THAT(
      getParseOutcome("func.func @a() { return }\nfunc.func @b() { return }"),
      StartsWith("invalid: k.mlir:1:1: cannot tell which function is the "
                 "entry: @a, @b"));
  EXPECT_EQ(getParseOutcome("// nothing"),
            "invalid: k.mlir: the kernel has no 'func.func' with a body");
}

TEST(Kernel, ANamedEntryNeedsOnlyWhatItReaches) {
  constexpr llvm::StringLiteral Text = R"(
    func.func private @print()
    func.func private @work(%x: i8) { return }
    func.func private @other() { "foo.bar"() : () -> () return }
    func.func @main(%x: i8) {
      call @work(%x) : (i8) -> ()
      call @print() : () -> ()
      return
    })";
  EXPECT_THAT(getArguments(Text, "work"), ElementsAre("i8"));
  EXPECT_THAT(getParseOutcome(Text), HasSubstr("@print is declared but not"));
  EXPECT_THAT(getParseOutcome(Text, "other"), HasSubstr("unknown op"));
  EXPECT_THAT(getParseOutcome(Text, "wrok"),
              HasSubstr("is called 'wrok'; did you mean 'work'?"));
}

TEST(Kernel, NamingTheImpliedEntryChoosesNothing) {
  auto choose = [](llvm::StringRef entry) {
    return unwrap(Kernel::parse("func.func @a() { return } "
                                "func.func private @b() { return }",
                                "k.mlir", entry))
        .getChosenEntry();
  };
  EXPECT_EQ(choose("a"), "");
  EXPECT_EQ(choose("b"), "b");
}

TEST(Kernel, FindsTheEntryInNestedModules) {
  const std::string a = "module @a { func.func @f(%x: i8) { return } }";
  const std::string b = "module @b { module { func.func @f(%x: i16) { return } "
                        "func.func @g(%x: i32) { return } } }";
  EXPECT_THAT(getArguments("module { " + a + " }"), ElementsAre("i8"));
  EXPECT_THAT(getArguments(a + b, "b::f"), ElementsAre("i16"));
  EXPECT_THAT(getArguments(a + b, "g"), ElementsAre("i32"));
  EXPECT_THAT(getParseOutcome(a + b),
              HasSubstr(": @a::f, @b::f, @b::g; choose"));
  EXPECT_THAT(getParseOutcome(a + b, "f"), HasSubstr(": @a::f, @b::f; choose"));
  EXPECT_THAT(
      getParseOutcome(repeat("module { func.func @f() { return } }", 2), "f"),
      HasSubstr("give their modules names"));
}

TEST(Kernel, GivesThePlaceOfASyntaxErrorOrAnUnknownOp) {
  EXPECT_THAT(getParseOutcome("func.func @f() {\n  return %x\n}"),
              StartsWith("invalid: k.mlir:2:"));
  EXPECT_THAT(
      getParseOutcome("func.func @f() {\n  arith.frob\n}"),
      StartsWith("invalid: k.mlir:2:3: custom op 'arith.frob' is unknown"));
}

TEST(Kernel, BlamesANamedOpForAFaultInItsBody) {
  EXPECT_THAT(getParseOutcome(R"(func.func @f(%x: memref<8xui8>) {
  linalg.add ins(%x, %x : memref<8xui8>, memref<8xui8>) outs(%x : memref<8xui8>)
  return
})"),
              StartsWith("invalid: k.mlir:2:3: 'arith.addi' op operand #0 must "
                         "be signless"));
}

TEST(Kernel, NamesItsFileIfAFaultyOpComesFromAnother) {
  EXPECT_THAT(getParseOutcome(R"(func.func @f(%x: ui8) {
  %y = arith.addi %x, %x : ui8 loc("net.py":7:1)
  return
})"),
              StartsWith("invalid: k.mlir: net.py:7:1: 'arith.addi' op"));
}

TEST(Kernel, RefusesTypesThatTheHostCannotPass) {
  for (const auto &[type, cause] :
       std::initializer_list<std::pair<std::string, std::string>>{
           {"tensor<4xf16>", "expected elements of"},
           {"tensor<*xf32>", "a ranked tensor"},
           {"!llvm.ptr", "timer"},
           {"tensor<4000000000x4000000000x4000000000xf32>",
            "exceeds the 1073741824 bytes"},
           {"tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i floordiv 4 "
            ": "
            "dense, i mod 4 : structured[2, 4])}>>",
            "the host packs only"}}) {
    const std::string outcome =
        getParseOutcome("func.func @f(%x: " + type + ") { return }");
    EXPECT_THAT(outcome,
                StartsWith("invalid: k.mlir:1:14: argument 0 has type"));
    EXPECT_THAT(outcome, HasSubstr(cause));
  }
}

TEST(Kernel, RefusesOnlyTheUndefinedSymbolsThatItUses) {
  const std::string declaration = "func.func private @timer()\n";
  EXPECT_EQ(getParseOutcome(declaration + "func.func @f() { return }"), "pass");
  EXPECT_EQ(
      getParseOutcome(declaration +
                      "func.func @f() { call @timer() : () -> () return }"),
      "invalid: k.mlir:2:18: @timer is declared but not defined");
}

TEST(Kernel, RefusesTheRuntimesNames) {
  EXPECT_EQ(
      getParseOutcome(
          "func.func private @hilt_halt()\n"
          "func.func @hilt_demo() { call @hilt_halt() : () -> () return }"),
      "invalid: k.mlir:1:1: names that begin with 'hilt_' are reserved");
}

TEST(Kernel, RefusesAnArrayOfIndices) {
  EXPECT_EQ(getParseOutcome("#a = array<index: 1>"),
            "invalid: k.mlir:1:12: an array cannot hold index; write "
            "array<i64: ...>");
  EXPECT_THAT(getParseOutcome("!i = index\n!j = !i\n#a = array < // c\n!j>"),
              HasSubstr("k.mlir:4:1: an array cannot hold index"));
  EXPECT_EQ(getParseOutcome("func.func @f(%m: memref<index>) attributes "
                            "{a = array<i64: 1>} { return }"),
            "pass");
}

TEST(Kernel, RefusesDeepNestingAndBinaryData) {
  EXPECT_EQ(getParseOutcome("\n#a = " + repeat("[", 100000)),
            "invalid: k.mlir:2:206: brackets nest more than 200 deep");
  EXPECT_THAT(getParseOutcome("!t = " + repeat("tuple<() -> i1, ", 100000)),
              HasSubstr("brackets nest"));
  EXPECT_THAT(
      getParseOutcome("#m = affine_map<(i) -> (" + repeat("-", 100000) + "i)>"),
      HasSubstr("an expression has more than 200 operators"));
  EXPECT_THAT(getParseOutcome("!t = tensor<" + repeat("1x", 100000) + "f32>"),
              HasSubstr("a type has more than 200 dimensions"));
  EXPECT_THAT(getParseOutcome(llvm::StringRef("f\0u\0", 4)),
              HasSubstr("NUL byte"));
  EXPECT_THAT(getParseOutcome("ML\xEFR"), HasSubstr("bytecode"));
}

TEST(Kernel, BracketsInCommentsAndStringsDoNotNest) {
  const std::string brackets = repeat("(", 1000);
  EXPECT_EQ(getParseOutcome("// " + brackets +
                            "\nfunc.func @f() attributes {a = \"\\\"" +
                            brackets + "\"} { return }"),
            "pass");
}

} // namespace
} // namespace hilt::test
