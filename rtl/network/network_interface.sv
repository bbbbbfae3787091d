// Joins the units of a tile to its router (link 0) and, on a stencil PE, to its neighbours (links 1
// to 4). The *_sent_o outputs are combinational in the offers, but not in write_grant_i.
module network_interface
  import flit_pkg::*;
  import tile_pkg::*;
#(
  parameter type         flit_t    = default_flit_t,
  parameter int unsigned NumLinks  = 1,
  parameter int unsigned LinkWords = 2
) (
  input  logic                       clk_i,
  input  logic                       rst_ni,

  input  position_t                  here_i,

  input  link_control_t                     router_control_i,
  input  flit_t                             router_flit_i,
  input  link_control_t [NumDirections-1:0] neighbour_control_i,
  input  flit_t [NumDirections-1:0]         neighbour_flit_i,
  output link_control_t [NumLinks-1:0]      control_o,
  output flit_t [NumLinks-1:0]              flit_o,

  input  logic                       core_valid_i,
  input  header_t                    core_header_i,
  input  logic [63:0]                core_data_i,
  output logic                       core_sent_o,

  input  logic                       dma_valid_i,
  input  header_t                    dma_header_i,
  input  logic [LinkWords-1:0][63:0] dma_data_i,
  output logic                       dma_sent_o,

  input  credit_t                    credit_i,
  output logic                       credit_sent_o,

  output access_t                    write_o,
  output logic [LinkWords-1:0][63:0] write_data_o,
  input  logic                       write_grant_i,

  output logic                       reply_valid_o,
  output header_t                    reply_o,

  output event_t                     request_arrival_o,
  output event_t                     reply_arrival_o,
  output event_t                     done_o,

  output logic [9:0]                 global_bytes_o,     // asked for or sent in this cycle
  output logic [1:0]                 neighbour_flits_o,  // sent in this cycle
  output logic                       active_o
);
  logic clk;

  clock_gate u_gate (
    .clk_i,
    .rst_ni,
    .enable_i(active_o || credit_i.valid || router_control_i != '0 || neighbour_control_i != '0),
    .clk_o   (clk)
  );

  logic [NumLinks-1:0][NumChannels-1:0] can_send, send;
  logic [NumLinks-1:0] request_valid, request_taken, reply_valid, reply_taken, active;
  flit_t               requests[NumLinks], replies[NumLinks], request_out, reply_out;
  flit_route_t         ack;
  logic                ack_valid, ack_sent;

  for (genvar l = 0; l < NumLinks; l++) begin : gen_links
    link_port #(
      .flit_t(flit_t)
    ) u_port (
      .clk_i      (clk),
      .rst_ni,
      .control_i  (l == 0 ? router_control_i : neighbour_control_i[2'(unsigned'(l-1))]),
      .flit_i     (l == 0 ? router_flit_i : neighbour_flit_i[2'(unsigned'(l-1))]),
      .control_o  (control_o[l]),
      .flit_o     (flit_o[l]),
      .can_send_o (can_send[l]),
      .send_i     (send[l]),
      .send_flit_i(send[l][ReplyChannel] ? reply_out : request_out),
      .received_o ({reply_valid[l], request_valid[l]}),
      .request_o  (requests[l]),
      .reply_o    (replies[l]),
      .take_i     ({reply_taken[l], request_taken[l]}),
      .active_o   (active[l])
    );
  end

  network_ingress #(
    .flit_t   (flit_t),
    .NumLinks (NumLinks),
    .LinkWords(LinkWords)
  ) u_ingress (
    .clk_i          (clk),
    .rst_ni,
    .here_i,
    .request_valid_i(request_valid),
    .requests_i     (requests),
    .request_taken_o(request_taken),
    .reply_valid_i  (reply_valid),
    .replies_i      (replies),
    .reply_taken_o  (reply_taken),
    .write_o,
    .write_data_o,
    .write_grant_i,
    .reply_valid_o,
    .reply_o,
    .ack_valid_o    (ack_valid),
    .ack_o          (ack),
    .ack_ready_i    (ack_sent),
    .request_arrival_o,
    .reply_arrival_o,
    .done_o
  );

  header_t reply_header;
  assign reply_out = '{header: reply_header, data: '0};

  network_egress #(
    .flit_t   (flit_t),
    .NumLinks (NumLinks),
    .LinkWords(LinkWords)
  ) u_egress (
    .here_i,
    .core_valid_i,
    .core_header_i,
    .core_data_i,
    .core_sent_o,
    .dma_valid_i,
    .dma_header_i,
    .dma_data_i,
    .dma_sent_o,
    .ack_valid_i(ack_valid),
    .ack_i      (ack),
    .ack_sent_o (ack_sent),
    .credit_i,
    .credit_sent_o,
    .can_send_i (can_send),
    .send_o     (send),
    .request_o  (request_out),
    .reply_o    (reply_header)
  );

  logic sends_global;
  assign sends_global = (core_sent_o || dma_sent_o) &&
      request_out.header.route.kind inside {FlitGlobalRead, FlitGlobalWrite};
  assign global_bytes_o = sends_global ? request_out.header.route.bytes : '0;

  always_comb begin
    neighbour_flits_o = '0;
    for (int l = 1; l < NumLinks; l++) neighbour_flits_o += 2'(send[l] != '0);
  end

  assign active_o = active != '0 || ack_valid || core_valid_i || dma_valid_i;

  // A PIM core has no neighbour links.
  logic unused_flits;
  assign unused_flits = ^neighbour_flit_i;
endmodule
