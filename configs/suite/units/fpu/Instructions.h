// The float instructions, for Signatures.h.
#pragma once

#include "../../include/Signatures.h"

namespace suite {

inline constexpr FloatSignature FloatSignatures[] = {
    FLOAT(0x1b95099f, 2500, false, "fadd.s %0, %2, %3"),
    FLOAT(0xd8c711f3, 800, false, "fsub.s %0, %2, %3"),
    FLOAT(0x5064798d, 2500, false, "fmul.s %0, %2, %3"),
    FLOAT(0xb9b48893, 1500, false, "fdiv.s %0, %2, %3"),
    FLOAT(0x43dad82b, 500, false, "fsqrt.s %0, %2"),
    FLOAT(0x631aa860, 300, false,
          "fmul.s ft0, %2, %2; fsflags zero; fsqrt.s %0, ft0"),
    FLOAT(0x10ec1cae, 3000, false, "fmadd.s %0, %2, %3, %4"),
    FLOAT(0x491c7e9b, 1000, false,
          "fmul.s ft0, %2, %3; fsflags zero; fmsub.s %0, %2, %3, ft0"),
    FLOAT(0x6b4f1185, 200, false,
          "fnmsub.s %0, %2, %3, %4; fnmadd.s %0, %3, %4, %0"),
    FLOAT(0x41762ec4, 200, false,
          "fadd.s ft0, %2, %3, rtz; fmul.s ft1, %2, %4, rup; fdiv.s %0, ft0, "
          "ft1, rdn; fsub.s ft0, %3, %4, rmm; fadd.s %0, %0, ft0, rne"),
    FLOAT(0xe8b76981, 500, false, "fmin.s %0, %2, %3"),
    FLOAT(0xd7816a48, 500, false, "fmax.s %0, %2, %3"),
    FLOAT(0x8cb00a51, 500, false, "feq.s %1, %2, %3"),
    FLOAT(0x10df279c, 500, false, "flt.s %1, %2, %3"),
    FLOAT(0x3431c3b9, 500, false, "fle.s %1, %2, %3"),
    FLOAT(0x5ca97206, 200, false,
          "fsgnj.s ft0, %2, %3; fsgnjn.s ft1, %3, %4; fsgnjx.s %0, ft0, ft1"),
    FLOAT(0xab647f1a, 400, false, "fclass.s %1, %2"),
    FLOAT(0xcd237765, 900, false, "fcvt.w.s %1, %2"),
    FLOAT(0xb67ccf0c, 900, false, "fcvt.wu.s %1, %2"),
    FLOAT(0x10065203, 300, false, "fcvt.s.w %0, %5"),
    FLOAT(0x71867e1d, 300, false, "fcvt.s.wu %0, %5"),
    FLOAT(0x2253538a, 2500, true, "fadd.d %0, %2, %3"),
    FLOAT(0x211b4dce, 800, true, "fsub.d %0, %2, %3"),
    FLOAT(0x9d2e753d, 2500, true, "fmul.d %0, %2, %3"),
    FLOAT(0xe2f2a12f, 1500, true, "fdiv.d %0, %2, %3"),
    FLOAT(0x78ecbe66, 500, true, "fsqrt.d %0, %2"),
    FLOAT(0x5fdf92c3, 300, true,
          "fmul.d ft0, %2, %2; fsflags zero; fsqrt.d %0, ft0"),
    FLOAT(0x288c221b, 3000, true, "fmadd.d %0, %2, %3, %4"),
    FLOAT(0x805fdd37, 1000, true,
          "fmul.d ft0, %2, %3; fsflags zero; fmsub.d %0, %2, %3, ft0"),
    FLOAT(0x27408e87, 200, true,
          "fnmsub.d %0, %2, %3, %4; fnmadd.d %0, %3, %4, %0"),
    FLOAT(0x85102fda, 200, true,
          "fadd.d ft0, %2, %3, rtz; fmul.d ft1, %2, %4, rup; fdiv.d %0, ft0, "
          "ft1, rdn; fsub.d ft0, %3, %4, rmm; fadd.d %0, %0, ft0, rne"),
    FLOAT(0x46280f84, 500, true, "fmin.d %0, %2, %3"),
    FLOAT(0x4fbaa31f, 500, true, "fmax.d %0, %2, %3"),
    FLOAT(0xfde85133, 500, true, "feq.d %1, %2, %3"),
    FLOAT(0x75823a36, 500, true, "flt.d %1, %2, %3"),
    FLOAT(0xf5726186, 500, true, "fle.d %1, %2, %3"),
    FLOAT(0x5ed1d79d, 200, true,
          "fsgnj.d ft0, %2, %3; fsgnjn.d ft1, %3, %4; fsgnjx.d %0, ft0, ft1"),
    FLOAT(0x94200a93, 400, true, "fclass.d %1, %2"),
    FLOAT(0x3a8c9750, 900, true, "fcvt.w.d %1, %2"),
    FLOAT(0xb77ba075, 900, true, "fcvt.wu.d %1, %2"),
    FLOAT(0xfc842a19, 300, true, "fcvt.d.w %0, %5"),
    FLOAT(0x42720d49, 300, true, "fcvt.d.wu %0, %5"),
    FLOAT(0xd4ad5542, 400, false, "fcvt.d.s %0, %2"),
    FLOAT(0x0da4b206, 1200, true, "fcvt.s.d %0, %2"),
    FLOAT(0xe553a129, 100, false, "fmv.x.w %1, %2; fmv.w.x %0, %5"),
    FLOAT(
        0x220c4d66, 100, true,
        "feq.d zero, %2, %2; flt.d %1, %2, %3; add %1, %1, zero; fmv.d %0, %4"),
};

} // namespace suite
