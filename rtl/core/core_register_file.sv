// The 32 integer and 32 floating-point registers, with three read ports and two write ports.
//
// Reads are combinational and see a write from the next cycle on. Integer registers read as if
// NaN-boxed, so a move between the two files is an ordinary 32-bit copy. Nothing is reset.
module core_register_file
  import core_pkg::*;
(
  input  logic        clk_i,

  input  register_t   rs1_i,
  input  register_t   rs2_i,
  input  logic [4:0]  rs3_i,            // always a floating-point register
  output logic [63:0] rs1_data_o,
  output logic [63:0] rs2_data_o,
  output logic [63:0] rs3_data_o,

  input  logic        execute_write_i,
  input  register_t   execute_rd_i,
  input  logic [63:0] execute_data_i,

  input  logic        fpu_write_i,
  input  register_t   fpu_rd_i,
  input  logic [63:0] fpu_data_i
);
  logic [31:0] integer_q[32];  // entry 0 is written but never read
  logic [63:0] float_q  [32];

  assign rs1_data_o = rs1_i.is_float ? float_q[rs1_i.index]
                                     : {NanBox, rs1_i == X0 ? 32'b0 : integer_q[rs1_i.index]};
  assign rs2_data_o = rs2_i.is_float ? float_q[rs2_i.index]
                                     : {NanBox, rs2_i == X0 ? 32'b0 : integer_q[rs2_i.index]};
  assign rs3_data_o = float_q[rs3_i];

  always_ff @(posedge clk_i) begin
    if (execute_write_i) begin
      if (execute_rd_i.is_float) float_q[execute_rd_i.index] <= execute_data_i;
      else integer_q[execute_rd_i.index] <= execute_data_i[31:0];
    end
    if (fpu_write_i) begin
      if (fpu_rd_i.is_float) float_q[fpu_rd_i.index] <= fpu_data_i;
      else integer_q[fpu_rd_i.index] <= fpu_data_i[31:0];
    end
  end
endmodule
