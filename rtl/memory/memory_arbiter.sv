// Grants the reads, or the writes, of local memory. Combinational.
//
// Lower ports have priority. A bank serves PortsPerBank runs a cycle, and a stream one. The ring of
// an unbacked stream is a memory of its own, outside the banks.
module memory_arbiter
  import memory_pkg::*;
  import regmap_pkg::*;
  import tile_pkg::*;
#(
  parameter bit          Writes       = 1'b0,
  parameter int unsigned NumPorts     = 2,
  parameter int unsigned PortsPerBank = 1
) (
  input  logic [31:0]           spm_bytes_i,
  input  logic [6:0]            banks_i,
  input  logic                  stall_i,
  input  stream_states_t        streams_i,

  input  access_t               requests_i[NumPorts],
  output logic [NumPorts-1:0]   grants_o,
  output logic [NumStreams-1:0] streams_used_o,
  output stream_bytes_t         stream_bytes_o,

  output logic                  fault_o,    // a request is out of range
  output logic [31:0]           fault_address_o,
  output logic                  starved_o,  // one waits for a stream's bytes or room
  output logic                  conflict_o  // one lost to another, or to stall_i
);
  always_comb begin : arbitrate
    // Bit b of busy[n] is set once bank b serves more than n runs.
    logic [63:0] busy[PortsPerBank];
    logic [63:0] banks;
    logic [31:0] address, bytes, start;
    logic [2:0]  stream;
    logic        in_stream;

    busy            = '{default: '0};
    grants_o        = '0;
    streams_used_o  = '0;
    stream_bytes_o  = '0;
    fault_o         = 1'b0;
    fault_address_o = '0;
    starved_o       = 1'b0;
    conflict_o      = 1'b0;
    banks           = '0;

    {address, bytes}           = '0;
    {start, stream, in_stream} = '0;

    for (int p = 0; p < NumPorts; p++) begin
      if (requests_i[p].valid) begin
        address   = requests_i[p].address;
        bytes     = 32'(requests_i[p].bytes);
        in_stream = is_stream(address);
        stream    = stream_of(address);

        start = address - SpmBase;
        if (in_stream) begin
          start = streams_i[stream].base + (streams_i[stream].wrap_mask &
              (Writes ? streams_i[stream].tail : streams_i[stream].head));
        end
        banks = '0;
        if (!in_stream || streams_i[stream].backed) begin
          banks = banks_of(start, bytes, banks_i);
        end

        if (!in_stream && !common_pkg::in_range(address, bytes, SpmBase, spm_bytes_i)) begin
          fault_o         = 1'b1;
          fault_address_o = address;
        end else if (in_stream &&
                     bytes > (Writes ? streams_i[stream].room : streams_i[stream].level)) begin
          starved_o = 1'b1;
        end else if (stall_i || (banks & busy[PortsPerBank-1]) != '0 ||
                     (in_stream && streams_used_o[stream])) begin
          conflict_o = 1'b1;
        end else begin
          grants_o[p] = 1'b1;
          if (in_stream) begin
            streams_used_o[stream] = 1'b1;
            stream_bytes_o[stream] = 16'(bytes);
          end
          for (int n = PortsPerBank - 1; n > 0; n--) busy[n] |= busy[n-1] & banks;
          busy[0] |= banks;
        end
      end
    end
  end
endmodule
