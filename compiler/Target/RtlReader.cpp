#include "compiler/Target/RtlReader.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Suggest.h"
#include "compiler/Target/ParameterReader.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hilt {
namespace {

namespace fs = llvm::sys::fs;

constexpr llvm::StringLiteral FileListName = "files.f";

/// The absolute path of a file or a folder that must exist.
llvm::Expected<std::string> readPath(const toml::node &node,
                                     llvm::StringRef key, bool isFolder) {
  std::string given;
  if (llvm::Error error = readValue(node, key, given))
    return error;
  llvm::SmallString<128> path;
  std::error_code code = fs::real_path(resolvePath(node, given), path);
  if (!code && fs::is_directory(path) != isFolder)
    code = std::make_error_code(isFolder ? std::errc::not_a_directory
                                         : std::errc::is_a_directory);
  if (code)
    return failAt(node, "RTL {0} '{1}': {2}", isFolder ? "folder" : "source",
                  given, code.message());
  return std::string(path);
}

llvm::Expected<std::vector<std::string>>
readPaths(const toml::table &table, llvm::StringRef key, bool areFolders) {
  std::vector<std::string> paths;
  const toml::array *list = nullptr;
  if (llvm::Error error = readKey(table, key, list))
    return error;
  if (list)
    for (const toml::node &node : *list)
      if (llvm::Error error =
              readPath(node, key, areFolders).moveInto(paths.emplace_back()))
        return error;
  return paths;
}

llvm::Error readFiles(const toml::table &table, RtlSources &rtl,
                      std::vector<std::string> &added) {
  if (const toml::node *dir = table.get("dir")) {
    llvm::Expected<std::string> folder = readPath(*dir, "dir", true);
    if (!folder)
      return folder.takeError();
    rtl.files.clear();
    rtl.includeDirs = {*folder};
    if (llvm::Error error = rtl.addFileList(joinPath(*folder, FileListName)))
      return locateAt(*dir, std::move(error));
  }

  auto sources = readPaths(table, "sources", false);
  if (!sources)
    return sources.takeError();
  added = *sources;
  if (!sources->empty())
    if (llvm::Error error = rtl.addReplacing(*sources))
      return locateAt(table.at("sources"), std::move(error));
  // A header beside a source goes before an inherited one of its name.
  for (const std::string &source : llvm::reverse(*sources)) {
    const std::string folder = llvm::sys::path::parent_path(source).str();
    std::erase(rtl.includeDirs, folder);
    rtl.includeDirs.insert(rtl.includeDirs.begin(), folder);
  }
  if (rtl.files.empty())
    return failAt(table,
                  "'dir' must name a folder whose {0} lists sources, or "
                  "'sources' must list some",
                  FileListName);

  auto folders = readPaths(table, "include_dirs", true);
  if (!folders)
    return folders.takeError();
  rtl.includeDirs.insert(rtl.includeDirs.begin(), folders->begin(),
                         folders->end());
  return llvm::Error::success();
}

llvm::Error readTop(const toml::table &table, llvm::StringRef key,
                    std::string &top) {
  if (llvm::Error error = readKey(table, key, top))
    return error;
  if (!isIdentifier(top))
    return failAt(table, "'{0}': '{1}' is not a Verilog identifier", key, top);
  return llvm::Error::success();
}

/// A misnamed module replaces nothing, so runs would pass on the inherited one.
/// A library's unused modules do no harm.
llvm::Error checkUsed(const RtlSources &rtl,
                      const std::vector<std::string> &added) {
  llvm::Expected<Declarations> all = rtl.readDeclarations();
  if (!all)
    return all.takeError();
  llvm::Expected<Declarations> own =
      RtlSources{.files = added}.readDeclarations();
  if (!own)
    return own.takeError();
  auto isUsed = [&](llvm::StringRef name) {
    return all->mentions.contains(name) || name == rtl.tileTop ||
           name == rtl.meshTop;
  };
  const auto others = llvm::to_vector_of<llvm::StringRef>(
      llvm::make_filter_range(all->names, [&](auto &name) {
        return !llvm::is_contained(own->names, name);
      }));
  for (const std::string &name : own->names) {
    const llvm::StringRef near = findNearName(name, others);
    if (!isUsed(name) && (!near.empty() || llvm::none_of(own->names, isUsed)))
      return fail(Status::Invalid,
                  "'{0}' replaces nothing, and no source uses it{1}", name,
                  near.empty() ? "" : "; " + suggest(name, near));
  }
  return llvm::Error::success();
}

llvm::Error readTops(const toml::table &table, RtlSources &rtl) {
  const std::string inherited = rtl.tileTop;
  if (llvm::Error error = readTop(table, "tile_top", rtl.tileTop))
    return error;
  // Only --exact needs a mesh.
  if (table.contains("mesh_top"))
    return readTop(table, "mesh_top", rtl.meshTop);
  if (rtl.tileTop == inherited || rtl.meshTop.empty())
    return llvm::Error::success();
  // The inherited mesh may be made of other tiles than these.
  llvm::Expected<Declarations> all = rtl.readDeclarations();
  if (!all)
    return locateAt(table, all.takeError());
  if (!all->mentions.contains(rtl.tileTop))
    rtl.meshTop.clear();
  return llvm::Error::success();
}

/// Calls `read` on each entry of the table `key`, whose keys are identifiers.
llvm::Error readNamed(
    const toml::table &table, llvm::StringRef key,
    llvm::function_ref<llvm::Error(const std::string &, const toml::node &)>
        read) {
  const toml::table *entries = nullptr;
  if (llvm::Error error = readKey(table, key, entries); error || !entries)
    return error;
  for (const auto &[entry, node] : *entries) {
    const std::string name(entry.str());
    if (!isIdentifier(name))
      return failAt(node, "'{0}' is not a Verilog identifier", name);
    if (llvm::Error error = read(name, node))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error readDefine(const std::string &name, const toml::node &node,
                       RtlSources &rtl) {
  if (const auto *number = node.as_integer())
    rtl.defines[name] = std::to_string(number->get());
  else if (const auto *flag = node.as_boolean(); flag && flag->get())
    rtl.defines[name] = "1";
  else if (flag)
    rtl.defines.erase(name);
  else
    return readValue(node, name, rtl.defines[name]);
  return llvm::Error::success();
}

} // namespace

llvm::Error readRtl(const toml::table &table, RtlSources &rtl) {
  if (llvm::Error error =
          checkKeys(table, {"dir", "sources", "include_dirs", "defines",
                            "tile_top", "mesh_top", "parameters"}))
    return error;
  std::vector<std::string> added;
  if (llvm::Error error = readFiles(table, rtl, added))
    return error;
  if (llvm::Error error = readTops(table, rtl))
    return error;
  if (!added.empty())
    if (llvm::Error error = checkUsed(rtl, added))
      return locateAt(table.at("sources"), std::move(error));
  if (llvm::Error error =
          readNamed(table, "defines", [&](auto &name, auto &node) {
            return readDefine(name, node, rtl);
          }))
    return error;
  return readNamed(table, "parameters", [&](auto &name, auto &node) {
    return readValue(node, name, rtl.parameters[name]);
  });
}

} // namespace hilt
