// One tile of the mesh. With neighbour links it is a stencil PE, and with crossbars a PIM core.
//
// The Max* parameters size the hardware, and the straps, which are sampled in reset, limit it. What
// a tile does in a cycle depends on the straps alone. Hold reset for two cycles before loading.
// The link_* ports are the router's. They and the neighbour links are indexed by flit_pkg::port_e.
// No output but probe_o depends combinationally on an input. See docs/hardware.md.
module tile
  import flit_pkg::*;
  import regmap_pkg::*;
  import status_pkg::*;
  import tile_pkg::*;
#(
  parameter  int unsigned HasNeighbourLinks = 0,
  parameter  int unsigned HasCrossbars      = 0,
  parameter  int unsigned MaxLanes          = 4,
  parameter  int unsigned MaxSpmKib         = 256,
  parameter  int unsigned MaxImemKib        = 128,
  parameter  int unsigned MaxFifoDepth      = 16,
  parameter  int unsigned MaxLinkBytes      = 16,
  parameter  int unsigned MaxCrossbars      = 4,
  parameter  int unsigned MaxCrossbarRows   = 128,
  parameter  int unsigned MaxCrossbarCols   = 128,
  parameter  int unsigned MaxAdcCount       = 16,
  localparam int unsigned FlitBits          = HeaderBits + 8 * MaxLinkBytes
) (
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic [31:0]  straps_i[NumStraps],

  input  logic         load_i,  // writes a word of the instruction memory or the scratchpad
  input  logic [31:0]  load_address_i,
  input  logic [63:0]  load_data_i,

  input  link_control_t [NumDirections-1:0]      link_control_i,
  input  logic [NumDirections-1:0][FlitBits-1:0] link_flit_i,
  output link_control_t [NumDirections-1:0]      link_control_o,
  output logic [NumDirections-1:0][FlitBits-1:0] link_flit_o,

  input  link_control_t [NumDirections-1:0]      neighbour_control_i,
  input  logic [NumDirections-1:0][FlitBits-1:0] neighbour_flit_i,
  output link_control_t [NumDirections-1:0]      neighbour_control_o,
  output logic [NumDirections-1:0][FlitBits-1:0] neighbour_flit_o,

  input  logic [1:0]   stall_i,  // holds {the router, local memory} in the next cycle
  input  logic [63:0]  skipped_i,
  output tile_status_t status_o,
  input  logic [6:0]   probe_i,
  output logic [63:0]  probe_o
);
  localparam int unsigned LinkWords = MaxLinkBytes / 8;
  localparam int unsigned BeatWords = CrossbarBeatBytes / 8;
  localparam int unsigned PortWords = common_pkg::maximum(common_pkg::maximum(MaxLanes, LinkWords),
                                                          HasCrossbars != 0 ? BeatWords : 1);
  localparam int unsigned NumOwnLinks = HasNeighbourLinks != 0 ? 1 + NumDirections : 1;

  typedef logic [PortWords-1:0][63:0] run_t;

  typedef struct packed {
    logic [LinkWords-1:0][63:0] data;
    header_t                    header;
  } flit_t;

  ////////////
  // Straps //
  ////////////

  straps_t     straps_q;
  logic        strap_clk, memory_stall_q;
  logic [31:0] spm_bytes;
  position_t   here, last_tile;

  clock_gate u_strap_gate (
    .clk_i,
    .rst_ni,
    .enable_i(1'b0),
    .clk_o   (strap_clk)
  );

  always_ff @(posedge strap_clk) straps_q <= straps_i;
  always_ff @(posedge clk_i) memory_stall_q <= stall_i[0];

  assign spm_bytes = 1024 * straps_q[StrapSpmKib];
  assign here      = '{x: 6'(straps_q[StrapTileX]), y: 6'(straps_q[StrapTileY])};
  assign last_tile = '{x: 6'(straps_q[StrapMeshCols] - 1), y: 6'(straps_q[StrapMeshRows] - 1)};

  //////////////////
  // Local memory //
  //////////////////

  reg_write_t  reg_write;
  reg_answer_e reg_answer, stream_answer, sync_answer, dma_answer, vector_answer, crossbar_answer;

  // One unit at most answers other than RegIgnored, which is 0.
  assign reg_answer = reg_answer_e'(stream_answer | sync_answer | dma_answer | vector_answer |
                                    crossbar_answer);

  access_t                  reads[NumReadPorts], writes[NumWritePorts];
  logic [NumReadPorts-1:0]  read_grants;
  logic [NumWritePorts-1:0] write_grants;
  run_t [NumReadPorts-1:0]  read_data;
  run_t [NumWritePorts-1:0] write_data;
  stream_levels_t           stream_levels;
  logic [63:0]              memory_probe;
  logic [31:0]              fault_address;
  credit_t                  credit;
  logic [2:0]               stream_pushes;
  logic credit_sent, fault, conflict, stream_empty, stream_full, memory_active;

  local_memory #(
    .MaxSpmBytes (1024 * MaxSpmKib),
    .MaxFifoBytes(MaxFifoDepth * MaxLanes * 8),
    .PortWords   (PortWords)
  ) u_memory (
    .clk_i,
    .rst_ni,
    .spm_bytes_i    (spm_bytes),
    .banks_i        (7'(straps_q[StrapSpmBanks])),
    .fifo_bytes_i   (straps_q[StrapFifoDepth] * straps_q[StrapLanes] * 8),
    .last_tile_i    (last_tile),
    .stall_i        (memory_stall_q),
    .reg_i          (reg_write),
    .reg_answer_o   (stream_answer),
    .reads_i        (reads),
    .read_grants_o  (read_grants),
    .read_data_o    (read_data),
    .writes_i       (writes),
    .write_data_i   (write_data),
    .write_grants_o (write_grants),
    .stream_levels_o(stream_levels),
    .credit_o       (credit),
    .credit_sent_i  (credit_sent),
    .probe_i,
    .probe_o        (memory_probe),
    .load_i         (load_i && load_address_i >= SpmBase),
    .load_offset_i  (load_address_i - SpmBase),
    .load_data_i,
    .fault_o        (fault),
    .fault_address_o(fault_address),
    .pushes_o       (stream_pushes),
    .conflict_o     (conflict),
    .stream_empty_o (stream_empty),
    .stream_full_o  (stream_full),
    .active_o       (memory_active)
  );

  /////////////
  // Network //
  /////////////

  link_control_t [NumDirections:0] router_control;
  flit_t [NumDirections:0]         router_flit;
  link_control_t [NumOwnLinks-1:0] own_control;
  flit_t [NumOwnLinks-1:0]         own_flit;

  assign link_control_o = router_control[NumDirections-1:0];
  assign link_flit_o    = router_flit[NumDirections-1:0];

  if (HasNeighbourLinks != 0) begin : gen_neighbours
    assign neighbour_control_o = own_control[NumDirections:1];
    assign neighbour_flit_o    = own_flit[NumDirections:1];
  end else begin : gen_no_neighbours
    assign neighbour_control_o = '0;
    assign neighbour_flit_o    = '0;
  end

  logic [2:0]     router_flits;
  router_status_t router_status;
  logic           router_blocked, router_active;

  router #(
    .flit_t(flit_t)
  ) u_router (
    .clk_i,
    .rst_ni,
    .here_i         (here),
    .stall_i        (stall_i[1]),
    .control_i      (link_control_i),
    .flit_i         (link_flit_i),
    .local_control_i(own_control[0]),
    .local_flit_i   (own_flit[0]),
    .control_o      (router_control),
    .flit_o         (router_flit),
    .flits_o        (router_flits),
    .blocked_o      (router_blocked),
    .status_o       (router_status),
    .active_o       (router_active)
  );

  header_t                    core_header, dma_header, reply;
  logic [63:0]                core_data;
  logic [LinkWords-1:0][63:0] arriving_data;
  logic [9:0]                 global_bytes;
  logic [1:0]                 neighbour_flits;
  logic core_flit_valid, core_sent, dma_valid, dma_sent, reply_valid, network_active;
  event_t request_arrival, reply_arrival, dma_done;

  network_interface #(
    .flit_t   (flit_t),
    .NumLinks (NumOwnLinks),
    .LinkWords(LinkWords)
  ) u_network (
    .clk_i,
    .rst_ni,
    .here_i           (here),
    .router_control_i (router_control[Local]),
    .router_flit_i    (router_flit[Local]),
    .neighbour_control_i,
    .neighbour_flit_i,
    .control_o        (own_control),
    .flit_o           (own_flit),
    .core_valid_i     (core_flit_valid),
    .core_header_i    (core_header),
    .core_data_i      (core_data),
    .core_sent_o      (core_sent),
    .dma_valid_i      (dma_valid),
    .dma_header_i     (dma_header),
    .dma_data_i       (read_data[ReadDma][LinkWords-1:0]),
    .dma_sent_o       (dma_sent),
    .credit_i         (credit),
    .credit_sent_o    (credit_sent),
    .write_o          (writes[WriteNetwork]),
    .write_data_o     (arriving_data),
    .write_grant_i    (write_grants[WriteNetwork]),
    .reply_valid_o    (reply_valid),
    .reply_o          (reply),
    .request_arrival_o(request_arrival),
    .reply_arrival_o  (reply_arrival),
    .done_o           (dma_done),
    .global_bytes_o   (global_bytes),
    .neighbour_flits_o(neighbour_flits),
    .active_o         (network_active)
  );

  ///////////
  // Units //
  ///////////

  trap_t       core_trap;
  logic [31:0] core_pc;
  logic core_trapped, core_storing, core_waits_for_memory, retired, core_fp_op, core_active;

  controller #(
    .MaxImemBytes(1024 * MaxImemKib)
  ) u_controller (
    .clk_i,
    .rst_ni,
    .here_i            (here),
    .imem_bytes_i      (1024 * straps_q[StrapImemKib]),
    .spm_bytes_i       (spm_bytes),
    .global_bytes_i    (straps_q[StrapGlobalBytes]),
    .load_i            (load_i && load_address_i < SpmBase),
    .load_offset_i     (load_address_i - ImemBase),
    .load_data_i,
    .store_data_o      (core_data),
    .read_o            (reads[ReadCore]),
    .read_grant_i      (read_grants[ReadCore]),
    .read_data_i       (read_data[ReadCore][0]),
    .write_o           (writes[WriteCore]),
    .write_grant_i     (write_grants[WriteCore]),
    .reg_o             (reg_write),
    .reg_answer_i      (reg_answer),
    .flit_valid_o      (core_flit_valid),
    .header_o          (core_header),
    .flit_sent_i       (core_sent),
    .reply_valid_i     (reply_valid),
    .reply_i           (reply.route),
    .reply_data_i      (arriving_data[0]),
    .trap_valid_o      (core_trapped),
    .trap_o            (core_trap),
    .trap_pc_o         (core_pc),
    .storing_o         (core_storing),
    .waits_for_memory_o(core_waits_for_memory),
    .retired_o         (retired),
    .fp_op_o           (core_fp_op),
    .active_o          (core_active)
  );

  logic [NumDmaChannels-1:0] dma_busy;
  channel_status_t           dma_probe;
  logic                      dma_queued, dma_needs_credit, dma_needs_data, dma_active;

  dma u_dma (
    .clk_i,
    .rst_ni,
    .here_i         (here),
    .last_tile_i    (last_tile),
    .link_bytes_i   (7'(straps_q[StrapLinkBytes])),
    .global_bytes_i (straps_q[StrapGlobalBytes]),
    .reg_i          (reg_write),
    .reg_answer_o   (dma_answer),
    .stream_levels_i(stream_levels),
    .read_o         (reads[ReadDma]),
    .read_grant_i   (read_grants[ReadDma]),
    .valid_o        (dma_valid),
    .header_o       (dma_header),
    .sent_i         (dma_sent),
    .reply_valid_i  (reply_valid),
    .reply_i        (reply),
    .probe_i,
    .probe_o        (dma_probe),
    .busy_o         (dma_busy),
    .queued_o       (dma_queued),
    .needs_credit_o (dma_needs_credit),
    .needs_data_o   (dma_needs_data),
    .active_o       (dma_active)
  );

  access_t    vector_reads[vector_pkg::NumSources];
  event_t     vector_done;
  logic [5:0] vector_fp_ops, vector_int_ops;
  logic       vector_busy, vector_active;

  vector_unit #(
    .MaxLanes (MaxLanes),
    .PortWords(PortWords)
  ) u_vector (
    .clk_i,
    .rst_ni,
    .lanes_i      (6'(straps_q[StrapLanes])),
    .reg_i        (reg_write),
    .reg_answer_o (vector_answer),
    .reads_o      (vector_reads),
    .read_grants_i(read_grants[ReadVector+:vector_pkg::NumSources]),
    .read_data_i  (read_data[ReadVector+:vector_pkg::NumSources]),
    .write_o      (writes[WriteVector]),
    .write_data_o (write_data[WriteVector]),
    .write_grant_i(write_grants[WriteVector]),
    .done_o       (vector_done),
    .busy_o       (vector_busy),
    .fp_ops_o     (vector_fp_ops),
    .int_ops_o    (vector_int_ops),
    .active_o     (vector_active)
  );

  for (genvar i = 0; i < vector_pkg::NumSources; i++) begin : gen_vector_reads
    assign reads[ReadVector+i] = vector_reads[i];
  end

  event_t                     crossbar_done;
  logic [BeatWords-1:0][63:0] crossbar_sums;
  logic [15:0]                crossbars_busy;
  logic [27:0]                crossbar_macs;
  logic [9:0]                 crossbar_weights;
  logic                       crossbars_programming, crossbars_active;

  if (HasCrossbars != 0) begin : gen_crossbars
    crossbar_pkg::shape_t shape;

    assign shape = '{
      rows: 12'(straps_q[StrapCrossbarRows]),
      columns: 12'(straps_q[StrapCrossbarCols]),
      cell_bits: 4'(straps_q[StrapCellBits]),
      adc_count: 7'(straps_q[StrapAdcCount]),
      adc_bits: 5'(straps_q[StrapAdcBits])
    };

    crossbar_unit #(
      .MaxCrossbars(MaxCrossbars),
      .MaxRows     (MaxCrossbarRows),
      .MaxCols     (MaxCrossbarCols),
      .MaxAdcs     (MaxAdcCount)
    ) u_crossbars (
      .clk_i,
      .rst_ni,
      .crossbars_i  (5'(straps_q[StrapCrossbars])),
      .shape_i      (shape),
      .reg_i        (reg_write),
      .reg_answer_o (crossbar_answer),
      .read_o       (reads[ReadCrossbar]),
      .read_grant_i (read_grants[ReadCrossbar]),
      .read_data_i  (read_data[ReadCrossbar][BeatWords-1:0]),
      .write_o      (writes[WriteCrossbar]),
      .write_data_o (crossbar_sums),
      .write_grant_i(write_grants[WriteCrossbar]),
      .done_o       (crossbar_done),
      .busy_o       (crossbars_busy),
      .programming_o(crossbars_programming),
      .macs_o       (crossbar_macs),
      .weights_o    (crossbar_weights),
      .active_o     (crossbars_active)
    );
  end else begin : gen_no_crossbars
    assign crossbar_answer       = RegIgnored;
    assign reads[ReadCrossbar]   = '0;
    assign writes[WriteCrossbar] = '0;
    assign crossbar_sums         = '0;
    assign {crossbar_done, crossbars_busy, crossbar_macs, crossbar_weights} = '0;
    assign {crossbars_programming, crossbars_active}                        = '0;
  end

  // Word by word, so that a simulation copies none of the zeros that widen a run.
  for (genvar w = 0; w < PortWords; w++) begin : gen_write_data
    assign write_data[WriteCore][w]     = w == 0 ? core_data : '0;
    assign write_data[WriteNetwork][w]  = w < LinkWords ? arriving_data[w%LinkWords] : '0;
    assign write_data[WriteCrossbar][w] = w < BeatWords ? crossbar_sums[w%BeatWords] : '0;
  end

  event_t      events[5];
  logic [31:0] busy;
  logic        halted;

  assign events = '{request_arrival, reply_arrival, dma_done, vector_done, crossbar_done};
  assign busy   = 32'(dma_busy) << FenceDma | 32'(vector_busy) << FenceVector |
                  32'(core_storing) << FenceCoreStores | 32'(crossbars_busy) << FenceCrossbar;

  sync_unit #(
    .NumSources($size(events))
  ) u_sync (
    .clk_i,
    .rst_ni,
    .reg_i       (reg_write),
    .reg_answer_o(sync_answer),
    .events_i    (events),
    .busy_i      (busy),
    .halted_o    (halted)
  );

  /////////////////////////
  // Counters and status //
  /////////////////////////

  logic [31:0]            work[NumCounters];
  logic [NumCounters-1:0] waits;

  assign work[CoreInstructions] = 32'(retired);
  assign work[CoreFpOps]        = 32'(core_fp_op);
  assign work[VectorFpOps]      = 32'(vector_fp_ops);
  assign work[VectorIntOps]     = 32'(vector_int_ops);
  assign work[CrossbarMacs]     = 32'(crossbar_macs);
  assign work[CrossbarWeights]  = 32'(crossbar_weights);
  assign work[StreamWords]      = 32'(stream_pushes);
  assign work[DmaBytes]         = dma_sent ? 32'(dma_header.route.bytes) : '0;
  assign work[GlobalBytes]      = 32'(global_bytes);
  assign work[RouterFlits]      = 32'(router_flits);
  assign work[NeighbourFlits]   = 32'(neighbour_flits);
  assign work[DmaRuns]          = 32'(dma_queued);

  for (genvar c = 0; c < NumCounters; c++) begin : gen_counters
    if (CycleCounters[c]) begin : gen_no_work
      assign work[c] = '0;
    end
  end

  always_comb begin
    waits                        = '0;
    waits[CoreWaitCycles]        = sync_answer == RegBlocked && !halted;
    waits[CoreQueueStalls]       = reg_answer == RegBlocked && sync_answer == RegIgnored;
    waits[CoreMemoryStalls]      = core_waits_for_memory;
    waits[VectorBusyCycles]      = vector_busy;
    waits[CrossbarBusyCycles]    = crossbars_busy != '0;
    waits[BankConflictStalls]    = conflict;
    waits[StreamEmptyStalls]     = stream_empty || dma_needs_data;
    waits[StreamFullStalls]      = stream_full;
    waits[DmaCreditStalls]       = dma_needs_credit;
    waits[NetworkStalls]         = router_blocked || (dma_valid && !dma_sent);
    waits[CrossbarProgramCycles] = crossbars_programming;
  end

  trap_t trap;
  logic  trapped, active;

  assign trap = core_trapped ? core_trap : '{kind: TrapAccess, value: fault_address, default: '0};

  monitor u_monitor (
    .clk_i,
    .rst_ni,
    .straps_i     (straps_q),
    .skipped_i,
    .work_i       (work),
    .waits_i      (waits),
    .busy_i       (busy),
    .router_i     (router_status),
    .pc_i         (core_pc),
    .reg_i        (reg_write),
    .reg_answer_i (reg_answer),
    .vector_done_i(vector_done.amount != 0),
    .trap_valid_i (core_trapped || fault),
    .trap_i       (trap),
    .trapped_o    (trapped),
    .probe_i,
    .unit_probe_i (memory_probe | dma_probe),
    .probe_o
  );

  assign active = core_active || core_trapped || memory_active || router_active || network_active ||
                  dma_active || vector_active || crossbars_active;
  assign status_o = '{asleep: !active, halted: halted, trapped: trapped, default: '0};
endmodule
