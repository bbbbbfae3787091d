// The core's instructions: one read port of latency 1, whose answer is held until the next fetch.
module instruction_memory #(
  parameter int unsigned MaxBytes = 4096
) (
  input  logic        clk_i,
  input  logic [31:0] bytes_i,

  input  logic        fetch_i,
  input  logic [31:0] address_i,
  output logic [31:0] instruction_o,
  output logic        fault_o,

  input  logic        load_i,  // the harness writes a word
  input  logic [31:0] load_offset_i,
  input  logic [63:0] load_data_i
);
  typedef logic [$clog2(MaxBytes/8)-1:0] index_t;

  logic [1:0][31:0] pairs_q[MaxBytes/8];
  logic [31:0]      offset;

  assign offset = address_i - regmap_pkg::ImemBase;

  always_ff @(posedge clk_i) begin
    if (fetch_i) begin
      instruction_o <= pairs_q[index_t'(offset / 8)][offset[2]];
      fault_o       <= offset >= bytes_i;
    end
    if (load_i) pairs_q[index_t'(load_offset_i / 8)] <= load_data_i;
  end
endmodule
