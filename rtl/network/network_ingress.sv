// Carries out the flits that reach a tile: one request and one reply a cycle, links in turn.
//
// A reply waits for nothing but the write port, on which it has priority, so replies always drain.
// A request that wants an answer also waits for the acknowledgement register.
module network_ingress
  import flit_pkg::*;
  import tile_pkg::*;
#(
  parameter type         flit_t    = default_flit_t,
  parameter int unsigned NumLinks  = 1,
  parameter int unsigned LinkWords = 2
) (
  input  logic                       clk_i,
  input  logic                       rst_ni,

  input  position_t                  here_i,

  input  logic [NumLinks-1:0]        request_valid_i,
  input  flit_t                      requests_i[NumLinks],
  output logic [NumLinks-1:0]        request_taken_o,
  input  logic [NumLinks-1:0]        reply_valid_i,
  input  flit_t                      replies_i[NumLinks],
  output logic [NumLinks-1:0]        reply_taken_o,

  output access_t                    write_o,
  output logic [LinkWords-1:0][63:0] write_data_o,  // also the data of a reply to the core
  input  logic                       write_grant_i,

  output logic                       reply_valid_o,  // for the unit of its tag; cannot be refused
  output header_t                    reply_o,

  output logic                       ack_valid_o,
  output flit_route_t                ack_o,
  input  logic                       ack_ready_i,

  output event_t                     request_arrival_o,
  output event_t                     reply_arrival_o,
  output event_t                     done_o
);
  typedef logic [(NumLinks > 1 ? $clog2(NumLinks) : 1)-1:0] link_t;

  link_t   request_link, request_link_q, reply_link, reply_link_q;
  header_t request;
  logic    request_ready, request_writes, request_done, reply_has_data, reply_writes;

  always_comb begin
    request_link   = request_link_q;
    request        = '0;
    request_ready  = 1'b0;
    request_writes = 1'b0;
    reply_link     = reply_link_q;
    reply_o        = '0;
    reply_has_data = 1'b0;
    reply_writes   = 1'b0;
    write_o        = '0;
    write_data_o   = '0;

    if (reply_valid_i != '0) begin
      reply_link     = link_t'(common_pkg::round_robin(16'(reply_valid_i), 4'(reply_link_q)));
      reply_o        = replies_i[reply_link].header;
      reply_has_data = reply_o.route.kind == FlitReadData;
      reply_writes   = reply_has_data && reply_o.route.tag != 4'(CoreTag);
      if (reply_has_data) write_data_o = replies_i[reply_link].data;
      if (reply_writes) write_o = '{1'b1, reply_o.route.bytes, reply_o.operands.address};
    end

    if (request_valid_i != '0) begin
      request_link = link_t'(common_pkg::round_robin(16'(request_valid_i), 4'(request_link_q)));
      request = requests_i[request_link].header;
      request_writes = request.route.kind == FlitWrite;
      request_ready = !(request_writes && reply_has_data) &&
          !(request.route.last && ack_valid_o && !ack_ready_i);
      if (request_ready && request_writes) begin
        write_o      = '{1'b1, request.route.bytes, request.operands.address};
        write_data_o = requests_i[request_link].data;
      end
    end
  end

  assign request_done    = request_ready && (!request_writes || write_grant_i);
  assign reply_valid_o   = reply_valid_i != '0 && (!reply_writes || write_grant_i);
  assign request_taken_o = NumLinks'(request_done) << request_link;
  assign reply_taken_o   = NumLinks'(reply_valid_o) << reply_link;

  always_comb begin
    request_arrival_o = '0;
    reply_arrival_o   = '0;
    done_o            = '0;
    if (request_done) begin
      request_arrival_o.id     = request.route.arrival_event;
      request_arrival_o.amount = request_writes ? 32'(request.route.bytes) :
                                                  request.operands.argument;
    end
    if (reply_valid_o) begin
      reply_arrival_o = '{reply_o.route.arrival_event, 32'(reply_o.route.bytes)};
      if (reply_o.route.last) done_o = '{reply_o.route.done_event, 32'd1};
    end
  end

  function automatic flit_route_t acknowledgement();
    position_t source = '{x: request.route.source_x, y: request.route.source_y};
    flit_route_t ack = unicast(FlitAck, here_i, source);
    ack.tag        = request.route.tag;
    ack.last       = 1'b1;
    ack.done_event = request.route.done_event;
    return ack;
  endfunction

  always_ff @(posedge clk_i) begin
    if (ack_ready_i) ack_valid_o <= 1'b0;
    if (reply_valid_o) reply_link_q <= reply_link;
    if (request_done) begin
      request_link_q <= request_link;
      if (request.route.last) begin
        ack_valid_o <= 1'b1;
        ack_o       <= acknowledgement();
      end
    end
    if (!rst_ni) begin
      ack_valid_o    <= 1'b0;
      request_link_q <= '0;
      reply_link_q   <= '0;
    end
  end

  // Only routers read the destinations.
  logic unused_request;
  assign unused_request = ^request;
endmodule
