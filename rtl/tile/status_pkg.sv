// What the harness sees of a tile: its straps, its counters, what it waits for and why it trapped.
//
// The harness reads these from a generated header, so the file keeps to the form that
// regmap_pkg.sv describes.
package status_pkg;

  // A strap limits a tile to less than it was elaborated with. Target files bind parameters to
  // straps by these names; the numbers past the last are free for a user's own RTL.
  localparam int unsigned NumStraps = 24;
  typedef enum logic [4:0] {
    StrapTileX = 5'd0,
    StrapTileY = 5'd1,
    StrapGlobalBytes = 5'd2,
    StrapLanes = 5'd3,
    StrapSpmKib = 5'd4,
    StrapSpmBanks = 5'd5,
    StrapImemKib = 5'd6,
    StrapFifoDepth = 5'd7,
    StrapLinkBytes = 5'd8,
    StrapCrossbars = 5'd9,
    StrapCrossbarRows = 5'd10,
    StrapCrossbarCols = 5'd11,
    StrapCellBits = 5'd12,
    StrapAdcCount = 5'd13,
    StrapAdcBits = 5'd14,
    StrapMeshCols = 5'd15,
    StrapMeshRows = 5'd16
  } strap_e;

  // Reports spell a counter in snake case. Those in the mask count cycles, and the others work.
  localparam int unsigned NumCounters = 23;
  localparam logic [31:0] CycleCounters = 32'h003f_f800;
  typedef enum logic [4:0] {
    CoreInstructions = 5'd0,
    CoreFpOps = 5'd1,
    VectorFpOps = 5'd2,  // one for each lane; a fused multiply-add is one
    VectorIntOps = 5'd3,  // likewise, moves, selects and gathers included
    CrossbarMacs = 5'd4,
    CrossbarWeights = 5'd5,  // programmed
    StreamWords = 5'd6,  // pushes into a FIFO
    DmaBytes = 5'd7,
    GlobalBytes = 5'd8,
    RouterFlits = 5'd9,
    NeighbourFlits = 5'd10,
    CoreWaitCycles = 5'd11,  // on an event or a fence
    CoreQueueStalls = 5'd12,
    CoreMemoryStalls = 5'd13,
    VectorBusyCycles = 5'd14,
    CrossbarBusyCycles = 5'd15,
    BankConflictStalls = 5'd16,
    StreamEmptyStalls = 5'd17,
    StreamFullStalls = 5'd18,
    DmaCreditStalls = 5'd19,
    NetworkStalls = 5'd20,
    CrossbarProgramCycles = 5'd21,
    DmaRuns = 5'd22  // queued; a signal is none
  } counter_e;

  // The probe port reads one of these, plus an index where the name is plural.
  typedef enum logic [6:0] {
    ProbeCounters = 7'h00,
    ProbeStraps = 7'h20,
    ProbeTrap = 7'h40,  // trap_t
    ProbeTrapPc = 7'h41,
    ProbeWaits = 7'h42,  // bit c: cycle counter c counts now; bit 32 + f: fence bit f is busy
    ProbePc = 7'h43,  // of the instruction that executes
    ProbeStore = 7'h44,  // store_status_t
    ProbeRouter = 7'h45,  // router_status_t
    ProbeStreams = 7'h48,  // stream_status_t
    ProbeAccesses = 7'h50,  // access_status_t, by memory_port_e
    ProbeChannels = 7'h60,  // channel_status_t
    ProbeLevels = 7'h68,  // of a stream: the bytes that it holds, and from bit 32 its room
    ProbeDmaPc = 7'h70,  // of the store that queued the last descriptor
    ProbeCrossbarPc = 7'h71,  // likewise
    ProbeVectorPc = 7'h72  // of the store that queued the descriptor that runs
  } probe_e;

  // The core's store to a register.
  typedef struct packed {
    logic [31:0] data;
    logic [18:0] reserved;
    logic valid;
    logic [11:0] offset;
  } store_status_t;

  // Each mask has a bit for each virtual channel of each flit_pkg::port_e.
  typedef struct packed {
    logic [11:0] reserved;
    logic [9:0] without_credit;  // outputs
    logic [9:0] waiting;  // inputs that hold a flit
  } router_status_t;

  // All but `full` are as the stream was last opened.
  typedef struct packed {
    logic [4:0] reserved;
    logic [5:0] producer_y;
    logic [5:0] producer_x;
    logic [2:0] producer_channel;
    logic has_producer;  // a DMA channel fills it, against credits
    logic full;
    logic [9:0] tag;
  } stream_status_t;

  typedef enum logic [3:0] {
    CoreRead = 4'd0,
    DmaRead = 4'd1,
    CrossbarRead = 4'd2,
    VectorReadA = 4'd3,
    VectorReadB = 4'd4,
    VectorReadC = 4'd5,
    CoreWrite = 4'd8,
    NetworkWrite = 4'd9,
    CrossbarWrite = 4'd10,
    VectorWrite = 4'd11
  } memory_port_e;

  // What a port asks of local memory.
  typedef struct packed {
    logic [20:0] reserved;
    logic valid;
    logic [9:0] bytes;
    logic [31:0] address;
  } access_status_t;

  // A DMA channel. All but `awaits_answers` are about its first descriptor, and 0 without one.
  typedef struct packed {
    logic [17:0] reserved;
    logic [5:0] y_last;
    logic [5:0] x_last;
    logic [5:0] y_first;
    logic [5:0] x_first;
    logic [4:0] arrival_event;
    logic [4:0] done_event;
    logic [2:0] destination_stream;
    logic to_stream;
    logic [2:0] source_stream;
    logic from_stream;
    logic needs_credit;
    logic needs_data;
    logic awaits_answers;
    logic queued;
  } channel_status_t;

  typedef enum logic [3:0] {
    TrapCore = 4'd0,  // `cause` is the RISC-V exception code
    TrapHalt = 4'd1,  // the program halted with `value`
    TrapDescriptor = 4'd2,  // the start register `value` was asked for what its unit cannot do
    TrapAccess = 4'd3  // a unit reached for the address `value`, which is out of range
  } trap_kind_e;

  typedef struct packed {
    logic [31:0] value;
    logic [22:0] reserved;
    logic [4:0] cause;
    trap_kind_e kind;
  } trap_t;

  typedef struct packed {
    logic [4:0] reserved;
    logic trapped;
    logic halted;
    logic asleep;  // no edge will change the tile until a link brings a flit or a credit
  } tile_status_t;

endpackage
