// The interfaces between the units of a tile.
package tile_pkg;
  import regmap_pkg::*;

  // A run of bytes in the scratchpad or a stream, at any alignment. It is granted whole, in the
  // same cycle, or not at all. No request may depend combinationally on a grant.
  typedef struct packed {
    logic        valid;
    logic [9:0]  bytes;
    logic [31:0] address;
  } access_t;

  // The ports of local memory, in order of priority.
  localparam int unsigned ReadCore = 0;
  localparam int unsigned ReadDma = 1;
  localparam int unsigned ReadCrossbar = 2;
  localparam int unsigned ReadVector = 3;  // one each for operands a, b and c
  localparam int unsigned NumReadPorts = 6;

  localparam int unsigned WriteCore = 0;
  localparam int unsigned WriteNetwork = 1;
  localparam int unsigned WriteCrossbar = 2;
  localparam int unsigned WriteVector = 3;
  localparam int unsigned NumWritePorts = 4;

  // Arrays that cross module boundaries have their types in packages, here and elsewhere: two ports
  // of one such type cost Verilator nothing, while it copies between any others in every cycle.
  typedef logic [31:0] straps_t[status_pkg::NumStraps];
  typedef logic [31:0] stream_levels_t[NumStreams];

  // A store of the core to a register. Every unit sees it and answers in the same cycle.
  typedef struct packed {
    logic        valid;
    logic [11:0] offset;
    logic [31:0] data;
  } reg_write_t;

  typedef enum logic [1:0] {
    RegIgnored,   // not one of this unit's registers
    RegAccepted,
    RegBlocked,   // the core holds the store and sleeps
    RegRefused    // the tile traps
  } reg_answer_e;

  // What a unit adds to an event's count. An id of 0 adds nothing.
  typedef struct packed {
    logic [4:0]  id;
    logic [31:0] amount;
  } event_t;

  typedef struct packed {
    logic [5:0] y;
    logic [5:0] x;
  } position_t;

  // A flit but for its data.
  typedef struct packed {
    flit_pkg::flit_operands_t operands;
    flit_pkg::flit_route_t    route;
  } header_t;

  localparam int unsigned HeaderBits = $bits(header_t);

  // A flit on a link of 16 bytes. A tile declares its own, for its widest link.
  typedef struct packed {
    logic [1:0][63:0] data;
    header_t          header;
  } default_flit_t;

  // Room that a stream grants to the DMA channel that feeds it.
  typedef struct packed {
    logic        valid;
    position_t   producer;
    logic [2:0]  channel;
    logic [31:0] bytes;
  } credit_t;

  function automatic logic is_stream(logic [31:0] address);
    return (address & ~((NumStreams - 1) * StreamSpacing)) == StreamBase;
  endfunction

  function automatic logic [2:0] stream_of(logic [31:0] address);
    return 3'(address / StreamSpacing);
  endfunction

  function automatic logic is_global(logic [31:0] address);
    return address >= GlobalBase;
  endfunction

  // How a unit answers a store to its start register.
  function automatic reg_answer_e start_answer(logic legal, logic queue_full);
    return !legal ? RegRefused : queue_full ? RegBlocked : RegAccepted;
  endfunction

  // The route of a flit without data from one tile to one other.
  function automatic flit_pkg::flit_route_t unicast(flit_pkg::flit_kind_e kind, position_t from,
                                                    position_t to);
    return '{
      kind: kind, source_x: from.x, source_y: from.y,
      x_first: to.x, x_last: to.x, y_first: to.y, y_last: to.y, default: '0
    };
  endfunction

endpackage
