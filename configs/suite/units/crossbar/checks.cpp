// The crossbars, against products that the core works out.
#include "../../include/Units.h"

using namespace suite;

constexpr uint32_t MaxSide = 1024, MaxVectors = 3, MaxCrossbars = 16;
/// Rows of weights overlap, so that a large matrix needs little data.
HILT_LOCAL uint8_t weights[4 * MaxSide], inputs[2 * MaxSide];
HILT_LOCAL uint32_t sums[6144];

namespace {

struct Product {
  uint32_t getWeight(uint32_t row, uint32_t column) const {
    return weights[weightOffset + 3 * row + column];
  }
  uint32_t getInput(uint32_t vector, uint32_t row) const {
    return inputs[1 + 7 * vector + row];
  }

  void program(uint32_t crossbar, uint32_t source = 0) const {
    CrossbarJob{{crossbar, 1, hasSignedWeights, 1 + crossbar, columns},
                rows,
                source ? source : getAddress(weights) + weightOffset,
                3}
        .start();
  }
  void multiply(uint32_t crossbar, uint32_t source,
                uint32_t destination) const {
    CrossbarJob{{crossbar, 0, hasSignedInputs, 1 + crossbar},
                vectors,
                source,
                7,
                destination,
                4 * columns + 4}
        .start();
  }

  /// Each ADC saturates on its own slice of the weights and bit of the inputs.
  uint32_t getSum(uint32_t vector, uint32_t column) const {
    const uint32_t cellBits = getStrap(StrapCellBits),
                   cellMask = (1 << cellBits) - 1;
    const uint32_t greatest = (1 << getStrap(StrapAdcBits)) - 1;
    auto extend = [](uint32_t byte, bool isSigned) -> uint32_t {
      return isSigned ? static_cast<int8_t>(byte) : byte;
    };
    uint32_t sum = 0;
    for (uint32_t row = 0; row < rows; ++row)
      sum += extend(getWeight(row, column), hasSignedWeights) *
             extend(getInput(vector, row), hasSignedInputs);
    for (uint32_t bit = 0; bit < 8 && rows * cellMask > greatest; ++bit)
      for (uint32_t slice = 0; slice < 8; slice += cellBits) {
        uint32_t current = 0;
        for (uint32_t row = 0; row < rows; ++row)
          current +=
              (getInput(vector, row) >> bit & 1) *
              ((getWeight(row, column) ^ hasSignedWeights << 7) >> slice &
               cellMask);
        sum -= (current - least(current, greatest)) *
                   extend(1 << bit, hasSignedInputs)
               << slice;
      }
    return sum;
  }

  uint32_t rows, columns, vectors, weightOffset;
  bool hasSignedWeights, hasSignedInputs;
};

void fillData() {
  fillPattern(getAddress(weights),
              3 * getStrap(StrapCrossbarRows) + getStrap(StrapCrossbarCols) +
                  MaxCrossbars,
              1);
  fillPattern(getAddress(inputs), getStrap(StrapCrossbarRows) + 8 * MaxVectors,
              2);
}

} // namespace

/// All crossbars at once, each with a shape of its own: a tall one, a wide one,
/// and small ones. Each is programmed twice.
HILT_CHECK_EACH(products, 4) {
  if (!isLeader())
    return;
  const uint32_t crossbars = getStrap(StrapCrossbars),
                 rows = getStrap(StrapCrossbarRows),
                 columns = getStrap(StrapCrossbarCols);
  Random random(variant);
  fillData();
  uint32_t macs = 0, programmed = 0;
  for (uint32_t round = 0; round < 2; ++round) {
    Product products[MaxCrossbars];
    uint32_t places[MaxCrossbars + 1] = {getAddress(sums)};
    for (uint32_t x = 0; x < crossbars; ++x) {
      Product &product = products[x] = {random.between(1, least(rows, 70)),
                                        random.between(1, 8),
                                        random.between(round, 2),
                                        x,
                                        variant % 2 != 0,
                                        variant / 2 != round};
      if (x == variant % crossbars && round == 0)
        product = {
            rows, 3, 1, x, product.hasSignedWeights, product.hasSignedInputs};
      else if (x == variant % crossbars)
        product = {5, columns - variant,        2,
                   x, product.hasSignedWeights, product.hasSignedInputs};
      places[x + 1] = places[x] + 4 * (product.columns + 1) * product.vectors;
      macs += product.rows * product.columns * product.vectors;
      programmed += product.rows * product.columns;
    }
    fillBlank(places[0], places[crossbars] - places[0]);
    for (uint32_t x = 0; x < crossbars; ++x) {
      products[x].program(x);
      products[x].multiply(x, getAddress(inputs) + 1, places[x]);
    }
    for (uint32_t x = 0; x < crossbars; ++x) {
      if (round == 0)
        fence(1 << (FenceCrossbar + x));
      wait(1 + x, 2);
      uint32_t place = places[x];
      for (uint32_t vector = 0; vector < products[x].vectors;
           ++vector, place += 4) {
        for (uint32_t column = 0; column < products[x].columns;
             ++column, place += 4)
          expectEqual(memoryAt<uint32_t>(place),
                      products[x].getSum(vector, column));
        expectBlank(place, 4);
      }
    }
  }
  expectCounter(CrossbarMacs, macs);
  expectCounter(CrossbarWeights, programmed);
}

/// Short jobs on all crossbars meet at the ports, fill the queues and end
/// together.
HILT_CHECK(contention) {
  constexpr uint32_t Rounds = 8;
  if (!isLeader())
    return;
  fillData();
  const uint32_t crossbars = getStrap(StrapCrossbars);
  const Product product{8,   least(getStrap(StrapCrossbarCols), 40), 2, 0, true,
                        true};
  for (uint32_t x = 0; x < crossbars; ++x)
    product.program(x);
  const uint32_t bytes = 8 * (product.columns + 1);
  for (uint32_t x = 0; x < crossbars; ++x) {
    product.multiply(x, getAddress(inputs) + 1, getAddress(sums) + x * bytes);
    for (uint32_t round = 1; round < Rounds; ++round)
      command(RegCrossbarStart, toWord(CrossbarControl{x, 0, 1, 1 + x}));
  }
  for (uint32_t x = 0; x < crossbars; ++x) {
    wait(1 + x, 1 + Rounds);
    for (uint32_t column = 0; column < product.columns; ++column)
      expectEqual(memoryAt<uint32_t>(getAddress(sums) + x * bytes + bytes / 2 +
                                     4 * column),
                  product.getSum(1, column));
  }
  expectCounter(CrossbarMacs,
                crossbars * Rounds * 2 * product.rows * product.columns);
}

/// Weights, inputs and sums as streams. A crossbar that waits holds up no
/// other.
HILT_CHECK(streams) {
  if (!isLeader())
    return;
  fillData();
  const uint32_t last = getStrap(StrapCrossbars) - 1;
  const Product product{least(getStrap(StrapCrossbarRows), 37),
                        least(getStrap(StrapCrossbarCols), 11),
                        2,
                        0,
                        true,
                        false};
  for (uint32_t s = 0; s < 3; ++s)
    open({.stream = s}, s == 1 ? 128 : 32, 0, getAddress(sums) + 128 * s);
  product.program(last, stream(0));
  product.multiply(last, stream(1), stream(2));
  auto runFirst = [&] {
    if (last == 0)
      return;
    product.program(0);
    product.multiply(0, getAddress(inputs) + 1, getAddress(sums) + 1024);
    fence(1 << FenceCrossbar);
  };
  runFirst();
  for (uint32_t row = 0; row < product.rows; ++row)
    for (uint32_t column = 0; column < product.columns; ++column)
      memoryAt<uint8_t>(stream(0)) = product.getWeight(row, column);
  for (uint32_t vector = 0; vector < product.vectors; ++vector)
    for (uint32_t row = 0; row < product.rows; ++row)
      memoryAt<uint8_t>(stream(1)) = product.getInput(vector, row);
  runFirst();
  for (uint32_t vector = 0; vector < product.vectors; ++vector)
    for (uint32_t column = 0; column < product.columns; ++column)
      expectEqual(memoryAt<uint32_t>(stream(2)),
                  product.getSum(vector, column));
}

HILT_CHECK_EACH(refusedDescriptor, 7) {
  if (!isLeader())
    return;
  CrossbarJob job{{.programming = 1, .columns = 1}, 1, getAddress(weights)};
  switch (variant) {
  case 0:
    job.control.reserved = 1;
    break;
  case 1:
    job.count = 0;
    break;
  case 2:
    job.count = getStrap(StrapCrossbarRows) + 1;
    break;
  case 3:
    job.control.columns = 0;
    break;
  case 4:
    job.control.columns = getStrap(StrapCrossbarCols) + 1;
    break;
  case 5:
    job.control.programming = 0;
    break;
  default:
    if (getStrap(StrapCrossbars) == MaxCrossbars)
      return;
    job.control.crossbar = getStrap(StrapCrossbars);
  }
  expectTrap("a crossbar was given a descriptor");
  job.start();
}
