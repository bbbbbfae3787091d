// Reads a file as a Verilog file list, and as a source with declarations.

#include "compiler/Support/Tools.h"
#include "compiler/Target/RtlSources.h"
#include "tests/parsers/Fuzzer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace hilt;
using namespace hilt::test;

/// Returns the path of the file, which is alone in its folder.
static std::string saveInput(llvm::StringRef contents) {
  static const TemporaryFolder Folder =
      requireValue(TemporaryFolder::create("hilt-fuzzer"));
  std::string path = Folder.getPath("input");
  // On ext4, to overwrite a file is to wait for the disk.
  require(!llvm::sys::fs::remove(path), "to remove " + path);
  if (llvm::Error error = Folder.write("input", contents))
    llvm::reportFatalInternalError(std::move(error));
  return path;
}

/// Whether a nested list might lie outside the fuzzer's folder.
static bool leavesFolder(llvm::StringRef text) {
  return llvm::any_of(llvm::split(text, '\n'), [](llvm::StringRef line) {
    return line.contains_insensitive("-f") && line.contains('/');
  });
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const llvm::StringRef text = llvm::toStringRef({data, size});
  if (leavesFolder(text))
    return 0;
  const std::string path = saveInput(text);
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);

  RtlSources listed;
  if (!isRefusal(listed.addFileList(path), folder))
    for (const std::string &name :
         llvm::concat<std::string>(listed.files, listed.includeDirs))
      require(llvm::sys::path::is_absolute(name), "an absolute path: " + name);

  llvm::Expected<Declarations> found = Declarations::read(path);
  if (isRefusal(found.takeError(), path))
    return 0;
  for (const std::string &name : found->names)
    require(text.contains(name), "'" + name + "' in the source");
  RtlSources replaced{.files = {path}};
  require(!isRefusal(replaced.addReplacing(path), path) &&
              replaced.files.size() == (found->names.empty() ? 2 : 1),
          "a source to replace its own declarations");
  return 0;
}
