// One end of a two-way link, with credit flow control on each virtual channel.
//
// Everything that leaves comes from a register, and everything that arrives goes into one, so no
// path crosses a link within a cycle. A flit that is sent in one cycle is at the head of the far
// end's queue two cycles later.
module link_port
  import flit_pkg::*;
#(
  parameter type flit_t = tile_pkg::default_flit_t
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,

  input  link_control_t          control_i,
  input  flit_t                  flit_i,
  output link_control_t          control_o,
  output flit_t                  flit_o,

  output logic [NumChannels-1:0] can_send_o,
  input  logic [NumChannels-1:0] send_i,  // on one channel at most
  input  flit_t                  send_flit_i,

  output logic [NumChannels-1:0] received_o,
  output flit_t                  request_o,
  output flit_t                  reply_o,
  input  logic [NumChannels-1:0] take_i,

  output logic                   active_o
);
  logic [NumChannels-1:0] unused_full;

  fifo #(
    .data_t(flit_t),
    .Depth (LinkBufferDepth)
  ) u_requests (
    .clk_i,
    .rst_ni,
    .push_i (control_i.valid[RequestChannel]),
    .data_i (flit_i),
    .full_o (unused_full[RequestChannel]),
    .pop_i  (take_i[RequestChannel]),
    .valid_o(received_o[RequestChannel]),
    .head_o (request_o)
  );

  fifo #(
    .data_t(flit_t),
    .Depth (LinkBufferDepth)
  ) u_replies (
    .clk_i,
    .rst_ni,
    .push_i (control_i.valid[ReplyChannel]),
    .data_i (flit_i),
    .full_o (unused_full[ReplyChannel]),
    .pop_i  (take_i[ReplyChannel]),
    .valid_o(received_o[ReplyChannel]),
    .head_o (reply_o)
  );

  typedef logic [$clog2(LinkBufferDepth+1)-1:0] count_t;

  count_t [NumChannels-1:0] credits_q;

  always_ff @(posedge clk_i) begin
    control_o <= '{valid: send_i, credit: take_i, default: '0};
    if (send_i != '0) begin
      flit_o <= send_flit_i;
      SendsAgainstCredit: assert (!rst_ni || ($onehot(send_i) && (send_i & ~can_send_o) == '0))
        else $error("a flit was sent without credit, or two at once");
    end
    if (send_i != control_i.credit) begin
      for (int c = 0; c < NumChannels; c++) begin
        credits_q[c] <= credits_q[c] + count_t'(control_i.credit[c]) - count_t'(send_i[c]);
      end
    end
    if (!rst_ni) begin
      control_o <= '0;
      credits_q <= {NumChannels{count_t'(LinkBufferDepth)}};
    end
  end

  for (genvar c = 0; c < NumChannels; c++) begin : gen_can_send
    assign can_send_o[c] = credits_q[c] != '0;
  end

  assign active_o = received_o != '0 || control_o != '0;

  logic unused_reserved;
  assign unused_reserved = ^control_i.reserved;
endmodule
