// What software sees of a tile: the address map, the registers and the layout of descriptors.
//
// This file is the one source of these facts. The build translates it into a C++ header for the
// compiler, the device runtime and the harness (cmake/SvPackageToHeader.cmake), so it holds only
// constants, enums and packed structs, with one item on each line.
package regmap_pkg;

  // Address map. Anything outside these ranges traps.
  localparam logic [31:0] ImemBase = 32'h0100_0000;  // fetch only; a core boots at its first word
  localparam logic [31:0] SpmBase = 32'h1000_0000;
  localparam logic [31:0] RegisterBase = 32'h2000_0000;  // plus a register_e; words only
  localparam logic [31:0] StreamBase = 32'h3000_0000;  // plus StreamSpacing times the stream
  localparam logic [31:0] GlobalBase = 32'h8000_0000;

  // Reading a stream's address pops bytes from its FIFO and writing pushes them. Units never
  // advance such an address.
  localparam int unsigned StreamSpacing = 8;

  localparam int unsigned NumDmaChannels = 8;
  localparam int unsigned NumStreams = 8;
  localparam int unsigned NumEvents = 32;  // event 0 stands for "none" and counts nothing
  localparam int unsigned QueueDepth = 4;  // descriptors that wait in each queue, at most
  localparam int unsigned NumVectorLoops = 3;
  localparam int unsigned CrossbarBeatBytes = 32;  // of one crossbar access to local memory

  // A descriptor is assembled in registers that keep their values. A store to a *Start register
  // queues a copy of them, and the core sleeps on that store while the queue is full. Each queue
  // runs in order; different queues run at once, and only RegFence and RegWait order them.
  typedef enum logic [11:0] {
    RegTileX = 12'h000,  // read only: column, counted from the edge with global memory
    RegTileY = 12'h004,  // read only: row
    RegHalt = 12'h008,  // ends the tile once all units are idle; a value other than 0 is a trap
    RegFence = 12'h00c,  // sleeps until the units of this mask (fence_bit_e) have finished
    RegWait = 12'h080,  // plus 4 * event: sleeps until the event has this count, then takes it
    RegDmaSource = 12'h100,
    RegDmaDestination = 12'h104,
    RegDmaBytes = 12'h108,
    RegDmaPeers = 12'h10c,  // tile_range_t
    RegDmaStart = 12'h110,  // dma_control_t
    RegStreamCapacity = 12'h140,  // in bytes; at least as many as one access moves
    RegStreamBacking = 12'h144,  // 0, or an 8-aligned scratchpad range; see stream_control_t
    RegStreamBytes = 12'h148,  // credits to grant in all; 0 if no DMA channel is the producer
    RegStreamOpen = 12'h14c,  // stream_control_t
    RegCrossbarSource = 12'h180,
    RegCrossbarSourceStride = 12'h184,
    RegCrossbarDestination = 12'h188,
    RegCrossbarDestinationStride = 12'h18c,
    RegCrossbarCount = 12'h190,
    RegCrossbarStart = 12'h194,  // crossbar_control_t
    RegVectorOperands = 12'h200,  // four words for each vector_operand_e: base, then the strides
    RegVectorCounts = 12'h240,  // a word for each loop, innermost first
    RegVectorModes = 12'h24c,  // a byte for each vector_operand_e: operand_mode_t
    RegVectorStart = 12'h250  // vector_control_t
  } register_e;

  typedef enum logic [4:0] {
    FenceDma = 5'd0,  // plus the channel: every byte is read, written and acknowledged
    FenceVector = 5'd8,
    FenceCoreStores = 5'd9,  // the core's own stores to global memory
    FenceCrossbar = 5'd16  // plus the crossbar
  } fence_bit_e;

  // A rectangle of tiles, bounds included.
  typedef struct packed {
    logic [7:0] y_last;
    logic [7:0] x_last;
    logic [7:0] y_first;
    logic [7:0] x_first;
  } tile_range_t;

  // A DMA descriptor moves one contiguous run, of any length and alignment. Each end is the
  // scratchpad, a stream or global memory, as its address says; global to global and global to
  // another tile trap. The channels share one port, of one link width a cycle. A channel starts
  // its next run without waiting for the last to arrive, and runs to one tile arrive in order.
  // A channel sends to a stream only against the credits that the stream granted it, and never to
  // several tiles. On a stencil PE, a stream between adjacent tiles travels on their neighbour
  // link, where it may overtake runs to the scratchpad.
  //
  // A run with a `burst` moves that many bytes at a time, and what is left in a last one. A burst
  // starts only when a stream at either end has the data, or the credits, for all of it.
  typedef struct packed {
    logic [3:0] reserved;
    logic [12:0] burst;  // 0 moves whatever can move
    logic signal;  // move no data; add RegDmaBytes to the arrival event
    logic remote;  // the destination is on every tile of RegDmaPeers, not on this one
    logic [4:0] arrival_event;  // at the destination: counts the bytes as they are written
    logic [4:0] done_event;  // here: counts 1 for each destination that has the whole run
    logic [2:0] channel;
  } dma_control_t;

  // Opening a stream empties its FIFO. Unbacked, it holds at most fifo_depth * lanes * 8 bytes.
  // Backed, it occupies its capacity rounded up to a power of two, and no fewer than 8 bytes.
  // The consumer opens a stream and its credits start the producer, so either may be ready first.
  // Credits go to a channel, not to a descriptor: before a second stream names the same channel,
  // the first must have received all its bytes.
  typedef struct packed {
    logic [9:0] tag;  // tells the harness which stream of the program this is; 0 for none
    logic [7:0] producer_y;
    logic [7:0] producer_x;
    logic [2:0] producer_channel;
    logic [2:0] stream;
  } stream_control_t;

  // Programming reads RegCrossbarCount rows of `columns` 8-bit weights, a source stride apart.
  // Multiplying reads RegCrossbarCount vectors, each of as many 8-bit values as there are rows
  // programmed, and writes for each a 32-bit sum for every programmed column.
  typedef struct packed {
    logic [8:0] reserved;
    logic [11:0] columns;  // when programming
    logic [4:0] done_event;
    logic is_signed;  // of the weights when programming, of the inputs when multiplying
    logic programming;
    logic [3:0] crossbar;
  } crossbar_control_t;

  // A vector descriptor computes d = op(a, b, c) at each point of three nested loops. Operand x
  // of point (i2, i1, i0) is at x.base + i0 * x.stride0 + i1 * x.stride1 + i2 * x.stride2, in
  // bytes and at any alignment. The innermost loop issues `width` points a cycle if every stride0
  // is the element's size (or 0, for a source), and otherwise one. A stream operand takes its
  // element's size as stride0. A descriptor starts once the one before it has written everything.
  // Within a descriptor, no point may read what another point writes.
  typedef enum logic [1:0] {
    OperandA = 2'd0,
    OperandB = 2'd1,
    OperandC = 2'd2,
    OperandD = 2'd3
  } vector_operand_e;

  typedef enum logic [1:0] {
    KindScalar = 2'd0,  // the base register is the value, with stride0 as its upper half
    KindMemory = 2'd1,  // scratchpad or stream; d is always of this kind
    KindIndex = 2'd2  // the address itself is the value, as an i32
  } operand_kind_e;

  typedef enum logic [2:0] {
    Element32 = 3'd0,
    Element64 = 3'd1,
    ElementI8 = 3'd2,  // loads extend the sign; stores saturate an i32
    ElementU8 = 3'd3,  // loads extend with zeros; stores saturate an i32
    Element8 = 3'd4  // loads extend with zeros; stores truncate
  } element_e;

  typedef struct packed {
    logic [2:0] reserved;
    element_e element;
    operand_kind_e kind;
  } operand_mode_t;

  typedef enum logic [1:0] {
    TypeF32 = 2'd0,
    TypeF64 = 2'd1,
    TypeI32 = 2'd2,
    TypeU32 = 2'd3
  } vector_type_e;

  // Floats round to nearest, ties to even. An op on a type that it does not list traps.
  typedef enum logic [4:0] {
    VecMove = 5'd0,  // a; this op and those up to VecGather take any type
    VecAdd = 5'd1,  // a + b
    VecSub = 5'd2,  // a - b
    VecMul = 5'd3,  // a * b
    VecFma = 5'd4,  // a * b + c
    VecMin = 5'd5,  // of a and b; a NaN loses
    VecMax = 5'd6,
    VecCompare = 5'd7,  // the i32 1 if a relates to b as the predicate allows, or else 0
    VecSelect = 5'd8,  // a if the i32 c is not 0, or else b
    VecAnd = 5'd9,  // on all 64 bits
    VecOr = 5'd10,
    VecXor = 5'd11,
    VecGather = 5'd12,  // c[b]: c gives a base and an element, b is i32s in memory; one a cycle
    VecShiftLeft = 5'd13,  // integers: a by b
    VecShiftRight = 5'd14,
    VecMinimum = 5'd15,  // floats, like all that follow; a NaN wins
    VecMaximum = 5'd16,
    VecDiv = 5'd17,  // iterates, like VecSqrt
    VecSqrt = 5'd18,
    VecRoundToInt = 5'd19,  // to a saturated i32
    VecTruncateToInt = 5'd20,
    VecFromInt = 5'd21,  // from an i32
    VecConvert = 5'd22  // from the other float type
  } vector_op_e;

  // With `reduce`, each row (one run of the innermost loop) writes a single d. The op is VecFma,
  // which sums a * b, or an associative one, which folds a. Scalar c is the op's identity.
  typedef struct packed {
    logic [8:0] reserved;
    logic [4:0] done_event;
    logic [5:0] width;  // from 1 to the number of lanes
    logic [3:0] predicate;  // of VecCompare: {unordered, greater, equal, less}
    logic reduce;
    vector_type_e data_type;
    vector_op_e op;
  } vector_control_t;

endpackage
