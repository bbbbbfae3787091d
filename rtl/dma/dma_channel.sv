// One DMA queue: how far its first run has got, its stream credits, and the answers it expects.
//
// It offers the largest piece that the link, the burst, the source stream and the credits allow.
// The offer depends on registers only.
module dma_channel
  import dma_pkg::*;
  import flit_pkg::*;
  import regmap_pkg::*;
  import tile_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,

  input  logic [6:0]     link_bytes_i,
  input  stream_levels_t stream_levels_i,

  input  logic           push_i,
  input  descriptor_t    descriptor_i,
  output logic           full_o,

  output logic           offer_o,
  output descriptor_t    descriptor_o,
  output logic [31:0]    sent_o,   // bytes of the run before this piece
  output logic [9:0]     bytes_o,  // of this piece; 0 for a signal
  input  logic           take_i,

  input  logic           answer_i,
  input  logic           credit_i,
  input  logic [31:0]    credit_bytes_i,

  output logic           queued_o,
  output logic           awaits_o,  // an answer
  output logic           needs_credit_o,
  output logic           needs_data_o
);
  logic        ends;
  logic [31:0] credits_q;
  logic [15:0] outstanding_q;
  logic [12:0] burst, burst_left_q;  // still to move of this burst; the second is 0 between bursts

  fifo #(
    .data_t(descriptor_t),
    .Depth (QueueDepth + 1)
  ) u_queue (
    .clk_i,
    .rst_ni,
    .push_i,
    .data_i (descriptor_i),
    .full_o,
    .pop_i  (take_i && ends),
    .valid_o(queued_o),
    .head_o (descriptor_o)
  );

  flit_kind_e kind;

  always_comb begin : offer
    logic [31:0] bytes, left, level, least;

    {bytes, left}  = '0;
    {level, least} = '0;
    burst          = '0;
    kind           = FlitSignal;
    offer_o        = 1'b0;
    ends           = 1'b1;
    needs_credit_o = 1'b0;
    needs_data_o   = 1'b0;

    if (queued_o) begin
      kind = kind_of(descriptor_o);
      if (kind != FlitSignal) begin
        left  = descriptor_o.bytes - sent_o;
        burst = burst_left_q != 0 ? burst_left_q :
                                    13'(common_pkg::minimum(left, 32'(descriptor_o.control.burst)));
        least = burst != 0 ? 32'(burst) : 1;
        bytes = common_pkg::minimum(burst != 0 ? 32'(burst) : left,
                                    32'(link_bytes_i) * (kind == FlitGlobalRead ? ReadFlits : 1));
        if (is_stream(descriptor_o.source)) begin
          level        = stream_levels_i[stream_of(descriptor_o.source)];
          bytes        = common_pkg::minimum(bytes, level);
          needs_data_o = level < least;
        end
        if (is_stream(descriptor_o.destination)) begin
          bytes          = common_pkg::minimum(bytes, credits_q);
          needs_credit_o = credits_q < least;
        end
        ends = bytes == left;
      end
      offer_o = !needs_data_o && !needs_credit_o && outstanding_q < 16'(MaxOutstanding);
    end
    bytes_o = 10'(bytes);
  end

  always_ff @(posedge clk_i) begin : track
    logic [15:0] expected;
    logic [31:0] spent;
    if (!rst_ni) begin
      sent_o        <= '0;
      burst_left_q  <= '0;
      credits_q     <= '0;
      outstanding_q <= '0;
    end else if (take_i || answer_i || credit_i) begin
      expected = '0;
      spent    = '0;
      if (take_i) begin
        sent_o <= ends ? '0 : sent_o + 32'(bytes_o);
        if (burst != 0) burst_left_q <= burst - 13'(bytes_o);
        if (ends || kind == FlitGlobalRead) expected = count_tiles(descriptor_o.peers);
        if (is_stream(descriptor_o.destination)) spent = 32'(bytes_o);
      end
      outstanding_q <= outstanding_q + expected - 16'(answer_i);
      credits_q     <= credits_q + (credit_i ? credit_bytes_i : '0) - spent;

      AnswerWasExpected: assert (!answer_i || awaits_o)
        else $error("an answer reached a channel that expected none");
    end
  end

  assign awaits_o = outstanding_q != '0;
endmodule
