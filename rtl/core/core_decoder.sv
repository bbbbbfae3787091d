// Decode stage: turns an RV32IMFD instruction into a decoded_t and an immediate, one cycle later.
//
// Anything relative to the pc is added up here. A fetch fault, an illegal instruction, ecall and
// ebreak become instructions for UnitTrap, so they take effect only if they are reached. Every
// output is a register, and none changes while advance_i is low.
module core_decoder
  import core_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        advance_i,

  input  logic        valid_i,
  input  logic [31:0] pc_i,
  input  logic [31:0] word_i,
  input  logic        fault_i,

  output logic        valid_o,
  output logic [31:0] pc_o,
  output decoded_t    decoded_o,
  output logic [31:0] immediate_o
);
  import fpu_pkg::*;

  typedef enum logic [6:0] {
    OpcodeLoad    = 7'b000_0011,
    OpcodeLoadFp  = 7'b000_0111,
    OpcodeMiscMem = 7'b000_1111,
    OpcodeOpImm   = 7'b001_0011,
    OpcodeAuipc   = 7'b001_0111,
    OpcodeStore   = 7'b010_0011,
    OpcodeStoreFp = 7'b010_0111,
    OpcodeOp      = 7'b011_0011,
    OpcodeLui     = 7'b011_0111,
    OpcodeMadd    = 7'b100_0011,
    OpcodeMsub    = 7'b100_0111,
    OpcodeNmsub   = 7'b100_1011,
    OpcodeNmadd   = 7'b100_1111,
    OpcodeOpFp    = 7'b101_0011,
    OpcodeBranch  = 7'b110_0011,
    OpcodeJalr    = 7'b110_0111,
    OpcodeJal     = 7'b110_1111,
    OpcodeSystem  = 7'b111_0011
  } opcode_e;

  // The top five bits of an OpcodeOpFp instruction.
  typedef enum logic [4:0] {
    FunctAdd         = 5'b00000,
    FunctSub         = 5'b00001,
    FunctMul         = 5'b00010,
    FunctDiv         = 5'b00011,
    FunctSignInject  = 5'b00100,
    FunctMinMax      = 5'b00101,
    FunctConvert     = 5'b01000,
    FunctSqrt        = 5'b01011,
    FunctCompare     = 5'b10100,
    FunctToInt       = 5'b11000,
    FunctFromInt     = 5'b11010,
    FunctMoveToInt   = 5'b11100,  // and fclass
    FunctMoveFromInt = 5'b11110
  } float_funct_e;

  typedef struct packed {
    logic [6:0] funct7;
    logic [4:0] rs2;
    logic [4:0] rs1;
    logic [2:0] funct3;
    logic [4:0] rd;
    opcode_e    opcode;
  } instruction_t;

  localparam logic [6:0] Funct7Base = 7'h00;
  localparam logic [6:0] Funct7MulDiv = 7'h01;
  localparam logic [6:0] Funct7Alternate = 7'h20;
  localparam logic [31:0] Ecall = 32'h0000_0073;
  localparam logic [31:0] Ebreak = 32'h0010_0073;

  function automatic register_t x_register(logic [4:0] index);
    return '{is_float: 1'b0, index: index};
  endfunction

  function automatic register_t f_register(logic [4:0] index);
    return '{is_float: 1'b1, index: index};
  endfunction

  // OpcodeOpFp and the fused multiply-adds. Rounding modes are checked on execution, because the
  // dynamic one is not known yet.
  function automatic void decode_float(instruction_t word, output decoded_t d, output logic legal);
    d           = '0;
    d.unit      = UnitFpu;
    d.rd        = f_register(word.rd);
    d.rs1       = f_register(word.rs1);
    d.fp.format = fp_format_e'(word.funct7[0]);
    d.fp.rounds = 1'b1;
    legal       = 1'b1;

    if (word.opcode != OpcodeOpFp) begin
      d.rs2               = f_register(word.rs2);
      d.rs3               = f_register(word.funct7[6:2]);
      d.fp.op             = FpFma;
      d.fp.negate_product = word.opcode inside {OpcodeNmsub, OpcodeNmadd};
      d.fp.negate_addend  = word.opcode inside {OpcodeMsub, OpcodeNmadd};
    end else begin
      unique case (word.funct7[6:2])
        FunctAdd: {d.fp.op, d.rs2} = {FpAdd, f_register(word.rs2)};
        FunctSub: {d.fp.op, d.rs2} = {FpSub, f_register(word.rs2)};
        FunctMul: {d.fp.op, d.rs2} = {FpMul, f_register(word.rs2)};
        FunctDiv: {d.fp.op, d.rs2} = {FpDiv, f_register(word.rs2)};
        FunctSqrt: begin
          d.fp.op = FpSqrt;
          legal   = word.rs2 == '0;
        end
        FunctSignInject: begin
          d.unit = UnitSignInject;
          d.rs2  = f_register(word.rs2);
          legal  = word.funct3 <= 3'd2;
        end
        FunctMinMax: begin
          d.rs2       = f_register(word.rs2);
          d.fp.op     = word.funct3[0] ? FpMax : FpMin;
          d.fp.rounds = 1'b0;
          legal       = word.funct3 <= 3'd1;
        end
        FunctCompare: begin
          d.rd        = x_register(word.rd);
          d.rs2       = f_register(word.rs2);
          d.fp.op     = word.funct3[1] ? FpCompare : FpCompareSignaling;
          d.fp.rounds = 1'b0;
          legal       = word.funct3 <= 3'd2;
        end
        FunctConvert: begin
          d.fp.op = FpConvert;
          legal   = word.rs2 == {4'b0, d.fp.format == Fp32};
        end
        FunctToInt: begin
          d.rd    = x_register(word.rd);
          d.fp.op = word.rs2[0] ? FpToUint : FpToInt;
          legal   = word.rs2 <= 5'd1;
        end
        FunctFromInt: begin
          d.rs1   = x_register(word.rs1);
          d.fp.op = word.rs2[0] ? FpFromUint : FpFromInt;
          legal   = word.rs2 <= 5'd1;
        end
        FunctMoveToInt: begin
          d.unit      = word.funct3[0] ? UnitFpu : UnitAlu;
          d.rd        = x_register(word.rd);
          d.fp.op     = FpClassify;
          d.fp.rounds = 1'b0;
          legal = word.rs2 == '0 &&
                  (word.funct3 == 3'd1 || (word.funct3 == 3'd0 && d.fp.format == Fp32));
        end
        FunctMoveFromInt: begin
          d.unit = UnitAlu;
          d.rs1  = x_register(word.rs1);
          legal  = word.rs2 == '0 && word.funct3 == 3'd0 && d.fp.format == Fp32;
        end
        default: legal = 1'b0;
      endcase
    end
    if (word.funct7[1]) legal = 1'b0;  // half and quad precision
  endfunction

  // OpcodeOp and OpcodeOpImm.
  function automatic void decode_arithmetic(instruction_t word, output decoded_t d,
                                            output logic legal);
    d                = '0;
    d.rd             = x_register(word.rd);
    d.rs1            = x_register(word.rs1);
    d.alu_op         = alu_op_e'({1'b0, word.funct3});
    d.uses_immediate = word.opcode == OpcodeOpImm;
    if (!d.uses_immediate) d.rs2 = x_register(word.rs2);

    if (word.funct7 == Funct7Base || (d.uses_immediate && !(d.alu_op inside {AluSll, AluSrl})))
    begin
      legal = 1'b1;
    end else if (word.funct7 == Funct7Alternate) begin
      d.alu_op = alu_op_e'({1'b1, word.funct3});
      legal    = d.alu_op inside {AluSub, AluSra};
    end else begin
      d.unit   = word.funct3[2] ? UnitDivide : UnitAlu;
      d.alu_op = alu_op_e'(AluMul + 4'(word.funct3[1:0]));
      legal    = word.funct7 == Funct7MulDiv && !d.uses_immediate;
    end
  endfunction

  function automatic void decode(logic [31:0] pc, instruction_t word, output decoded_t d,
                                 output logic [31:0] immediate);
    logic legal = 1'b1;

    // Unless told otherwise: add x0 to x0 into x0, with an I-type immediate.
    d         = '0;
    immediate = {{20{word[31]}}, word[31:20]};

    unique case (word.opcode)
      OpcodeOpImm, OpcodeOp: decode_arithmetic(word, d, legal);
      OpcodeStore, OpcodeStoreFp: begin
        d.unit    = UnitStore;
        d.rs1     = x_register(word.rs1);
        d.rs2     = '{is_float: word.opcode == OpcodeStoreFp, index: word.rs2};
        immediate = {{20{word[31]}}, word[31:25], word[11:7]};
        legal     = d.rs2.is_float ? word.funct3 inside {3'd2, 3'd3} : word.funct3 <= 3'd2;
      end
      OpcodeLoad, OpcodeLoadFp: begin
        d.unit = UnitLoad;
        d.rd   = '{is_float: word.opcode == OpcodeLoadFp, index: word.rd};
        d.rs1  = x_register(word.rs1);
        legal  = d.rd.is_float ? word.funct3 inside {3'd2, 3'd3}
                               : word.funct3 inside {[3'd0 : 3'd2], 3'd4, 3'd5};
      end
      OpcodeLui, OpcodeAuipc: begin
        d.rd             = x_register(word.rd);
        d.uses_immediate = 1'b1;
        immediate        = {word[31:12], 12'b0} + (word.opcode == OpcodeAuipc ? pc : '0);
      end
      OpcodeBranch: begin
        d.unit    = UnitBranch;
        d.rs1     = x_register(word.rs1);
        d.rs2     = x_register(word.rs2);
        immediate = pc + {{20{word[31]}}, word[7], word[30:25], word[11:8], 1'b0};
        legal     = !(word.funct3 inside {3'd2, 3'd3});
      end
      OpcodeJal: begin
        d.unit    = UnitJump;
        d.rd      = x_register(word.rd);
        immediate = pc + {{12{word[31]}}, word[19:12], word[20], word[30:21], 1'b0};
      end
      OpcodeJalr: begin
        d.unit = UnitJump;
        d.rd   = x_register(word.rd);
        d.rs1  = x_register(word.rs1);
        legal  = word.funct3 == '0;
      end
      OpcodeOpFp, OpcodeMadd, OpcodeMsub, OpcodeNmsub, OpcodeNmadd: begin
        decode_float(word, d, legal);
        immediate = word;
      end
      OpcodeMiscMem: legal = word.funct3 == '0;  // fence: memory accesses are in order anyway
      OpcodeSystem: begin
        if (word == Ecall || word == Ebreak) begin
          d.unit    = UnitTrap;
          d.cause   = word == Ecall ? TrapEcall : TrapBreakpoint;
          immediate = word == Ecall ? '0 : pc;
        end else begin
          d.unit    = UnitCsr;
          d.rd      = x_register(word.rd);
          d.rs1     = word.funct3[2] ? X0 : x_register(word.rs1);
          immediate = word;
          legal     = word.funct3[1:0] != '0 && word[31:20] inside {[12'd1 : 12'd3]};
        end
      end
      default: legal = 1'b0;
    endcase
    d.funct3 = word.funct3;

    if (!legal) begin
      d.unit    = UnitTrap;
      d.cause   = TrapIllegalInstruction;
      immediate = word;
    end
  endfunction

  always_ff @(posedge clk_i) begin
    if (!rst_ni) valid_o <= 1'b0;
    else if (advance_i) valid_o <= valid_i;
  end

  always_ff @(posedge clk_i) begin
    if (advance_i && valid_i) begin : decode_stage
      automatic decoded_t decoded;
      automatic logic [31:0] immediate;
      decode(pc_i, word_i, decoded, immediate);
      if (fault_i) begin
        decoded       = '0;
        decoded.unit  = UnitTrap;
        decoded.cause = TrapFetchFault;
        immediate     = pc_i;
      end
      pc_o        <= pc_i;
      decoded_o   <= decoded;
      immediate_o <= immediate;
    end
  end
endmodule
