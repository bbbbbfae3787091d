// For QEMU: prints the signatures whose hashes are wrong, each
// with its line and its right hash, and exits with their number.
#include "configs/suite/units/core/Instructions.h"
#include "configs/suite/units/fpu/Instructions.h"

namespace {

void callLinux(uint32_t number, uint32_t first, const void *data = nullptr,
               uint32_t bytes = 0) {
  asm volatile("mv a7, %0; mv a0, %1; mv a1, %2; mv a2, %3; ecall"
               :
               : "r"(number), "r"(first), "r"(data), "r"(bytes)
               : "a0", "a1", "a2", "a7", "memory");
}

void print(uint32_t value, uint32_t base, char end) {
  constexpr uint32_t Write = 64;
  char text[9];
  text[8] = end;
  for (int digit = 7; digit >= 0; --digit, value /= base)
    text[digit] = "0123456789abcdef"[value % base];
  callLinux(Write, 1, text, sizeof text);
}

uint32_t countWrong(const auto &signatures) {
  uint32_t wrong = 0;
  for (const auto &signature : signatures)
    if (const uint32_t hash = computeHash(signature); hash != signature.hash) {
      print(signature.line, 10, ' ');
      print(hash, 16, '\n');
      ++wrong;
    }
  return wrong;
}

} // namespace

extern "C" void start() {
  constexpr uint32_t Exit = 93;
  const uint32_t wrong = countWrong(suite::IntegerSignatures);
  callLinux(Exit, wrong + countWrong(suite::FloatSignatures));
}
