// What a user of the floating-point unit needs: formats, operations, flags and latency.
package fpu_pkg;

  // Cycles from valid_i to valid_o for every operation but divide and square root.
  localparam int unsigned FpuLatency = 3;

  typedef enum logic {
    Fp32,
    Fp64
  } fp_format_e;

  // Encoded as in the RISC-V frm field.
  typedef enum logic [2:0] {
    RoundNearestEven = 3'd0,
    RoundTowardZero,
    RoundDown,
    RoundUp,
    RoundNearestMax
  } round_mode_e;

  // Laid out as the RISC-V fflags register.
  typedef struct packed {
    logic invalid;
    logic divide_by_zero;
    logic overflow;
    logic underflow;
    logic inexact;
  } fp_flags_t;

  typedef enum logic [4:0] {
    FpAdd,               // a + b
    FpSub,               // a - b
    FpMul,               // a * b
    FpFma,               // a * b + c, rounded once
    FpDiv,               // a / b
    FpSqrt,              // square root of a
    FpMin,               // minimumNumber(a, b): a number beats a NaN, and -0 < +0
    FpMax,               // maximumNumber(a, b)
    FpMinimum,           // minimum(a, b): a NaN beats a number, and -0 < +0
    FpMaximum,           // maximum(a, b)
    FpCompare,           // fp_relation_t of a to b; only a signaling NaN is invalid
    FpCompareSignaling,  // the same, but any NaN is invalid
    FpClassify,          // the RISC-V fclass mask of a
    FpToInt,             // a to a signed 32-bit integer; saturates, and NaN gives the maximum
    FpToUint,            // a to an unsigned 32-bit integer, likewise
    FpFromInt,           // the signed 32-bit integer a to the format
    FpFromUint,          // the unsigned 32-bit integer a to the format
    FpConvert            // a from the other format to this one
  } fp_op_e;

  // The result of a comparison, in the low bits. Exactly one bit is set.
  typedef struct packed {
    logic unordered;
    logic greater;
    logic equal;
    logic less;
  } fp_relation_t;

  // Whether the operation occupies the unit for many cycles, with ready_o low.
  function automatic logic fp_op_iterates(fp_op_e op);
    return op == FpDiv || op == FpSqrt;
  endfunction

endpackage
