// Where accesses to local memory land in its storage, and the gearboxes that align them.
package memory_pkg;

  // A stream's ring. Its byte number n is at base + (n & wrap_mask) in storage.
  typedef struct packed {
    logic        backed;  // the ring is in the scratchpad, and contends for its banks
    logic [31:0] room;
    logic [31:0] level;
    logic [31:0] tail;    // the number of the next byte to be pushed
    logic [31:0] head;    // and to be popped
    logic [31:0] wrap_mask;
    logic [31:0] base;
  } stream_state_t;

  typedef stream_state_t stream_states_t[regmap_pkg::NumStreams];

  // The bytes that each stream takes in, or gives out, in a cycle.
  typedef logic [regmap_pkg::NumStreams-1:0][15:0] stream_bytes_t;

  // The banks that a run touches. Words are interleaved over the banks, a power of two of them.
  function automatic logic [63:0] banks_of(logic [31:0] start, logic [31:0] bytes,
                                           logic [6:0] banks);
    logic [31:0] words = (start % 8 + bytes + 7) / 8;
    logic [31:0] first = start / 8 & (32'(banks) - 1);
    logic [63:0] run = ~(~64'b0 << words);
    return (run << first | run >> (32'(banks) - first)) & ~(~64'b0 << banks);
  endfunction

  // The eight bytes from byte `shift` of two adjacent words.
  function automatic logic [63:0] funnel(logic [63:0] high, logic [63:0] low, logic [2:0] shift);
    return low >> {shift, 3'b0} | high << 1 << {~shift, 3'b111};
  endfunction

  // The bits of word `index` that belong to bytes `first` up to `last`, both included.
  function automatic logic [63:0] bits_between(logic [31:0] first, logic [31:0] last,
                                               logic [31:0] index);
    logic [63:0] mask = '1;
    if (index == first / 8) mask &= ~64'b0 << 8 * (first % 8);
    if (index == last / 8) mask &= ~64'b0 >> 8 * (7 - last % 8);
    return mask;
  endfunction

endpackage
