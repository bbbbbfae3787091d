#include "compiler/CodeGen/MemoryLayout.h"

#include "compiler/Target/RegisterMap.h"
#include "compiler/Transforms/Symbols.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace hilt {

constexpr uint64_t StackAlignment = 16;
/// A stack of unknown depth gets all that is left, and no less than this.
constexpr uint64_t MinOpenStackBytes = 1024;

/// The stack comes first in the scratchpad, so that an overflow leaves the
/// address map and traps. The first rule that matches a section takes it, and
/// BYTE(0) keeps a section that would be empty.
constexpr const char *ScriptTemplate = R"(
ENTRY(hilt_boot)
PHDRS {{ text PT_LOAD; data PT_LOAD; global PT_LOAD; }
SECTIONS {{
  .text {0} : {{ KEEP(*(.boot)) *(.text .text.*) } :text

  .global {1} : {{ *({2}) {9} = .; *({3}) BYTE(0) } :global
  .buffers (NOLOAD) : {{ *({4}) } :global
  .heap (NOLOAD) : ALIGN(64) {{ hilt_heap_begin = .; . += {5}; hilt_heap_end = .; } :global

  .stack {6} (NOLOAD) : {{ . += {7}; hilt_stack_top = .; } :NONE
  .spm (NOLOAD) : {{ *({8}) } :NONE
  .data : {{
    hilt_checks_begin = .; KEEP(*(.hilt.checks)) hilt_checks_end = .;
    *(.rodata* .srodata* .data* .sdata* .bss* .sbss*) BYTE(0)
  } :data

  /DISCARD/ : {{ *(.eh_frame .comment) }
}
)";

MemoryLayout::MemoryLayout(const ObjectCode &object, const MemorySizes &sizes,
                           Program &program)
    : globalStart(regmap::GlobalBase) {
  for (auto [index, argument] : enumerate(getArrays(program.arguments)))
    argument->address =
        allocate(getArgumentSymbol(index), argument->getDeviceBytes());
  for (auto [index, result] : enumerate(getArrays(program.results)))
    result->address = allocate(getResultSymbol(index), getRecordBytes(*result));

  // Sizes that are known only at run time tend to follow those of the
  // arguments, and a loop holds a few generations of its buffers at once.
  if (object.heapBytes && sizes.heapBytes != 0) {
    heapBytes = sizes.heapBytes;
  } else if (object.heapBytes) {
    constexpr uint64_t BaseBytes = 16 << 20;
    const uint64_t known =
        *object.heapBytes + (globalStart - regmap::GlobalBase);
    heapBytes = std::min<uint64_t>(
        alignTo(BaseBytes + 4 * known, BufferAlignment), MaxGlobalBytes / 2);
  }
  stackBytes =
      alignTo(object.stackBytes.value_or(MinOpenStackBytes), StackAlignment);
}

uint32_t MemoryLayout::allocate(StringRef symbol, uint64_t bytes) {
  const uint64_t address = globalStart;
  symbols += formatv("{0} = {1};\n", symbol, address);
  globalStart = alignTo(address + bytes + GuardBytes, BufferAlignment);
  return address;
}

std::string MemoryLayout::getScript() const {
  return symbols + formatv(ScriptTemplate, regmap::ImemBase, globalStart,
                           GlobalConstantSection, GlobalDataSection,
                           GlobalBufferSection, heapBytes, regmap::SpmBase,
                           stackBytes, ScratchpadBufferSection,
                           FirstWrittenSymbol)
                       .str();
}

} // namespace hilt
