// Checks the FPU's results, flags and timing against FpuModel.
#include "FpuRtl.h"
#include "tests/rtl/fpu/EdgeValues.h"
#include "tests/rtl/fpu/FpuModel.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

#include <array>
#include <deque>

namespace hilt::test {
namespace {

constexpr std::array OpNames{
    "Add",      "Sub",   "Mul",     "Fma",     "Div",      "Sqrt",
    "Min",      "Max",   "Minimum", "Maximum", "Compare",  "CompareSignaling",
    "Classify", "ToInt", "ToUint",  "FromInt", "FromUint", "Convert"};

bool iterates(FpOp op) { return op == FpOp::Div || op == FpOp::Sqrt; }

int latencyOf(const FpRequest &request) {
  if (!iterates(request.op))
    return 3;
  return request.isDouble ? 22 : 12;
}

std::string describe(const FpRequest &request) {
  return llvm::formatv("{0} f{1} round={2} a={3:x} b={4:x} c={5:x}",
                       OpNames[int(request.op)], request.isDouble ? 64 : 32,
                       int(request.round), request.a, request.b, request.c);
}

std::string describe(const FpResult &result) {
  return llvm::formatv("{0:x} with flags {1:x}", result.value, result.flags);
}

/// Independent operands seldom overlap, cancel or land on the edge of the
/// format, so this makes one of them depend on the others.
void relateOperands(FpRequest &request, EdgeValues &random) {
  FloatLayout layout = request.isDouble ? Binary64 : Binary32;
  int reach = layout.fractionBits + 3;
  int aField = layout.fieldOf(request.a);
  int edge = random.pick({random.between(-1, 2), random.between(-reach, 0),
                          layout.topField() - random.between(0, 2)});
  auto product = [&](uint64_t x, uint64_t y) {
    return evaluate({FpOp::Mul, request.isDouble, request.round, x, y}).value;
  };
  auto neighbour = [&](uint64_t x) {
    return (x ^ (random.oneIn(2) ? layout.signBit() : 0)) +
           random.between(-1, 1);
  };
  auto overlapping = [&](uint64_t x, int distance) {
    return random.oneIn(3)
               ? neighbour(x)
               : random.floatAt(layout,
                                layout.fieldOf(x) +
                                    random.between(-distance, distance));
  };

  switch (request.op) {
  case FpOp::Mul:
  case FpOp::Fma:
    if (random.oneIn(2))
      request.b = random.floatAt(layout, edge - aField + layout.bias());
    request.c = overlapping(product(request.a, request.b), 3 * reach);
    break;
  case FpOp::Div:
    if (random.oneIn(2))
      request.b = random.floatAt(layout, aField - edge + layout.bias());
    else
      request.a = neighbour(product(request.b, request.c));
    break;
  case FpOp::Sqrt:
    request.a = product(request.b, request.b) + random.between(-1, 1);
    break;
  case FpOp::Convert:
    if (!request.isDouble)
      request.a =
          random.floatAt(Binary64, edge - Binary32.bias() + Binary64.bias());
    break;
  default:
    request.b = overlapping(request.a, reach);
  }
}

FpRequest randomRequest(FpOp op, EdgeValues &random) {
  FpRequest request{op, random.oneIn(2), uint8_t(random.between(0, 4))};
  // The upper half of a 32-bit operand must be ignored.
  auto pad = [&](uint64_t x) { return x | random.bits() << 32; };
  auto operand = [&](bool isDouble) {
    return isDouble ? random.anyFloat(Binary64)
                    : pad(random.anyFloat(Binary32));
  };
  request.a = operand(request.isDouble != (op == FpOp::Convert));
  request.b = operand(request.isDouble);
  request.c = operand(request.isDouble);
  if (op == FpOp::FromInt || op == FpOp::FromUint)
    request.a = pad(random.integer());
  else if (!random.oneIn(3))
    relateOperands(request, random);
  return request;
}

class FpuTest : public testing::Test {
protected:
  FpuTest() { reset(); }

  void reset() {
    rtl.rst_ni = false;
    rtl.valid_i = false;
    tick();
    rtl.rst_ni = true;
    inFlight.clear();
  }

  /// Issues `request` as soon as the unit is ready.
  void issue(const FpRequest &request, FpResult expected) {
    while (!rtl.ready_o && !HasFailure())
      step();
    rtl.op_i = uint8_t(request.op);
    rtl.format_i = request.isDouble;
    rtl.round_i = request.round;
    rtl.a_i = request.a;
    rtl.b_i = request.b;
    rtl.c_i = request.c;
    rtl.valid_i = true;
    inFlight.push_back({request, expected, cycle + latencyOf(request)});
    step();
    rtl.valid_i = false;
    rtl.a_i = ~request.a;
    rtl.format_i = !request.isDouble;
  }

  /// Runs one cycle and checks every output.
  void step() {
    tick();
    bool due = !inFlight.empty() && inFlight.front().due == cycle;
    ASSERT_EQ(rtl.valid_o, due) << "in cycle " << cycle;
    if (due) {
      const Issued &issued = inFlight.front();
      FpResult actual{rtl.result_o, rtl.flags_o};
      EXPECT_TRUE(actual == issued.expected)
          << describe(issued.request) << " gave " << describe(actual)
          << ", not " << describe(issued.expected);
      inFlight.pop_front();
    }
    ASSERT_EQ(rtl.ready_o,
              inFlight.empty() || !iterates(inFlight.back().request.op));
  }

  void drain() {
    while (!inFlight.empty() && !HasFailure())
      step();
  }

  /// Issues `count` random requests, with random gaps between them.
  void runTraffic(int count, EdgeValues &random, auto nextOp) {
    for (int i = 0; i < count && !HasFailure(); ++i) {
      FpRequest request = randomRequest(nextOp(), random);
      issue(request, evaluate(request));
      while (random.oneIn(3))
        step();
    }
    drain();
  }

private:
  struct Issued {
    FpRequest request;
    FpResult expected;
    int due;
  };

  struct RandomStart : VerilatedContext {
    RandomStart() {
      randReset(2);
      randSeed(1);
    }
  };

  void tick() {
    rtl.clk_i = false;
    rtl.eval();
    rtl.clk_i = true;
    rtl.eval();
    ++cycle;
  }

  RandomStart context;
  FpuRtl rtl{&context};
  std::deque<Issued> inFlight;
  int cycle = 0;
};

class FpuOpTest : public FpuTest, public testing::WithParamInterface<int> {};

TEST_P(FpuOpTest, IsBitExact) {
  auto op = FpOp(GetParam());
  EdgeValues random(GetParam());
  int count = op == FpOp::Fma ? 150'000 : op <= FpOp::Sqrt ? 40'000 : 10'000;
  runTraffic(count, random, [&] { return op; });
}

INSTANTIATE_TEST_SUITE_P(EachOp, FpuOpTest,
                         testing::Range(0, int(OpNames.size())),
                         [](const auto &info) { return OpNames[info.param]; });

TEST_F(FpuTest, MixedOperationsDoNotDisturbEachOther) {
  EdgeValues random(100);
  runTraffic(30'000, random,
             [&] { return FpOp(random.between(0, OpNames.size() - 1)); });
}

TEST_F(FpuTest, TininessIsDetectedAfterRounding) {
  // Both round to 2^-126, but with 24 bits of precision only 2^-126 * (1 -
  // 2^-25) does; 2^-126 * (1 - 2^-24) would stay below it.
  issue({FpOp::Convert, false, 0, 0x380f'ffff'f000'0000},
        {0x0080'0000, Inexact});
  issue({FpOp::Convert, false, 0, 0x380f'ffff'e000'0000},
        {0x0080'0000, Inexact | Underflow});
  drain();
}

TEST_F(FpuTest, FmaRoundsOnce) {
  // (1 + 2^-52)^2 - (1 + 2^-51) = 2^-104
  issue({FpOp::Fma, true, 0, 0x3ff0'0000'0000'0001, 0x3ff0'0000'0000'0001,
         0xbff0'0000'0000'0002},
        {0x3970'0000'0000'0000, 0});
  drain();
}

TEST_F(FpuTest, ResetAbandonsADivision) {
  EdgeValues random(101);
  issue(randomRequest(FpOp::Div, random), {});
  reset();
  runTraffic(30, random, [] { return FpOp::Add; });
}

} // namespace
} // namespace hilt::test
