#include "tests/rtl/core/RandomProgram.h"

#include "tests/rtl/fpu/EdgeValues.h"

#include "llvm/Support/FormatVariadic.h"

namespace hilt::test {
namespace {

constexpr int Blocks = 200;
constexpr int StepsPerBlock = 16;
constexpr int ScratchBytes = 128;
constexpr int LogEntryBytes = 32 * 4 + 32 * 8;

/// x0 to x28 hold random values; the rest have jobs.
constexpr int LastFreeRegister = 28;
constexpr const char *Temporary = "x29";
constexpr const char *LoopCounter = "x30";
constexpr const char *LogPointer = "x31";

class Generator {
public:
  explicit Generator(uint32_t seed) : random(seed) {}

  std::string generate() {
    emit(".data\n.balign 8\nscratch:");
    for (int i = 0; i < ScratchBytes; i += 8)
      emit(".8byte {0}", random.bits());
    emit("log: .zero {0}\n.text", Blocks * LogEntryBytes);

    emit("la {0}, log", LogPointer);
    for (int i = 0; i <= LastFreeRegister; ++i)
      emit("li x{0}, {1}", i, random.integer());
    for (int i = 0; i < 32; ++i)
      loadFloat(i);
    for (int i = 0; i < Blocks; ++i)
      emitBlock();

    emit("li a0, 1; la a1, scratch; la a2, end; sub a2, a2, a1");
    emit("li a7, 64; ecall");
    emit("li a0, 0; li a7, 93; ecall");
    emitLogRoutine();
    emit(".data\nend:");
    return source;
  }

private:
  template <typename... Args>
  void emit(const char *format, Args... args) {
    source += llvm::formatv(format, args...).str() + "\n";
  }

  /// Few enough registers at a time that instructions depend on each other.
  int nearby(int count) { return (window + random.between(0, 7)) % count; }
  std::string x() { return "x" + std::to_string(nearby(LastFreeRegister + 1)); }

  /// Odd registers mostly hold doubles. The exceptions test NaN-boxing.
  std::string f(bool isDouble) {
    int index = (nearby(32) & ~1) | (isDouble != random.oneIn(24));
    return "f" + std::to_string(index);
  }

  const char *roundingMode() {
    return random.pick({"rne", "rtz", "rdn", "rup", "rmm", "dyn", "dyn"});
  }

  void loadFloat(int index) {
    bool isDouble = index % 2 != 0;
    emit(".data\n9: .8byte {0}\n.text",
         random.anyFloat(isDouble ? Binary64 : Binary32));
    emit("fl{0} f{1}, 9b, {2}", isDouble ? "d" : "w", index, Temporary);
  }

  void emitBlock() {
    window = random.between(0, 31);
    bool loops = random.oneIn(4);
    if (loops)
      emit("li {0}, {1}\n1:", LoopCounter, random.between(1, 3));
    for (int i = 0; i < StepsPerBlock; ++i) {
      if (random.oneIn(8))
        emitControlFlow();
      else
        emitStraightLine();
    }
    if (loops)
      emit("addi {0}, {0}, -1; bnez {0}, 1b", LoopCounter);
    emit("jal {0}, append_to_log", Temporary);
  }

  void emitLogRoutine() {
    emit("append_to_log:");
    for (int i = 0; i < 32; ++i)
      emit("fsd f{0}, {1}({2})", i, 128 + 8 * i, LogPointer);
    for (int i = 0; i <= LastFreeRegister; ++i)
      emit("sw x{0}, {1}({2})", i, 4 * i, LogPointer);
    emit("frcsr {0}; sw {0}, 124({1}); fsflags x0", LoopCounter, LogPointer);
    emit("addi {0}, {0}, {1}; jr {2}", LogPointer, LogEntryBytes, Temporary);
  }

  void emitControlFlow() {
    if (random.oneIn(4)) {
      // What follows a jump is fetched, but must have no effect.
      if (random.oneIn(2)) {
        emit("jal {0}, 2f", x());
      } else {
        std::string base = "x" + std::to_string(1 + nearby(LastFreeRegister));
        int offset = random.between(-2048, 2047);
        emit("la {0}, 2f + {1}", base, random.between(0, 1) - offset);
        emit("jalr {0}, {1}({2})", x(), offset, base);
      }
      emit(".4byte {0}", uint32_t(random.bits()));
    } else {
      emit("{0} {1}, {2}, 2f",
           random.pick({"beq", "bne", "blt", "bge", "bltu", "bgeu"}), x(), x());
      for (int skipped = random.between(0, 2); skipped > 0; --skipped)
        emitStraightLine();
    }
    emit("2:");
  }

  void emitStraightLine() {
    int choice = random.between(0, 19);
    if (choice < 2)
      emit("li {0}, {1}", x(), random.integer());
    else if (choice < 5)
      loadFloat(nearby(32));
    else if (choice < 10)
      emitInteger();
    else if (choice < 12)
      emitMemory();
    else if (choice < 13)
      emitCsr();
    else
      emitFloat();
  }

  void emitInteger() {
    switch (random.between(0, 7)) {
    case 0:
    case 1:
      return emit("{0} {1}, {2}, {3}",
                  random.pick({"add", "sub", "sll", "slt", "sltu", "xor", "srl",
                               "sra", "or", "and"}),
                  x(), x(), x());
    case 2:
    case 3:
      return emit("{0} {1}, {2}, {3}",
                  random.pick({"mul", "mulh", "mulhsu", "mulhu", "div", "divu",
                               "rem", "remu"}),
                  x(), x(), x());
    case 4:
    case 5:
      return emit("{0} {1}, {2}, {3}",
                  random.pick({"addi", "slti", "sltiu", "xori", "ori", "andi"}),
                  x(), x(), int(random.pattern(12)) - 2048);
    case 6:
      return emit("{0} {1}, {2}, {3}", random.pick({"slli", "srli", "srai"}),
                  x(), x(), random.between(0, 31));
    default:
      return emit("{0} {1}, {2}", random.pick({"lui", "auipc"}), x(),
                  random.pattern(20));
    }
  }

  void emitMemory() {
    struct Access {
      const char *mnemonic;
      int size;
    };
    int address = random.between(0, ScratchBytes - 1);
    int offset = random.between(-2040, 2040);
    emit("la {0}, scratch + {1}", Temporary, (address & ~7) - offset);
    for (int count = random.between(1, 3); count > 0; --count) {
      auto [mnemonic, size] = random.pick<Access>({{"lb", 1},
                                                   {"lbu", 1},
                                                   {"sb", 1},
                                                   {"lh", 2},
                                                   {"lhu", 2},
                                                   {"sh", 2},
                                                   {"lw", 4},
                                                   {"sw", 4},
                                                   {"flw", 4},
                                                   {"fsw", 4},
                                                   {"fld", 8},
                                                   {"fsd", 8}});
      emit("{0} {1}, {2}({3})", mnemonic,
           mnemonic[0] == 'f' ? f(size == 8) : x(),
           offset + (address & 7 & -size), Temporary);
    }
    if (random.oneIn(8))
      emit("fence");
  }

  void emitCsr() {
    const char *op = random.pick({"csrrw", "csrrs", "csrrc"});
    const char *csr = random.pick({"fflags", "frm", "fcsr"});
    if (random.oneIn(2))
      emit("{0} {1}, {2}, {3}", op, x(), csr, x());
    else
      emit("{0}i {1}, {2}, {3}", op, x(), csr, random.between(0, 31));
    // frm may now be reserved, which would make dynamic rounding illegal.
    emit("fsrmi {0}, {1}", x(), random.between(0, 4));
  }

  void emitFloat() {
    bool d = random.oneIn(2);
    const char *format = d ? "d" : "s";
    const char *integer = random.pick({"w", "wu"});
    switch (random.between(0, 11)) {
    case 0:
    case 1:
    case 2:
      return emit("{0}.{1} {2}, {3}, {4}, {5}",
                  random.pick({"fadd", "fsub", "fmul", "fdiv"}), format, f(d),
                  f(d), f(d), roundingMode());
    case 3:
    case 4:
      return emit("{0}.{1} {2}, {3}, {4}, {5}, {6}",
                  random.pick({"fmadd", "fmsub", "fnmsub", "fnmadd"}), format,
                  f(d), f(d), f(d), f(d), roundingMode());
    case 5:
      return emit("{0}.{1} {2}, {3}, {4}",
                  random.pick({"fsgnj", "fsgnjn", "fsgnjx", "fmin", "fmax"}),
                  format, f(d), f(d), f(d));
    case 6:
      return emit("{0}.{1} {2}, {3}, {4}", random.pick({"feq", "flt", "fle"}),
                  format, x(), f(d), f(d));
    case 7:
      return emit("fcvt.{0}.{1} {2}, {3}, {4}", integer, format, x(), f(d),
                  roundingMode());
    case 8:
      return emit("fcvt.{0}.{1} {2}, {3}, {4}", format, integer, f(d), x(),
                  roundingMode());
    case 9:
      return emit("fcvt.{0}.{1} {2}, {3}, {4}", format, d ? "s" : "d", f(d),
                  f(!d), roundingMode());
    case 10:
      if (random.oneIn(2))
        return emit("fclass.{0} {1}, {2}", format, x(), f(d));
      return emit("fsqrt.{0} {1}, {2}, {3}", format, f(d), f(d),
                  roundingMode());
    default:
      if (random.oneIn(2))
        return emit("fmv.x.w {0}, {1}", x(), f(d));
      return emit("fmv.w.x {0}, {1}", f(false), x());
    }
  }

  EdgeValues random;
  int window = 0;
  std::string source;
};

} // namespace

std::string generateRandomProgram(uint32_t seed) {
  return Generator(seed).generate();
}

} // namespace hilt::test
