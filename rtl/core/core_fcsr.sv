// The floating-point control and status register, and its views fflags and frm.
//
// read_data_o is combinational and gives the value from before the access. Flags accrue from the
// next cycle on; never access the register in a cycle in which they do.
module core_fcsr
  import fpu_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_ni,

  input  logic       access_i,
  input  logic [1:0] address_i,    // 1 fflags, 2 frm, 3 fcsr
  input  logic [1:0] operation_i,  // 1 write, 2 set bits, 3 clear bits
  input  logic [7:0] operand_i,
  output logic [7:0] read_data_o,

  input  logic       accrue_i,
  input  fp_flags_t  flags_i,
  output logic [2:0] frm_o         // may be a reserved mode
);
  localparam logic [1:0] Fflags = 2'd1, Frm = 2'd2;
  localparam logic [1:0] Write = 2'd1, SetBits = 2'd2;

  fp_flags_t fflags_q;

  always_comb begin
    read_data_o = '0;
    if (access_i) begin
      unique case (address_i)
        Fflags:  read_data_o = 8'(fflags_q);
        Frm:     read_data_o = 8'(frm_o);
        default: read_data_o = {frm_o, fflags_q};
      endcase
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      {frm_o, fflags_q} <= '0;
    end else if (access_i) begin : access
      automatic logic [7:0] value;
      unique case (operation_i)
        Write:   value = operand_i;
        SetBits: value = read_data_o | operand_i;
        default: value = read_data_o & ~operand_i;
      endcase
      unique case (address_i)
        Fflags:  fflags_q <= value[4:0];
        Frm:     frm_o <= value[2:0];
        default: {frm_o, fflags_q} <= value;
      endcase
    end else if (accrue_i) begin
      fflags_q <= fflags_q | flags_i;
    end
  end

  NoFlagsLost: assert property (@(posedge clk_i) disable iff (!rst_ni) !(access_i && accrue_i))
    else $error("fcsr accessed while an operation was still in flight");
endmodule
