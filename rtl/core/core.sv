// In-order RV32IMFD control core with three stages: fetch, decode and execute.
//
// One instruction completes per cycle unless it waits in the execute stage: for the data port, the
// divider, or a register that the FPU has yet to write. A taken branch or jump costs one more
// cycle. There is no privileged state: a trap stops the core for good. See docs/hardware/core.md.
//
// Combinational paths: fetch_valid_o and retired_o depend on req_ready_i, req_fault_i and
// rsp_valid_i. No other output depends on any input. Outputs mean nothing before the first clock
// edge in reset.
module core
  import core_pkg::*;
#(
  parameter logic [31:0] BootAddress = '0
) (
  input  logic        clk_i,
  input  logic        rst_ni,

  // Synchronous instruction memory: it answers in the next cycle and holds the answer until the
  // next fetch. A fault traps only if that instruction is reached.
  output logic        fetch_valid_o,
  output logic [31:0] fetch_addr_o,
  input  logic [31:0] fetch_data_i,
  input  logic        fetch_fault_i,

  // Data port. A request is held until req_ready_i or req_fault_i. A load's response comes in a
  // later cycle, and no request is made before it. Data is in the low bytes; the rest is undefined.
  output logic        req_valid_o,
  input  logic        req_ready_i,
  output logic        req_write_o,
  output logic [31:0] req_addr_o,     // a multiple of the size
  output logic [1:0]  req_size_o,     // log2 bytes
  output logic [63:0] req_wdata_o,
  input  logic        req_fault_i,
  input  logic        rsp_valid_i,
  input  logic [63:0] rsp_rdata_i,

  // Sticky. Every earlier instruction has finished, and no later one has begun.
  output logic        trap_o,
  output trap_cause_e trap_cause_o,
  output logic [31:0] trap_pc_o,
  output logic [31:0] trap_value_o,   // as in the RISC-V mtval register

  output logic        retired_o,      // an instruction leaves the execute stage
  output logic        fp_op_o,        // and goes to the FPU
  // No register changes at this edge unless req_ready_i, req_fault_i or rsp_valid_i is high.
  output logic        blocked_o
);
  //////////////////////
  // Fetch and decode //
  //////////////////////

  logic advance, redirect;
  logic fetched_valid, decoded_valid;
  logic [31:0] target, fetched_pc, pc, immediate;
  decoded_t decoded;

  core_fetch #(
    .BootAddress(BootAddress)
  ) u_fetch (
    .clk_i,
    .rst_ni,
    .advance_i (advance),
    .redirect_i(redirect),
    .target_i  (target),
    .fetch_valid_o,
    .fetch_addr_o,
    .valid_o   (fetched_valid),
    .pc_o      (fetched_pc)
  );

  core_decoder u_decoder (
    .clk_i,
    .rst_ni,
    .advance_i  (advance),
    .valid_i    (fetched_valid && !redirect),
    .pc_i       (fetched_pc),
    .word_i     (fetch_data_i),
    .fault_i    (fetch_fault_i),
    .valid_o    (decoded_valid),
    .pc_o       (pc),
    .decoded_o  (decoded),
    .immediate_o(immediate)
  );

  //////////////
  // Operands //
  //////////////

  logic stopped_q;
  logic executing;  // there is an instruction, and its registers are free
  logic fpu_write, fpu_idle;
  register_t fpu_rd;
  logic [63:0] rs1, rs2, rs3, result, fpu_data, fpu_busy;
  logic [31:0] address;

  core_register_file u_register_file (
    .clk_i,
    .rs1_i          (decoded.rs1),
    .rs2_i          (decoded.rs2),
    .rs3_i          (decoded.rs3.index),
    .rs1_data_o     (rs1),
    .rs2_data_o     (rs2),
    .rs3_data_o     (rs3),
    .execute_write_i(retired_o && decoded.unit != UnitFpu),
    .execute_rd_i   (decoded.rd),
    .execute_data_i (result),
    .fpu_write_i    (fpu_write),
    .fpu_rd_i       (fpu_rd),
    .fpu_data_i     (fpu_data)
  );

  always_comb begin
    executing = decoded_valid && !stopped_q;
    if (!fpu_idle) begin
      executing &= !(fpu_busy[decoded.rs1] || fpu_busy[decoded.rs2] || fpu_busy[decoded.rs3] ||
                     fpu_busy[decoded.rd]);
    end
  end

  assign address = rs1[31:0] + immediate;

  ///////////
  // Units //
  ///////////

  logic [31:0] alu_result;
  logic condition_holds;

  core_alu u_alu (
    .op_i             (decoded.alu_op),
    .condition_i      (decoded.funct3),
    .a_i              (rs1[31:0]),
    .b_i              (decoded.uses_immediate ? immediate : rs2[31:0]),
    .result_o         (alu_result),
    .condition_holds_o(condition_holds)
  );

  always_comb begin
    redirect = 1'b0;
    target   = immediate;
    if (decoded.unit == UnitJump) begin
      redirect = executing;
      target   = {address[31:1], 1'b0};
    end else if (decoded.unit == UnitBranch) begin
      redirect = executing && condition_holds;
    end
  end

  logic divider_done;
  logic [31:0] divider_result;

  core_divider u_divider (
    .clk_i,
    .rst_ni,
    .valid_i          (executing && decoded.unit == UnitDivide),
    .is_signed_i      (!decoded.funct3[0]),
    .wants_remainder_i(decoded.funct3[1]),
    .dividend_i       (rs1[31:0]),
    .divisor_i        (rs2[31:0]),
    .done_o           (divider_done),
    .result_o         (divider_result)
  );

  logic memory_waiting, memory_done, memory_trap;
  trap_cause_e memory_trap_cause;
  logic [63:0] load_data;

  core_load_store u_load_store (
    .clk_i,
    .rst_ni,
    .valid_i     (executing && decoded.unit inside {UnitLoad, UnitStore}),
    .is_store_i  (decoded.unit == UnitStore),
    .funct3_i    (decoded.funct3),
    .address_i   (address),
    .store_data_i(rs2),
    .waiting_o   (memory_waiting),
    .done_o      (memory_done),
    .load_data_o (load_data),
    .trap_o      (memory_trap),
    .trap_cause_o(memory_trap_cause),
    .req_valid_o,
    .req_ready_i,
    .req_fault_i,
    .req_write_o,
    .req_addr_o,
    .req_size_o,
    .req_wdata_o,
    .rsp_valid_i,
    .rsp_rdata_i
  );

  logic fpu_illegal;
  logic [2:0] frm;
  logic [7:0] csr_data;
  fpu_pkg::fp_flags_t fpu_flags;

  core_float_unit u_float_unit (
    .clk_i,
    .rst_ni,
    .valid_i      (executing && decoded.unit == UnitFpu),
    .issued_o     (fp_op_o),
    .illegal_o    (fpu_illegal),
    .control_i    (decoded.fp),
    .funct3_i     (decoded.funct3),
    .frm_i        (frm),
    .rd_i         (decoded.rd),
    .rs1_i        (rs1),
    .rs2_i        (rs2),
    .rs3_i        (rs3),
    .write_o      (fpu_write),
    .write_rd_o   (fpu_rd),
    .write_data_o (fpu_data),
    .write_flags_o(fpu_flags),
    .busy_o       (fpu_busy),
    .idle_o       (fpu_idle)
  );

  core_fcsr u_fcsr (
    .clk_i,
    .rst_ni,
    .access_i   (executing && decoded.unit == UnitCsr && fpu_idle),
    .address_i  (immediate[21:20]),
    .operation_i(decoded.funct3[1:0]),
    .operand_i  (decoded.funct3[2] ? 8'(immediate[19:15]) : rs1[7:0]),
    .read_data_o(csr_data),
    .accrue_i   (fpu_write),
    .flags_i    (fpu_flags),
    .frm_o      (frm)
  );

  ////////////////
  // Completion //
  ////////////////

  always_comb begin
    unique case (decoded.unit)
      UnitDivide:     result = {NanBox, divider_result};
      UnitJump:       result = {NanBox, pc + 32'd4};
      UnitLoad:       result = load_data;
      UnitCsr:        result = {NanBox, 32'(csr_data)};
      UnitSignInject: result = inject_sign(decoded.fp.format, decoded.funct3[1:0], rs1, rs2);
      default:        result = {NanBox, alu_result};
    endcase
  end

  logic done, traps;

  always_comb begin
    done  = 1'b1;
    traps = 1'b0;
    unique case (decoded.unit)
      UnitLoad, UnitStore:  {done, traps} = {memory_done, memory_trap};
      UnitFpu:              {done, traps} = {fp_op_o, fpu_illegal};
      UnitBranch, UnitJump: traps = redirect && target[1];
      UnitDivide:           done = divider_done;
      UnitCsr:              done = fpu_idle;
      UnitTrap:             traps = 1'b1;
      default:              ;
    endcase
  end

  assign retired_o = executing && done && !traps;
  assign advance   = retired_o || !decoded_valid;

  // The instruction that traps stays in the execute stage, and so does its pc.
  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      stopped_q <= 1'b0;
    end else if (executing && traps) begin
      stopped_q <= 1'b1;
      unique case (decoded.unit)
        UnitLoad, UnitStore:  {trap_cause_o, trap_value_o} <= {memory_trap_cause, address};
        UnitBranch, UnitJump: {trap_cause_o, trap_value_o} <= {TrapMisalignedFetch, target};
        UnitFpu:              {trap_cause_o, trap_value_o} <= {TrapIllegalInstruction, immediate};
        default:              {trap_cause_o, trap_value_o} <= {decoded.cause, immediate};
      endcase
    end
  end

  assign trap_o    = stopped_q && fpu_idle;
  assign trap_pc_o = pc;
  assign blocked_o = (stopped_q || memory_waiting) && fpu_idle;

  BlockedCoreIsStill: assert property (@(posedge clk_i) disable iff (!rst_ni)
    blocked_o && !req_ready_i && !rsp_valid_i |-> !advance && !fp_op_o && !fpu_write)
    else $error("the core moved although it claimed to be blocked");

  WritePortsNeverCollide: assert property (@(posedge clk_i) disable iff (!rst_ni)
    retired_o && fpu_write && fpu_rd != X0 |-> fpu_rd != decoded.rd)
    else $error("an instruction overtook an FPU result for the same register");
endmodule
