// Integer arithmetic, multiplication included, and branch conditions. Purely combinational.
module core_alu
  import core_pkg::*;
(
  input  alu_op_e     op_i,
  input  logic [2:0]  condition_i,  // a branch's funct3
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,
  output logic [31:0] result_o,
  output logic        condition_holds_o
);
  always_comb begin
    unique case (op_i)
      AluAdd:  result_o = a_i + b_i;
      AluSub:  result_o = a_i - b_i;
      AluSlt:  result_o = 32'($signed(a_i) < $signed(b_i));
      AluSltu: result_o = 32'(a_i < b_i);
      AluAnd:  result_o = a_i & b_i;
      AluOr:   result_o = a_i | b_i;
      AluXor:  result_o = a_i ^ b_i;
      AluSll:  result_o = a_i << b_i[4:0];
      AluSrl:  result_o = a_i >> b_i[4:0];
      AluSra:  result_o = $signed(a_i) >>> b_i[4:0];
      AluMul:  result_o = a_i * b_i;
      // The high product, from one multiplier whose operands are extended as the op says.
      default: begin
        result_o = 32'({{32{a_i[31] && op_i != AluMulhu}}, a_i} *
                       {{32{b_i[31] && op_i == AluMulh}}, b_i} >> 32);
      end
    endcase
  end

  // Bit 0 of the condition negates it.
  always_comb begin
    unique case (condition_i[2:1])
      2'b10:   condition_holds_o = ($signed(a_i) < $signed(b_i)) != condition_i[0];
      2'b11:   condition_holds_o = (a_i < b_i) != condition_i[0];
      default: condition_holds_o = (a_i == b_i) != condition_i[0];
    endcase
  end
endmodule
