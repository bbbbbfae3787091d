// Fits the FPU to the RISC-V F and D instructions, and keeps the scoreboard of their results.
//
// Hold valid_i and the instruction until issued_o or illegal_o, which are combinational in them.
// The result comes back on write_o after the FPU's latency, in issue order. busy_o has a bit for
// each register, and marks the destination from the cycle after issue up to and including that of
// write_o. No register changes while idle_o is high and valid_i is low.
module core_float_unit
  import core_pkg::*;
  import fpu_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,

  input  logic           valid_i,
  output logic           issued_o,
  output logic           illegal_o,  // the rounding mode is reserved
  input  float_control_t control_i,
  input  logic [2:0]     funct3_i,
  input  logic [2:0]     frm_i,
  input  register_t      rd_i,
  input  logic [63:0]    rs1_i,
  input  logic [63:0]    rs2_i,
  input  logic [63:0]    rs3_i,

  output logic           write_o,
  output register_t      write_rd_o,
  output logic [63:0]    write_data_o,
  output fp_flags_t      write_flags_o,

  output logic [63:0]    busy_o,
  output logic           idle_o
);
  localparam logic [2:0] DynamicRounding = 3'b111;

  //////////////
  // Operands //
  //////////////

  function automatic logic [63:0] operand(fp_op_e op, fp_format_e format, logic negate,
                                          logic [63:0] value);
    fp_format_e source = fp_format_e'(format ^ (op == FpConvert));
    return nan_unbox(source, value) ^ (negate ? fpu_format_pkg::sign_mask(source) : '0);
  endfunction

  logic fpu_ready;
  logic [2:0] round;
  logic [63:0] a, b, c;

  // The FPU's inputs rest between instructions, which saves both switching and simulation time.
  always_comb begin
    round     = RoundNearestEven;
    illegal_o = 1'b0;
    issued_o  = 1'b0;
    a         = '0;
    b         = '0;
    c         = '0;
    if (valid_i) begin
      if (control_i.rounds) round = funct3_i == DynamicRounding ? frm_i : funct3_i;
      illegal_o = round > RoundNearestMax;
      issued_o  = fpu_ready && !illegal_o;
      a         = operand(control_i.op, control_i.format, control_i.negate_product, rs1_i);
      b         = operand(control_i.op, control_i.format, 1'b0, rs2_i);
      c         = operand(control_i.op, control_i.format, control_i.negate_addend, rs3_i);
    end
  end

  logic [63:0] result;

  fpu u_fpu (
    .clk_i,
    .rst_ni,
    .valid_i (issued_o),
    .ready_o (fpu_ready),
    .op_i    (control_i.op),
    .format_i(control_i.format),
    .round_i (round_mode_e'(round)),
    .a_i     (a),
    .b_i     (b),
    .c_i     (c),
    .valid_o (write_o),
    .result_o(result),
    .flags_o (write_flags_o)
  );

  //////////////////////////
  // Operations in flight //
  //////////////////////////

  // What to do with a result when it arrives.
  typedef struct packed {
    fp_relation_t true_for;  // for a comparison, the relations that make it true; otherwise none
    fp_format_e   format;
    register_t    rd;
  } tag_t;

  // The queue never fills, so equal pointers mean that it is empty.
  localparam int unsigned PointerWidth = $clog2(FpuLatency + 1);

  tag_t tags_q[2**PointerWidth];
  tag_t oldest;
  logic [PointerWidth-1:0] head_q, tail_q;

  // funct3 is 0 for fle, 1 for flt and 2 for feq.
  function automatic fp_relation_t relations_tested(fp_op_e op, logic [1:0] funct3);
    if (!(op inside {FpCompare, FpCompareSignaling})) return '0;
    return '{less: !funct3[1], equal: !funct3[0], default: 1'b0};
  endfunction

  always_ff @(posedge clk_i) begin
    if (issued_o) begin
      tags_q[tail_q] <= '{true_for: relations_tested(control_i.op, funct3_i[1:0]),
                          format: control_i.format, rd: rd_i};
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      head_q <= '0;
      tail_q <= '0;
      busy_o <= '0;
    end else begin
      if (write_o) begin
        head_q             <= head_q + 1'b1;
        busy_o[write_rd_o] <= 1'b0;
      end
      if (issued_o) begin
        tail_q       <= tail_q + 1'b1;
        busy_o[rd_i] <= rd_i != X0;
      end
    end
  end

  assign idle_o     = head_q == tail_q;
  assign oldest     = tags_q[head_q];
  assign write_rd_o = oldest.rd;

  always_comb begin
    write_data_o = result;
    if (write_o) begin
      if (oldest.true_for != '0) write_data_o = 64'((result[3:0] & oldest.true_for) != '0);
      else if (oldest.format == Fp32) write_data_o = {NanBox, result[31:0]};
    end
  end

  DestinationIsFree: assert property (@(posedge clk_i) disable iff (!rst_ni)
    issued_o |-> !busy_o[rd_i])
    else $error("two operations in flight write the same register");

  ResultHasTag: assert property (@(posedge clk_i) disable iff (!rst_ni) write_o |-> !idle_o)
    else $error("FPU result without an operation in flight");
endmodule
