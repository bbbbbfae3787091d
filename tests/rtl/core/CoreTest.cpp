// Checks the core against QEMU, and its traps and timing against
// docs/hardware/core.md.
#include "tests/rtl/core/CoreBench.h"
#include "tests/rtl/core/RandomProgram.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace hilt::test {
namespace {

constexpr uint32_t Text = Program::TextBase;
constexpr uint32_t Data = Program::DataBase;

template <typename T>
T orFail(llvm::Expected<T> value) {
  if (value)
    return std::move(*value);
  ADD_FAILURE() << llvm::toString(value.takeError());
  return {};
}

/// `body` starts at Text + 4, with s0 pointing at 16 bytes of zeros.
Program withData(const std::string &body) {
  return orFail(Program::assemble("lui s0, %hi(data)\n" + body +
                                  "\n.data\ndata: .zero 16"));
}

class RandomProgramTest : public testing::TestWithParam<uint32_t> {};

TEST_P(RandomProgramTest, AgreesWithQemu) {
  if (!Program::hasQemu())
    GTEST_SKIP() << "qemu-riscv32 is not on the PATH";
  uint32_t seed = GetParam();
  Program program = orFail(Program::assemble(generateRandomProgram(seed)));
  std::vector<uint8_t> expected = orFail(program.runUnderQemu());
  CoreRun run = runOnCore(program, {.maxWait = int(seed % 3) * 2,
                                    .maxLatency = 1 + int(seed % 4) * 2,
                                    .seed = seed});

  ASSERT_EQ(run.trap.cause, Cause::Ecall) << run.trap;
  ASSERT_EQ(run.data.size(), expected.size());
  auto [ours, qemus] = std::ranges::mismatch(run.data, expected);
  EXPECT_TRUE(ours == run.data.end())
      << "byte " << ours - run.data.begin() << " of .data is " << int(*ours)
      << ", but " << int(*qemus) << " under QEMU";
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomProgramTest, testing::Range(0U, 8U));

struct TrapCase {
  const char *name;
  const char *body;
  Trap expected;
};

const TrapCase TrapCases[] = {
    {"Ecall", "ecall", {Cause::Ecall, Text + 4, 0}},
    {"Ebreak", "ebreak", {Cause::Breakpoint, Text + 4, Text + 4}},
    {"JumpOutOfRange", "jr s0", {Cause::FetchFault, Data, Data}},
    {"MisalignedJalr",
     "jr 3(s0)",
     {Cause::MisalignedFetch, Text + 4, Data + 2}},
    {"MisalignedJal", "j .+6", {Cause::MisalignedFetch, Text + 4, Text + 10}},
    {"MisalignedBranchOnlyIfTaken",
     "beqz s0, .+6; bnez s0, .+6",
     {Cause::MisalignedFetch, Text + 8, Text + 14}},
    {"MisalignedLh",
     "lh a0, 1(s0)",
     {Cause::MisalignedLoad, Text + 4, Data + 1}},
    {"MisalignedLw",
     "lw a0, 2(s0)",
     {Cause::MisalignedLoad, Text + 4, Data + 2}},
    {"MisalignedFld",
     "fld f0, 4(s0)",
     {Cause::MisalignedLoad, Text + 4, Data + 4}},
    {"MisalignedSw",
     "sw s0, 1(s0)",
     {Cause::MisalignedStore, Text + 4, Data + 1}},
    {"MisalignedFsd",
     "fsd f0, 4(s0)",
     {Cause::MisalignedStore, Text + 4, Data + 4}},
    {"LoadOutOfRange",
     "lb a0, 15(s0); lb zero, 16(s0)",
     {Cause::LoadFault, Text + 8, Data + 16}},
    {"StoreOutOfRange",
     "sw s0, -4(s0)",
     {Cause::StoreFault, Text + 4, Data - 4}},
    {"ReservedDynamicRounding",
     "fsrmi 5; fadd.s f0, f0, f0, rne; fmin.s f1, f1, f1; fadd.s f0, f0, f0",
     {Cause::IllegalInstruction, Text + 16, 0x0000'7053}},
    {"BehindADivision",
     "fdiv.d f0, f1, f2; ecall",
     {Cause::Ecall, Text + 8, 0}},
};

class TrapTest : public testing::TestWithParam<TrapCase> {};

TEST_P(TrapTest, StopsTheCoreBeforeTheNextStore) {
  Program program = withData(GetParam().body + std::string("; sw s0, 0(s0)"));
  for (int maxWait : {0, 9}) {
    CoreRun run = runOnCore(program, {.maxWait = maxWait});
    EXPECT_EQ(run.trap, GetParam().expected);
    EXPECT_THAT(run.data, testing::Each(0));
  }
}

INSTANTIATE_TEST_SUITE_P(EachCause, TrapTest, testing::ValuesIn(TrapCases),
                         [](const auto &info) { return info.param.name; });

TEST(CoreTest, FetchFaultTrapsOnlyWhenReached) {
  CoreRun run = runOnCore(withData("j 2f; 1: ebreak; 2: j 1b"));
  EXPECT_EQ(run.trap.cause, Cause::Breakpoint);

  run = runOnCore(withData("nop"));
  EXPECT_EQ(run.trap, (Trap{Cause::FetchFault, Text + 8, Text + 8}));
}

TEST(CoreTest, InstructionsOutsideRv32imfdAreIllegal) {
  const std::pair<uint32_t, const char *> words[] = {
      {0x0000'0000, "all zeros"},
      {0xffff'ffff, "all ones"},
      {0x0001'0001, "c.nop"},
      {0x0000'3003, "ld"},
      {0x0000'6003, "lwu"},
      {0x0000'3023, "sd"},
      {0x0000'1007, "flh"},
      {0x0000'4027, "fsq"},
      {0x0000'001b, "addiw"},
      {0x0200'1013, "slli by 32"},
      {0x4200'5013, "srai by 32"},
      {0x4000'1013, "slli with the funct7 of srai"},
      {0x4000'7033, "andn"},
      {0x4000'1033, "sll with the funct7 of sub"},
      {0x0a00'4033, "min"},
      {0x0000'202f, "amoadd.w"},
      {0x0000'2063, "branch with funct3 2"},
      {0x0000'1067, "jalr with funct3 1"},
      {0x0000'100f, "fence.i"},
      {0x3020'0073, "mret"},
      {0x1050'0073, "wfi"},
      {0xc000'2073, "rdcycle"},
      {0x0000'2073, "CSR 0"},
      {0x0040'2073, "CSR 4"},
      {0x0010'4073, "fflags with funct3 4"},
      {0x0000'5053, "fadd.s with rounding mode 5"},
      {0x0000'6043, "fmadd.s with rounding mode 6"},
      {0x0400'0053, "fadd.h"},
      {0x0600'0043, "fmadd.q"},
      {0x5810'0053, "fsqrt.s with rs2"},
      {0x2000'3053, "fsgnj.s with funct3 3"},
      {0x2800'2053, "fminm.s"},
      {0xa000'4053, "fleq.s"},
      {0x4000'0053, "fcvt.s.s"},
      {0x4210'0053, "fcvt.d.d"},
      {0xc020'0053, "fcvt.l.s"},
      {0xd020'0053, "fcvt.s.l"},
      {0xe200'0053, "fmv.x.d"},
      {0xf200'0053, "fmv.d.x"},
      {0xe010'1053, "fclass.s with rs2"},
      {0x3000'0053, "reserved floating-point operation"},
  };
  for (auto [word, name] : words) {
    Program program{.text = std::vector<uint8_t>(4)};
    llvm::support::endian::write32le(program.text.data(), word);
    CoreRun run = runOnCore(program);
    EXPECT_EQ(run.trap, (Trap{Cause::IllegalInstruction, Text, word})) << name;
    EXPECT_EQ(run.retired, 0) << name;
  }
}

TEST(CoreTest, DivisionByZeroAndOverflowDoNotTrap) {
  CoreRun run = runOnCore(withData(R"(
      li a0, 0x80000000; li a1, -1
      div t0, a0, a1; sw t0, 0(s0)
      rem t0, a0, a1; sw t0, 4(s0)
      div t0, a0, zero; sw t0, 8(s0)
      rem t0, a1, zero; sw t0, 12(s0))"));
  std::vector<uint32_t> words;
  for (size_t i = 0; i < run.data.size(); i += 4)
    words.push_back(llvm::support::endian::read32le(&run.data[i]));
  EXPECT_THAT(words, testing::ElementsAre(0x8000'0000, 0, ~0U, ~0U));
}

TEST(CoreTest, CountsInstructionsAndFloatingPointOperations) {
  CoreRun run = runOnCore(withData(R"(
      flw f0, 0(s0); fsw f0, 0(s0); fmv.w.x f1, s0; fmv.x.w a0, f1; fneg.s f2, f1
      fadd.s f3, f1, f2; feq.s a0, f3, f0; fcvt.d.s f4, f3; fsqrt.d f4, f4
      ecall)"),
                          {.maxWait = 5, .maxLatency = 5});
  EXPECT_EQ(run.retired, 10);
  EXPECT_EQ(run.fpOps, 4);
}

TEST(CoreTest, IsBlockedForAsLongAsOnlyMemoryHoldsItUp) {
  Program program = withData(".rept 8; sw s0, 0(s0); lw a0, 0(s0); .endr");
  CoreRun quick = runOnCore(program);
  CoreRun slow = runOnCore(program, {.maxWait = 100, .maxLatency = 100});
  EXPECT_GT(slow.cycles, quick.cycles + 100);
  EXPECT_EQ(slow.cycles - slow.blockedCycles,
            quick.cycles - quick.blockedCycles);
}

struct TimingCase {
  const char *name;
  const char *body;
  int cycles;
};

const TimingCase TimingCases[] = {
    {"DependentAlu", "addi a0, a0, 1", 1},
    {"DependentMultiply", "mulh a0, a0, a0", 1},
    {"Store", "sw s0, 0(s0)", 1},
    {"LoadAndUse", "lw a0, 0(s0); addi a0, a0, 1", 3},
    {"BranchNotTaken", "beqz s0, .+4", 1},
    {"BranchTaken", "bnez s0, .+4", 2},
    {"Divide", "div a0, a0, s0", 18},
    {"IndependentFmas",
     ".irp rd, f1, f2, f3, f4; fmadd.d \\rd, f0, f0, f0; .endr", 4},
    {"DependentFma", "fmadd.d f0, f0, f0, f0", 4},
    {"DependentFloatDivide", "fdiv.s f0, f0, f0", 13},
    {"DependentDoubleSqrt", "fsqrt.d f0, f0", 23},
};

class TimingTest : public testing::TestWithParam<TimingCase> {};

TEST_P(TimingTest, EachRepetitionTakesTheStatedCycles) {
  auto cyclesFor = [](int count) {
    return runOnCore(withData(llvm::formatv("li a0, 0; fld f0, 0(s0)\n"
                                            ".rept {0}\n{1}\n.endr",
                                            count, GetParam().body)))
        .cycles;
  };
  EXPECT_EQ(cyclesFor(12) - cyclesFor(2), 10 * GetParam().cycles);
}

INSTANTIATE_TEST_SUITE_P(EachKind, TimingTest, testing::ValuesIn(TimingCases),
                         [](const auto &info) { return info.param.name; });

} // namespace
} // namespace hilt::test
