// Takes the core's loads and stores to local memory, the registers or global memory.
//
// A local load is answered in the next cycle. A store to global memory is done for the core once it
// is sent; storing_o stays high until it is acknowledged. ready_o and fault_o are combinational.
module core_bus
  import flit_pkg::*;
  import regmap_pkg::*;
  import tile_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,

  input  position_t   here_i,
  input  logic [31:0] spm_bytes_i,
  input  logic [31:0] global_bytes_i,

  input  logic        valid_i,
  input  logic        write_i,
  input  logic [31:0] address_i,
  input  logic [1:0]  size_i,
  input  logic [31:0] word_i,  // the low half of a store's data
  output logic        ready_o,
  output logic        fault_o,
  output logic        response_valid_o,
  output logic [63:0] response_o,

  output access_t     read_o,
  input  logic        read_grant_i,
  input  logic [63:0] read_data_i,
  output access_t     write_o,
  input  logic        write_grant_i,

  output reg_write_t  reg_o,
  input  reg_answer_e reg_answer_i,

  output logic        flit_valid_o,
  output header_t     header_o,
  input  logic        flit_sent_i,
  input  logic        reply_valid_i,
  input  flit_route_t reply_i,
  input  logic [63:0] reply_data_i,

  output logic        storing_o,
  output logic        waits_for_memory_o
);
  typedef enum logic [2:0] {
    None,
    Memory,
    Register,
    Position,
    Global,
    Unmapped
  } region_e;

  region_e    region;
  logic [9:0] bytes;
  logic [7:0] stores_q;
  logic [5:0] position_q;
  logic       local_response_q, position_response_q, loading_q, replied;

  assign bytes = 10'd1 << size_i;

  function automatic region_e decode();
    if (is_stream(address_i)) return Memory;
    if (common_pkg::in_range(address_i, 32'(bytes), SpmBase, spm_bytes_i)) return Memory;
    if (common_pkg::in_range(address_i, 32'(bytes), GlobalBase, global_bytes_i)) return Global;
    if (address_i[31:12] != RegisterBase[31:12] || bytes != 4) return Unmapped;
    if (write_i) return Register;
    return address_i[11:0] inside {RegTileX, RegTileY} ? Position : Unmapped;
  endfunction

  always_comb begin
    region       = None;
    read_o       = '0;
    write_o      = '0;
    reg_o        = '0;
    flit_valid_o = 1'b0;
    header_o     = '0;
    if (valid_i) begin
      region = decode();
      if (region == Memory) begin
        read_o  = '{!write_i, bytes, address_i};
        write_o = '{write_i, bytes, address_i};
      end else if (region == Register) begin
        reg_o = '{1'b1, address_i[11:0], word_i};
      end else if (region == Global) begin
        flit_valid_o = stores_q != '1;
        header_o.route = unicast(write_i ? FlitGlobalWrite : FlitGlobalRead, here_i, here_i);
        header_o.route.tag        = 4'(CoreTag);
        header_o.route.last       = 1'b1;
        header_o.route.bytes      = bytes;
        header_o.operands.address = address_i;
      end
    end
  end

  assign ready_o = read_grant_i || write_grant_i || flit_sent_i || region == Position ||
                   reg_answer_i == RegAccepted;
  assign fault_o = region == Unmapped || (region == Register && reg_answer_i == RegIgnored);
  assign replied = reply_valid_i && reply_i.tag == 4'(CoreTag);

  always_ff @(posedge clk_i) begin
    local_response_q    <= read_grant_i;
    position_response_q <= region == Position;
    if (region == Position) position_q <= address_i[11:0] == RegTileX ? here_i.x : here_i.y;
    if (flit_sent_i || replied) begin
      stores_q  <= stores_q + 8'(flit_sent_i && write_i) - 8'(replied && reply_i.kind == FlitAck);
      loading_q <= flit_sent_i && !write_i || loading_q && !response_valid_o;
    end
    if (!rst_ni) {local_response_q, position_response_q, stores_q, loading_q} <= '0;
  end

  assign response_valid_o = local_response_q || position_response_q ||
                            (replied && reply_i.kind == FlitReadData);
  assign response_o = local_response_q    ? read_data_i :
                      position_response_q ? 64'(position_q) : reply_data_i;
  assign storing_o = stores_q != '0;
  assign waits_for_memory_o = loading_q || (region inside {Memory, Global} && !ready_o);

  logic unused_reply;
  assign unused_reply = ^reply_i;
endmodule
