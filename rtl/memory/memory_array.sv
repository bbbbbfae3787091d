// The words of the scratchpad's banks and of the FIFOs' rings, with a gearbox on each port.
//
// They are written as one array, because memory_arbiter already holds every bank and ring to its
// number of ports. A port's data starts at its lowest byte, whatever the run's alignment. Read data
// appears in the next cycle and stays until the port reads again; bytes past the run are undefined.
// A read sees no write of the same cycle.
module memory_array
  import memory_pkg::*;
  import tile_pkg::*;
#(
  parameter int unsigned NumWords  = 1024,
  parameter int unsigned PortWords = 4
) (
  input  logic                     clk_i,

  input  stream_states_t           streams_i,

  input  logic [NumReadPorts-1:0]                      read_grants_i,
  input  access_t                                      reads_i[NumReadPorts],
  output logic [NumReadPorts-1:0][PortWords-1:0][63:0] read_data_o,

  input  logic [NumWritePorts-1:0]                      write_grants_i,
  input  access_t                                       writes_i[NumWritePorts],
  input  logic [NumWritePorts-1:0][PortWords-1:0][63:0] write_data_i,

  input  logic                     load_i,  // the harness writes a word
  input  logic [31:0]              load_offset_i,
  input  logic [63:0]              load_data_i
);
  typedef logic [$clog2(NumWords)-1:0] index_t;

  // Byte i of a run is at base + ((offset + i) & wrap_mask).
  function automatic void locate(logic [31:0] address, logic pushes, output logic [31:0] base,
                                 output logic [31:0] wrap_mask, output logic [31:0] offset);
    logic [2:0] stream = stream_of(address);
    base      = '0;
    wrap_mask = '1;
    offset    = address - regmap_pkg::SpmBase;
    if (is_stream(address)) begin
      base      = streams_i[stream].base;
      wrap_mask = streams_i[stream].wrap_mask;
      offset    = pushes ? streams_i[stream].tail : streams_i[stream].head;
    end
  endfunction

  always_ff @(posedge clk_i) begin : storage
    logic [63:0] words[NumWords];
    logic [63:0] low, high, mask;
    logic [31:0] base, wrap_mask, offset, first, last;
    index_t      index;

    for (int p = 0; p < NumReadPorts; p++) begin
      if (read_grants_i[p]) begin
        locate(reads_i[p].address, 1'b0, base, wrap_mask, offset);
        low = words[index_t'((base + (offset & wrap_mask)) / 8)];
        for (int unsigned i = 0; i < PortWords; i++) begin
          if (8 * i < reads_i[p].bytes) begin
            high = words[index_t'((base + ((offset + 8 * i + 8) & wrap_mask)) / 8)];
            read_data_o[p][i] <= funnel(high, low, 3'(offset));
            low = high;
          end
        end
      end
    end

    for (int p = 0; p < NumWritePorts; p++) begin
      if (write_grants_i[p]) begin
        locate(writes_i[p].address, 1'b1, base, wrap_mask, offset);
        first = offset % 8;
        last  = first + 32'(writes_i[p].bytes) - 1;
        low   = '0;
        for (int unsigned i = 0; i <= PortWords; i++) begin
          if (i <= last / 8) begin
            high  = write_data_i[p][i%PortWords];
            index = index_t'((base + ((offset + 8 * i) & wrap_mask)) / 8);
            mask  = bits_between(first, last, i);
            words[index] = words[index] & ~mask |
                (first == 0 ? high : funnel(high, low, 3'(-first))) & mask;
            low = high;
          end
        end
      end
    end

    if (load_i) words[index_t'(load_offset_i / 8)] = load_data_i;
  end
endmodule
