#include "compiler/CodeGen/Linker.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"
#include "compiler/Target/RegisterMap.h"
#include "compiler/Transforms/Symbols.h"

#include "lld/Common/Driver.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

#include <mutex>

LLD_HAS_DRIVER(elf)

// The device runtime is part of this library, so hilt needs no file for it.
asm(".pushsection .rodata\n"
    "HiltRuntimeBegin: .incbin \"" HILT_RUNTIME_ARCHIVE "\"\n"
    "HiltRuntimeEnd:\n"
    ".popsection");

extern "C" const char HiltRuntimeBegin[], HiltRuntimeEnd[];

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

  .global {1} : {{ *({2} {3}) BYTE(0) } :global
  .buffers (NOLOAD) : {{ *({4}) } :global
  .heap (NOLOAD) : ALIGN(64) {{ hilt_heap_begin = .; . += {5}; hilt_heap_end = .; } :global

  .stack {6} (NOLOAD) : {{ . += {7}; hilt_stack_top = .; } :NONE
  .spm (NOLOAD) : {{ *({8}) } :NONE
  .data : {{ *(.rodata* .srodata* .data* .sdata* .bss* .sbss*) BYTE(0) } :data

  /DISCARD/ : {{ *(.eh_frame .comment) }
}
)";

namespace {

/// What a linker script needs to know.
struct Layout {
  /// Assignments for the arguments and results.
  std::string symbols;
  /// The first address after them.
  uint64_t globalStart = regmap::GlobalBase;
  uint64_t heapBytes = 0;
  uint64_t stackBytes = 0;

  uint32_t allocate(StringRef symbol, uint64_t bytes) {
    const uint64_t address = globalStart;
    symbols += formatv("{0} = {1};\n", symbol, address);
    globalStart = alignTo(address + bytes, BufferAlignment);
    return address;
  }

  std::string getScript() const {
    return symbols + formatv(ScriptTemplate, regmap::ImemBase, globalStart,
                             GlobalConstantSection, GlobalDataSection,
                             GlobalBufferSection, heapBytes, regmap::SpmBase,
                             stackBytes, ScratchpadBufferSection)
                         .str();
  }
};

struct Section {
  uint64_t address = 0;
  uint64_t size = 0;
  /// Empty unless it is loaded.
  std::vector<uint8_t> bytes;

  uint64_t getEnd() const { return address + size; }
};

struct Executable {
  std::vector<uint8_t> elf;
  StringMap<Section> sections;

  uint64_t getScratchpadBytes() {
    return sections[".data"].getEnd() - regmap::SpmBase;
  }
  Segment takeSegment(StringRef name) {
    Section &section = sections[name];
    return {static_cast<uint32_t>(section.address), std::move(section.bytes)};
  }
};

} // namespace

/// What the entry takes or gives, once sparse tensors have become their fields.
static SmallVector<Binding *> getArrays(MutableArrayRef<Binding> bindings) {
  SmallVector<Binding *> arrays;
  for (Binding &binding : bindings)
    append_range(arrays,
                 make_pointer_range(binding.type.format
                                        ? MutableArrayRef(binding.fields)
                                        : MutableArrayRef(binding)));
  return arrays;
}

static Layout planLayout(const ObjectCode &object, const MemorySizes &sizes,
                         Program &program) {
  Layout layout;
  for (auto [index, argument] : enumerate(getArrays(program.arguments)))
    argument->address =
        layout.allocate(getArgumentSymbol(index), argument->getDeviceBytes());
  for (auto [index, result] : enumerate(getArrays(program.results)))
    result->address =
        layout.allocate(getResultSymbol(index),
                        (1 + result->type.shape.size()) * sizeof(uint32_t));

  // Sizes that are known only at run time tend to follow those of the
  // arguments, and a loop holds a few generations of its buffers at once.
  if (object.heapBytes && sizes.heapBytes != 0) {
    layout.heapBytes = sizes.heapBytes;
  } else if (object.heapBytes) {
    constexpr uint64_t BaseBytes = 16 << 20;
    const uint64_t known =
        *object.heapBytes + (layout.globalStart - regmap::GlobalBase);
    layout.heapBytes = std::min<uint64_t>(
        alignTo(BaseBytes + 4 * known, BufferAlignment), MaxGlobalBytes / 2);
  }
  layout.stackBytes =
      alignTo(object.stackBytes.value_or(MinOpenStackBytes), StackAlignment);
  return layout;
}

static Error explainLinkerFailure(StringRef log) {
  constexpr StringLiteral Undefined = "undefined symbol: ";
  const StringRef symbol = log.split(Undefined).second.split('\n').first;
  if (symbol.empty())
    return fail(Status::Error, "the linker failed: {0}", log.trim());
  return fail(
      Status::Invalid,
      "the kernel needs '{0}', which neither it nor the device runtime defines",
      symbol);
}

static Expected<Executable> readExecutable(StringRef path) {
  Expected<object::OwningBinary<object::ObjectFile>> file =
      object::ObjectFile::createObjectFile(path);
  if (!file)
    return file.takeError();
  Executable executable;
  append_range(executable.elf,
               arrayRefFromStringRef(file->getBinary()->getData()));
  for (const object::SectionRef &section : file->getBinary()->sections()) {
    StringRef name;
    StringRef contents;
    if (Error error = section.getName().moveInto(name))
      return error;
    if (!section.isVirtual())
      if (Error error = section.getContents().moveInto(contents))
        return error;
    executable.sections[name] = {
        section.getAddress(),
        section.getSize(),
        {contents.bytes_begin(), contents.bytes_end()}};
  }
  return executable;
}

static Expected<Executable> runLinker(const ObjectCode &object,
                                      const Layout &layout) {
  // lld reads and writes only files.
  SmallString<128> folder;
  if (std::error_code error =
          sys::fs::createUniqueDirectory("hilt-link", folder))
    return fail(Status::Error, "cannot create a temporary folder: {0}",
                error.message());
  auto remove = [&] {
    // NOLINTNEXTLINE(bugprone-unused-return-value): leftovers do no harm.
    sys::fs::remove_directories(folder);
  };
  const scope_exit removeFolder(remove);

  const std::string script = layout.getScript();
  const std::string output = joinPath(folder, "program.elf");
  std::vector<std::string> arguments = {
      "ld.lld",      "--gc-sections",         "--nmagic",
      "--threads=1", "--no-mmap-output-file", "-o",
      output};
  for (auto [name, contents] :
       {std::pair<StringRef, StringRef>{"layout.ld", script},
        {"kernel.o", object.bytes},
        {"runtime.a",
         StringRef(HiltRuntimeBegin, HiltRuntimeEnd - HiltRuntimeBegin)}}) {
    if (name.ends_with(".ld"))
      arguments.emplace_back("--script");
    arguments.push_back(joinPath(folder, name));
    if (Error error = writeFile(arguments.back(),
                                [&](raw_ostream &os) { os << contents; }))
      return fail(Status::Error, "{0}", toString(std::move(error)));
  }

  // lld keeps its state in globals.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::string log;
  raw_string_ostream os(log);
  const auto argv = map_to_vector(
      arguments, [](const std::string &text) { return text.c_str(); });
  if (lld::lldMain(argv, os, os, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    return explainLinkerFailure(log);
  return readExecutable(output);
}

static Error checkFit(Executable &executable, const MemorySizes &sizes) {
  const uint64_t code = executable.sections[".text"].size;
  if (code > sizes.instructionBytes)
    return fail(Status::Infeasible,
                "the program needs {0} bytes of instruction memory, but "
                "hw.imem_kib gives {1}",
                code, sizes.instructionBytes);
  if (executable.getScratchpadBytes() > sizes.scratchpadBytes)
    return fail(Status::Infeasible,
                "the program needs {0} bytes of scratchpad ({1} for buffers, "
                "{2} for the stack, "
                "{3} for data), but hw.spm_kib gives {4}",
                executable.getScratchpadBytes(),
                executable.sections[".spm"].size,
                executable.sections[".stack"].size,
                executable.sections[".data"].size, sizes.scratchpadBytes);
  return Error::success();
}

Error link(const ObjectCode &object, const MemorySizes &sizes,
           Program &program) {
  Layout layout = planLayout(object, sizes, program);
  Executable executable;
  if (Error error = runLinker(object, layout).moveInto(executable))
    return error;

  if (!object.stackBytes &&
      executable.getScratchpadBytes() < sizes.scratchpadBytes) {
    // A multiple of any section's alignment, so that no padding grows.
    constexpr uint64_t Step = 512;
    layout.stackBytes += alignDown(
        sizes.scratchpadBytes - executable.getScratchpadBytes(), Step);
    if (Error error = runLinker(object, layout).moveInto(executable))
      return error;
  }
  if (Error error = checkFit(executable, sizes))
    return error;

  program.globalMemoryBytes =
      executable.sections[".heap"].getEnd() - regmap::GlobalBase;
  program.tileSegments = {executable.takeSegment(".text"),
                          executable.takeSegment(".data")};
  program.globalSegments = {executable.takeSegment(".global")};
  program.elf = std::move(executable.elf);
  return Error::success();
}

} // namespace hilt
