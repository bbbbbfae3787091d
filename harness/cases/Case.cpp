#include "harness/cases/Case.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"
#include "harness/cases/CaseOptions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <array>

namespace hilt {
namespace {

namespace fs = llvm::sys::fs;

/// If a folder has several, the first is its kernel.
constexpr std::array<llvm::StringLiteral, 3> KernelNames{
    "kernel.mlir", "model.onnx", "model.txtpb"};
constexpr std::array<llvm::StringRef, 3> TensorEndings{".npy", ".mtx", ".tns"};
constexpr llvm::StringLiteral ChecksName = "checks.cpp";
constexpr llvm::StringLiteral DataSetPrefix = "test_data_set_";

bool isKernelOfCase(llvm::StringRef path) {
  return llvm::is_contained(KernelNames, llvm::sys::path::filename(path));
}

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

/// Among the `entries` of a case's folder. Empty if there is none.
std::string findKernel(llvm::StringRef folder,
                       llvm::ArrayRef<std::string> entries) {
  for (llvm::StringRef name : KernelNames)
    if (std::string path = joinPath(folder, name); fs::exists(path))
      return path;
  // The ONNX Model Zoo names the file for its network.
  const auto models =
      llvm::filter_to_vector<1>(entries, [](llvm::StringRef path) {
        return path.ends_with_insensitive(".onnx");
      });
  return models.size() == 1 ? models.front() : "";
}

/// Adds `path` to `files` if its name begins with `prefix`.
llvm::Error addTensorFile(llvm::StringRef path, llvm::StringRef prefix,
                          llvm::ArrayRef<llvm::StringRef> endings,
                          TensorFiles &files) {
  llvm::StringRef name = llvm::sys::path::filename(path);
  llvm::StringRef rest = name;
  if (!rest.consume_front_insensitive(prefix))
    return llvm::Error::success();
  unsigned index = 0;
  if (rest.consumeInteger(10, index) || !llvm::is_contained(endings, rest) ||
      name != llvm::formatv("{0}{1}{2}", prefix, index, rest).str())
    return fail(
        Status::Invalid,
        "{0}: a case holds {4:$[ or ]} files with names such as {1}{2}{3}",
        path, prefix, index, endings.front(), llvm::iterator_range(endings));
  if (!files.try_emplace(index, path).second)
    return fail(Status::Invalid, "{0}: {1} has the same number", path,
                files[index]);
  return llvm::Error::success();
}

/// ONNX can save each tensor in a file of its name, such as out_proj.weight.
bool mayBeExternalData(llvm::StringRef path) {
  const llvm::StringRef rest =
      llvm::sys::path::filename(path).split('_').second;
  return rest.take_while(llvm::isDigit).empty() && !isOnnxFile(path) &&
         !llvm::is_contained(TensorEndings,
                             llvm::sys::path::extension(path).lower());
}

llvm::Expected<DataSetFolder> openDataSet(llvm::StringRef path) {
  auto entries = listFolder(path);
  if (!entries)
    return entries.takeError();
  DataSetFolder folder{.path = path.str()};
  for (const std::string &entry : *entries)
    for (auto [prefix, group] :
         {std::pair{"input_", &folder.inputs}, {"output_", &folder.results}})
      if (llvm::Error error =
              addTensorFile(entry, prefix, {".pb", ".txtpb"}, *group))
        return error;
  return folder;
}

llvm::Expected<std::vector<DataSetFolder>>
openDataSets(llvm::ArrayRef<std::string> entries) {
  std::multimap<uint64_t, DataSetFolder> folders;
  for (const std::string &entry : entries) {
    llvm::StringRef name = llvm::sys::path::filename(entry);
    if (!name.consume_front_insensitive(DataSetPrefix))
      continue;
    uint64_t number = 0;
    if (name.getAsInteger(10, number) || !fs::is_directory(entry))
      return fail(Status::Invalid,
                  "{0}: a data set is a folder with a name such as {1}0", entry,
                  DataSetPrefix);
    llvm::Expected<DataSetFolder> folder = openDataSet(entry);
    if (!folder)
      return folder.takeError();
    folders.emplace(number, std::move(*folder));
  }
  auto sorted = llvm::make_second_range(folders);
  return std::vector(sorted.begin(), sorted.end());
}

/// A folder that has lost its kernel is still a case, and fails.
bool marksCase(llvm::StringRef path) {
  llvm::StringRef name = llvm::sys::path::filename(path);
  return isKernelOfCase(path) ||
         llvm::is_contained(
             {"in_0.npy", "in_0.mtx", "in_0.tns", "test_data_set_0"}, name);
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
    bool found = llvm::any_of(*entries, marksCase) || findChecks(path);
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
  auto entries = listFolder(path);
  if (!entries)
    return entries.takeError();
  Case files{.kernel = findKernel(path, *entries)};
  if (files.kernel.empty())
    return fail(Status::Invalid,
                "{0}: a case needs a kernel.mlir or a model.onnx", path);
  for (const std::string &entry : *entries) {
    if (fs::is_directory(entry) ||
        (isOnnxFile(files.kernel) && mayBeExternalData(entry)))
      continue;
    for (auto [prefix, group] : {std::pair{"in_", &files.inputs},
                                 {"out_", &files.outputs},
                                 {"result_", &files.results}})
      if (llvm::Error error =
              addTensorFile(entry, prefix, TensorEndings, *group))
        return error;
  }
  if (isOnnxFile(files.kernel))
    if (llvm::Error error = openDataSets(*entries).moveInto(files.dataSets))
      return error;
  return files;
}

std::optional<std::string> findChecks(llvm::StringRef path) {
  if (!fs::is_directory(path))
    return path.ends_with(".cpp") ? std::optional(path.str()) : std::nullopt;
  std::string source = joinPath(path, ChecksName);
  if (fs::exists(source) && fs::exists(joinPath(path, CaseOptions::FileName)))
    return source;
  return std::nullopt;
}

bool isOnnxFile(llvm::StringRef path) {
  return llvm::is_contained({".onnx", ".pb", ".txtpb"},
                            llvm::sys::path::extension(path).lower());
}

std::string getCaseName(llvm::StringRef path) {
  // "." and "case/" name a folder too.
  llvm::SmallString<128> full(path);
  if (!fs::make_absolute(full))
    llvm::sys::path::remove_dots(full, /*remove_dot_dot=*/true);
  if (isKernelOfCase(full))
    return llvm::sys::path::filename(llvm::sys::path::parent_path(full)).str();
  return (fs::is_directory(path) ? llvm::sys::path::filename(full)
                                 : llvm::sys::path::stem(full))
      .str();
}

llvm::Expected<std::string> parseEntryName(llvm::StringRef text) {
  std::string name = llvm::join(llvm::split(text.ltrim('@'), "::@"), "::");
  if (name.empty())
    return fail(Status::Invalid, "expected the name of a function");
  return name;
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
                  "{0}: no case here; a case is a folder with a kernel.mlir or "
                  "a model.onnx",
                  path);
  }
  return std::move(finder.cases);
}

} // namespace hilt
