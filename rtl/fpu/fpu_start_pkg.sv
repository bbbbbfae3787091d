// The FPU's first stage: hands each operation to its datapath, which is elaborated once per format.
//
// The choices are if-chains because Verilator copies a case item's body for each value it matches.
package fpu_start_pkg;
  import fpu_pkg::*;
  import fpu_format_pkg::*;
  import fpu_compare_pkg::*;
  import fpu_convert_pkg::*;
  import fpu_div_sqrt_pkg::*;
  import fpu_fma_pkg::*;

  // The operations that do not need the rounder.
  function automatic void start_encoded(fp_op_e op, fp_format_e format, round_mode_e round,
                                        word_t a, word_t b, output header_t header,
                                        output word_t result);
    fp_flags_t flags = NoFlags;

    if (op inside {FpToInt, FpToUint}) begin
      to_integer(format, round, op == FpToInt, a, result, flags);
    end else if (op inside {FpCompare, FpCompareSignaling}) begin
      compare(format, op == FpCompareSignaling, a, b, result, flags);
    end else if (op == FpClassify) begin
      result = classify(format, a);
    end else begin
      min_max(op, format, a, b, result, flags);
    end
    header = encoded_header(flags);
  endfunction

  function automatic void start_in_format(
      fp_op_e op, fp_format_e format, round_mode_e round, word_t a, word_t b, word_t c,
      output header_t header, output word_t hi, output word_t lo, output word_t operand);
    lo      = '0;
    operand = '0;
    if (op inside {FpAdd, FpSub, FpMul, FpFma}) begin
      start_multiply_add(op, format, round, a, b, c, header, hi, lo, operand);
    end else if (op == FpDiv) begin
      start_divide(format, round, a, b, header, hi, lo, operand);
    end else if (op == FpSqrt) begin
      start_sqrt(format, round, a, header, hi, operand);
    end else if (op inside {FpFromInt, FpFromUint}) begin
      from_integer(format, round, op == FpFromInt, a[31:0], header, hi);
    end else if (op == FpConvert) begin
      from_other_format(format, round, a, header, hi);
    end else begin
      start_encoded(op, format, round, a, b, header, hi);
    end
  endfunction

  // Not inlined, so all the FPUs of a simulation share its code.
  function automatic void start(
      fp_op_e op, fp_format_e format, round_mode_e round, word_t a, word_t b, word_t c,
      output header_t header, output word_t hi, output word_t lo, output word_t operand);
    /*verilator no_inline_task*/
    if (format == Fp32) start_in_format(op, Fp32, round, a, b, c, header, hi, lo, operand);
    else start_in_format(op, Fp64, round, a, b, c, header, hi, lo, operand);
  endfunction

endpackage
