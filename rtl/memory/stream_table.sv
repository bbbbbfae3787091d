// The streams of a tile and the registers that open them. One credit is offered at a time.
module stream_table
  import memory_pkg::*;
  import regmap_pkg::*;
  import status_pkg::*;
  import tile_pkg::*;
#(
  parameter logic [31:0] RingBase  = '0,  // in storage, of the first FIFO
  parameter logic [31:0] RingBytes = 64   // of each FIFO; a power of two
) (
  input  logic           clk_i,
  input  logic           rst_ni,

  input  logic [31:0]    spm_bytes_i,
  input  logic [31:0]    fifo_bytes_i,
  input  position_t      last_tile_i,

  input  reg_write_t     reg_i,
  output reg_answer_e    reg_answer_o,

  input  logic           accessed_i,  // some stream is pushed or popped
  input  stream_bytes_t  push_bytes_i,
  input  stream_bytes_t  pop_bytes_i,
  output stream_states_t streams_o,

  output credit_t        credit_o,
  input  logic           credit_sent_i,

  input  logic [6:0]     probe_i,
  output logic [63:0]    probe_o,  // 0 but for ProbeStreams and ProbeLevels

  output logic           active_o
);
  logic clk;

  clock_gate u_gate (
    .clk_i,
    .rst_ni,
    .enable_i(active_o || accessed_i || reg_answer_o == RegAccepted),
    .clk_o   (clk)
  );

  logic [31:0] capacity_q, wrap_mask_q, backing_q, bytes_q;

  stream_control_t control;
  assign control = reg_i.data;

  // One less than the ring's size: the next power of two, and at least a word.
  function automatic logic [31:0] wrap_mask_for(logic [31:0] capacity);
    logic [31:0] mask = (capacity - 1) | 7;
    for (int i = 0; i < 5; i++) mask |= mask >> (1 << i);
    return mask;
  endfunction

  function automatic logic can_open();
    if (capacity_q == 0) return 1'b0;
    if (control.producer_x > 8'(last_tile_i.x)) return 1'b0;
    if (control.producer_y > 8'(last_tile_i.y)) return 1'b0;
    if (backing_q == 0) return capacity_q <= fifo_bytes_i;
    return backing_q % 8 == 0 && capacity_q <= spm_bytes_i &&
        common_pkg::in_range(backing_q, wrap_mask_q + 1, SpmBase, spm_bytes_i);
  endfunction

  logic [NumStreams-1:0] opens;

  always_comb begin
    reg_answer_o = RegIgnored;
    opens        = '0;
    if (reg_i.valid) begin
      case (reg_i.offset)
        RegStreamCapacity, RegStreamBacking, RegStreamBytes: reg_answer_o = RegAccepted;
        RegStreamOpen: begin
          reg_answer_o          = start_answer(can_open(), 1'b0);
          opens[control.stream] = reg_answer_o == RegAccepted;
        end
        default: ;
      endcase
    end
  end

  always_ff @(posedge clk) begin
    if (!rst_ni) begin
      capacity_q <= '0;
      backing_q  <= '0;
      bytes_q    <= '0;
    end else if (reg_i.valid) begin
      case (reg_i.offset)
        RegStreamCapacity: begin
          capacity_q  <= reg_i.data;
          wrap_mask_q <= wrap_mask_for(reg_i.data);
        end
        RegStreamBacking: backing_q <= reg_i.data;
        RegStreamBytes:   bytes_q <= reg_i.data;
        default: ;
      endcase
    end
  end

  credit_t budget;
  assign budget = '{
    valid: bytes_q != 0,
    producer: '{x: 6'(control.producer_x), y: 6'(control.producer_y)},
    channel: control.producer_channel,
    bytes: bytes_q
  };

  stream_status_t opened_q[NumStreams];

  always_ff @(posedge clk) begin
    if (!rst_ni) begin
      opened_q <= '{default: '0};
    end else if (opens != '0) begin
      opened_q[control.stream] <= '{
        tag: control.tag,
        has_producer: budget.valid,
        producer_channel: budget.channel,
        producer_x: budget.producer.x,
        producer_y: budget.producer.y,
        default: '0
      };
    end
  end

  always_comb begin : probe
    stream_status_t status;

    status  = '0;
    probe_o = '0;
    if (probe_i inside {[ProbeStreams : ProbeStreams + 7'(NumStreams - 1)]}) begin
      status      = opened_q[probe_i[2:0]];
      status.full = streams_o[probe_i[2:0]].room == 0;
      probe_o     = 64'(status);
    end else if (probe_i inside {[ProbeLevels : ProbeLevels + 7'(NumStreams - 1)]}) begin
      probe_o = {streams_o[probe_i[2:0]].room, streams_o[probe_i[2:0]].level};
    end
  end

  credit_t               credits[NumStreams];
  logic [NumStreams-1:0] crediting, credited, active;
  logic [2:0]            chosen, previous_q;

  for (genvar s = 0; s < NumStreams; s++) begin : gen_streams
    stream_fifo #(
      .OwnBase(RingBase + s * RingBytes)
    ) u_fifo (
      .clk_i        (clk),
      .rst_ni,
      .open_i       (opens[s]),
      .capacity_i   (capacity_q),
      .wrap_mask_i  (wrap_mask_q),
      .backing_i    (backing_q),
      .budget_i     (budget),
      .push_bytes_i (10'(push_bytes_i[s])),
      .pop_bytes_i  (10'(pop_bytes_i[s])),
      .state_o      (streams_o[s]),
      .credit_o     (credits[s]),
      .credit_sent_i(credited[s]),
      .active_o     (active[s])
    );
    assign crediting[s] = credits[s].valid;
  end

  always_comb begin
    chosen = '0;
    if (crediting != '0) chosen = 3'(common_pkg::round_robin(16'(crediting), 4'(previous_q)));
  end

  always_ff @(posedge clk) begin
    if (!rst_ni) previous_q <= '0;
    else if (credit_sent_i) previous_q <= chosen;
  end

  assign credited = NumStreams'(credit_sent_i) << chosen;
  assign credit_o = credits[chosen];
  assign active_o = active != '0;
endmodule
