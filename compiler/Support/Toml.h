// Reads TOML files, with errors that name the file, line and column.
#pragma once

#include "compiler/Support/Status.h"

#include "llvm/ADT/ArrayRef.h"

#include <toml++/toml.h>

#include <string>
#include <vector>

namespace hilt {

/// Every error of this file is Status::Invalid.
llvm::Expected<toml::table> loadToml(llvm::StringRef path);

/// "file:line:column".
std::string getLocation(const toml::node &node);

template <typename... Args>
llvm::Error failAt(const toml::node &node, const char *format, Args &&...args) {
  return fail(Status::Invalid, "{0}: {1}", getLocation(node),
              llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// `error`, with the place of `node` before its message.
llvm::Error locateAt(const toml::node &node, llvm::Error error);

/// Refuses a key of `table` that is not `known`, and suggests the nearest.
llvm::Error checkKeys(const toml::table &table,
                      llvm::ArrayRef<llvm::StringRef> known);

/// Refuses a table that lacks one of the keys.
llvm::Error requireKeys(const toml::table &table,
                        llvm::ArrayRef<llvm::StringRef> keys);

/// Each stores the value of `node` in `out`, or refuses one of another type.
/// `key` is for the message.
llvm::Error readValue(const toml::node &node, llvm::StringRef key, bool &out);
llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      int64_t &out);
/// Takes an integer too.
llvm::Error readValue(const toml::node &node, llvm::StringRef key, double &out);
llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      std::string &out);
llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      const toml::table *&out);
llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      const toml::array *&out);

template <typename T>
llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      std::vector<T> &out) {
  const toml::array *array = nullptr;
  if (llvm::Error error = readValue(node, key, array))
    return error;
  out.clear();
  for (const toml::node &element : *array)
    if (llvm::Error error = readValue(element, key, out.emplace_back()))
      return error;
  return llvm::Error::success();
}

/// Reads the value of `key`. Without that key, `out` keeps its value.
template <typename T>
llvm::Error readKey(const toml::table &table, llvm::StringRef key, T &out) {
  const toml::node *node = table.get(std::string_view(key));
  return node ? readValue(*node, key, out) : llvm::Error::success();
}

/// Reads a string, and stores what `parse` makes of it, an llvm::Expected.
template <typename Parse, typename T>
llvm::Error readParsed(const toml::node &node, llvm::StringRef key, Parse parse,
                       T &out) {
  std::string text;
  if (llvm::Error error = readValue(node, key, text))
    return error;
  if (llvm::Error error = parse(text).moveInto(out))
    return locateAt(node, std::move(error));
  return llvm::Error::success();
}

/// The same for the value of `key`, if there is one.
template <typename Parse, typename T>
llvm::Error readParsedKey(const toml::table &table, llvm::StringRef key,
                          Parse parse, T &out) {
  const toml::node *node = table.get(std::string_view(key));
  return node ? readParsed(*node, key, parse, out) : llvm::Error::success();
}

struct TomlEntry {
  std::string name;
  const toml::node *value;
};

/// The values below `table` under their dotted names, in the order of the file,
/// so that `hw.lanes` and `"hw.lanes"` are one key; giving both is an error.
/// `isLeaf` picks the tables that are values rather than parts of a name.
llvm::Expected<std::vector<TomlEntry>>
flattenKeys(const toml::table &table,
            llvm::function_ref<bool(const toml::table &)> isLeaf = nullptr);

/// A path that `node` gives, made relative to the folder of its file.
std::string resolvePath(const toml::node &node, llvm::StringRef path);

} // namespace hilt
