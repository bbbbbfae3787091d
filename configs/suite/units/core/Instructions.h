// The integer instructions, for Signatures.h.
#pragma once

#include "../../include/Signatures.h"

namespace suite {

inline constexpr IntegerSignature IntegerSignatures[] = {
    INTEGER(0x0989b309, "add %0, %1, %2"),
    INTEGER(0xfc0ac913, "sub %0, %1, %2"),
    INTEGER(0x480ef034, "slt %0, %1, %2"),
    INTEGER(0xfb61a1de, "sltu %0, %1, %2"),
    INTEGER(0x928e3a2a, "and %0, %1, %2"),
    INTEGER(0x58002ee2, "or %0, %1, %2"),
    INTEGER(0x11c78fae, "xor %0, %1, %2"),
    INTEGER(0x90c279b1, "sll %0, %1, %2"),
    INTEGER(0x3c892e94, "srl %0, %1, %2"),
    INTEGER(0x907a7756, "sra %0, %1, %2"),
    INTEGER(0x129b71df, "mul %0, %1, %2"),
    INTEGER(0xbf057b0f, "mulh %0, %1, %2"),
    INTEGER(0x8dec9e8e, "mulhsu %0, %1, %2"),
    INTEGER(0xcf01d32a, "mulhu %0, %1, %2"),
    INTEGER(0x9b5e6293, "div %0, %1, %2"),
    INTEGER(0xb5e8d08c, "divu %0, %1, %2"),
    INTEGER(0x91bd7378, "rem %0, %1, %2"),
    INTEGER(0xa046957b, "remu %0, %1, %2"),
    INTEGER(0xe2b7550d, "addi %0, %1, -2048; addi %0, %0, 1365"),
    INTEGER(0x42cc1cd5,
            "slti %0, %1, -1; sltiu t0, %2, -2; sll %0, %0, 1; or %0, %0, t0"),
    INTEGER(0xbf9e4374, "andi %0, %1, -1366; ori t0, %2, 1025; xori t0, t0, "
                        "-33; add %0, %0, t0"),
    INTEGER(0xa2777fc2, "slli %0, %1, 31; srli t0, %1, 21; srai t1, %2, 10; "
                        "add %0, %0, t0; xor %0, %0, t1"),
    INTEGER(0xc8622a41,
            "lui %0, 0xabcde; add zero, %1, %2; fence; add %0, %0, zero"),
    INTEGER(0xa8ada95d, "auipc t0, 0x80001; auipc %0, 0; sub %0, %0, t0"),
    INTEGER(0xfff2c8c9,
            "div t0, %1, %2; remu t1, %2, t0; mul %0, t0, t1; divu %0, %0, %2"),
    INTEGER(0x0063c1ee, "beq %1, %2, 1f; li %0, 1; 1: addi %0, %0, 2"),
    INTEGER(0x4049f0ec, "bne %1, %2, 1f; li %0, 1; 1: addi %0, %0, 2"),
    INTEGER(0xc602250d, "blt %1, %2, 1f; li %0, 1; 1: addi %0, %0, 2"),
    INTEGER(0xceb4090b, "bge %1, %2, 1f; li %0, 1; 1: addi %0, %0, 2"),
    INTEGER(0x578acaa8, "bltu %1, %2, 1f; li %0, 1; 1: addi %0, %0, 2"),
    INTEGER(0x8cb6b83e, "bgeu %1, %2, 1f; li %0, 1; 1: addi %0, %0, 2"),
    INTEGER(0xb57d6ef0,
            "j 2f; 1: addi %0, %0, 1; j 3f; .skip 2100; 2: blt %1, %2, 1b; 3: "
            "beq %1, %2, 4f; j 5f; .skip 2100; 4: addi %0, %0, 2; 5:"),
    INTEGER(0x8b079a39,
            "jal t0, 1f; li %0, 5; 1: auipc t1, 0; sub t0, t1, t0; jalr t1, "
            "17(t1); li %0, 9; auipc t0, 0; sub t0, t0, t1; add %0, %0, t0"),
    INTEGER(0x4c6639ab, "sw %1, 0(%3); sw %2, 4(%3); lb %0, 3(%3)"),
    INTEGER(0xe1af480e, "sw %1, 0(%3); sw %2, 4(%3); lbu %0, 5(%3)"),
    INTEGER(0xeb546ad2, "sw %1, 0(%3); sw %2, 4(%3); lh %0, 6(%3)"),
    INTEGER(0x09fcf7e9, "sw %1, 0(%3); sw %2, 4(%3); lhu %0, 2(%3)"),
    INTEGER(0x16a5c925, "sw %1, 0(%3); sw %2, 4(%3); lw %0, 4(%3)"),
    INTEGER(0x80278663, "sw %1, 8(%3); sw %1, 12(%3); sb %2, 11(%3); sh %2, "
                        "12(%3); lw %0, 8(%3); lw t0, 12(%3); sub %0, %0, t0"),
    INTEGER(0x49e333e1, "addi t0, %3, 1365; sw %1, -1365(t0); addi t0, %3, "
                        "-1362; lh %0, 1364(t0)"),
    INTEGER(0x34d4952d, "fscsr t0, %1; frrm %0; frflags t1; slli %0, %0, 8; "
                        "add %0, %0, t1; fscsr t0"),
    INTEGER(
        0xe9198caa,
        "fscsr %1; csrrs t0, fflags, %2; csrrc t1, frm, %2; csrrw %0, fcsr, "
        "zero; slli t0, t0, 8; slli t1, t1, 16; or %0, %0, t0; or %0, %0, t1"),
    INTEGER(0x81977240, "fscsr %1; csrrsi t0, frm, 5; csrrci t1, fflags, 22; "
                        "csrrwi %0, fcsr, 19; slli %0, %0, 8; add %0, %0, t0; "
                        "csrrw t0, fcsr, zero; add t0, t0, t1; xor %0, %0, t0"),
    INTEGER(0x840db6df,
            "andi t0, %1, 7; fsrm t0; fsflags %2; csrrw %0, fcsr, zero"),
};

} // namespace suite
