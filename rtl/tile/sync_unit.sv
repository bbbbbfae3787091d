// What the core sleeps on: counting events, fences and the halt.
//
// An addition can be waited for in the next cycle. The answer is combinational in reg_i and busy_i.
module sync_unit
  import regmap_pkg::*;
  import tile_pkg::*;
#(
  parameter int unsigned NumSources = 1
) (
  input  logic        clk_i,
  input  logic        rst_ni,

  input  reg_write_t  reg_i,
  output reg_answer_e reg_answer_o,

  input  event_t      events_i[NumSources],
  input  logic [31:0] busy_i,  // by fence_bit_e

  output logic        halted_o
);
  logic [NumEvents-1:0][31:0] counts_q;
  logic [4:0]                 awaited;
  logic                       waits, changes;

  assign awaited = reg_i.offset[6:2];
  assign waits   = reg_i.valid && reg_i.offset == RegWait + 4 * 12'(awaited) && awaited != '0;

  // A halt is never accepted, so the core sleeps on it for good.
  always_comb begin
    reg_answer_o = RegIgnored;
    halted_o     = 1'b0;
    if (waits) begin
      reg_answer_o = counts_q[awaited] >= reg_i.data ? RegAccepted : RegBlocked;
    end else if (reg_i.valid && reg_i.offset == RegFence) begin
      reg_answer_o = (busy_i & reg_i.data) == '0 ? RegAccepted : RegBlocked;
    end else if (reg_i.valid && reg_i.offset == RegHalt) begin
      reg_answer_o = reg_i.data == 0 ? RegBlocked : RegRefused;
      halted_o     = reg_i.data == 0 && busy_i == '0;
    end
  end

  always_comb begin
    changes = waits && reg_answer_o == RegAccepted;
    for (int s = 0; s < NumSources; s++) changes |= events_i[s].id != '0;
  end

  always_ff @(posedge clk_i) begin : count
    logic [NumEvents-1:0][31:0] counts_d;
    if (!rst_ni) begin
      counts_q <= '0;
    end else if (changes) begin
      counts_d = counts_q;
      for (int s = 0; s < NumSources; s++) begin
        if (events_i[s].id != '0) counts_d[events_i[s].id] += events_i[s].amount;
      end
      if (waits && reg_answer_o == RegAccepted) counts_d[awaited] -= reg_i.data;
      counts_q <= counts_d;
    end
  end
endmodule
