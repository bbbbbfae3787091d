// The IEEE 754 encodings, and the one internal form in which the FPU computes on both of them.
//
// Whatever the format, a finite number is a 64-bit significand with its units bit at Point and an
// exponent biased by ExponentBias:
//
//     63  62  61                    39 38                       10 9       0
//   | 0 | 1 . binary32 fraction       | 0                                   |
//   | 0 | 1 . binary64 fraction                                   | 0       |
//
// Call the functions that take a format with a constant, so that their shifts are only wires.
package fpu_format_pkg;
  import fpu_pkg::*;

  typedef logic [63:0] word_t;
  typedef logic [12:0] exponent_t;  // holds any product or quotient without wrapping

  localparam int unsigned Point = 62;
  localparam exponent_t ExponentBias = 13'd4096;

  localparam fp_flags_t NoFlags = '0;
  localparam fp_flags_t DivideByZero = '{divide_by_zero: 1'b1, default: 1'b0};

  ///////////////
  // Encodings //
  ///////////////

  function automatic int unsigned fraction_bits(fp_format_e format);
    return format == Fp32 ? 23 : 52;
  endfunction

  // The exponent of the smallest normal number, which subnormal numbers share.
  function automatic exponent_t min_exponent(fp_format_e format);
    return format == Fp32 ? ExponentBias - 13'd126 : ExponentBias - 13'd1022;
  endfunction

  function automatic word_t sign_mask(fp_format_e format);
    return format == Fp32 ? 64'h8000_0000 : 64'h8000_0000_0000_0000;
  endfunction

  function automatic word_t min_normal(fp_format_e format);
    return format == Fp32 ? 64'h0080_0000 : 64'h0010_0000_0000_0000;
  endfunction

  function automatic word_t one(fp_format_e format);
    return format == Fp32 ? 64'h3f80_0000 : 64'h3ff0_0000_0000_0000;
  endfunction

  function automatic word_t infinity(fp_format_e format);
    return format == Fp32 ? 64'h7f80_0000 : 64'h7ff0_0000_0000_0000;
  endfunction

  function automatic word_t canonical_nan(fp_format_e format);
    return format == Fp32 ? 64'h7fc0_0000 : 64'h7ff8_0000_0000_0000;
  endfunction

  function automatic word_t with_sign(fp_format_e format, logic sign, word_t magnitude);
    return magnitude | (format == Fp32 ? word_t'(sign) << 31 : word_t'(sign) << 63);
  endfunction

  ////////////
  // Fields //
  ////////////

  function automatic logic sign_of(fp_format_e format, word_t x);
    return (x & sign_mask(format)) != '0;
  endfunction

  function automatic word_t magnitude_of(fp_format_e format, word_t x);
    return x & (format == Fp32 ? 64'h7fff_ffff : 64'h7fff_ffff_ffff_ffff);
  endfunction

  function automatic logic is_zero(fp_format_e format, word_t x);
    return magnitude_of(format, x) == '0;
  endfunction

  function automatic logic is_subnormal_or_zero(fp_format_e format, word_t x);
    return magnitude_of(format, x) < min_normal(format);
  endfunction

  function automatic logic is_finite(fp_format_e format, word_t x);
    return magnitude_of(format, x) < infinity(format);
  endfunction

  function automatic logic is_infinite(fp_format_e format, word_t x);
    return magnitude_of(format, x) == infinity(format);
  endfunction

  function automatic logic is_nan(fp_format_e format, word_t x);
    return magnitude_of(format, x) > infinity(format);
  endfunction

  function automatic logic is_signaling(fp_format_e format, word_t x);
    return is_nan(format, x) && magnitude_of(format, x) < canonical_nan(format);
  endfunction

  // How many binades x lies above the lowest, which holds the subnormal numbers too.
  function automatic word_t binade_of(fp_format_e format, word_t x);
    word_t field = magnitude_of(format, x) >> fraction_bits(format);
    return field - word_t'(field != '0);
  endfunction

  function automatic exponent_t exponent_of(fp_format_e format, word_t x);
    return min_exponent(format) + exponent_t'(binade_of(format, x));
  endfunction

  // What the binade leaves of the exponent field is the hidden bit. Subnormal numbers keep their
  // leading zeros.
  function automatic word_t significand_of(fp_format_e format, word_t x);
    return (magnitude_of(format, x) - (binade_of(format, x) << fraction_bits(format)))
           << (Point - fraction_bits(format));
  endfunction

  ////////////
  // Shifts //
  ////////////

  localparam logic [15:0][1:0] NibbleLeadingZeros = {{8{2'd0}}, {4{2'd1}}, {2{2'd2}}, {2{2'd3}}};

  // A binary search for the first nibble that is not zero. Meaningful only if there is one.
  function automatic logic [5:0] leading_zeros(word_t x);
    word_t      rest = x;
    logic [5:0] count = '0;
    for (int unsigned half = 32; half >= 4; half /= 2) begin
      if (rest >> (64 - half) == '0) begin
        rest  = rest << half;
        count = count | 6'(half);
      end
    end
    return count | 6'(NibbleLeadingZeros[rest[63:60]]);
  endfunction

  // A right shift whose lowest bit also records whether any one was shifted out.
  function automatic word_t shift_right_sticky(word_t x, exponent_t distance);
    word_t kept = x >> distance[5:0];
    if (distance >= 64) return word_t'(x != '0);
    return kept | word_t'(kept << distance[5:0] != x);
  endfunction

  /////////////////////
  // Partial results //
  /////////////////////

  // A partial result is a header and up to three words: hi, lo and operand. They are separate
  // variables because a simulator handles anything wider than 64 bits several times more slowly.
  //
  // A number is {hi, lo}, with its units bit at Point in hi and its leading one anywhere.
  typedef enum logic [2:0] {
    KindNumber,    // a number that only needs rounding
    KindProduct,   // a number to which the significand in operand must be added
    KindQuotient,  // a number that is being worked out; see fpu_div_sqrt_pkg
    KindRoot,      // likewise
    KindEncoded    // hi is the result itself
  } kind_e;

  typedef struct packed {
    fp_flags_t   flags;             // only with KindEncoded
    logic        operand_sign;      // only with KindProduct
    exponent_t   operand_exponent;  // only with KindProduct
    kind_e       kind;
    fp_format_e  format;
    round_mode_e round;
    logic        sign;
    exponent_t   exponent;
  } header_t;

  function automatic header_t number_header(kind_e kind, fp_format_e format, round_mode_e round,
                                            logic sign, exponent_t exponent);
    return '{kind: kind, format: format, round: round, sign: sign, exponent: exponent, default: '0};
  endfunction

  function automatic header_t encoded_header(fp_flags_t flags);
    return '{kind: KindEncoded, format: Fp32, round: RoundNearestEven, flags: flags, default: '0};
  endfunction

  function automatic fp_flags_t invalid_if(logic invalid);
    return '{invalid: invalid, default: 1'b0};
  endfunction

endpackage
