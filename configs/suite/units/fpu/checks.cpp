// The FPU, through the core: results and flags in every rounding mode.
#include "../../include/Units.h"
#include "Instructions.h"

using namespace suite;

HILT_CHECK_EACH(instructions,
                sizeof FloatSignatures / sizeof *FloatSignatures) {
  const FloatSignature &signature = FloatSignatures[variant];
  if (isLeader())
    expectEqual(computeHash(signature), signature.hash, signature.line);
}

HILT_CHECK(startsWithoutFlags) {
  uint32_t status = 1;
  asm volatile("frcsr %0" : "=r"(status));
  expectEqual(status, 0);
}

#define FLOAT_REGISTERS                                                        \
  "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27," \
  "28,29,30,31"

/// Each register holds a value of its own, and a result that comes late
/// replaces no later one. Nothing here needs the registers that it overwrites.
HILT_CHECK(registers) {
  uint32_t sum = 0;
  asm volatile(
      ".irp n," FLOAT_REGISTERS "\n"
      "li t0, \\n; fdiv.d f\\n, f\\n, f\\n; fmv.w.x f\\n, t0; fcvt.d.w f\\n, "
      "t0\n"
      ".endr\n"
      ".irp n," FLOAT_REGISTERS "\n"
      "fmadd.d f\\n, f\\n, f\\n, f\\n; fcvt.w.d t0, f\\n; add %0, %0, t0\n"
      ".endr"
      : "+r"(sum)
      :
      : "t0");
  expectEqual(sum, 31 * 32 * 33 / 3);

  uint32_t bits = 0;
  asm volatile(
      "fdiv.s ft0, ft1, ft1; fmv.w.x ft0, %1; frflags zero; fmv.x.w %0, ft0"
      : "=r"(bits)
      : "r"(0x12345678)
      : "ft0");
  expectEqual(bits, 0x12345678);
}
