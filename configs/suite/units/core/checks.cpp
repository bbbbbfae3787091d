// The control core: integer instructions, and every trap.
#include "../../include/Units.h"
#include "Instructions.h"

using namespace suite;

HILT_CHECK(instructions) {
  if (isLeader())
    for (const IntegerSignature &signature : IntegerSignatures)
      expectEqual(computeHash(signature), signature.hash, signature.line);
}

HILT_CHECK(countsInstructions) {
  constexpr uint32_t Turns = 2000, Overhead = 100;
  if (!isLeader())
    return;
  uint32_t left = Turns;
  asm volatile(
      "1: fadd.s ft0, ft1, ft1; fmv.s ft2, ft0; addi %0, %0, -1; bnez %0, 1b"
      : "+r"(left)
      :
      : "ft0", "ft2");
  expectCounter(CoreInstructions, 4 * Turns,
                4 * Turns + Overhead * Tile::getCount());
  expectCounter(CoreFpOps, Turns);
}

#define ILLEGAL_WORDS                                                          \
  0x00000000, 0xffffffff, 0x0000000b, /* opcodes */                            \
      0x40001033, 0x04000033, 0x02001013, 0x40001013, 0x42005013, /* funct7 */ \
      0x00003003, 0x00006003, 0x00007003, 0x00001007, 0x00004007, /* loads */  \
      0x00003023, 0x00004023, 0x00001027, 0x00004027,             /* stores */ \
      0x00002063, 0x00003063, 0x00001067, 0x0000100f, /* transfers */          \
      0x00104073, 0x00002073, 0x00402073, 0x30200073, /* system */             \
      0x04000053, 0x06000043, 0x30000053, 0x00005053, 0x00006053, /* floats */ \
      0x58100053, 0x20003053, 0x28002053, 0xa0003053, 0x40000053, 0x42100053,  \
      0xc0200053, 0xd0200053, 0xe0100053, 0xe0002053, 0xe2000053, 0xf0100053,  \
      0xf0001053, 0xf2000053
#define TO_TEXT(...) #__VA_ARGS__
#define EXPANDED_TO_TEXT(...) TO_TEXT(__VA_ARGS__)

constexpr uint32_t IllegalWords[] = {ILLEGAL_WORDS};

HILT_CHECK_EACH(illegalInstruction, sizeof IllegalWords / 4) {
  if (!isLeader())
    return;
  expectTrap("illegal instruction {x}", IllegalWords[variant]);
  asm volatile("lla t0, 1f; add t0, t0, %0; jr t0\n"
               "1: .word " EXPANDED_TO_TEXT(ILLEGAL_WORDS)
               :
               : "r"(4 * variant)
               : "t0");
}

HILT_CHECK(reservedRoundingMode) {
  if (!isLeader())
    return;
  expectTrap("illegal instruction {x}", 0x00007053);
  asm volatile("fsrmi 5; fadd.s f0, f0, f0");
}

HILT_CHECK_EACH(breakpointOrCall, 2) {
  if (!isLeader())
    return;
  uint32_t address = 0;
  asm volatile("lla %0, .Lbreakpoint" : "=r"(address));
  expectTrap("environment call with value {x}", variant == 0 ? address : 0);
  asm volatile("bnez %0, 1f; .Lbreakpoint: ebreak; 1: ecall" : : "r"(variant));
}

HILT_CHECK_EACH(badJump, 4) {
  if (!isLeader())
    return;
  const uint32_t end = ImemBase + 1024 * getStrap(StrapImemKib);
  const uint32_t targets[] = {ImemBase + 2, ImemBase - 4, end, SpmBase};
  expectTrap(variant == 0 ? "jump to the misaligned address {x}"
                          : "fetch from the out-of-range address {x}",
             targets[variant]);
  asm volatile("jr %0" : : "r"(targets[variant]));
}

/// A branch traps only if it is taken.
HILT_CHECK(misalignedBranch) {
  if (!isLeader())
    return;
  asm volatile(".word 0x00001363"); // bne zero, zero, . + 6
  expectTrap("jump to the misaligned address");
  asm volatile(".word 0x00000363"); // beq zero, zero, . + 6
}

HILT_CHECK_EACH(misalignedAccess, 6) {
  if (!isLeader())
    return;
  const uint32_t address = SpmBase + (1 << variant / 2);
  const bool stores = variant % 2;
  expectTrap(stores ? "store to the misaligned address {x}"
                    : "load from the misaligned address {x}",
             address);
  auto access = [&](auto value) {
    if (stores)
      memoryAt<decltype(value)>(address) = value;
    else
      value = memoryAt<decltype(value)>(address);
  };
  if (variant < 2)
    access(uint16_t{});
  else if (variant < 4)
    access(uint32_t{});
  else
    access(double{});
}

/// A trap waits for the divisions before it, and what follows has no effect.
HILT_CHECK(trapIsPrecise) {
  if (!isLeader())
    return;
  expectCounter(CoreFpOps, 1);
  expectTrap("illegal instruction");
  asm volatile("fdiv.d ft0, ft1, ft1; .word 0; fadd.d ft2, ft1, ft1"
               :
               :
               : "ft0", "ft2");
}

HILT_CHECK(haltWithCode) {
  if (!isLeader())
    return;
  expectTrap("the program halted with code {d}", 77);
  command(RegHalt, 77);
}
