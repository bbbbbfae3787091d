// Restoring integer division, two quotient bits per cycle, with RISC-V's results for a zero divisor
// and for overflow.
//
// Hold valid_i and the operands until done_o, which is high for one cycle, 17 cycles after the
// first. The next division may start in the cycle after that. No register changes while valid_i is
// low.
module core_divider (
  input  logic        clk_i,
  input  logic        rst_ni,

  input  logic        valid_i,
  input  logic        is_signed_i,
  input  logic        wants_remainder_i,
  input  logic [31:0] dividend_i,
  input  logic [31:0] divisor_i,

  output logic        done_o,
  output logic [31:0] result_o            // meaningful only with done_o
);
  localparam int unsigned BitsPerCycle = 2;
  localparam int unsigned Iterations = 32 / BitsPerCycle;

  typedef logic [$clog2(Iterations + 2)-1:0] cycle_t;

  // The dividend shifts out of the quotient's register as the quotient shifts in.
  typedef struct packed {
    logic [31:0] remainder;
    logic [31:0] quotient;
  } partial_t;

  cycle_t   cycle_q;
  partial_t partial_q;
  logic     negate_q;

  function automatic partial_t iterate(partial_t partial, logic [31:0] divisor);
    partial_t next = partial;
    for (int unsigned step = 0; step < BitsPerCycle; step++) begin
      logic [32:0] shifted = {next.remainder, next.quotient[31]};
      logic        fits = shifted >= {1'b0, divisor};
      next = '{remainder: shifted[31:0] - (fits ? divisor : '0),
               quotient: {next.quotient[30:0], fits}};
    end
    return next;
  endfunction

  always_ff @(posedge clk_i) begin
    if (!rst_ni) cycle_q <= '0;
    else if (valid_i) cycle_q <= done_o ? '0 : cycle_q + 1'b1;
  end

  always_ff @(posedge clk_i) begin
    if (valid_i) begin : divide
      automatic logic dividend_negative = is_signed_i && dividend_i[31];
      automatic logic divisor_negative = is_signed_i && divisor_i[31];
      if (cycle_q != '0) begin
        partial_q <= iterate(partial_q, divisor_negative ? -divisor_i : divisor_i);
      end else begin
        partial_q <= '{remainder: '0, quotient: dividend_negative ? -dividend_i : dividend_i};
        // A zero divisor gives a quotient of all ones, whatever the signs.
        negate_q  <= wants_remainder_i ? dividend_negative
                                       : dividend_negative != divisor_negative && divisor_i != '0;
      end
    end
  end

  assign done_o = cycle_q == cycle_t'(Iterations + 1);

  always_comb begin
    result_o = '0;
    if (done_o) begin
      result_o = wants_remainder_i ? partial_q.remainder : partial_q.quotient;
      if (negate_q) result_o = -result_o;
    end
  end

  HeldUntilDone: assert property (@(posedge clk_i) disable iff (!rst_ni)
    rst_ni && valid_i && !done_o |=> valid_i && $stable(divisor_i))
    else $error("division withdrawn or changed before it was done");
endmodule
