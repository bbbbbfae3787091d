// The fused multiply-add datapath: an exact product, then one addition in a 128-bit window.
//
// The term with the larger exponent stays put and the other moves right. Bits that leave the window
// survive only as a sticky bit. That is enough, even for subnormal operands: both terms start with
// at least 20 zeros below them, so a term that loses bits is too small to cancel the other.
package fpu_fma_pkg;
  import fpu_pkg::*;
  import fpu_format_pkg::*;

  // a * b + c, where at least one operand is infinite or NaN.
  function automatic void multiply_add_special(fp_format_e format, word_t a, word_t b, word_t c,
                                               output header_t header, output word_t result);
    logic product_sign = sign_of(format, a ^ b);
    logic product_nan = is_nan(format, a) || is_nan(format, b);
    logic product_infinite = !product_nan && !(is_finite(format, a) && is_finite(format, b));
    logic zero_factor = is_zero(format, a) || is_zero(format, b);
    logic opposite_infinity = is_infinite(format, c) && sign_of(format, c) != product_sign;
    logic invalid = is_signaling(format, a) || is_signaling(format, b) || is_signaling(format, c) ||
                    (product_infinite && (zero_factor || opposite_infinity));
    logic sign = product_infinite ? product_sign : sign_of(format, c);
    logic nan = invalid || product_nan || is_nan(format, c);

    header = encoded_header(invalid_if(invalid));
    result = nan ? canonical_nan(format) : with_sign(format, sign, infinity(format));
  endfunction

  // The product of two significands, from four partial products. For binary32 three of them are
  // constant zero.
  function automatic void multiply(word_t x, word_t y, output word_t hi, output word_t lo);
    word_t low = 64'(x[31:0]) * 64'(y[31:0]);
    word_t middle = 64'(x[63:32]) * 64'(y[31:0]) + 64'(x[31:0]) * 64'(y[63:32]) + (low >> 32);
    hi = 64'(x[63:32]) * 64'(y[63:32]) + (middle >> 32);
    lo = {middle[31:0], low[31:0]};
  endfunction

  // The first stage of FpAdd, FpSub, FpMul and FpFma.
  function automatic void start_multiply_add(
      fp_op_e op, fp_format_e format, round_mode_e round, word_t a, word_t b, word_t c,
      output header_t header, output word_t hi, output word_t lo, output word_t operand);
    word_t     factor = b;
    word_t     addend = c;
    exponent_t exponent;

    if (op == FpMul) begin
      addend = '0;
    end else if (op != FpFma) begin
      factor = one(format);
      addend = op == FpSub ? b ^ sign_mask(format) : b;
    end

    multiply(significand_of(format, a), significand_of(format, factor), hi, lo);
    operand  = significand_of(format, addend);
    exponent = exponent_of(format, a) + exponent_of(format, factor) - ExponentBias +
               exponent_t'(64 - Point);
    // A zero product must not push the addend out of the window.
    if ((hi | lo) == '0) exponent = '0;

    header = '{
        kind: op == FpMul ? KindNumber : KindProduct,
        format: format,
        round: round,
        sign: sign_of(format, a ^ factor),
        exponent: exponent,
        operand_sign: sign_of(format, addend),
        operand_exponent: exponent_of(format, addend),
        flags: NoFlags
    };
    if (!is_finite(format, a) || !is_finite(format, factor) || !is_finite(format, addend)) begin
      multiply_add_special(format, a, factor, addend, header, hi);
    end
  endfunction

  function automatic void negate(word_t hi, word_t lo, output word_t negated_hi,
                                 output word_t negated_lo);
    negated_hi = ~hi + word_t'(lo == '0);
    negated_lo = -lo;
  endfunction

  // The second stage: adds its addend to a KindProduct.
  function automatic void align_and_add(
      header_t header, word_t product_hi, word_t product_lo, word_t addend,
      output header_t sum_header, output word_t sum_hi, output word_t sum_lo);
    logic      unused_fields = ^{header.kind, header.flags};
    logic      subtract = header.sign != header.operand_sign;
    logic      sign, carry;
    exponent_t exponent, distance;
    word_t     fixed_hi, fixed_lo, moved_hi, moved_lo;

    if (header.exponent >= header.operand_exponent) begin
      sign     = header.sign;
      exponent = header.exponent;
      distance = exponent - header.operand_exponent;
      fixed_hi = product_hi;
      fixed_lo = product_lo;
      moved_hi = addend;
      moved_lo = '0;
    end else begin
      sign     = header.operand_sign;
      exponent = header.operand_exponent;
      distance = exponent - header.exponent;
      fixed_hi = addend;
      fixed_lo = '0;
      moved_hi = product_hi;
      moved_lo = product_lo;
    end

    if (distance < 64) begin
      if (moved_lo != '0) moved_lo = shift_right_sticky(moved_lo, distance);
      moved_lo = moved_lo | (moved_hi << 1 << ~distance[5:0]);
      moved_hi = moved_hi >> distance[5:0];
    end else begin
      moved_lo = shift_right_sticky(moved_hi, distance - 13'd64) | word_t'(moved_lo != '0);
      moved_hi = '0;
    end

    if (subtract) negate(moved_hi, moved_lo, moved_hi, moved_lo);
    sum_lo = fixed_lo + moved_lo;
    carry  = sum_lo < fixed_lo;
    sum_hi = fixed_hi + moved_hi + word_t'(carry);

    if (subtract && sum_hi[63]) begin
      sign = !sign;
      negate(sum_hi, sum_lo, sum_hi, sum_lo);
    end else if (subtract && (sum_hi | sum_lo) == '0) begin
      sign = header.round == RoundDown;
    end
    sum_header = number_header(KindNumber, header.format, header.round, sign, exponent);
  endfunction

endpackage
