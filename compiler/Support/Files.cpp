#include "compiler/Support/Files.h"

#include "compiler/Support/Status.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hilt {

namespace fs = llvm::sys::fs;

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef path, uint64_t maxBytes) {
  fs::file_status status;
  if (std::error_code code = fs::status(path, status))
    return fail(Status::Invalid, "{0}: {1}", path, code.message());
  // A pipe or a device may never end.
  if (!fs::is_regular_file(status))
    return fail(Status::Invalid, "{0}: not a regular file", path);
  if (status.getSize() > maxBytes)
    return fail(Status::Invalid, "{0}: has {1} bytes, and the limit is {2}",
                path, status.getSize(), maxBytes);
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return fail(Status::Invalid, "{0}: {1}", path, buffer.getError().message());
  return std::move(*buffer);
}

llvm::Error writeFile(llvm::StringRef path,
                      llvm::function_ref<void(llvm::raw_ostream &)> write) {
  std::error_code code;
  llvm::raw_fd_ostream os(path, code);
  if (!code) {
    write(os);
    os.flush();
    code = os.error();
    os.clear_error();
  }
  if (!code)
    return llvm::Error::success();
  return fail(code == std::errc::no_space_on_device ? Status::Error
                                                    : Status::Invalid,
              "cannot write {0}: {1}", path, code.message());
}

std::string joinPath(llvm::StringRef folder, llvm::StringRef name) {
  llvm::SmallString<128> path(folder);
  llvm::sys::path::append(path, name);
  return std::string(path);
}

std::string getDataPath(llvm::StringRef name) {
  // Asked once: the path is lost if a build replaces the program while it runs.
  static const std::string Program = fs::getMainExecutable(
      /*argv0=*/"", reinterpret_cast<void *>(&getDataPath));
  llvm::SmallString<128> path(
      llvm::sys::path::parent_path(llvm::sys::path::parent_path(Program)));
  llvm::sys::path::append(path, "share", "hilt", name);
  return std::string(path);
}

} // namespace hilt
