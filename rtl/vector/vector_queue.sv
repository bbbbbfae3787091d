// The vector unit's registers, and its queue of descriptors. The one that runs stays at the head.
module vector_queue
  import regmap_pkg::*;
  import tile_pkg::*;
  import vector_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic [5:0]  lanes_i,

  input  reg_write_t  reg_i,
  output reg_answer_e reg_answer_o,

  output logic        valid_o,
  output descriptor_t descriptor_o,
  input  logic        pop_i
);
  // The registers before RegVectorStart are the descriptor's words, in order.
  localparam int unsigned NumWords = (32'(RegVectorStart) - 32'(RegVectorOperands)) / 4;

  logic [NumWords-1:0][31:0] words_q;
  logic                      writes_word, starts, full;

  assign writes_word = reg_i.valid && reg_i.offset inside {[RegVectorOperands : RegVectorModes]};
  assign starts      = reg_i.valid && reg_i.offset == RegVectorStart;

  always_comb begin
    reg_answer_o = writes_word ? RegAccepted : RegIgnored;
    if (starts) begin
      reg_answer_o = start_answer(is_legal(reg_i.data, words_q[NumWords-1], lanes_i), full);
    end
  end

  always_ff @(posedge clk_i) begin
    if (writes_word) words_q[reg_i.offset[6:2]] <= reg_i.data;
  end

  fifo #(
    .data_t(descriptor_t),
    .Depth (QueueDepth + 1)
  ) u_queue (
    .clk_i,
    .rst_ni,
    .push_i(starts && reg_answer_o == RegAccepted),
    .data_i({reg_i.data, words_q}),
    .full_o(full),
    .pop_i,
    .valid_o,
    .head_o(descriptor_o)
  );
endmodule
