// IEEE 754 floating-point unit for binary32 and binary64: five rounding modes, subnormals and exact
// flags. Every NaN that it produces is the canonical one.
//
//   operands -> unpack, multiply -> term_*_q -> align, add -> sum_*_q -> normalise, round -> result
//                                    |    ^
//                                    +----+ divide or square-root steps
//
// Timing: one operation per cycle, without back-pressure. valid_o is high for one cycle, exactly
// FpuLatency cycles after valid_i. Divide and square root take 9 cycles more in binary32 and 19 in
// binary64, whatever the operands. ready_o is low from the cycle after one of them is issued, and
// high again in the cycle of its valid_o; issue nothing in between. Results leave in issue order.
// Every output comes from a register, and no register changes while the unit is empty.
module fpu
  import fpu_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        valid_i,
  output logic        ready_o,
  input  fp_op_e      op_i,
  input  fp_format_e  format_i,
  input  round_mode_e round_i,
  input  logic [63:0] a_i,       // 32-bit operands are in the low half; the rest is ignored
  input  logic [63:0] b_i,
  input  logic [63:0] c_i,

  output logic        valid_o,
  output logic [63:0] result_o,  // 32-bit results are zero-extended; meaningful only with valid_o
  output fp_flags_t   flags_o    // meaningful only with valid_o
);
  import fpu_format_pkg::*;

  typedef struct packed {
    fpu_div_sqrt_pkg::iterations_t iterations_left;
    logic                          ready;
    logic [FpuLatency-1:0]         valid;  // by stage; the term is not valid while it iterates
  } control_t;

  localparam control_t Empty = '{ready: 1'b1, default: '0};

  control_t control_q;
  header_t term_header_q, sum_header_q;
  word_t term_hi_q, term_lo_q, term_operand_q, sum_hi_q, sum_lo_q;

  function automatic control_t next_control(control_t now, logic issue, fp_op_e op,
                                            fp_format_e format);
    control_t next = now;
    next.valid = now.valid << 1;
    if (now.ready) begin
      if (issue && fp_op_iterates(op)) begin
        next.iterations_left = fpu_div_sqrt_pkg::iterations(format);
        next.ready           = 1'b0;
      end else begin
        next.valid[0] = issue;
      end
    end else if (now.iterations_left != '0) begin
      next.iterations_left = now.iterations_left - 1'b1;
      next.valid[0]        = next.iterations_left == '0;
    end else begin
      next.ready = next.valid[FpuLatency-1];
    end
    return next;
  endfunction

  // The stages are function calls under their enables, last stage first, so that a simulator does
  // no work for an empty stage and needs no shadow copy of any register.
  always_ff @(posedge clk_i) begin
    if (valid_i || control_q != Empty) begin
      if (control_q.valid[1]) begin : round_stage
        automatic word_t result;
        automatic fp_flags_t flags;
        fpu_round_pkg::normalise_and_round(sum_header_q, sum_hi_q, sum_lo_q, result, flags);
        result_o <= result;
        flags_o  <= flags;
      end

      if (control_q.valid[0]) begin : add_stage
        automatic header_t header = term_header_q;
        automatic word_t hi = term_hi_q, lo = term_lo_q;
        if (term_header_q.kind == KindProduct) begin
          fpu_fma_pkg::align_and_add(term_header_q, term_hi_q, term_lo_q, term_operand_q,
                                     header, hi, lo);
        end
        sum_header_q <= header;
        sum_hi_q     <= hi;
        sum_lo_q     <= lo;
      end

      if (control_q.iterations_left != '0) begin
        // A special case is decided already, and only waits.
        if (term_header_q.kind != KindEncoded) begin : iterate_stage
          automatic word_t hi, lo, operand;
          fpu_div_sqrt_pkg::iterate(term_header_q.kind, term_hi_q, term_lo_q, term_operand_q,
                                    hi, lo, operand);
          term_hi_q      <= hi;
          term_lo_q      <= lo;
          term_operand_q <= operand;
        end
      end else if (valid_i) begin : start_stage
        automatic header_t header;
        automatic word_t hi, lo, operand;
        fpu_start_pkg::start(op_i, format_i, round_i, a_i, b_i, c_i, header, hi, lo, operand);
        term_header_q  <= header;
        term_hi_q      <= hi;
        term_lo_q      <= lo;
        term_operand_q <= operand;
      end

      control_q <= next_control(control_q, valid_i, op_i, format_i);

      if (rst_ni && valid_i) begin
        IssuedOnlyWhenReady: assert (ready_o)
          else $error("operation issued during a divide or square root");
        OperationIsKnown: assert (op_i <= FpConvert && round_i <= RoundNearestMax)
          else $error("reserved operation or rounding mode");
      end
    end
    if (!rst_ni) control_q <= Empty;
  end

  assign ready_o = control_q.ready;
  assign valid_o = control_q.valid[FpuLatency-1];
endmodule
