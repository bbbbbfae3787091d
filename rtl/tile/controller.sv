// The control core with its instruction memory and its bus: the part of a tile that runs code.
module controller
  import regmap_pkg::*;
  import status_pkg::*;
  import tile_pkg::*;
#(
  parameter int unsigned MaxImemBytes = 4096
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,

  input  position_t             here_i,
  input  logic [31:0]           imem_bytes_i,
  input  logic [31:0]           spm_bytes_i,
  input  logic [31:0]           global_bytes_i,

  input  logic                  load_i,
  input  logic [31:0]           load_offset_i,
  input  logic [63:0]           load_data_i,

  output logic [63:0]           store_data_o,  // of write_o or of the flit
  output access_t               read_o,
  input  logic                  read_grant_i,
  input  logic [63:0]           read_data_i,
  output access_t               write_o,
  input  logic                  write_grant_i,

  output reg_write_t            reg_o,
  input  reg_answer_e           reg_answer_i,

  output logic                  flit_valid_o,
  output header_t               header_o,
  input  logic                  flit_sent_i,
  input  logic                  reply_valid_i,
  input  flit_pkg::flit_route_t reply_i,
  input  logic [63:0]           reply_data_i,

  output logic                  trap_valid_o,
  output trap_t                 trap_o,
  output logic [31:0]           trap_pc_o,

  output logic                  storing_o,
  output logic                  waits_for_memory_o,
  output logic                  retired_o,
  output logic                  fp_op_o,
  output logic                  active_o
);
  logic                  fetch, fetch_fault, valid, ready, write, fault, response_valid;
  logic                  trapped, blocked;
  logic [31:0]           fetch_address, instruction, address, trap_value;
  logic [1:0]            size;
  logic [63:0]           response;
  core_pkg::trap_cause_e trap_cause;

  logic clk;

  clock_gate u_gate (
    .clk_i,
    .rst_ni,
    .enable_i(active_o || reply_valid_i),
    .clk_o   (clk)
  );

  core #(
    .BootAddress(ImemBase)
  ) u_core (
    .clk_i        (clk),
    .rst_ni,
    .fetch_valid_o(fetch),
    .fetch_addr_o (fetch_address),
    .fetch_data_i (instruction),
    .fetch_fault_i(fetch_fault),
    .req_valid_o  (valid),
    .req_ready_i  (ready),
    .req_write_o  (write),
    .req_addr_o   (address),
    .req_size_o   (size),
    .req_wdata_o  (store_data_o),
    .req_fault_i  (fault),
    .rsp_valid_i  (response_valid),
    .rsp_rdata_i  (response),
    .trap_o       (trapped),
    .trap_cause_o (trap_cause),
    .trap_pc_o,
    .trap_value_o (trap_value),
    .retired_o,
    .fp_op_o,
    .blocked_o    (blocked)
  );

  instruction_memory #(
    .MaxBytes(MaxImemBytes)
  ) u_instructions (
    .clk_i        (clk),
    .bytes_i      (imem_bytes_i),
    .fetch_i      (fetch),
    .address_i    (fetch_address),
    .instruction_o(instruction),
    .fault_o      (fetch_fault),
    .load_i,
    .load_offset_i,
    .load_data_i
  );

  core_bus u_bus (
    .clk_i           (clk),
    .rst_ni,
    .here_i,
    .spm_bytes_i,
    .global_bytes_i,
    .valid_i         (valid),
    .write_i         (write),
    .address_i       (address),
    .size_i          (size),
    .word_i          (store_data_o[31:0]),
    .ready_o         (ready),
    .fault_o         (fault),
    .response_valid_o(response_valid),
    .response_o      (response),
    .read_o,
    .read_grant_i,
    .read_data_i,
    .write_o,
    .write_grant_i,
    .reg_o,
    .reg_answer_i,
    .flit_valid_o,
    .header_o,
    .flit_sent_i,
    .reply_valid_i,
    .reply_i,
    .reply_data_i,
    .storing_o,
    .waits_for_memory_o
  );

  always_comb begin
    trap_o = '0;
    if (trapped) begin
      trap_o = '{kind: TrapCore, cause: 5'(trap_cause), value: trap_value, default: '0};
    end else if (reg_answer_i == RegRefused) begin
      trap_o.kind  = reg_o.offset == RegHalt ? TrapHalt : TrapDescriptor;
      trap_o.value = reg_o.offset == RegHalt ? reg_o.data : 32'(reg_o.offset);
    end
  end

  assign trap_valid_o = trapped || reg_answer_i == RegRefused;
  assign active_o     = !blocked || ready || fault || response_valid;
endmodule
