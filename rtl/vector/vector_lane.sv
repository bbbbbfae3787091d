// One lane: an FPU, an integer pipeline of the same length, and the accumulators of a reduction.
//
// A step's result is valid FpuLatency cycles after the step, or later for a divide or square root.
// `retiring_i` is the step of that many cycles ago. A lane that takes part in no step changes no
// register.
module vector_lane
  import fpu_pkg::*;
  import regmap_pkg::*;
  import vector_pkg::*;
#(
  parameter int unsigned Index     = 0,
  parameter int unsigned PortWords = 4
) (
  input  logic         clk_i,
  input  logic         rst_ni,

  input  logic         enable_i,  // this lane takes part in step_i
  input  logic         starts_fpu_i,
  input  logic         starts_integer_i,
  input  step_t        step_i,
  input  vector_op_e   op_i,
  input  vector_type_e type_i,
  input  fp_op_e       fp_op_i,

  input  spreads_t                                   spreads_i,
  input  values_t                                    firsts_i,
  input  logic [NumSources-1:0][PortWords-1:0][63:0] runs_i,
  input  logic [63:0]                                partner_i,  // for StepFoldLanes

  input  step_t        retiring_i,
  output logic         valid_o,
  output logic [63:0]  result_o,
  output logic [63:0]  total_o
);
  logic [NumAccumulators-1:0][63:0] accumulators_q;
  logic [63:0]                      a, b, c;

  function automatic logic [63:0] source(int i);
    if (!spreads_i[i].from_run) return firsts_i[i] + 64'(Index * spreads_i[i].step);
    case (spreads_i[i].element)
      Element64: return runs_i[i][Index];
      Element32: return 64'(runs_i[i][Index/2][32*(Index%2)+:32]);
      default:   return load_element(64'(runs_i[i][Index/8][8*(Index%8)+:8]), spreads_i[i].element);
    endcase
  endfunction

  always_comb begin
    a = '0;
    b = '0;
    c = '0;
    if (enable_i) begin
      a = source(0);
      b = source(1);
      c = source(2);
      if (step_i.kind == StepAccumulate) begin
        if (op_i == VecFma) c = accumulators_q[step_i.slot];
        else b = accumulators_q[step_i.slot];
      end else if (step_i.kind > StepAccumulate) begin
        a = accumulators_q[step_i.slot];
        b = step_i.kind == StepFoldLanes ? partner_i : accumulators_q[step_i.other[1:0]];
      end
    end
  end

  logic        fpu_valid, unused_fpu_ready;
  logic [63:0] fpu_result;
  fp_flags_t   unused_fpu_flags;

  fpu u_fpu (
    .clk_i,
    .rst_ni,
    .valid_i (starts_fpu_i),
    .ready_o (unused_fpu_ready),
    .op_i    (fp_op_i),
    .format_i(type_i == TypeF64 ? Fp64 : Fp32),
    .round_i (op_i == VecTruncateToInt ? RoundTowardZero : RoundNearestEven),
    .a_i     (a),
    .b_i     (b),
    .c_i     (c),
    .valid_o (fpu_valid),
    .result_o(fpu_result),
    .flags_o (unused_fpu_flags)
  );

  logic [FpuLatency-1:0]       integer_valid_q;
  logic [FpuLatency-1:0][63:0] integers_q;

  always_ff @(posedge clk_i) begin
    if (starts_integer_i || integer_valid_q != '0) begin
      integer_valid_q <= {integer_valid_q[FpuLatency-2:0], starts_integer_i};
      integers_q <= {integers_q[FpuLatency-2:0], integer_op(op_i, type_i == TypeI32, a, b, c)};
    end
    if (!rst_ni) integer_valid_q <= '0;
  end

  assign valid_o  = fpu_valid || integer_valid_q[FpuLatency-1];
  assign result_o = fpu_valid ? fpu_result : integers_q[FpuLatency-1];

  always_ff @(posedge clk_i) begin
    if (enable_i && step_i.kind == StepClear) begin
      accumulators_q <= {NumAccumulators{c}};
    end else if (valid_o && retiring_i.kind inside {[StepAccumulate : StepFoldLanes]}) begin
      accumulators_q[retiring_i.slot] <= result_o;
    end
  end

  assign total_o = accumulators_q[0];

  logic unused_fields;
  assign unused_fields = ^{step_i.lanes, retiring_i.other, retiring_i.lanes};
endmodule
