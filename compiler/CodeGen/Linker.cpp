#include "compiler/CodeGen/Linker.h"

#include "compiler/CodeGen/MemoryLayout.h"
#include "compiler/Support/Tools.h"
#include "compiler/Target/RegisterMap.h"

#include "lld/Common/Driver.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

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

namespace {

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
  /// The constants, variables and buffers in global memory.
  std::vector<Region> objects;

  uint64_t getScratchpadBytes() {
    return sections[".data"].getEnd() - regmap::SpmBase;
  }
  Segment takeSegment(StringRef name) {
    Section &section = sections[name];
    return {static_cast<uint32_t>(section.address), std::move(section.bytes)};
  }
};

} // namespace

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

static std::vector<Region> findObjects(const object::ObjectFile &file) {
  std::vector<Region> objects;
  uint64_t firstWritten = 0;
  for (const object::ELFSymbolRef symbol : file.symbols()) {
    const uint64_t address = cantFail(symbol.getAddress());
    if (cantFail(symbol.getName()) == FirstWrittenSymbol)
      firstWritten = address;
    else if (address >= regmap::GlobalBase && symbol.getSize() != 0)
      objects.push_back({.address = static_cast<uint32_t>(address),
                         .bytes = static_cast<uint32_t>(symbol.getSize())});
  }
  for (Region &object : objects) {
    object.isWritten = object.address >= firstWritten;
    object.name =
        formatv("{0} of {1} bytes",
                object.isWritten ? "a buffer" : "a constant", object.bytes);
  }
  return objects;
}

static std::vector<Region> listRegions(Program &program,
                                       Executable &executable) {
  std::vector<Region> regions = std::move(executable.objects);
  for (auto [index, argument] : enumerate(program.arguments))
    for (const Binding *array : getArrays(argument))
      regions.push_back({array->address,
                         static_cast<uint32_t>(array->getDeviceBytes()),
                         array->isWritten, "argument " + utostr(index)});
  for (auto [index, result] : enumerate(program.results))
    for (const Binding *array : getArrays(result))
      regions.push_back({array->address, getRecordBytes(*array), true,
                         "the record of result " + utostr(index)});
  if (const Section &heap = executable.sections[".heap"]; heap.size != 0)
    regions.push_back({static_cast<uint32_t>(heap.address),
                       static_cast<uint32_t>(heap.size), true, "the heap"});
  std::ranges::sort(regions, {}, &Region::address);
  return regions;
}

static Expected<Executable> readExecutable(StringRef path) {
  Expected<object::OwningBinary<object::ObjectFile>> file =
      object::ObjectFile::createObjectFile(path);
  if (!file)
    return file.takeError();
  Executable executable{.objects = findObjects(*file->getBinary())};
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
                                      const MemoryLayout &layout) {
  // lld reads and writes only files.
  Expected<TemporaryFolder> folder = TemporaryFolder::create("hilt-link");
  if (!folder)
    return folder.takeError();

  const std::string script = layout.getScript();
  const std::string output = folder->getPath("program.elf");
  std::vector<std::string> arguments = {"ld.lld",
                                        "--gc-sections",
                                        "--nmagic",
                                        "--threads=1",
                                        "--no-mmap-output-file",
                                        "-o",
                                        output,
                                        "--script"};
  // The script comes first, as the value of that option.
  for (auto [name, contents] :
       {std::pair<StringRef, StringRef>{"layout.ld", script},
        {"kernel.o", object.bytes},
        {"runtime.a",
         StringRef(HiltRuntimeBegin, HiltRuntimeEnd - HiltRuntimeBegin)}}) {
    arguments.push_back(folder->getPath(name));
    if (Error error = folder->write(name, contents))
      return error;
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
                "{2} for the stack, {3} for data), but hw.spm_kib gives {4}",
                executable.getScratchpadBytes(),
                executable.sections[".spm"].size,
                executable.sections[".stack"].size,
                executable.sections[".data"].size, sizes.scratchpadBytes);
  return Error::success();
}

MemorySizes MemorySizes::get(const Config &config) {
  auto getBytes = [&](StringRef key) {
    return static_cast<uint64_t>(config.getInteger(key)) << 10;
  };
  return {.instructionBytes = getBytes("hw.imem_kib"),
          .scratchpadBytes = getBytes("hw.spm_kib"),
          .heapBytes = getBytes("sw.heap_kib")};
}

Error link(const ObjectCode &object, const MemorySizes &sizes,
           Program &program) {
  MemoryLayout layout(object, sizes, program);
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
  program.regions = listRegions(program, executable);
  program.tileSegments = {executable.takeSegment(".text"),
                          executable.takeSegment(".data")};
  program.globalSegments = {executable.takeSegment(".global")};
  program.elf = std::move(executable.elf);
  return Error::success();
}

} // namespace hilt
