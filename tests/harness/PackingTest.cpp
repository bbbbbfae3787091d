#include "compiler/Support/Packing.h"
#include "harness/tensors/Elements.h"
#include "harness/tensors/Entries.h"
#include "tests/harness/Tensors.h"
#include "tests/support/Helpers.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using enum SparseLevel::Kind;
using testing::HasSubstr;
using Fields = std::vector<std::vector<uint64_t>>;

Tensor makeMatrix() {
  return toSparse(makeTensor<int8_t>({ElementType::I8, {4, 4}}, {1, 0, 0, 2, //
                                                                 0, 0, 0, 0, //
                                                                 0, 0, 0, 0, //
                                                                 3, 4, 0, 0}));
}

SparseFormat getCsr() { return {{{Dense, 0}, {Compressed, 1}}}; }

SparseFormat getCoo(bool isInterleaved) {
  return {
      {{.kind = Compressed, .dimension = 0, .isUnique = false},
       {.kind = Singleton, .dimension = 1, .isInterleaved = isInterleaved}}};
}

SparseFormat getBsr(int64_t size) {
  return {{{.kind = Dense, .dimension = 0, .divisor = size},
           {.kind = Compressed, .dimension = 1, .divisor = size},
           {.kind = Dense, .dimension = 0, .modulus = size},
           {.kind = Dense, .dimension = 1, .modulus = size}}};
}

/// The arrays of the matrix, from which it must come back.
Fields getFields(const SparseFormat &format) {
  const PackedTensor packed = unwrap(pack(makeMatrix(), format));
  EXPECT_EQ(toDense(unwrap(unpack(packed.fields, packed.type))),
            toDense(makeMatrix()));
  Fields fields;
  for (const Tensor &field : packed.fields) {
    fields.emplace_back();
    for (int64_t i = 0; i < field.getNumValues(); ++i)
      fields.back().push_back(getBits(field, i));
  }
  return fields;
}

TEST(Packing, GivesTheArraysOfEachFormat) {
  EXPECT_EQ(getFields(getCsr()),
            (Fields{{0, 2, 2, 2, 4}, {0, 3, 0, 1}, {1, 2, 3, 4}}));
  EXPECT_EQ(getFields({{{Dense, 1}, {Compressed, 0}}}),
            (Fields{{0, 2, 3, 3, 4}, {0, 3, 3, 0}, {1, 3, 4, 2}}));
  EXPECT_EQ(getFields({{{Compressed, 0}, {Compressed, 1}}}),
            (Fields{{0, 2}, {0, 3}, {0, 2, 4}, {0, 3, 0, 1}, {1, 2, 3, 4}}));
  EXPECT_EQ(getFields({{{Dense, 0}, {LooseCompressed, 1}}}),
            (Fields{{0, 2, 2, 2, 2, 2, 2, 4, 4}, {0, 3, 0, 1}, {1, 2, 3, 4}}));
  EXPECT_EQ(getFields(getCoo(false)),
            (Fields{{0, 4}, {0, 0, 3, 3}, {0, 3, 0, 1}, {1, 2, 3, 4}}));
  EXPECT_EQ(getFields(getCoo(true)),
            (Fields{{0, 4}, {0, 0, 0, 3, 3, 0, 3, 1}, {1, 2, 3, 4}}));
  EXPECT_EQ(
      getFields(getBsr(2)),
      (Fields{{0, 2, 3}, {0, 1, 0}, {1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 3, 4}}));
}

TEST(Packing, BlocksMayReachBeyondTheEdge) {
  const Fields fields = getFields(getBsr(3));
  EXPECT_EQ(fields[0], (std::vector<uint64_t>{0, 2, 3}));
  EXPECT_EQ(fields[2].size(), 3 * 9);
}

TEST(Packing, RefusesWhatAFormatCannotHold) {
  Tensor matrix = makeMatrix();
  EXPECT_THAT(getOutcome(giveFormat(matrix, getBsr(3))),
              HasSubstr("blocks of 3 do not divide the size 4"));
  EXPECT_THAT(
      getOutcome(pack(makeMatrix(), {{{Compressed, 0}, {Singleton, 1}}})),
      HasSubstr("two entries share a coordinate"));

  auto packRow = [](int64_t size, unsigned positionBits,
                    unsigned coordinateBits) {
    const Tensor row = toSparse(
        makeTensor({ElementType::I8, {size}}, std::vector<int8_t>(size, 1)));
    return getOutcome(
        pack(row, {{{Compressed, 0}}, positionBits, coordinateBits}));
  };
  EXPECT_EQ(packRow(255, 8, 8), "pass");
  EXPECT_EQ(packRow(256, 16, 8), "pass");
  EXPECT_THAT(packRow(256, 8, 8), HasSubstr("256 positions, which 8 bits"));
  EXPECT_THAT(packRow(257, 16, 8), HasSubstr("257 coordinates, which 8 bits"));
  EXPECT_THAT(getOutcome(pack(Tensor::getSparse(ElementType::I8, {1 << 30, 1}),
                              getCsr())),
              HasSubstr("and the limit is"));
}

TEST(Packing, BrokenArraysAreAMismatch) {
  auto unpackWith = [](unsigned field, int64_t index, uint64_t word) {
    PackedTensor packed = unwrap(pack(makeMatrix(), getCsr()));
    setBits(packed.fields[field], index, word);
    return getOutcome(unpack(packed.fields, packed.type));
  };
  EXPECT_EQ(unpackWith(0, 4, 5),
            "mismatch: level 1 has 4 coordinates, but a range from 2 to 5");
  EXPECT_THAT(unpackWith(0, 2, 1), HasSubstr("a range from 2 to 1"));
  EXPECT_THAT(unpackWith(1, 1, 4), HasSubstr("coordinate 4 of level 1 is out"));
  EXPECT_THAT(unpackWith(1, 2, 2), HasSubstr("out of order at position 3"));
  EXPECT_THAT(unpackWith(1, 3, 0), HasSubstr("holds the entry [3, 0] twice"));
}

} // namespace
} // namespace hilt::test
