#include "tests/rtl/core/Program.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace hilt::test {
namespace {

constexpr StringLiteral Qemu = "qemu-riscv32";

/// Runs `command` with a file that holds `input` as its last argument, and
/// returns its standard output.
Expected<std::string> runOn(StringRef input, std::vector<StringRef> command) {
  constexpr unsigned TimeoutSeconds = 60;
  SmallString<128> inputPath, outputPath;
  if (auto error = sys::fs::createTemporaryFile("hilt-core", "in", inputPath))
    return errorCodeToError(error);
  FileRemover removeInput(inputPath);
  if (auto error = sys::fs::createTemporaryFile("hilt-core", "out", outputPath))
    return errorCodeToError(error);
  FileRemover removeOutput(outputPath);

  if (Error error = writeToOutput(inputPath, [&](raw_ostream &os) {
        os << input;
        return Error::success();
      }))
    return error;
  // QEMU wants its program to be executable.
  if (auto error = sys::fs::setPermissions(inputPath, sys::fs::owner_all))
    return errorCodeToError(error);

  command.push_back(inputPath);
  int status = sys::ExecuteAndWait(
      command.front(), command, std::nullopt,
      {std::nullopt, outputPath.str(), std::nullopt}, TimeoutSeconds);
  if (status != 0)
    return createStringError(command.front() + " ended with status " +
                             Twine(status));
  auto output = MemoryBuffer::getFile(outputPath);
  if (!output)
    return errorCodeToError(output.getError());
  return (*output)->getBuffer().str();
}

} // namespace

Expected<Program> Program::assemble(const std::string &source) {
  Expected<std::string> relocatable = runOn(
      ".globl _start\n_start:\n" + source + "\n",
      {HILT_LLVM_MC, "-triple=riscv32", "-mattr=+m,+f,+d", "-filetype=obj"});
  if (!relocatable)
    return relocatable.takeError();
  std::string textFlag = formatv("-Ttext={0:x}", TextBase);
  std::string dataFlag = formatv("-Tdata={0:x}", DataBase);
  Expected<std::string> elf =
      runOn(*relocatable, {HILT_LD_LLD, textFlag, dataFlag, "-o", "-"});
  if (!elf)
    return elf.takeError();

  Program program{.elf = *elf};
  auto file = object::ObjectFile::createObjectFile({program.elf, "program"});
  if (!file)
    return file.takeError();
  for (const object::SectionRef &section : (*file)->sections()) {
    if (!section.isText() && !section.isData())
      continue;
    Expected<StringRef> bytes = section.getContents();
    if (!bytes)
      return bytes.takeError();
    (section.isText() ? program.text : program.data)
        .assign(bytes->begin(), bytes->end());
  }
  return program;
}

bool Program::hasQemu() { return bool(sys::findProgramByName(Qemu)); }

Expected<std::vector<uint8_t>> Program::runUnderQemu() const {
  const ErrorOr<std::string> qemu = sys::findProgramByName(Qemu);
  if (!qemu)
    return errorCodeToError(qemu.getError());
  Expected<std::string> output = runOn(elf, {*qemu});
  if (!output)
    return output.takeError();
  return std::vector<uint8_t>(output->begin(), output->end());
}

} // namespace hilt::test
