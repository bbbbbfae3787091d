// Where accesses to local memory land in its storage, and the gearboxes that align them.
package memory_pkg;

  // Byte i of a run is byte (offset + i) & wrap_mask of the region that starts at `base`.
  typedef struct packed {
    logic [31:0] base;
    logic [31:0] wrap_mask;
    logic [31:0] offset;
  } span_t;

  // What the arbiter needs to know of a stream.
  typedef struct packed {
    logic        backed;  // the ring is in the scratchpad, and contends for its banks
    logic [31:0] room;
    logic [31:0] level;
    span_t       oldest;  // starts at the next byte to pop
  } stream_state_t;

  // The storage word that holds word `index` of a run.
  function automatic logic [31:0] word_of(span_t span, logic [31:0] index);
    return (span.base + ((span.offset + 8 * index) & span.wrap_mask)) / 8;
  endfunction

  // The banks that a run touches. Words are interleaved over the banks, a power of two of them.
  function automatic logic [63:0] banks_of(span_t span, logic [9:0] bytes, logic [6:0] banks);
    logic [31:0] words = (span.offset % 8 + 32'(bytes) + 7) / 8;
    logic [31:0] first = word_of(span, 0) & (32'(banks) - 1);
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
