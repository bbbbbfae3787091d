// Restoring division and square root, BitsPerCycle result bits at a time.
//
// Both iterate on a partial result in place: hi collects the result bits, lo is the remainder, and
// operand is the divisor or what is left of the radicand. hi ends up with at least one bit more
// than the format keeps, so the rounder sees the remainder below it only as a sticky bit.
package fpu_div_sqrt_pkg;
  import fpu_pkg::*;
  import fpu_format_pkg::*;

  localparam int unsigned BitsPerCycle = 3;

  typedef logic [4:0] iterations_t;

  // Three bits besides the fraction: a quotient's leading zero, the leading one and the guard bit.
  localparam int unsigned Iterations32 = (fraction_bits(Fp32) + 3 - 1) / BitsPerCycle + 1;
  localparam int unsigned Iterations64 = (fraction_bits(Fp64) + 3 - 1) / BitsPerCycle + 1;

  function automatic iterations_t iterations(fp_format_e format);
    return iterations_t'(format == Fp32 ? Iterations32 : Iterations64);
  endfunction

  // The first result bit is the units bit, but ends up this far to the right of Point.
  function automatic exponent_t result_offset(fp_format_e format);
    return exponent_t'(Point + 1 - BitsPerCycle * iterations(format));
  endfunction

  // How far a subnormal significand must move left for its leading one to reach Point.
  function automatic exponent_t normalising_shift(fp_format_e format, word_t x);
    return exponent_t'(leading_zeros(significand_of(format, x) << (63 - Point)));
  endfunction

  function automatic void start_divide(
      fp_format_e format, round_mode_e round, word_t a, word_t b,
      output header_t header, output word_t hi, output word_t lo, output word_t operand);
    logic sign = sign_of(format, a ^ b);
    logic invalid = is_signaling(format, a) || is_signaling(format, b) ||
                    (is_zero(format, a) && is_zero(format, b)) ||
                    (is_infinite(format, a) && is_infinite(format, b));
    exponent_t a_shift = normalising_shift(format, a);
    exponent_t b_shift = normalising_shift(format, b);
    exponent_t exponent = (exponent_of(format, a) - a_shift) - (exponent_of(format, b) - b_shift) +
                          ExponentBias + result_offset(format);

    header  = number_header(KindQuotient, format, round, sign, exponent);
    hi      = '0;
    lo      = significand_of(format, a) << a_shift;
    operand = significand_of(format, b) << b_shift;

    if (invalid || is_nan(format, a) || is_nan(format, b)) begin
      header = encoded_header(invalid_if(invalid));
      hi     = canonical_nan(format);
    end else if (is_infinite(format, a) || is_zero(format, b)) begin
      header = encoded_header(is_finite(format, a) ? DivideByZero : NoFlags);
      hi     = with_sign(format, sign, infinity(format));
    end else if (is_zero(format, a) || is_infinite(format, b)) begin
      header = encoded_header(NoFlags);
      hi     = with_sign(format, sign, '0);
    end
  endfunction

  function automatic void start_sqrt(fp_format_e format, round_mode_e round, word_t a,
                                     output header_t header, output word_t hi,
                                     output word_t operand);
    logic sign = sign_of(format, a);
    logic invalid = is_signaling(format, a) || (sign && !is_zero(format, a) && !is_nan(format, a));
    exponent_t shift = normalising_shift(format, a);
    exponent_t exponent = exponent_of(format, a) - shift;
    exponent_t halved = (exponent >> 1) + (ExponentBias >> 1);

    header  = number_header(KindRoot, format, round, 1'b0, halved + result_offset(format));
    hi      = '0;
    // An odd exponent leaves a factor of two in the radicand.
    operand = significand_of(format, a) << shift << exponent[0];

    if (invalid || is_nan(format, a)) begin
      header = encoded_header(invalid_if(invalid));
      hi     = canonical_nan(format);
    end else if (is_zero(format, a) || is_infinite(format, a)) begin
      header = encoded_header(NoFlags);
      hi     = with_sign(format, sign, magnitude_of(format, a));
    end
  endfunction

  // One cycle's worth of steps, for a KindQuotient or a KindRoot.
  function automatic void iterate(kind_e kind, word_t hi, word_t lo, word_t old_operand,
                                  output word_t result, output word_t remainder,
                                  output word_t operand);
    word_t trial = old_operand;
    logic  fits;

    result    = hi;
    remainder = lo;
    operand   = old_operand;
    for (int unsigned step = 0; step < BitsPerCycle; step++) begin
      if (kind == KindRoot) begin
        remainder = {remainder[61:0], operand[63:62]};
        operand   = operand << 2;
        trial     = {result[61:0], 2'b01};
      end
      fits      = remainder >= trial;
      remainder = remainder - (trial & {64{fits}});
      result    = {result[62:0], fits};
      if (kind != KindRoot) remainder = remainder << 1;
    end
  endfunction

endpackage
