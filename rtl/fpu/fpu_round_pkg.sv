// Normalisation and rounding, shared by every operation that can be inexact.
package fpu_round_pkg;
  import fpu_pkg::*;
  import fpu_format_pkg::*;

  localparam word_t Half = 64'd1 << 63;

  // Whether to add one to a truncated magnitude. `dropped` holds the bits cut off, left-aligned.
  function automatic logic rounds_away(round_mode_e round, logic sign, logic odd, word_t dropped);
    unique case (round)
      RoundNearestEven: return (dropped | word_t'(odd)) > Half;
      RoundNearestMax:  return dropped >= Half;
      RoundDown:        return dropped != '0 && sign;
      RoundUp:          return dropped != '0 && !sign;
      default:          return 1'b0;
    endcase
  endfunction

  function automatic word_t dropped_bits(fp_format_e format, word_t significand);
    return significand << (fraction_bits(format) + 1);
  endfunction

  // Rounds a left-aligned significand to the format's precision. The result is right-aligned.
  function automatic word_t round_significand(fp_format_e format, round_mode_e round, logic sign,
                                              word_t significand);
    word_t kept = significand >> (63 - fraction_bits(format));
    return kept + word_t'(rounds_away(round, sign, kept[0], dropped_bits(format, significand)));
  endfunction

  // Encodes a number whose leading one is bit 63 of `normalised` and has the given exponent.
  function automatic void encode(fp_format_e format, round_mode_e round, logic sign,
                                 exponent_t exponent, word_t normalised, output word_t result,
                                 output fp_flags_t flags);
    word_t significand = normalised;
    word_t magnitude = '0;
    logic  tiny = 1'b0;
    logic  overflow = 1'b0;
    logic  inexact;

    if (exponent >= min_exponent(format)) begin
      // One less than the exponent field: the leading one is added to it, as is a rounding carry.
      magnitude = word_t'(exponent_t'(exponent - min_exponent(format))) << fraction_bits(format);
    end else begin
      // RISC-V detects tininess after rounding, as if the exponent had no lower bound.
      tiny = exponent != min_exponent(format) - 13'd1 ||
             round_significand(format, round, sign, normalised) < min_normal(format) << 1;
      significand = shift_right_sticky(normalised, min_exponent(format) - exponent);
    end
    magnitude = magnitude + round_significand(format, round, sign, significand);
    inexact   = dropped_bits(format, significand) != '0;

    if (magnitude >= infinity(format)) begin
      // The largest finite number, or infinity if the mode rounds away from that.
      magnitude = infinity(format) - 1 + word_t'(rounds_away(round, sign, 1'b1, '1));
      overflow  = 1'b1;
      inexact   = 1'b1;
    end
    result = with_sign(format, sign, magnitude);
    flags  = '{overflow: overflow, underflow: tiny & inexact, inexact: inexact, default: 1'b0};
  endfunction

  // The FPU's last stage. It is not inlined, so all the FPUs of a simulation share its code.
  function automatic void normalise_and_round(header_t header, word_t hi, word_t lo,
                                              output word_t result, output fp_flags_t flags);
    /*verilator no_inline_task*/
    exponent_t  exponent = header.exponent + exponent_t'(63 - Point);
    word_t      upper = hi;
    word_t      lower = lo;
    word_t      normalised;
    logic [5:0] shift;
    logic       unused_addend = ^{header.operand_sign, header.operand_exponent};

    if (header.kind == KindEncoded) begin
      result = hi;
      flags  = header.flags;
      return;
    end
    if (hi == '0) begin
      if (lo == '0) begin
        result = with_sign(header.format, header.sign, '0);
        flags  = NoFlags;
        return;
      end
      upper    = lo;
      lower    = '0;
      exponent = exponent - 13'd64;
    end
    shift      = leading_zeros(upper);
    exponent   = exponent - exponent_t'(shift);
    normalised = upper << shift;
    if (lower != '0) normalised |= (lower >> 1 >> ~shift) | word_t'(lower << shift != '0);

    if (header.format == Fp32) begin
      encode(Fp32, header.round, header.sign, exponent, normalised, result, flags);
    end else begin
      encode(Fp64, header.round, header.sign, exponent, normalised, result, flags);
    end
  endfunction

endpackage
