// The bookkeeping of one stream: a ring of bytes, and the credits that it owes its producer.
//
// Pushes and pops have any length, so a wide side and a narrow side need not agree on words.
// Pushed bytes can be popped in the next cycle. Credits are held back while pops keep coming, until
// half the ring is owed; the first cycle without a pop releases them all, so none is ever stranded.
// Outputs depend on registers only.
module stream_fifo
  import memory_pkg::*;
  import tile_pkg::*;
#(
  parameter logic [31:0] OwnBase = '0  // of the ring in storage, unless the scratchpad backs it
) (
  input  logic          clk_i,
  input  logic          rst_ni,

  input  logic          open_i,
  input  logic [31:0]   capacity_i,
  input  logic [31:0]   wrap_mask_i,
  input  logic [31:0]   backing_i,  // a scratchpad address, or 0
  input  credit_t       budget_i,   // the producer, and all that it will be granted

  input  logic [9:0]    push_bytes_i,
  input  logic [9:0]    pop_bytes_i,
  output stream_state_t state_o,

  output credit_t       credit_o,
  input  logic          credit_sent_i,

  output logic          active_o
);
  credit_t     budget_q;
  logic [31:0] owed_q;
  logic        popping_q;

  always_comb begin
    credit_o = '0;
    if (budget_q.valid && owed_q != 0) begin
      credit_o       = budget_q;
      credit_o.valid = !popping_q || owed_q > state_o.wrap_mask / 2;
      credit_o.bytes = common_pkg::minimum(owed_q, budget_q.bytes);
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_o   <= '0;
      budget_q  <= '0;
      popping_q <= 1'b0;
    end else if (open_i) begin
      state_o <= '{
        backed: backing_i != 0,
        room: capacity_i,
        base: backing_i != 0 ? backing_i - regmap_pkg::SpmBase : OwnBase,
        wrap_mask: wrap_mask_i,
        default: '0
      };
      budget_q <= budget_i;
      owed_q   <= capacity_i;
    end else if (push_bytes_i != 0 || pop_bytes_i != 0 || active_o) begin
      state_o.room  <= state_o.room + 32'(pop_bytes_i) - 32'(push_bytes_i);
      state_o.level <= state_o.level + 32'(push_bytes_i) - 32'(pop_bytes_i);
      state_o.tail  <= state_o.tail + 32'(push_bytes_i);
      state_o.head  <= state_o.head + 32'(pop_bytes_i);
      popping_q     <= pop_bytes_i != 0;
      owed_q        <= owed_q + 32'(pop_bytes_i) - (credit_sent_i ? credit_o.bytes : 0);
      if (credit_sent_i) begin
        budget_q.bytes <= budget_q.bytes - credit_o.bytes;
        budget_q.valid <= budget_q.bytes != credit_o.bytes;
      end

      NoOverflow: assert (32'(push_bytes_i) <= state_o.room && 32'(pop_bytes_i) <= state_o.level)
        else $error("a stream was pushed past its capacity or popped past its level");
    end
  end

  assign active_o = popping_q || credit_o.valid;
endmodule
