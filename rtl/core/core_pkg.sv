// The control core's trap causes, and the decoded instruction that its units work from.
package core_pkg;

  // Numbered as in the RISC-V mcause register.
  typedef enum logic [3:0] {
    TrapMisalignedFetch    = 4'd0,
    TrapFetchFault         = 4'd1,
    TrapIllegalInstruction = 4'd2,
    TrapBreakpoint         = 4'd3,
    TrapMisalignedLoad     = 4'd4,
    TrapLoadFault          = 4'd5,
    TrapMisalignedStore    = 4'd6,
    TrapStoreFault         = 4'd7,
    TrapEcall              = 4'd11
  } trap_cause_e;

  // One of the 64 registers. An operand or result that an instruction lacks is x0.
  typedef struct packed {
    logic       is_float;
    logic [4:0] index;
  } register_t;

  localparam register_t X0 = '0;

  // Where an instruction executes.
  typedef enum logic [3:0] {
    UnitAlu,         // also moves between the register files
    UnitDivide,
    UnitBranch,      // the immediate is the target
    UnitJump,        // rs1 plus the immediate is the target
    UnitLoad,
    UnitStore,
    UnitCsr,         // the immediate is the instruction word
    UnitSignInject,
    UnitFpu,         // the immediate is the instruction word
    UnitTrap         // the immediate is the trap value
  } unit_e;

  // Encoded as {funct7 is not zero, funct3}, but for the multiplications.
  typedef enum logic [3:0] {
    AluAdd    = 4'b0000,
    AluSll    = 4'b0001,
    AluSlt    = 4'b0010,
    AluSltu   = 4'b0011,
    AluXor    = 4'b0100,
    AluSrl    = 4'b0101,
    AluOr     = 4'b0110,
    AluAnd    = 4'b0111,
    AluSub    = 4'b1000,
    AluMul    = 4'b1001,
    AluMulh   = 4'b1010,
    AluMulhsu = 4'b1011,
    AluMulhu  = 4'b1100,
    AluSra    = 4'b1101
  } alu_op_e;

  typedef struct packed {
    fpu_pkg::fp_op_e     op;
    fpu_pkg::fp_format_e format;
    logic                rounds;          // funct3 is a rounding mode
    logic                negate_product;
    logic                negate_addend;
  } float_control_t;

  typedef struct packed {
    trap_cause_e    cause;           // only for UnitTrap
    float_control_t fp;              // only for UnitFpu and UnitSignInject
    alu_op_e        alu_op;          // only for UnitAlu
    logic           uses_immediate;  // only for UnitAlu: in place of rs2
    logic [2:0]     funct3;
    register_t      rd;
    register_t      rs3;
    register_t      rs2;
    register_t      rs1;
    unit_e          unit;
  } decoded_t;

  // The upper half of a floating-point register that holds a 32-bit value.
  localparam logic [31:0] NanBox = '1;

  // A register's value as an operand: a binary32 that is not properly boxed counts as NaN.
  function automatic logic [63:0] nan_unbox(fpu_pkg::fp_format_e format, logic [63:0] value);
    return format == fpu_pkg::Fp64 || value[63:32] == NanBox ? value : {NanBox, 32'h7fc0_0000};
  endfunction

  // fsgnj, fsgnjn and fsgnjx, for funct3 of 0, 1 and 2: rs1 with a sign that comes from rs2.
  function automatic logic [63:0] inject_sign(fpu_pkg::fp_format_e format, logic [1:0] funct3,
                                              logic [63:0] rs1, logic [63:0] rs2);
    logic [63:0] a = nan_unbox(format, rs1);
    logic [63:0] b = nan_unbox(format, rs2);
    logic [63:0] flips = funct3[1] ? b : funct3[0] ? ~(a ^ b) : a ^ b;
    return a ^ (flips & fpu_format_pkg::sign_mask(format));
  endfunction

endpackage
