// Load-store unit: one access at a time on the core's data port.
//
// Hold valid_i and the access until done_o or trap_o. A store is done in the cycle in which it is
// accepted, a load in the cycle of its response. A misaligned access traps without a request.
// req_* and waiting_o are combinational in the access only; done_o and trap_o also in the port's
// inputs. No register changes unless req_ready_i or rsp_valid_i is high.
module core_load_store
  import core_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        valid_i,
  input  logic        is_store_i,
  input  logic [2:0]  funct3_i,     // {zero-extend, log2 bytes}
  input  logic [31:0] address_i,
  input  logic [63:0] store_data_i,
  output logic        waiting_o,    // only the data port can end the access
  output logic        done_o,
  output logic [63:0] load_data_o,  // extended to 32 bits and NaN-boxed, unless it has 64
  output logic        trap_o,
  output trap_cause_e trap_cause_o,

  output logic        req_valid_o,
  input  logic        req_ready_i,
  input  logic        req_fault_i,
  output logic        req_write_o,
  output logic [31:0] req_addr_o,
  output logic [1:0]  req_size_o,
  output logic [63:0] req_wdata_o,
  input  logic        rsp_valid_i,
  input  logic [63:0] rsp_rdata_i
);
  logic load_pending_q;
  logic misaligned, accepted;

  assign misaligned = (address_i[2:0] & ~(3'b111 << req_size_o)) != '0;
  assign waiting_o  = valid_i && !misaligned;

  assign req_valid_o = waiting_o && !load_pending_q;
  assign req_write_o = is_store_i;
  assign req_addr_o  = address_i;
  assign req_size_o  = funct3_i[1:0];
  assign req_wdata_o = store_data_i;
  assign accepted    = req_valid_o && req_ready_i && !req_fault_i;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || rsp_valid_i) load_pending_q <= 1'b0;
    else if (accepted && !is_store_i) load_pending_q <= 1'b1;
  end

  assign done_o       = is_store_i ? accepted : rsp_valid_i;
  assign trap_o       = (valid_i && misaligned) || (req_valid_o && req_fault_i);
  assign trap_cause_o = is_store_i ? (misaligned ? TrapMisalignedStore : TrapStoreFault)
                                   : (misaligned ? TrapMisalignedLoad : TrapLoadFault);

  always_comb begin
    load_data_o = '0;
    if (rsp_valid_i) begin
      unique case (funct3_i)
        3'b000:  load_data_o = {NanBox, 32'($signed(rsp_rdata_i[7:0]))};
        3'b001:  load_data_o = {NanBox, 32'($signed(rsp_rdata_i[15:0]))};
        3'b100:  load_data_o = {NanBox, 32'(rsp_rdata_i[7:0])};
        3'b101:  load_data_o = {NanBox, 32'(rsp_rdata_i[15:0])};
        3'b011:  load_data_o = rsp_rdata_i;
        default: load_data_o = {NanBox, rsp_rdata_i[31:0]};
      endcase
    end
  end

  ResponseFollowsLoad: assert property (@(posedge clk_i) disable iff (!rst_ni)
    rsp_valid_i |-> load_pending_q)
    else $error("response without an accepted load");

  RequestHeld: assert property (@(posedge clk_i) disable iff (!rst_ni)
    rst_ni && req_valid_o && !req_ready_i && !req_fault_i |=> req_valid_o && $stable(req_addr_o))
    else $error("request withdrawn or changed before it was answered");
endmodule
