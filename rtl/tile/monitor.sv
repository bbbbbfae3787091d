// What the harness can read of a tile: counters, straps, the first trap and what each unit awaits.
//
// probe_o is combinational in probe_i. A harness may skip the edges at which a tile is asleep. It
// then says at the next edge how many it skipped, and the cycle counters make up for them. With
// skipped_i all ones they stand still.
module monitor
  import regmap_pkg::*;
  import status_pkg::*;
  import tile_pkg::*;
(
  input  logic                   clk_i,
  input  logic                   rst_ni,

  input  straps_t                straps_i,
  input  logic [63:0]            skipped_i,

  input  logic [31:0]            work_i[NumCounters],  // by counter_e
  input  logic [NumCounters-1:0] waits_i,              // likewise
  input  logic [31:0]            busy_i,               // by fence_bit_e
  input  router_status_t         router_i,

  input  logic [31:0]            pc_i,
  input  reg_write_t             reg_i,
  input  reg_answer_e            reg_answer_i,
  input  logic                   vector_done_i,

  input  logic                   trap_valid_i,
  input  trap_t                  trap_i,
  output logic                   trapped_o,

  input  logic [6:0]             probe_i,
  input  logic [63:0]            unit_probe_i,  // the answer to a probe that is not served here
  output logic [63:0]            probe_o
);
  logic [63:0] counts_q[NumCounters];
  trap_t       trap_q;
  logic [31:0] trap_pc_q;

  for (genvar c = 0; c < NumCounters; c++) begin : gen_counters
    logic [63:0] amount;
    if (CycleCounters[c]) begin : gen_cycles
      assign amount = waits_i[c] ? skipped_i + 1 : '0;
    end else begin : gen_work
      assign amount = 64'(work_i[c]);
    end
    always_ff @(posedge clk_i) counts_q[c] <= rst_ni ? counts_q[c] + amount : '0;
  end

  always_ff @(posedge clk_i) begin
    if (trap_valid_i && !trapped_o) begin
      trapped_o <= 1'b1;
      trap_q    <= trap_i;
      trap_pc_q <= pc_i;
    end
    if (!rst_ni) trapped_o <= 1'b0;
  end

  // Where descriptors came from. The vector unit's ring is longer than its queue.
  logic [31:0] dma_pc_q, crossbar_pc_q;
  logic [31:0] vector_pcs_q[16];
  logic [3:0]  vectors_queued_q, vectors_done_q;

  always_ff @(posedge clk_i) begin
    if (reg_answer_i == RegAccepted) begin
      case (reg_i.offset)
        RegDmaStart:      dma_pc_q <= pc_i;
        RegCrossbarStart: crossbar_pc_q <= pc_i;
        RegVectorStart: begin
          vector_pcs_q[vectors_queued_q] <= pc_i;
          vectors_queued_q               <= vectors_queued_q + 1'b1;
        end
        default: ;
      endcase
    end
    if (vector_done_i) vectors_done_q <= vectors_done_q + 1'b1;
    if (!rst_ni) {vectors_queued_q, vectors_done_q} <= '0;
  end

  always_comb begin
    case (probe_i) inside
      [ProbeCounters : ProbeCounters + 7'(NumCounters - 1)]: probe_o = counts_q[probe_i[4:0]];
      [ProbeStraps : ProbeStraps + 7'(NumStraps - 1)]:       probe_o = 64'(straps_i[probe_i[4:0]]);
      ProbeTrap:       probe_o = trap_q;
      ProbeTrapPc:     probe_o = 64'(trap_pc_q);
      ProbeWaits:      probe_o = {busy_i, 32'(waits_i)};
      ProbePc:         probe_o = 64'(pc_i);
      ProbeStore:      probe_o = {reg_i.data, 19'b0, reg_i.valid, reg_i.offset};
      ProbeRouter:     probe_o = 64'(router_i);
      ProbeDmaPc:      probe_o = 64'(dma_pc_q);
      ProbeCrossbarPc: probe_o = 64'(crossbar_pc_q);
      ProbeVectorPc:   probe_o = 64'(vector_pcs_q[vectors_done_q]);
      default:         probe_o = unit_probe_i;
    endcase
  end
endmodule
