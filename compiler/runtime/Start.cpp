// Where every tile boots and ends.

#include "compiler/runtime/HaltCode.h"
#include "compiler/runtime/Launch.h"
#include "compiler/runtime/Registers.h"

using namespace hilt;

extern "C" {

/// The kernel.
void hilt_main();

void hilt_halt(uint32_t code) {
  runtime::at(regmap::RegHalt) = code;
  __builtin_trap();
}

[[noreturn]] void hilt_start() {
  hilt_run_tile(hilt_main);
  hilt_halt(runtime::HaltDone);
}

/// The linker puts this section first.
[[gnu::naked, gnu::section(".boot")]] void hilt_boot() {
  asm("lla sp, hilt_stack_top\n"
      "tail hilt_start");
}
}
