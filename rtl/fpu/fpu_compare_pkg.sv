// Operations that only inspect their operands: compare, minimum, maximum and classify.
package fpu_compare_pkg;
  import fpu_pkg::*;
  import fpu_format_pkg::*;

  // Maps numbers to unsigned integers of the same order, with -0 just below +0.
  function automatic word_t order_key(fp_format_e format, word_t x);
    return sign_of(format, x) ? magnitude_of(format, ~x)
                              : magnitude_of(format, x) | sign_mask(format);
  endfunction

  function automatic void compare(fp_format_e format, logic signaling, word_t a, word_t b,
                                  output word_t result, output fp_flags_t flags);
    logic unordered = is_nan(format, a) || is_nan(format, b);
    logic equal = order_key(format, a) == order_key(format, b) || is_zero(format, a | b);
    logic less = order_key(format, a) < order_key(format, b);
    logic invalid = signaling ? unordered : is_signaling(format, a) || is_signaling(format, b);
    fp_relation_t relation = '{
        unordered: unordered,
        greater: !unordered && !equal && !less,
        equal: !unordered && equal,
        less: !unordered && !equal && less
    };

    result = word_t'(relation);
    flags  = invalid_if(invalid);
  endfunction

  function automatic void min_max(fp_op_e op, fp_format_e format, word_t a, word_t b,
                                  output word_t result, output fp_flags_t flags);
    logic  want_less = op == FpMin || op == FpMinimum;
    logic  nan_wins = op == FpMinimum || op == FpMaximum;
    logic  a_nan = is_nan(format, a);
    logic  b_nan = is_nan(format, b);
    logic  a_wins = b_nan || (!a_nan && (order_key(format, a) < order_key(format, b)) == want_less);
    word_t winner = (a_wins ? a : b) & (sign_mask(format) | (sign_mask(format) - 1));

    result = (nan_wins ? a_nan || b_nan : a_nan && b_nan) ? canonical_nan(format) : winner;
    flags  = invalid_if(is_signaling(format, a) || is_signaling(format, b));
  endfunction

  // Bits 0 to 7 run from negative infinity to positive infinity; 8 and 9 are the NaNs.
  function automatic word_t classify(fp_format_e format, word_t a);
    logic       negative = sign_of(format, a);
    logic [3:0] position;

    if (is_nan(format, a)) position = is_signaling(format, a) ? 4'd8 : 4'd9;
    else if (is_infinite(format, a)) position = negative ? 4'd0 : 4'd7;
    else if (!is_subnormal_or_zero(format, a)) position = negative ? 4'd1 : 4'd6;
    else if (!is_zero(format, a)) position = negative ? 4'd2 : 4'd5;
    else position = negative ? 4'd3 : 4'd4;
    return 64'd1 << position;
  endfunction

endpackage
