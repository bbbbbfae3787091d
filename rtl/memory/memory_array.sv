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
  input  logic                       clk_i,

  input  logic [NumReadPorts-1:0]    read_grants_i,
  input  access_t                    reads_i      [NumReadPorts],
  input  span_t                      read_spans_i [NumReadPorts],
  output logic [NumReadPorts-1:0][PortWords-1:0][63:0] read_data_o,

  input  logic [NumWritePorts-1:0]   write_grants_i,
  input  access_t                    writes_i     [NumWritePorts],
  input  span_t                      write_spans_i[NumWritePorts],
  input  logic [PortWords-1:0][63:0] write_data_i [NumWritePorts],

  input  logic                       load_i,  // the harness writes a word
  input  logic [31:0]                load_offset_i,
  input  logic [63:0]                load_data_i
);
  typedef logic [$clog2(NumWords)-1:0] index_t;

  always_ff @(posedge clk_i) begin : storage
    logic [63:0] words[NumWords];
    logic [63:0] low, high, mask;
    logic [31:0] first, last;
    index_t      index;

    for (int p = 0; p < NumReadPorts; p++) begin
      if (read_grants_i[p]) begin
        low = words[index_t'(word_of(read_spans_i[p], 0))];
        for (int unsigned i = 0; i < PortWords; i++) begin
          if (8 * i < reads_i[p].bytes) begin
            high = words[index_t'(word_of(read_spans_i[p], i + 1))];
            read_data_o[p][i] <= funnel(high, low, 3'(read_spans_i[p].offset));
            low = high;
          end
        end
      end
    end

    for (int p = 0; p < NumWritePorts; p++) begin
      if (write_grants_i[p]) begin
        first = write_spans_i[p].offset % 8;
        last  = first + 32'(writes_i[p].bytes) - 1;
        low   = '0;
        for (int unsigned i = 0; i <= PortWords; i++) begin
          if (i <= last / 8) begin
            high  = write_data_i[p][i%PortWords];
            index = index_t'(word_of(write_spans_i[p], i));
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
