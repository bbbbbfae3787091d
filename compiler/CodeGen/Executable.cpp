#include "compiler/CodeGen/Executable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hilt {

static std::unique_ptr<object::ObjectFile> openElf(const Program &program) {
  return cantFail(object::ObjectFile::createELFObjectFile(
      {toStringRef(program.elf), "program"}));
}

static std::optional<object::ELFSymbolRef>
findFunction(const object::ObjectFile &file, uint32_t pc) {
  for (object::ELFSymbolRef symbol : file.symbols())
    if (symbol.getELFType() == ELF::STT_FUNC &&
        pc - cantFail(symbol.getAddress()) < symbol.getSize())
      return symbol;
  return std::nullopt;
}

static std::string findPlace(const Program &program, DWARFContext &dwarf,
                             uint32_t pc) {
  const DIInliningInfo frames = dwarf.getInliningInfoForAddress(
      {pc}, {DILineInfoSpecifier::FileLineInfoKind::BaseNameOnly});
  for (uint32_t depth = 0; depth < frames.getNumberOfFrames(); ++depth) {
    const DILineInfo &frame = frames.getFrame(depth);
    if (frame.Line == 0 || StringRef(frame.FileName).ends_with(".h"))
      continue;
    if (program.places.empty())
      return formatv("{0}:{1}", sys::path::filename(frame.FileName),
                     frame.Line);
    if (frame.Line <= program.places.size())
      return program.places[frame.Line - 1];
  }
  return "";
}

std::string locateInstruction(const Program &program, uint32_t pc) {
  constexpr uint32_t InstructionBytes = 4;
  const std::unique_ptr<object::ObjectFile> file = openElf(program);
  const std::optional<object::ELFSymbolRef> function = findFunction(*file, pc);
  if (!function)
    return "";
  // An instruction that stands for several has no line; one before it may.
  const std::unique_ptr<DWARFContext> dwarf = DWARFContext::create(*file);
  const uint64_t start = cantFail(function->getAddress());
  for (uint32_t at = pc; at >= start; at -= InstructionBytes)
    if (std::string place = findPlace(program, *dwarf, at); !place.empty())
      return place;
  const StringRef name = cantFail(function->getName());
  return function->getBinding() == ELF::STB_GLOBAL
             ? ("the runtime's " + name).str()
             : "";
}

std::optional<uint32_t> findSymbol(const Program &program, StringRef name) {
  const std::unique_ptr<object::ObjectFile> file = openElf(program);
  for (const object::SymbolRef &symbol : file->symbols())
    if (cantFail(symbol.getName()) == name)
      return cantFail(symbol.getAddress());
  return std::nullopt;
}

} // namespace hilt
