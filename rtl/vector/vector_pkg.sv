// A vector descriptor, and the steps in which the lanes carry it out.
package vector_pkg;
  import fpu_pkg::*;
  import regmap_pkg::*;
  import tile_pkg::*;

  localparam int unsigned NumOperands = 4;
  localparam int unsigned NumSources = 3;

  // A reduction goes round this many accumulators, so that each is ready when its turn comes again.
  localparam int unsigned NumAccumulators = FpuLatency + 1;

  // Steps between issue and write. It covers the pipeline, which therefore never has to stall.
  localparam int unsigned MaxInFlight = 8;

  typedef struct packed {
    logic [NumVectorLoops-1:0][31:0] strides;
    logic [31:0]                     base;
  } operand_t;

  typedef struct packed {
    vector_control_t                 control;
    operand_mode_t [NumOperands-1:0] modes;
    logic [NumVectorLoops-1:0][31:0] counts;
    operand_t [NumOperands-1:0]      operands;
  } descriptor_t;

  typedef enum logic [2:0] {
    StepNone,
    StepMap,               // result = op(a, b, c)
    StepClear,             // every accumulator = c
    StepAccumulate,        // accumulator `slot` takes in a, or a * b
    StepFoldAccumulators,  // accumulator `slot` takes in accumulator `other`
    StepFoldLanes,         // accumulator 0 takes in that of the lane `other` places up
    StepEmit               // result = accumulator 0
  } step_kind_e;

  typedef struct packed {
    step_kind_e kind;
    logic [1:0] slot;
    logic [5:0] other;
    logic [5:0] lanes;  // how many take part, from lane 0
  } step_t;

  // Lane i's value of a source: its own element of the run that was read, or else first + i * step.
  typedef struct packed {
    logic        from_run;
    element_e    element;
    logic [31:0] step;
  } spread_t;

  typedef logic [31:0] addresses_t[NumOperands];
  typedef spread_t spreads_t[NumSources];
  typedef logic [63:0] values_t[NumSources];

  function automatic logic [31:0] size_of(element_e element);
    return element == Element64 ? 8 : element == Element32 ? 4 : 1;
  endfunction

  // A lane's value, from an element in the low bits of `word`.
  function automatic logic [63:0] load_element(logic [63:0] word, element_e element);
    case (element)
      Element64: return word;
      Element32: return 64'(word[31:0]);
      ElementI8: return 64'({{24{word[7]}}, word[7:0]});
      default:   return 64'(word[7:0]);
    endcase
  endfunction

  function automatic logic [7:0] store_byte(logic signed [31:0] value, element_e element);
    case (element)
      ElementI8: return value < -128 ? 8'h80 : value > 127 ? 8'h7f : value[7:0];
      ElementU8: return value < 0 ? 8'h00 : value > 255 ? 8'hff : value[7:0];
      default:   return value[7:0];
    endcase
  endfunction

  // The op of a step. A sum of products is folded by adding.
  function automatic vector_op_e op_of(step_kind_e kind, vector_op_e op);
    if (kind == StepEmit) return VecMove;
    return op == VecFma && kind inside {StepFoldAccumulators, StepFoldLanes} ? VecAdd : op;
  endfunction

  function automatic logic uses_fpu(vector_op_e op, vector_type_e data_type);
    return data_type inside {TypeF32, TypeF64} && op != VecMove &&
        !(op inside {[VecSelect : VecGather]});
  endfunction

  function automatic fp_op_e fp_op_of(vector_op_e op);
    case (op)
      VecAdd:                          return FpAdd;
      VecSub:                          return FpSub;
      VecMul:                          return FpMul;
      VecMin:                          return FpMin;
      VecMax:                          return FpMax;
      VecCompare:                      return FpCompare;
      VecMinimum:                      return FpMinimum;
      VecMaximum:                      return FpMaximum;
      VecDiv:                          return FpDiv;
      VecSqrt:                         return FpSqrt;
      VecRoundToInt, VecTruncateToInt: return FpToInt;
      VecFromInt:                      return FpFromInt;
      VecConvert:                      return FpConvert;
      default:                         return FpFma;
    endcase
  endfunction

  // The ops that need no FPU. A comparison gives an fp_relation_t, as the FPU's does.
  function automatic logic [63:0] integer_op(vector_op_e op, logic is_signed, logic [63:0] a,
                                             logic [63:0] b, logic [63:0] c);
    logic [31:0] x = a[31:0], y = b[31:0];
    logic less = is_signed ? signed'(x) < signed'(y) : x < y;
    case (op)
      VecAdd:        return {32'b0, x + y};
      VecSub:        return {32'b0, x - y};
      VecMul:        return {32'b0, x * y};
      VecFma:        return {32'b0, x * y + c[31:0]};
      VecMin:        return {32'b0, less ? x : y};
      VecMax:        return {32'b0, less ? y : x};
      VecCompare:    return 64'({!less && x != y, x == y, less});
      VecSelect:     return c[31:0] != 0 ? a : b;
      VecAnd:        return a & b;
      VecOr:         return a | b;
      VecXor:        return a ^ b;
      VecGather:     return c;
      VecShiftLeft:  return {32'b0, x << y[4:0]};
      VecShiftRight: return {32'b0, 32'(signed'({is_signed && x[31], x}) >>> y[4:0])};
      default:       return a;
    endcase
  endfunction

  function automatic logic is_legal(vector_control_t control,
                                    operand_mode_t [NumOperands-1:0] modes, logic [5:0] lanes);
    logic unused_fields = ^{control.done_event, control.predicate};
    vector_op_e op = control.op;
    logic is_float = control.data_type inside {TypeF32, TypeF64};
    if (control.reserved != '0 || control.width == 0 || control.width > lanes) return 1'b0;
    for (int i = 0; i < NumOperands; i++) begin
      if (modes[i].reserved != '0 || modes[i].kind > KindIndex) return 1'b0;
      if (modes[i].element > Element8) return 1'b0;
    end
    if (modes[OperandD].kind != KindMemory) return 1'b0;
    if (op == VecGather && modes[OperandB].kind != KindMemory) return 1'b0;
    if (op == VecGather && modes[OperandB].element != Element32) return 1'b0;
    if (control.reduce && (modes[OperandC].kind != KindScalar || op inside {VecMove, VecSub})) begin
      return 1'b0;
    end
    case (op) inside
      [VecMove : VecMax], [VecAnd : VecXor]: return 1'b1;
      VecCompare, VecSelect, VecGather:      return !control.reduce;
      VecShiftLeft, VecShiftRight:           return !is_float && !control.reduce;
      VecMinimum, VecMaximum:                return is_float;
      [VecDiv : VecConvert]:                 return is_float && !control.reduce;
      default:                               return 1'b0;
    endcase
  endfunction

endpackage
