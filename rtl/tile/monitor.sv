// What the harness can read of a tile: counters, straps, streams, the first trap and what stalls.
//
// probe_o is combinational in probe_i. A harness may skip the edges at which a tile is asleep. It
// then says at the next edge how many it skipped, and the cycle counters make up for them.
module monitor
  import status_pkg::*;
(
  input  logic                   clk_i,
  input  logic                   rst_ni,

  input  tile_pkg::straps_t      straps_i,
  input  logic [63:0]            skipped_i,

  input  logic [31:0]            work_i[NumCounters],  // by counter_e
  input  logic [NumCounters-1:0] waits_i,              // likewise
  input  stream_status_t         stream_i,             // of the stream that probe_i ends in

  input  logic                   trap_valid_i,
  input  trap_t                  trap_i,
  input  logic [31:0]            trap_pc_i,
  output logic                   trapped_o,

  input  logic [6:0]             probe_i,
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
      trap_pc_q <= trap_pc_i;
    end
    if (!rst_ni) trapped_o <= 1'b0;
  end

  always_comb begin
    case (probe_i) inside
      [ProbeCounters : ProbeCounters + 7'(NumCounters - 1)]: probe_o = counts_q[probe_i[4:0]];
      [ProbeStraps : ProbeStraps + 7'(NumStraps - 1)]:       probe_o = 64'(straps_i[probe_i[4:0]]);
      ProbeTrap:                                             probe_o = trap_q;
      ProbeTrapPc:                                           probe_o = 64'(trap_pc_q);
      ProbeWaits:                                            probe_o = 64'(waits_i);
      [ProbeStreams : ProbeStreams + 7'd7]:                  probe_o = 64'(stream_i);
      default:                                               probe_o = '0;
    endcase
  end
endmodule
