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
    ProbeWaits = 7'h42,  // bit c is set if cycle counter c counts now
    ProbeStreams = 7'h48  // stream_status_t
  } probe_e;

  typedef struct packed {
    logic [4:0] reserved;
    logic full;
    logic [9:0] tag;  // with which it was last opened
  } stream_status_t;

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
