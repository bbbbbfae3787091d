// Puts a tile's flits on its links: one request and one reply a cycle. Combinational.
//
// Link 0 leads to the router. Any further links lead straight to the neighbours, by port_e, and
// carry the streams and replies that are meant for them. The core goes before the DMA, an
// acknowledgement before a credit, and on one link a reply before a request.
module network_egress
  import flit_pkg::*;
  import tile_pkg::*;
#(
  parameter type         flit_t    = default_flit_t,
  parameter int unsigned NumLinks  = 1,
  parameter int unsigned LinkWords = 2
) (
  input  position_t                  here_i,

  input  logic                       core_valid_i,
  input  header_t                    core_header_i,
  input  logic [63:0]                core_data_i,
  output logic                       core_sent_o,

  input  logic                       dma_valid_i,
  input  header_t                    dma_header_i,
  input  logic [LinkWords-1:0][63:0] dma_data_i,
  output logic                       dma_sent_o,

  input  logic                       ack_valid_i,
  input  flit_route_t                ack_i,
  output logic                       ack_sent_o,

  input  credit_t                    credit_i,
  output logic                       credit_sent_o,

  input  logic [NumLinks-1:0][NumChannels-1:0] can_send_i,
  output logic [NumLinks-1:0][NumChannels-1:0] send_o,
  output flit_t                                request_o,
  output header_t                              reply_o
);
  typedef logic [(NumLinks > 1 ? $clog2(NumLinks) : 1)-1:0] link_t;

  function automatic link_t link_to(logic [5:0] x, logic [5:0] y);
    if (NumLinks == 1) return '0;
    if (y == here_i.y && 7'(x) + 1 == 7'(here_i.x)) return link_t'(3'd1 + West);
    if (y == here_i.y && 7'(x) == 7'(here_i.x) + 1) return link_t'(3'd1 + East);
    if (x == here_i.x && 7'(y) + 1 == 7'(here_i.y)) return link_t'(3'd1 + North);
    if (x == here_i.x && 7'(y) == 7'(here_i.y) + 1) return link_t'(3'd1 + South);
    return '0;
  endfunction

  always_comb begin : choose
    link_t link;

    link          = '0;
    send_o        = '0;
    request_o     = '0;
    reply_o       = '0;
    core_sent_o   = 1'b0;
    dma_sent_o    = 1'b0;
    ack_sent_o    = 1'b0;
    credit_sent_o = 1'b0;

    if (ack_valid_i || credit_i.valid) begin
      if (ack_valid_i) begin
        reply_o.route = ack_i;
      end else begin
        reply_o.route             = unicast(FlitCredit, here_i, credit_i.producer);
        reply_o.route.tag         = 4'(credit_i.channel);
        reply_o.operands.argument = credit_i.bytes;
      end
      link = link_to(reply_o.route.x_first, reply_o.route.y_first);
      if (can_send_i[link][ReplyChannel]) begin
        send_o[link][ReplyChannel] = 1'b1;
        ack_sent_o                 = ack_valid_i;
        credit_sent_o              = !ack_valid_i;
      end
    end

    if (core_valid_i || dma_valid_i) begin
      link = '0;
      if (core_valid_i) begin
        request_o.header  = core_header_i;
        request_o.data[0] = core_data_i;
      end else begin
        request_o = '{header: dma_header_i, data: dma_data_i};
        if (dma_header_i.route.kind == FlitWrite && is_stream(dma_header_i.operands.address)) begin
          link = link_to(dma_header_i.route.x_first, dma_header_i.route.y_first);
        end
      end
      if (can_send_i[link][RequestChannel] && !send_o[link][ReplyChannel]) begin
        send_o[link][RequestChannel] = 1'b1;
        core_sent_o                  = core_valid_i;
        dma_sent_o                   = !core_valid_i;
      end
    end
  end
endmodule
