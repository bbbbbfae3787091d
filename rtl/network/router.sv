// Five-port mesh router: X first, then Y, with multicast to a rectangle of tiles.
//
// Each output sends one flit a cycle, taking the input queues in turn. A hop takes two cycles. A
// flit that forks stays in its queue until every branch has gone, and holds no output meanwhile, so
// multicast adds no cycle to the turns that X-then-Y routing allows.
module router
  import flit_pkg::*;
  import tile_pkg::*;
#(
  parameter  type         flit_t   = default_flit_t,
  localparam int unsigned NumPorts = NumDirections + 1  // indexed by port_e
) (
  input  logic                      clk_i,
  input  logic                      rst_ni,

  input  position_t                 here_i,
  input  logic                      stall_i,  // nothing moves in the next cycle

  input  link_control_t [NumDirections-1:0] control_i,
  input  flit_t [NumDirections-1:0]         flit_i,
  input  link_control_t                     local_control_i,
  input  flit_t                             local_flit_i,
  output link_control_t [NumPorts-1:0]      control_o,
  output flit_t [NumPorts-1:0]              flit_o,

  output logic [2:0]                flits_o,    // sent in this cycle
  output logic                      blocked_o,  // a flit is left waiting
  output status_pkg::router_status_t status_o,
  output logic                      active_o
);
  localparam int unsigned NumQueues = NumPorts * NumChannels;
  localparam logic [NumQueues-1:0] RequestQueues = {NumPorts{2'(1 << RequestChannel)}};

  typedef logic [NumPorts-1:0] ports_t;
  typedef logic [NumQueues-1:0] queues_t;

  // A flit spreads along its source's row, and from there up and down each destination column.
  function automatic ports_t ports_for(flit_route_t route);
    logic unused_fields = ^route;
    ports_t ports = '0;
    logic in_row = here_i.y == route.source_y;
    logic in_column = route.x_first <= here_i.x && here_i.x <= route.x_last;
    if (route.kind inside {FlitGlobalWrite, FlitGlobalRead}) return 1 << West;
    ports[West]  = in_row && here_i.x <= route.source_x && route.x_first < here_i.x;
    ports[East]  = in_row && here_i.x >= route.source_x && route.x_last > here_i.x;
    ports[North] = in_column && here_i.y <= route.source_y && route.y_first < here_i.y;
    ports[South] = in_column && here_i.y >= route.source_y && route.y_last > here_i.y;
    ports[Local] = in_column && route.y_first <= here_i.y && here_i.y <= route.y_last;
    return ports;
  endfunction

  logic clk;

  clock_gate u_gate (
    .clk_i,
    .rst_ni,
    .enable_i(active_o || control_i != '0 || local_control_i != '0),
    .clk_o   (clk)
  );

  flit_t                                heads[NumQueues];
  queues_t                              waiting, taken;
  logic [NumPorts-1:0][NumChannels-1:0] can_send, send;
  logic [NumPorts-1:0][3:0]             winners, winners_q;
  logic [NumPorts-1:0][NumQueues-1:0]   served, served_q;  // the heads that each output has sent
  ports_t                               active;
  logic                                 stall_q;

  for (genvar p = 0; p < NumPorts; p++) begin : gen_ports
    link_port #(
      .flit_t(flit_t)
    ) u_port (
      .clk_i      (clk),
      .rst_ni,
      .control_i  (p == Local ? local_control_i : control_i[p%NumDirections]),
      .flit_i     (p == Local ? local_flit_i : flit_i[p%NumDirections]),
      .control_o  (control_o[p]),
      .flit_o     (flit_o[p]),
      .can_send_o (can_send[p]),
      .send_i     (send[p]),
      .send_flit_i(heads[winners[p]]),
      .received_o (waiting[p*NumChannels+:NumChannels]),
      .request_o  (heads[p*NumChannels+RequestChannel]),
      .reply_o    (heads[p*NumChannels+ReplyChannel]),
      .take_i     (taken[p*NumChannels+:NumChannels]),
      .active_o   (active[p])
    );
  end

  always_comb begin : allocate
    logic [NumPorts-1:0][NumQueues-1:0] wanted;
    queues_t eligible;
    ports_t  ports;

    {wanted, eligible, ports} = '0;
    winners = winners_q;
    served  = served_q;
    send    = '0;
    taken   = '0;
    flits_o = '0;

    if (waiting != '0 && !stall_q) begin
      for (int q = 0; q < NumQueues; q++) begin
        if (waiting[q]) begin
          ports = ports_for(heads[q].header.route);
          for (int p = 0; p < NumPorts; p++) wanted[p][q] = ports[p];
        end
      end

      taken = waiting;
      for (int p = 0; p < NumPorts; p++) begin
        eligible = wanted[p] & ~served[p];
        if (!can_send[p][RequestChannel]) eligible &= ~RequestQueues;
        if (!can_send[p][ReplyChannel]) eligible &= RequestQueues;
        if (eligible != '0) begin
          winners[p] = common_pkg::round_robin(16'(eligible), winners_q[p]);
          served[p][winners[p]]  = 1'b1;
          send[p][winners[p][0]] = 1'b1;
          flits_o += 1'b1;
        end
        taken &= ~wanted[p] | served[p];
      end
      served &= ~{NumPorts{taken}};
    end
  end

  always_ff @(posedge clk) begin
    stall_q   <= stall_i;
    winners_q <= rst_ni ? winners : '0;
    served_q  <= rst_ni ? served : '0;
  end

  assign blocked_o = waiting != taken;
  assign status_o  = '{waiting: waiting, without_credit: ~can_send, default: '0};
  assign active_o  = active != '0;
endmodule
