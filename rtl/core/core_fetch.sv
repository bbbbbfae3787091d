// Fetch stage: requests one instruction in every cycle in which the pipeline advances.
//
// The memory's output register is this stage's pipeline register: the word at pc_o is on the
// memory's data port whenever valid_o is high. fetch_addr_o is combinational in the redirect, so
// the target arrives one cycle later. No register changes while advance_i is low.
module core_fetch #(
  parameter logic [31:0] BootAddress = '0
) (
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        advance_i,
  input  logic        redirect_i,
  input  logic [31:0] target_i,

  output logic        fetch_valid_o,
  output logic [31:0] fetch_addr_o,

  output logic        valid_o,        // low only in the first cycle after reset
  output logic [31:0] pc_o
);
  assign fetch_valid_o = advance_i;
  assign fetch_addr_o  = redirect_i ? target_i : pc_o + 32'd4;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      valid_o <= 1'b0;
      pc_o    <= BootAddress - 32'd4;
    end else if (advance_i) begin
      valid_o <= 1'b1;
      pc_o    <= fetch_addr_o;
    end
  end

  if (BootAddress[1:0] != '0) begin : gen_boot_address_check
    $error("BootAddress must be a multiple of four");
  end
endmodule
