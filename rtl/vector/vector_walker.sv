// The address of one operand as the loops of a descriptor advance. A stream's stays where it is.
module vector_walker
  import tile_pkg::*;
  import vector_pkg::*;
(
  input  logic        clk_i,

  input  operand_t    operand_i,
  input  logic        in_memory_i,

  input  logic        start_i,
  input  logic        advance_i,
  input  logic [5:0]  points_i,  // within the row
  input  logic        ends_row_i,
  input  logic        ends_plane_i,

  output logic [31:0] address_o
);
  logic [31:0] row_q, plane_q;

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      address_o <= operand_i.base;
      row_q     <= operand_i.base;
      plane_q   <= operand_i.base;
    end else if (advance_i && !(in_memory_i && is_stream(operand_i.base))) begin
      if (!ends_row_i) begin
        address_o <= address_o + 32'(points_i) * operand_i.strides[0];
      end else if (!ends_plane_i) begin
        address_o <= row_q + operand_i.strides[1];
        row_q     <= row_q + operand_i.strides[1];
      end else begin
        address_o <= plane_q + operand_i.strides[2];
        row_q     <= plane_q + operand_i.strides[2];
        plane_q   <= plane_q + operand_i.strides[2];
      end
    end
  end
endmodule
