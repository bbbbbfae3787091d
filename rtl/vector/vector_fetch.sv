// Reads the sources of a step, and tells the lanes in the next cycle how to find their values.
//
// Sources may be granted in different cycles, as each port holds its data. A gather reads a width
// of indices through port b, and then one element a cycle through port c. Within a row, it reads
// the next indices together with the last element of those before.
module vector_fetch
  import regmap_pkg::*;
  import tile_pkg::*;
  import vector_pkg::*;
#(
  parameter int unsigned PortWords = 4
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,

  input  descriptor_t           descriptor_i,
  input  logic                  reads_i,
  input  logic [5:0]            lanes_i,
  input  addresses_t            addresses_i,
  input  logic [31:0]           left_in_row_i,
  output logic                  complete_o,  // combinational in grants_i

  output access_t                                    reads_o[NumSources],
  input  logic [NumSources-1:0]                      grants_i,
  input  logic [NumSources-1:0][PortWords-1:0][63:0] data_i,

  input  logic                  stepping_i,  // the lanes take a step in this cycle
  output spreads_t              spreads_o,
  output values_t               firsts_o
);
  logic [NumSources-1:0] wanted, held_q;
  logic [31:0]           indices_q[NumSources];
  logic [5:0]            indices_read_q, indices_used_q;
  logic                  gathers, needs_indices, reads_ahead;
  // If port b has moved on while its last index still waits for port c, that index is here.
  logic                  is_ahead_q;
  logic [31:0]           index, last_index_q;

  assign gathers       = descriptor_i.control.op == VecGather;
  assign needs_indices = gathers && indices_used_q == indices_read_q;
  assign reads_ahead   = gathers && indices_used_q + 1'b1 == indices_read_q && !is_ahead_q &&
      left_in_row_i > 1;

  function automatic logic [5:0] indices_to_read();
    logic [31:0] left = left_in_row_i - 32'(reads_ahead);
    if (descriptor_i.operands[OperandB].strides[0] != 4) return 1;
    return 6'(common_pkg::minimum(32'(descriptor_i.control.width), left));
  endfunction

  function automatic access_t index_access();
    logic [31:0] address = addresses_i[OperandB];
    if (reads_ahead && !is_stream(address)) address += descriptor_i.operands[OperandB].strides[0];
    return '{1'b1, 10'(indices_to_read()) * 10'd4, address};
  endfunction

  always_comb begin : request
    logic [31:0] size;

    {size, index} = '0;
    wanted        = '0;
    reads_o       = '{default: '0};

    if (reads_i && !gathers) begin
      for (int i = 0; i < NumSources; i++) begin
        if (descriptor_i.modes[i].kind == KindMemory && !held_q[i]) begin
          size = size_of(descriptor_i.modes[i].element);
          if (descriptor_i.operands[i].strides[0] != 0) size *= 32'(lanes_i);
          wanted[i]  = 1'b1;
          reads_o[i] = '{1'b1, 10'(size), addresses_i[i]};
        end
      end
    end else if (reads_i && needs_indices) begin
      reads_o[OperandB] = index_access();
    end else if (reads_i) begin
      size = size_of(descriptor_i.modes[OperandC].element);
      index = data_i[OperandB][32'(indices_used_q)/2][32*indices_used_q[0]+:32];
      if (is_ahead_q) index = last_index_q;
      if (reads_ahead) reads_o[OperandB] = index_access();
      wanted[OperandC]  = 1'b1;
      reads_o[OperandC] = '{1'b1, 10'(size), descriptor_i.operands[OperandC].base + index * size};
    end
  end

  assign complete_o = reads_i && !needs_indices && (wanted & ~grants_i) == '0;

  always_ff @(posedge clk_i) begin
    if (reads_i) begin
      held_q <= complete_o || gathers ? '0 : held_q | grants_i;
      for (int i = 0; i < NumSources; i++) indices_q[i] <= addresses_i[i];
      if (gathers && grants_i[OperandB]) begin
        indices_read_q <= indices_to_read();
        indices_used_q <= '0;
        is_ahead_q     <= reads_ahead && !complete_o;
        last_index_q   <= index;
      end else if (gathers && complete_o) begin
        if (!is_ahead_q) indices_used_q <= indices_used_q + 1'b1;
        is_ahead_q <= 1'b0;
      end
    end
    if (!rst_ni) {held_q, indices_read_q, indices_used_q, is_ahead_q} <= '0;
  end

  always_comb begin
    spreads_o = '{default: '0};
    firsts_o  = '{default: '0};
    if (stepping_i) begin
      for (int i = 0; i < NumSources; i++) begin
        spreads_o[i].element = descriptor_i.modes[i].element;
        if (descriptor_i.modes[i].kind == KindMemory || gathers) begin
          spreads_o[i].from_run = descriptor_i.operands[i].strides[0] != 0;
          firsts_o[i]           = load_element(data_i[i][0], descriptor_i.modes[i].element);
        end else if (descriptor_i.modes[i].kind == KindIndex) begin
          spreads_o[i].step = descriptor_i.operands[i].strides[0];
          firsts_o[i]       = 64'(indices_q[i]);
        end else begin
          firsts_o[i] = {descriptor_i.operands[i].strides[0], descriptor_i.operands[i].base};
        end
      end
    end
  end

  logic unused_counts;
  assign unused_counts = ^descriptor_i.counts;
endmodule
