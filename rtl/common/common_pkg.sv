// Small functions that several units share.
package common_pkg;

  function automatic logic [31:0] minimum(logic [31:0] a, logic [31:0] b);
    return a < b ? a : b;
  endfunction

  function automatic logic [31:0] maximum(logic [31:0] a, logic [31:0] b);
    return a > b ? a : b;
  endfunction

  // $countones as a tree of adders, a form that C++ compilers turn into one instruction.
  function automatic logic [31:0] count_ones(logic [63:0] bits);
    logic [63:0] pairs = bits - (bits >> 1 & {32{2'b01}});
    logic [63:0] nibbles = (pairs & {16{4'h3}}) + (pairs >> 2 & {16{4'h3}});
    logic [63:0] bytes = (nibbles + (nibbles >> 4)) & {8{8'h0f}};
    return 32'(bytes * {8{8'h01}} >> 56);
  endfunction

  // The position of the lowest set bit; `bits` must have one.
  function automatic logic [3:0] lowest_set(logic [15:0] bits);
    logic [15:0] one_hot = bits & -bits;
    return {|(one_hot & 16'hff00), |(one_hot & 16'hf0f0), |(one_hot & 16'hcccc),
            |(one_hot & 16'haaaa)};
  endfunction

  // The first requester after `previous`, going round; `requests` must have one. The choice does
  // not depend on how many requesters were elaborated.
  function automatic logic [3:0] round_robin(logic [15:0] requests, logic [3:0] previous);
    logic [15:0] later = requests & (16'hfffe << previous);
    return lowest_set(later != '0 ? later : requests);
  endfunction

  // Whether the `bytes` from `address` lie within the `size` from `base`.
  function automatic logic in_range(logic [31:0] address, logic [31:0] bytes, logic [31:0] base,
                                    logic [31:0] size);
    return address - base <= size && bytes <= size - (address - base);
  endfunction

endpackage
