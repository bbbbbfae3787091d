// First-in first-out queue: one push and one pop a cycle, latency 1.
//
// Every output comes from a register, so a full queue refuses a push even in the cycle of a pop.
module fifo #(
  parameter type         data_t = logic [31:0],
  parameter int unsigned Depth  = 4  // at least 2
) (
  input  logic  clk_i,
  input  logic  rst_ni,

  input  logic  push_i,
  input  data_t data_i,
  output logic  full_o,

  input  logic  pop_i,
  output logic  valid_o,
  output data_t head_o  // not reset; meaningful only with valid_o
);
  typedef logic [$clog2(Depth)-1:0] index_t;

  typedef struct packed {
    index_t head;
    index_t tail;
    logic   full;
    logic   valid;
  } state_t;

  state_t state_q;

  function automatic index_t successor(index_t index);
    return index == index_t'(Depth - 1) ? '0 : index + 1'b1;
  endfunction

  // The entries are a write-first memory whose output register is head_o.
  always_ff @(posedge clk_i) begin : storage
    data_t  entries[Depth];
    state_t state_d;
    if (push_i || pop_i) begin
      state_d = state_q;
      if (push_i) begin
        entries[state_q.tail] = data_i;
        state_d.tail = successor(state_q.tail);
      end
      if (pop_i) state_d.head = successor(state_q.head);
      if (push_i != pop_i) begin
        state_d.full  = push_i && state_d.head == state_d.tail;
        state_d.valid = push_i || state_d.head != state_d.tail;
      end
      if (state_d.valid && (pop_i || !state_q.valid)) head_o <= entries[state_d.head];
      state_q <= state_d;

      NoPushWhenFull: assert (!rst_ni || !push_i || !full_o) else $error("push into a full queue");
      NoPopWhenEmpty: assert (!rst_ni || !pop_i || valid_o) else $error("pop from an empty queue");
    end
    if (!rst_ni) state_q <= '0;
  end

  assign full_o  = state_q.full;
  assign valid_o = state_q.valid;
endmodule
