// Conversions between the two formats, and to and from 32-bit integers.
package fpu_convert_pkg;
  import fpu_pkg::*;
  import fpu_format_pkg::*;
  import fpu_round_pkg::rounds_away;

  // Nothing with a larger exponent fits in 32 bits.
  localparam exponent_t MaxIntegerExponent = ExponentBias + 13'd31;

  function automatic void to_integer(fp_format_e format, round_mode_e round, logic is_signed,
                                     word_t a, output word_t result, output fp_flags_t flags);
    logic      negative = sign_of(format, a) && !is_nan(format, a);
    exponent_t exponent = exponent_of(format, a);
    word_t     fixed_point;  // 33 integer and 31 fraction bits
    word_t     dropped, magnitude, limit;

    fixed_point = shift_right_sticky(significand_of(format, a), MaxIntegerExponent - exponent);
    dropped     = fixed_point << 33;
    magnitude   = fixed_point >> 31;
    magnitude   = magnitude + word_t'(rounds_away(round, negative, magnitude[0], dropped));
    flags       = '{inexact: dropped != '0, default: 1'b0};

    if (is_signed) limit = negative ? 64'h8000_0000 : 64'h7fff_ffff;
    else limit = negative ? 64'h0 : 64'hffff_ffff;

    if (exponent > MaxIntegerExponent || magnitude > limit) begin
      magnitude = limit;
      flags     = invalid_if(1'b1);
    end
    result = {32'b0, negative ? -magnitude[31:0] : magnitude[31:0]};
  endfunction

  function automatic void from_integer(fp_format_e format, round_mode_e round, logic is_signed,
                                       logic [31:0] a, output header_t header, output word_t hi);
    logic negative = is_signed && a[31];
    header = number_header(KindNumber, format, round, negative, ExponentBias + exponent_t'(Point));
    hi     = {32'b0, negative ? -a : a};
  endfunction

  function automatic void from_other_format(fp_format_e format, round_mode_e round, word_t a,
                                            output header_t header, output word_t hi);
    fp_format_e source = format == Fp32 ? Fp64 : Fp32;
    logic       sign = sign_of(source, a);

    if (is_finite(source, a)) begin
      header = number_header(KindNumber, format, round, sign, exponent_of(source, a));
      hi     = significand_of(source, a);
    end else begin
      header = encoded_header(invalid_if(is_signaling(source, a)));
      hi = is_nan(source, a) ? canonical_nan(format) : with_sign(format, sign, infinity(format));
    end
  endfunction

endpackage
