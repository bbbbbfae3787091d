// The DMA channels of a tile, which take turns at one read port and one flit a cycle.
//
// The engine only sends. What arrives, from global memory or by way of this tile's own router, is
// written by the network interface. A flit is offered in the cycle after its read was granted, with
// the read port's held data as its payload, so read_o is combinational in sent_i.
module dma
  import dma_pkg::*;
  import flit_pkg::*;
  import regmap_pkg::*;
  import status_pkg::*;
  import tile_pkg::*;
(
  input  logic                      clk_i,
  input  logic                      rst_ni,

  input  position_t                 here_i,
  input  position_t                 last_tile_i,
  input  logic [6:0]                link_bytes_i,
  input  logic [31:0]               global_bytes_i,

  input  reg_write_t                reg_i,
  output reg_answer_e               reg_answer_o,

  input  stream_levels_t            stream_levels_i,
  output access_t                   read_o,
  input  logic                      read_grant_i,

  output logic                      valid_o,
  output header_t                   header_o,
  input  logic                      sent_i,

  input  logic                      reply_valid_i,
  input  header_t                   reply_i,

  input  logic [6:0]                probe_i,
  output channel_status_t           probe_o,  // 0 but for ProbeChannels

  output logic [NumDmaChannels-1:0] busy_o,
  output logic                      queued_o,  // a run, in this cycle
  output logic                      needs_credit_o,
  output logic                      needs_data_o,
  output logic                      active_o
);
  typedef logic [NumDmaChannels-1:0] channels_t;

  logic clk;

  clock_gate u_gate (
    .clk_i,
    .rst_ni,
    .enable_i(active_o || reply_valid_i || reg_answer_o == RegAccepted),
    .clk_o   (clk)
  );

  logic [31:0] source_q, destination_q, bytes_q;
  tile_range_t peers_q;
  descriptor_t staged;
  channels_t   pushes, full;

  always_comb begin
    reg_answer_o = RegIgnored;
    staged       = '0;
    pushes       = '0;
    if (reg_i.valid) begin
      case (reg_i.offset)
        RegDmaSource, RegDmaDestination, RegDmaBytes, RegDmaPeers: reg_answer_o = RegAccepted;
        RegDmaStart: begin
          staged = '{reg_i.data, peers_q, bytes_q, destination_q, source_q};
          if (!staged.control.remote) staged.peers = {2{8'(here_i.y), 8'(here_i.x)}};
          reg_answer_o = start_answer(is_legal(staged, last_tile_i, global_bytes_i),
                                      full[staged.control.channel]);
          pushes[staged.control.channel] = reg_answer_o == RegAccepted;
        end
        default: ;
      endcase
    end
  end

  assign queued_o = pushes != '0 && !staged.control.signal;

  always_ff @(posedge clk) begin
    if (reg_i.valid) begin
      case (reg_i.offset)
        RegDmaSource:      source_q <= reg_i.data;
        RegDmaDestination: destination_q <= reg_i.data;
        RegDmaBytes:       bytes_q <= reg_i.data;
        RegDmaPeers:       peers_q <= reg_i.data;
        default: ;
      endcase
    end
  end

  descriptor_t descriptors[NumDmaChannels];
  logic [31:0] sent       [NumDmaChannels];
  logic [9:0]  bytes      [NumDmaChannels];
  channels_t   offers, takes, replied, answers, credits, queued, awaits, needs_credit, needs_data;
  logic [2:0]  chosen, previous_q;
  logic        can_take, take;

  // The core's tag shifts out of the mask.
  assign replied = channels_t'(reply_valid_i) << reply_i.route.tag;
  assign answers = reply_i.route.last ? replied : '0;
  assign credits = reply_i.route.kind == FlitCredit ? replied : '0;
  assign takes   = channels_t'(take) << chosen;

  for (genvar c = 0; c < NumDmaChannels; c++) begin : gen_channels
    dma_channel u_channel (
      .clk_i         (clk),
      .rst_ni,
      .link_bytes_i,
      .stream_levels_i,
      .push_i        (pushes[c]),
      .descriptor_i  (staged),
      .full_o        (full[c]),
      .offer_o       (offers[c]),
      .descriptor_o  (descriptors[c]),
      .sent_o        (sent[c]),
      .bytes_o       (bytes[c]),
      .take_i        (takes[c]),
      .answer_i      (answers[c]),
      .credit_i      (credits[c]),
      .credit_bytes_i(reply_i.operands.argument),
      .queued_o      (queued[c]),
      .awaits_o      (awaits[c]),
      .needs_credit_o(needs_credit[c]),
      .needs_data_o  (needs_data[c])
    );
  end

  assign can_take = offers != '0 && (!valid_o || sent_i);

  always_comb begin
    chosen = '0;
    read_o = '0;
    if (can_take) begin
      chosen = 3'(common_pkg::round_robin(16'(offers), 4'(previous_q)));
      read_o = '{
        valid: kind_of(descriptors[chosen]) inside {FlitWrite, FlitGlobalWrite},
        bytes: bytes[chosen],
        address: advance(descriptors[chosen].source, sent[chosen])
      };
    end
  end

  assign take = can_take && (!read_o.valid || read_grant_i);

  always_ff @(posedge clk) begin
    if (sent_i) valid_o <= 1'b0;
    if (take) begin
      valid_o    <= 1'b1;
      header_o   <= header_of(descriptors[chosen], sent[chosen], bytes[chosen], here_i);
      previous_q <= chosen;
    end
    if (!rst_ni) begin
      valid_o    <= 1'b0;
      previous_q <= '0;
    end
  end

  always_comb begin
    probe_o = '0;
    if (probe_i inside {[ProbeChannels : ProbeChannels + 7'(NumDmaChannels - 1)]}) begin
      if (queued[probe_i[2:0]]) probe_o = status_of(descriptors[probe_i[2:0]]);
      probe_o.awaits_answers = awaits[probe_i[2:0]];
      probe_o.needs_data     = needs_data[probe_i[2:0]];
      probe_o.needs_credit   = needs_credit[probe_i[2:0]];
    end
  end

  assign busy_o         = queued | awaits;
  assign needs_credit_o = needs_credit != '0;
  assign needs_data_o   = needs_data != '0;
  assign active_o       = offers != '0 || valid_o;
endmodule
