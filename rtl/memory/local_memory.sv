// The scratchpad and the stream FIFOs of a tile, behind one kind of port (tile_pkg::access_t).
//
// The scratchpad is banks_i banks of 64-bit words, each with two read ports and a write port.
// Grants are combinational in the requests; read data follows in the next cycle and is held.
module local_memory
  import memory_pkg::*;
  import regmap_pkg::*;
  import status_pkg::*;
  import tile_pkg::*;
#(
  parameter int unsigned MaxSpmBytes  = 4096,
  parameter int unsigned MaxFifoBytes = 256,
  parameter int unsigned PortWords    = 4
) (
  input  logic                     clk_i,
  input  logic                     rst_ni,

  input  logic [31:0]              spm_bytes_i,
  input  logic [6:0]               banks_i,
  input  logic [31:0]              fifo_bytes_i,
  input  position_t                last_tile_i,
  input  logic                     stall_i,

  input  reg_write_t               reg_i,
  output reg_answer_e              reg_answer_o,

  input  access_t                                      reads_i[NumReadPorts],
  output logic [NumReadPorts-1:0]                      read_grants_o,
  output logic [NumReadPorts-1:0][PortWords-1:0][63:0] read_data_o,

  input  access_t                                       writes_i[NumWritePorts],
  input  logic [NumWritePorts-1:0][PortWords-1:0][63:0] write_data_i,
  output logic [NumWritePorts-1:0]                      write_grants_o,

  output stream_levels_t           stream_levels_o,
  output credit_t                  credit_o,
  input  logic                     credit_sent_i,

  input  logic [6:0]               probe_i,
  output logic [63:0]              probe_o,  // 0 but for the streams and ProbeAccesses

  input  logic                     load_i,
  input  logic [31:0]              load_offset_i,
  input  logic [63:0]              load_data_i,

  output logic                     fault_o,
  output logic [31:0]              fault_address_o,
  output logic [2:0]               pushes_o,
  output logic                     conflict_o,
  output logic                     stream_empty_o,
  output logic                     stream_full_o,
  output logic                     active_o
);
  localparam int unsigned RingBytes = 1 << $clog2(MaxFifoBytes);

  stream_states_t        streams;
  stream_bytes_t         push_bytes, pop_bytes;
  logic [NumStreams-1:0] pushed, popped;
  logic [63:0]           stream_probe;
  logic                  streams_active;

  stream_table #(
    .RingBase (MaxSpmBytes),
    .RingBytes(RingBytes)
  ) u_streams (
    .clk_i,
    .rst_ni,
    .spm_bytes_i,
    .fifo_bytes_i,
    .last_tile_i,
    .reg_i,
    .reg_answer_o,
    .accessed_i  ((pushed | popped) != '0),
    .push_bytes_i(push_bytes),
    .pop_bytes_i (pop_bytes),
    .streams_o   (streams),
    .credit_o,
    .credit_sent_i,
    .probe_i,
    .probe_o     (stream_probe),
    .active_o    (streams_active)
  );

  logic [31:0] read_fault_address, write_fault_address;
  logic        read_fault, write_fault, read_conflict, write_conflict;

  memory_arbiter #(
    .Writes      (1'b0),
    .NumPorts    (NumReadPorts),
    .PortsPerBank(2)
  ) u_read_arbiter (
    .spm_bytes_i,
    .banks_i,
    .stall_i,
    .streams_i      (streams),
    .requests_i     (reads_i),
    .grants_o       (read_grants_o),
    .streams_used_o (popped),
    .stream_bytes_o (pop_bytes),
    .fault_o        (read_fault),
    .fault_address_o(read_fault_address),
    .starved_o      (stream_empty_o),
    .conflict_o     (read_conflict)
  );

  memory_arbiter #(
    .Writes      (1'b1),
    .NumPorts    (NumWritePorts),
    .PortsPerBank(1)
  ) u_write_arbiter (
    .spm_bytes_i,
    .banks_i,
    .stall_i,
    .streams_i      (streams),
    .requests_i     (writes_i),
    .grants_o       (write_grants_o),
    .streams_used_o (pushed),
    .stream_bytes_o (push_bytes),
    .fault_o        (write_fault),
    .fault_address_o(write_fault_address),
    .starved_o      (stream_full_o),
    .conflict_o     (write_conflict)
  );

  memory_array #(
    .NumWords ((MaxSpmBytes + NumStreams * RingBytes) / 8),
    .PortWords(PortWords)
  ) u_array (
    .clk_i,
    .streams_i     (streams),
    .read_grants_i (read_grants_o),
    .reads_i,
    .read_data_o,
    .write_grants_i(write_grants_o),
    .writes_i,
    .write_data_i,
    .load_i,
    .load_offset_i,
    .load_data_i
  );

  for (genvar s = 0; s < NumStreams; s++) begin : gen_levels
    assign stream_levels_o[s] = streams[s].level;
  end

  always_comb begin
    case (probe_i - ProbeAccesses) inside
      [7'(CoreRead) : 7'(VectorReadC)]:  probe_o = 64'(reads_i[probe_i[2:0]]);
      [7'(CoreWrite) : 7'(VectorWrite)]: probe_o = 64'(writes_i[probe_i[1:0]]);
      default:                           probe_o = stream_probe;
    endcase
  end

  assign pushes_o        = 3'($countones(pushed));
  assign fault_o         = read_fault || write_fault;
  assign fault_address_o = read_fault ? read_fault_address : write_fault_address;
  assign conflict_o      = read_conflict || write_conflict;
  assign active_o        = streams_active || read_grants_o != '0 || write_grants_o != '0 ||
                           conflict_o || fault_o;
endmodule
