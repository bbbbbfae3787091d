// Walks the loops of a descriptor and offers the lanes one step at a time.
//
//   map:     Idle -> Points -----------------------------------> Drain -> Idle
//   reduce:  Idle -> (Clear -> Points -> Fold -> Emit) per row -> Drain -> Idle
//
// A row's reduction folds the accumulators pairwise and then the lanes, each level once the one
// before has left the pipeline. The offer depends on registers only.
module vector_sequencer
  import regmap_pkg::*;
  import vector_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        valid_i,
  input  descriptor_t descriptor_i,
  output logic        done_o,

  input  logic        has_room_i,  // for another result
  input  logic        lanes_idle_i,
  input  logic        written_i,   // every result so far

  output step_t       step_o,
  output logic        reads_o,  // the step needs the sources at addresses_o
  output addresses_t  addresses_o,
  output logic [31:0] left_in_row_o,
  input  logic        issue_i,

  output logic        active_o
);
  typedef enum logic [2:0] {
    Idle,
    Clear,
    Points,
    Fold,
    Emit,
    Drain
  } state_e;

  if (NumAccumulators != 4) begin : gen_check_accumulators
    $error("the steps that fold a reduction are written for four accumulators");
  end

  state_e          state_q;
  vector_control_t control;
  logic [31:0]     rows_q, planes_q;  // left, like left_in_row_o
  logic [5:0]      width_q, live_lanes_q, pairs;
  logic [1:0]      slot_q, folds_q;
  logic            starts, ends_row, ends_plane, ends_all;

  assign control = descriptor_i.control;
  assign pairs   = live_lanes_q / 2;

  // One run of memory serves several points only if they are adjacent in it, or all the same.
  function automatic logic [5:0] issue_width();
    if (control.op == VecGather) return 1;
    for (int i = 0; i < NumOperands; i++) begin
      logic [31:0] stride = descriptor_i.operands[i].strides[0];
      logic is_source = i < NumSources;
      if (descriptor_i.modes[i].kind == KindMemory && (is_source || !control.reduce) &&
          stride != size_of(descriptor_i.modes[i].element) && !(is_source && stride == 0)) begin
        return 1;
      end
    end
    return control.width;
  endfunction

  always_comb begin
    step_o  = '{kind: StepNone, lanes: width_q, default: '0};
    reads_o = 1'b0;
    case (state_q)
      Clear: step_o.kind = StepClear;
      Points: begin
        reads_o = has_room_i && (written_i || !(control.op inside {VecDiv, VecSqrt}));
        if (reads_o) step_o.kind = control.reduce ? StepAccumulate : StepMap;
        if (ends_row) step_o.lanes = 6'(left_in_row_o);
        step_o.slot = slot_q;
      end
      Fold: begin
        case (folds_q)
          0: step_o = '{StepFoldAccumulators, 2'd0, 6'd1, width_q};
          1: step_o = '{StepFoldAccumulators, 2'd2, 6'd3, width_q};
          2: step_o = '{StepFoldAccumulators, 2'd0, 6'd2, width_q};
          default: step_o = '{StepFoldLanes, 2'd0, live_lanes_q - pairs, pairs};
        endcase
        if (!lanes_idle_i && folds_q != 1) step_o.kind = StepNone;
      end
      Emit: if (lanes_idle_i && has_room_i) step_o = '{kind: StepEmit, lanes: 6'd1, default: '0};
      default: ;
    endcase
  end

  assign starts     = state_q == Idle && valid_i;
  assign ends_row   = left_in_row_o <= 32'(width_q);
  assign ends_plane = rows_q == 1;
  assign ends_all   = ends_plane && planes_q == 1;
  assign done_o     = state_q == Drain && written_i;
  assign active_o   = starts || done_o || (step_o.kind != StepNone && !reads_o);

  // A reduction leaves its row only with the row's result.
  logic leaves_row;
  assign leaves_row = step_o.kind == StepEmit || (step_o.kind == StepMap && ends_row);

  always_ff @(posedge clk_i) begin
    if (starts) begin
      {planes_q, rows_q, left_in_row_o} <= descriptor_i.counts;
      width_q <= issue_width();
      state_q <= control.reduce ? Clear : Points;
      if (descriptor_i.counts[2] == 0 || descriptor_i.counts[1] == 0) state_q <= Drain;
      if (descriptor_i.counts[0] == 0 && !control.reduce) state_q <= Drain;
    end

    if (issue_i) begin
      case (state_q)
        Clear: begin
          {slot_q, folds_q} <= '0;
          live_lanes_q      <= width_q;
          state_q           <= left_in_row_o == 0 ? Emit : Points;
        end
        Points: begin
          left_in_row_o <= left_in_row_o - 32'(step_o.lanes);
          slot_q        <= slot_q + 1'b1;
          if (ends_row && control.reduce) state_q <= Fold;
        end
        Fold: begin
          if (step_o.kind == StepFoldLanes) live_lanes_q <= step_o.other;
          else folds_q <= folds_q + 1'b1;
          if (step_o.kind == StepFoldLanes ? step_o.other == 1 : folds_q == 2 && width_q == 1) begin
            state_q <= Emit;
          end
        end
        default: state_q <= Clear;
      endcase

      if (leaves_row) begin
        left_in_row_o <= descriptor_i.counts[0];
        rows_q        <= ends_plane ? descriptor_i.counts[1] : rows_q - 1;
        if (ends_plane) planes_q <= planes_q - 1;
        if (ends_all) state_q <= Drain;
      end
    end

    if (done_o || !rst_ni) state_q <= Idle;
  end

  for (genvar i = 0; i < NumOperands; i++) begin : gen_walkers
    // A reduction's destination has one element for each row.
    localparam bit IsSource = i < NumSources;

    vector_walker u_walker (
      .clk_i,
      .operand_i   (descriptor_i.operands[i]),
      .in_memory_i (descriptor_i.modes[i].kind == KindMemory),
      .start_i     (starts),
      .advance_i   (issue_i && (leaves_row || (reads_o && (IsSource || !control.reduce)))),
      .points_i    (width_q),
      .ends_row_i  (leaves_row),
      .ends_plane_i(ends_plane),
      .address_o   (addresses_o[i])
    );
  end

  logic unused_control;
  assign unused_control = ^control;
endmodule
