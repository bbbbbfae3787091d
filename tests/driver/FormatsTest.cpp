// The formats of sparse arguments: declared, chosen by parameters, and loaded.
#include "compiler/Driver/Formats.h"
#include "compiler/Driver/Compiler.h"
#include "compiler/Support/Packing.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr llvm::StringLiteral Csr =
    "map = (i, j) -> (i : dense, j : compressed)";

llvm::Expected<Kernel> parseKernelOf(llvm::StringRef shape,
                                     llvm::StringRef encoding) {
  return Kernel::parse(("func.func @f(%a: tensor<" + shape +
                        "xi8, #sparse_tensor.encoding<{" + encoding +
                        "}>>) { return }")
                           .str(),
                       "k.mlir");
}

SparseFormat getFormatOf(llvm::StringRef encoding) {
  return *unwrap(parseKernelOf("?x?", encoding)).getArgumentTypes()[0].format;
}

Config getPim(llvm::ArrayRef<Setting> settings = {}) {
  return unwrap(Config::create(unwrap(Target::load("pim")), settings));
}

/// A 4x300 matrix in CSR, with an entry at each of `columns` of its first row.
Tensor getRow(llvm::ArrayRef<int32_t> columns) {
  Tensor matrix = Tensor::getSparse(ElementType::I8, {4, 300});
  for (const int32_t column : columns)
    matrix.addEntry({0, column}, uint8_t{1});
  EXPECT_EQ(getOutcome(giveFormat(matrix, getFormatOf(Csr))), "pass");
  return matrix;
}

SparseFormat getStoredFormat(llvm::ArrayRef<Setting> settings) {
  return *unwrap(getStoredTypes(getRow({7}), getPim(settings)))[0].format;
}

TEST(Formats, AnEncodingThatTheHostCannotPackIsRefused) {
  EXPECT_THAT(getOutcome(parseKernelOf(
                  "4x4x4", "map = (i, j, k) -> (i : compressed(nonunique), "
                           "j : singleton, k : compressed)")),
              HasSubstr("above other levels must be 'singleton(soa)'"));
  EXPECT_THAT(getOutcome(parseKernelOf(
                  "4x4", "map = (i, j) -> (i : compressed, j : dense), "
                         "explicitVal = 1 : i8")),
              HasSubstr("so it can have no explicitVal"));
  EXPECT_THAT(getOutcome(parseKernelOf("4x3000000000", Csr)),
              HasSubstr("a size exceeds"));
}

TEST(Formats, ParametersChooseTheLevelsAndTheWidths) {
  EXPECT_EQ(getStoredFormat({}), getFormatOf(Csr));
  EXPECT_EQ(getStoredFormat({{"sw.format", "dcsc"}}),
            getFormatOf("map = (i, j) -> (j : compressed, i : compressed)"));
  EXPECT_EQ(getStoredFormat({{"sw.format", "bsr"}, {"sw.block_size", "4"}}),
            getFormatOf("map = (i, j) -> (i floordiv 4 : dense, j floordiv 4 "
                        ": compressed, i mod 4 : dense, j mod 4 : dense)"));
  EXPECT_EQ(getStoredFormat({{"sw.index_width", "16"}}),
            getFormatOf((Csr + ", posWidth = 16, crdWidth = 16").str()));
}

TEST(Formats, AWidthThatCannotHoldTheInputIsInfeasible) {
  auto store = [](const char *bits) {
    return getOutcome(
        getStoredTypes(getRow({299}), getPim({{"sw.index_width", bits}})));
  };
  EXPECT_THAT(store("8"),
              StartsWith("infeasible: argument 0 does not fit the format"));
  EXPECT_EQ(store("12"), "infeasible: sw.index_width is 12, but an index has "
                         "8, 16, 32 or 64 bits");
}

TEST(Formats, AProgramTakesOnlyInputsAsFullAsItWasCompiledFor) {
  const Program program = unwrap(
      compile(unwrap(parseKernelOf("4x300", Csr)), getRow({7}).type, getPim()));
  EXPECT_EQ(getOutcome(program.createGlobalMemory(getRow({9}))), "pass");
  EXPECT_EQ(getOutcome(program.createGlobalMemory(getRow({7, 9}))),
            "invalid: argument 0 was compiled for other entries than its input "
            "has");
  const Tensor dense{{ElementType::I8, {4, 300}}, std::vector<uint8_t>(1200)};
  EXPECT_EQ(getOutcome(program.createGlobalMemory(dense)),
            "invalid: argument 0 is sparse, but its input is dense");
}

} // namespace
} // namespace hilt::test
