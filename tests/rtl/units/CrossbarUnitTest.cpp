#include "CrossbarUnitRtl.h"
#include "tests/rtl/units/Bench.h"

#include <gtest/gtest.h>

namespace hilt::test {
namespace {

using namespace regmap;

constexpr uint32_t NumCrossbars = 4;
constexpr uint32_t MaxSide = 128;
/// Each crossbar has a region of the scratchpad: weights, inputs, then sums.
constexpr uint32_t RegionBytes = 32768;

/// crossbar_pkg::shape_t.
struct Shape {
  uint64_t adcBits : 5 = 9;
  uint64_t adcCount : 7 = 16;
  uint64_t cellBits : 4 = 2;
  uint64_t columns : 12 = MaxSide;
  uint64_t rows : 12 = MaxSide;
  uint64_t padding : 24 = 0;
};

/// Weights, and the vectors that are multiplied by them.
struct Product {
  CrossbarJob weights;
  CrossbarJob inputs;
};

class CrossbarUnit : public testing::TestWithParam<uint32_t> {
protected:
  CrossbarUnit() : random(GetParam()) {
    rtl.crossbars_i = NumCrossbars;
    rtl.reg_i = rtl.read_grant_i = rtl.write_grant_i = 0;
    rtl.reset();
    memory.scratchpad = random.bytes(size_t{NumCrossbars} * RegionBytes);
  }

  Product makeProduct(uint32_t crossbar, uint32_t rows, uint32_t columns,
                      uint32_t vectors) {
    uint32_t base = SpmBase + crossbar * RegionBytes + random.below(8);
    return {{.source = base,
             .sourceStride = columns + random.below(3),
             .count = rows,
             .control = {.crossbar = crossbar,
                         .programming = 1,
                         .isSigned = random.oneIn(2),
                         .columns = columns}},
            {.source = base + 17'000,
             .sourceStride = rows + random.below(3),
             .destination = base + 20'000,
             .destinationStride = 4 * columns + random.below(9),
             .count = vectors,
             .control = {.crossbar = crossbar,
                         .isSigned = random.oneIn(2),
                         .doneEvent = 1}}};
  }

  std::vector<Product> makeRandomProducts() {
    std::vector<Product> products;
    for (uint32_t crossbar = 0; crossbar < NumCrossbars; ++crossbar)
      products.push_back(makeProduct(crossbar, random.between(1, MaxSide),
                                     random.between(1, MaxSide),
                                     random.between(1, 3)));
    return products;
  }

  int32_t getValue(const CrossbarJob &job, uint32_t i, uint32_t j) const {
    uint8_t byte =
        memory.scratchpad[job.source - SpmBase + i * job.sourceStride + j];
    return job.control.isSigned ? static_cast<int8_t>(byte) : byte;
  }

  int32_t multiplyExactly(const Product &product, uint32_t vector,
                          uint32_t column) const {
    int32_t sum = 0;
    for (uint32_t row = 0; row < product.weights.count; ++row)
      sum += getValue(product.inputs, vector, row) *
             getValue(product.weights, row, column);
    return sum;
  }

  /// The exact sum, less what each conversion loses by saturating.
  int32_t multiply(const Product &product, uint32_t vector,
                   uint32_t column) const {
    int32_t sum = multiplyExactly(product, vector, column);
    int32_t bias = product.weights.control.isSigned ? 128 : 0;
    for (int bit = 0; bit < 8; ++bit) {
      int32_t place =
          bit == 7 && product.inputs.control.isSigned ? -128 : 1 << bit;
      for (uint32_t slice = 0; slice < 8; slice += shape.cellBits) {
        int32_t current = 0;
        for (uint32_t row = 0; row < product.weights.count; ++row)
          if (getValue(product.inputs, vector, row) >> bit & 1)
            current +=
                (getValue(product.weights, row, column) + bias) >> slice &
                ((1 << shape.cellBits) - 1);
        sum -= std::max(current - ((1 << shape.adcBits) - 1), 0) * place
               << slice;
      }
    }
    return sum;
  }

  /// Returns the cycles taken. One request in `patience` is refused.
  template <typename Model>
  uint32_t check(const std::vector<Product> &products, Model model,
                 uint32_t patience = 3) {
    rtl.shape_i = std::bit_cast<uint64_t>(shape);
    MemoryModel expected = memory;
    uint64_t macs = 0;
    RegisterDriver driver;
    for (const Product &product : products) {
      const auto &[weights, inputs] = product;
      driver.add(weights);
      driver.add(inputs);
      macs += uint64_t{inputs.count} * weights.count * weights.control.columns;
      for (uint32_t v = 0; v < inputs.count; ++v) {
        for (uint32_t c = 0; c < weights.control.columns; ++c) {
          int32_t sum = std::invoke(model, this, product, v, c);
          expected.write(inputs.destination + v * inputs.destinationStride +
                             4 * c,
                         4, &sum);
        }
      }
    }

    uint32_t cycles = 0;
    size_t finished = 0;
    for (; (!driver.isDone() || rtl.busy_o) && cycles < 100'000; ++cycles) {
      driver.drive(rtl);
      macs -= rtl.macs_o;
      finished += std::bit_cast<Event>(rtl.done_o).id;
      Access read = toAccess(rtl.read_o);
      Access write = toAccess(rtl.write_o);
      rtl.read_grant_i = read.valid && !random.oneIn(patience);
      rtl.write_grant_i = write.valid && !random.oneIn(patience);
      if (rtl.write_grant_i)
        memory.write(write.address, write.bytes, &rtl.write_data_o);
      rtl.tick();
      if (rtl.read_grant_i)
        memory.read(read.address, read.bytes, &rtl.read_data_i);
    }
    EXPECT_TRUE(memory == expected);
    EXPECT_EQ(macs, 0U);
    EXPECT_EQ(finished, products.size());
    return cycles;
  }

  uint32_t checkExact(const std::vector<Product> &products,
                      uint32_t patience = 3) {
    return check(products, &CrossbarUnit::multiplyExactly, patience);
  }
  void checkSaturating(const std::vector<Product> &products) {
    check(products, &CrossbarUnit::multiply);
  }

  Random random;
  Clocked<CrossbarUnitRtl> rtl;
  MemoryModel memory;
  Shape shape;
};

INSTANTIATE_TEST_SUITE_P(Seeds, CrossbarUnit, testing::Range(0U, 8U));

TEST_P(CrossbarUnit, ProductsAreExactWithEnoughAdcBits) {
  shape.cellBits = 1 << GetParam() % 4;
  shape.adcBits = llvm::Log2_32_Ceil(MaxSide * ((1 << shape.cellBits) - 1) + 1);
  shape.adcCount = random.between(1, 16);
  checkExact(makeRandomProducts());
  // Smaller weights must not feel those that they replace.
  checkExact(makeRandomProducts());
}

TEST_P(CrossbarUnit, ExtremeValuesAreExact) {
  std::ranges::fill(memory.scratchpad,
                    std::array<uint8_t, 3>{0x80, 0xff, 0x7f}[GetParam() % 3]);
  checkExact({makeProduct(1, MaxSide, MaxSide, 1)});
}

TEST_P(CrossbarUnit, AdcsWithTooFewBitsSaturate) {
  shape.cellBits = 1 << GetParam() % 4;
  shape.adcBits = 4;
  checkSaturating(makeRandomProducts());
}

TEST_P(CrossbarUnit, FourCrossbarsEachTakeAtMost128CyclesAVector) {
  auto measure = [&](uint32_t vectors) {
    std::vector<Product> products;
    for (uint32_t crossbar = 0; crossbar < NumCrossbars; ++crossbar)
      products.push_back(makeProduct(crossbar, MaxSide, MaxSide, vectors));
    return checkExact(products, UINT32_MAX);
  };
  EXPECT_LE(measure(3) - measure(1), 2 * 128U);
}

} // namespace
} // namespace hilt::test
