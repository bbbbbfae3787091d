// Integrated clock gate: clk_o has a rising edge where clk_i has one and enable_i was high before
// it. The clock always runs in reset, which is synchronous. Map this to the library's own cell.
//
// Gating idle units saves simulation time as it saves power, since Verilator evaluates neither
// their registers nor the logic behind them.
module clock_gate (
  input  logic clk_i,
  input  logic rst_ni,
  input  logic enable_i,
  output logic clk_o
);
  logic enable_q;

  always_latch if (!clk_i) enable_q = enable_i || !rst_ni;

  assign clk_o = clk_i && enable_q;
endmodule
