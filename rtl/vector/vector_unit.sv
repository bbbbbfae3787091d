// The vector unit: descriptors in, one step of up to lanes_i points a cycle (see regmap_pkg).
//
//   cycle   0                 1             2, 3      4           5
//           issue and read    lanes start   FPU       pack        write
//
// A descriptor starts three cycles after the last write of the one before it. Requests to memory
// depend on registers only.
module vector_unit
  import fpu_pkg::*;
  import regmap_pkg::*;
  import tile_pkg::*;
  import vector_pkg::*;
#(
  parameter int unsigned MaxLanes  = 4,
  parameter int unsigned PortWords = 4  // at least MaxLanes
) (
  input  logic                       clk_i,
  input  logic                       rst_ni,

  input  logic [5:0]                 lanes_i,

  input  reg_write_t                 reg_i,
  output reg_answer_e                reg_answer_o,

  output access_t                                    reads_o[NumSources],
  input  logic [NumSources-1:0]                      read_grants_i,
  input  logic [NumSources-1:0][PortWords-1:0][63:0] read_data_i,

  output access_t                    write_o,
  output logic [PortWords-1:0][63:0] write_data_o,
  input  logic                       write_grant_i,

  output event_t                     done_o,
  output logic                       busy_o,
  output logic [5:0]                 fp_ops_o,  // started in this cycle
  output logic [5:0]                 int_ops_o,
  output logic                       active_o
);
  logic clk;

  clock_gate u_gate (
    .clk_i,
    .rst_ni,
    .enable_i(active_o || read_grants_i != '0 || write_grant_i || reg_answer_o == RegAccepted),
    .clk_o   (clk)
  );

  descriptor_t descriptor;
  logic        done;

  vector_queue u_queue (
    .clk_i       (clk),
    .rst_ni,
    .lanes_i,
    .reg_i,
    .reg_answer_o,
    .valid_o     (busy_o),
    .descriptor_o(descriptor),
    .pop_i       (done)
  );

  step_t                offer, step;
  step_t [FpuLatency:0] steps_q;  // by age
  addresses_t           addresses;
  logic [31:0]          left_in_row;
  logic                 reads, fetched, issue, has_room, written, lanes_idle, sequencer_active;

  vector_sequencer u_sequencer (
    .clk_i        (clk),
    .rst_ni,
    .valid_i      (busy_o),
    .descriptor_i (descriptor),
    .done_o       (done),
    .has_room_i   (has_room),
    .lanes_idle_i (lanes_idle),
    .written_i    (written),
    .step_o       (offer),
    .reads_o      (reads),
    .addresses_o  (addresses),
    .left_in_row_o(left_in_row),
    .issue_i      (issue),
    .active_o     (sequencer_active)
  );

  spreads_t spreads;
  values_t  firsts;

  vector_fetch #(
    .PortWords(PortWords)
  ) u_fetch (
    .clk_i        (clk),
    .rst_ni,
    .descriptor_i (descriptor),
    .reads_i      (reads),
    .lanes_i      (offer.lanes),
    .addresses_i  (addresses),
    .left_in_row_i(left_in_row),
    .complete_o   (fetched),
    .reads_o,
    .grants_i     (read_grants_i),
    .data_i       (read_data_i),
    .stepping_i   (step.kind != StepNone),
    .spreads_o    (spreads),
    .firsts_o     (firsts)
  );

  assign issue      = reads ? fetched : offer.kind != StepNone;
  assign step       = steps_q[0];
  assign lanes_idle = steps_q == '0;

  always_ff @(posedge clk) begin
    steps_q <= rst_ni ? {steps_q[FpuLatency-1:0], issue ? offer : step_t'('0)} : '0;
  end

  vector_op_e          op;
  fp_op_e              fp_op;
  logic                on_fpu;
  logic [MaxLanes-1:0] enables, starts_fpu, starts_integer, results_valid;
  logic [63:0]         results[MaxLanes], totals[MaxLanes], partners[MaxLanes];

  assign op     = op_of(step.kind, descriptor.control.op);
  assign fp_op  = fp_op_of(op);
  assign on_fpu = uses_fpu(op, descriptor.control.data_type);

  always_comb begin
    enables        = ~({MaxLanes{1'b1}} << step.lanes);
    starts_fpu     = '0;
    starts_integer = '0;
    if (step.kind != StepClear) begin
      if (on_fpu) starts_fpu = enables;
      else starts_integer = enables;
    end
  end

  always_comb begin
    partners = '{default: '0};
    if (step.kind == StepFoldLanes) begin
      for (int i = 0; i < MaxLanes / 2; i++) partners[i] = totals[(i+32'(step.other))%MaxLanes];
    end
  end

  // The upper lanes have no clock unless the descriptor is wide enough to use them.
  localparam int unsigned LowerLanes = 4;
  logic upper_clk;

  clock_gate u_upper_gate (
    .clk_i,
    .rst_ni,
    .enable_i(busy_o && descriptor.control.width > 6'(LowerLanes)),
    .clk_o   (upper_clk)
  );

  for (genvar i = 0; i < MaxLanes; i++) begin : gen_lanes
    vector_lane #(
      .Index    (i),
      .PortWords(PortWords)
    ) u_lane (
      .clk_i           (i < LowerLanes ? clk : upper_clk),
      .rst_ni,
      .enable_i        (enables[i]),
      .starts_fpu_i    (starts_fpu[i]),
      .starts_integer_i(starts_integer[i]),
      .step_i          (step),
      .op_i            (op),
      .type_i          (descriptor.control.data_type),
      .fp_op_i         (fp_op),
      .spreads_i       (spreads),
      .firsts_i        (firsts),
      .runs_i          (read_data_i),
      .partner_i       (partners[i]),
      .retiring_i      (steps_q[FpuLatency]),
      .valid_o         (results_valid[i]),
      .result_o        (results[i]),
      .total_o         (totals[i])
    );
  end

  logic has_result, awaits_result;
  assign has_result = !descriptor.control.reduce || steps_q[FpuLatency].kind == StepEmit;

  vector_writer #(
    .MaxLanes (MaxLanes),
    .PortWords(PortWords)
  ) u_writer (
    .clk_i          (clk),
    .rst_ni,
    .element_i      (descriptor.modes[OperandD].element),
    .compares_i     (descriptor.control.op == VecCompare),
    .predicate_i    (descriptor.control.predicate),
    .reserve_i      (issue && offer.kind inside {StepMap, StepEmit}),
    .address_i      (addresses[OperandD]),
    .lanes_i        (offer.lanes),
    .has_room_o     (has_room),
    .written_o      (written),
    .results_valid_i(has_result ? results_valid : '0),
    .results_i      (results),
    .awaits_result_o(awaits_result),
    .write_o,
    .write_data_o,
    .write_grant_i
  );

  logic on_points;
  assign on_points = step.kind inside {StepMap, StepAccumulate};
  assign fp_ops_o  = on_points && on_fpu ? step.lanes : '0;
  assign int_ops_o = on_points && !on_fpu ? step.lanes : '0;
  assign done_o    = done ? '{descriptor.control.done_event, 32'd1} : '0;
  assign active_o  = sequencer_active || issue || !lanes_idle || awaits_result;
endmodule
