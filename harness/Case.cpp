#include "harness/Case.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hilt {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral KernelName = "kernel.mlir";

/// The sorted paths of what `folder` holds.
llvm::Expected<std::vector<std::string>> listFolder(llvm::StringRef folder) {
  std::vector<std::string> paths;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code))
    paths.push_back(entry->path());
  if (code)
    return fail(Status::Invalid, "{0}: {1}", folder, code.message());
  llvm::sort(paths);
  return paths;
}

/// Adds `path` to `files` if its name begins with `prefix`.
llvm::Error addTensorFile(llvm::StringRef path, llvm::StringRef prefix,
                          TensorFiles &files) {
  llvm::StringRef name = llvm::sys::path::filename(path);
  llvm::StringRef rest = name;
  if (!rest.consume_front_insensitive(prefix))
    return llvm::Error::success();
  unsigned index = 0;
  if (rest.consumeInteger(10, index) ||
      name != llvm::formatv("{0}{1}.npy", prefix, index).str())
    return fail(Status::Invalid,
                "{0}: a case holds .npy files with names such as {1}{2}.npy",
                path, prefix, index);
  files[index] = path;
  return llvm::Error::success();
}

/// A folder that has lost its kernel is still a case, and fails.
bool marksCase(llvm::StringRef path) {
  llvm::StringRef name = llvm::sys::path::filename(path);
  return name == KernelName || name == "in_0.npy";
}

class CaseFinder {
public:
  /// Returns whether there is a case at or below `path`.
  llvm::Expected<bool> visit(const std::string &path) {
    fs::UniqueID id{};
    if (std::error_code code = fs::getUniqueID(path, id))
      return fail(Status::Invalid, "{0}: {1}", path, code.message());
    // Links may form a cycle, and the paths may overlap.
    auto [hasCase, isNew] = visited.try_emplace(id, false);
    if (isNew)
      if (llvm::Error error = search(path).moveInto(hasCase->second))
        return error;
    return hasCase->second;
  }

  std::vector<std::string> cases;

private:
  llvm::Expected<bool> search(const std::string &path) {
    if (!fs::is_directory(path)) {
      cases.push_back(path);
      return true;
    }
    auto entries = listFolder(path);
    if (!entries)
      return entries.takeError();
    bool found = llvm::any_of(*entries, marksCase);
    if (found)
      cases.push_back(path);
    for (const std::string &entry : *entries) {
      if (!fs::is_directory(entry))
        continue;
      llvm::Expected<bool> below = visit(entry);
      if (!below)
        return below;
      found |= *below;
    }
    return found;
  }

  std::map<fs::UniqueID, bool> visited;
};

} // namespace

llvm::Expected<Case> Case::open(llvm::StringRef path) {
  if (!fs::is_directory(path))
    return Case{.kernel = path.str()};
  Case files{.kernel = joinPath(path, KernelName)};
  if (!fs::exists(files.kernel))
    return fail(Status::Invalid, "{0}: a case needs a {1}", path, KernelName);
  auto entries = listFolder(path);
  if (!entries)
    return entries.takeError();
  for (const std::string &entry : *entries) {
    if (fs::is_directory(entry))
      continue;
    for (auto [prefix, group] : {std::pair{"in_", &files.inputs},
                                 {"out_", &files.outputs},
                                 {"result_", &files.results}})
      if (llvm::Error error = addTensorFile(entry, prefix, *group))
        return error;
  }
  return files;
}

std::string getCaseName(llvm::StringRef path) {
  // "." and "case/" name a folder too.
  llvm::SmallString<128> full(path);
  if (!fs::make_absolute(full))
    llvm::sys::path::remove_dots(full, /*remove_dot_dot=*/true);
  if (llvm::sys::path::filename(full) == KernelName)
    return llvm::sys::path::filename(llvm::sys::path::parent_path(full)).str();
  return (fs::is_directory(path) ? llvm::sys::path::filename(full)
                                 : llvm::sys::path::stem(full))
      .str();
}

llvm::Expected<std::vector<std::string>>
findCases(llvm::ArrayRef<std::string> paths) {
  CaseFinder finder;
  for (const std::string &path : paths) {
    llvm::Expected<bool> found = finder.visit(path);
    if (!found)
      return found.takeError();
    if (!*found)
      return fail(Status::Invalid,
                  "{0}: no case here; a case is a folder with a {1}", path,
                  KernelName);
  }
  return std::move(finder.cases);
}

} // namespace hilt
