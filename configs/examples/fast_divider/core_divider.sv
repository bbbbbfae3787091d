// Takes the place of the core's divider, and finds Bits bits of the quotient each cycle.
//
// Hold valid_i and the operands until done_o, which is high 32 / Bits cycles after the first. No
// register changes while valid_i is low.
module core_divider #(
  parameter int unsigned Bits = `DIVIDER_BITS
) (
  input  logic        clk_i, rst_ni,
  input  logic        valid_i, is_signed_i, wants_remainder_i,
  input  logic [31:0] dividend_i, divisor_i,
  output logic        done_o,
  output logic [31:0] result_o  // meaningful only with done_o
);
  logic [5:0]  found_q;  // bits of the quotient
  logic [31:0] quotient_q, remainder_q;

  function automatic logic is_negative(logic [31:0] value);
    return is_signed_i && value >= 32'h8000_0000;
  endfunction

  function automatic logic [31:0] magnitude(logic [31:0] value);
    return is_negative(value) ? -value : value;
  endfunction

  always_ff @(posedge clk_i) begin : divide
    logic [31:0] digits, quotient;
    logic [32:0] remainder;
    if (!rst_ni || (valid_i && done_o)) begin
      {found_q, remainder_q} <= '0;
    end else if (valid_i) begin
      digits    = magnitude(dividend_i) << found_q;
      quotient  = quotient_q;
      remainder = 33'(remainder_q);
      for (int i = 0; i < Bits; i++) begin
        remainder = {remainder[31:0], digits[31-i]};
        quotient  = {quotient[30:0], remainder >= 33'(magnitude(divisor_i))};
        if (quotient[0]) remainder -= 33'(magnitude(divisor_i));
      end
      found_q     <= found_q + 6'(Bits);
      quotient_q  <= quotient;
      remainder_q <= remainder[31:0];
    end
  end

  // RISC-V wants all ones from a division by zero, whatever the dividend's sign.
  logic negates;
  assign negates = wants_remainder_i ? is_negative(dividend_i) :
      is_negative(dividend_i) != is_negative(divisor_i) && divisor_i != '0;
  assign done_o   = found_q == 32;
  assign result_o = ((wants_remainder_i ? remainder_q : quotient_q) ^ {32{negates}}) + 32'(negates);
endmodule
