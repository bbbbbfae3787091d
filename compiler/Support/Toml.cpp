#include "compiler/Support/Toml.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Suggest.h"
#include "compiler/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"

#include <optional>

namespace hilt {
namespace {

constexpr uint64_t MaxFileBytes = 1 << 20;
/// toml++ limits the nesting of values but not of dotted keys, and recurses
/// over both. No key has more parts than its file has dots, and the parser gets
/// a stack for that many.
constexpr size_t MaxDots = 20'000;
constexpr unsigned ParserStackBytes = MaxDots * 2048;
constexpr unsigned MaxDepth = 256;
constexpr unsigned MaxNameParts = 16;

std::string describe(const toml::source_region &source) {
  return llvm::formatv("{0}:{1}:{2}", source.path ? *source.path : "",
                       source.begin.line, source.begin.column);
}

llvm::StringRef describe(toml::node_type type) {
  switch (type) {
  case toml::node_type::table:
    return "a table";
  case toml::node_type::array:
    return "an array";
  case toml::node_type::string:
    return "a string";
  case toml::node_type::integer:
    return "an integer";
  case toml::node_type::floating_point:
    return "a number";
  case toml::node_type::boolean:
    return "a boolean";
  default:
    return "a date or time";
  }
}

llvm::Error checkType(const toml::node &node, llvm::StringRef key,
                      toml::node_type type) {
  if (node.type() == type)
    return llvm::Error::success();
  return failAt(node, "'{0}': expected {1}, found {2}", key, describe(type),
                describe(node.type()));
}

template <typename T>
llvm::Error readScalar(const toml::node &node, llvm::StringRef key,
                       toml::node_type type, T &out) {
  if (llvm::Error error = checkType(node, key, type))
    return error;
  out = node.as<T>()->get();
  return llvm::Error::success();
}

llvm::Error flattenInto(std::vector<TomlEntry> &entries,
                        const toml::table &table, const std::string &prefix,
                        unsigned depth,
                        llvm::function_ref<bool(const toml::table &)> isLeaf) {
  if (depth == MaxNameParts)
    return failAt(table, "a name has more than {0} parts", MaxNameParts);
  for (const auto &[key, node] : table) {
    std::string name = prefix + std::string(key.str());
    const toml::table *inner = node.as_table();
    if (!inner || (isLeaf && isLeaf(*inner)))
      entries.push_back({name, &node});
    else if (llvm::Error error =
                 flattenInto(entries, *inner, name + ".", depth + 1, isLeaf))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error checkDepth(const toml::node &node, unsigned depth) {
  if (depth > MaxDepth)
    return failAt(node, "keys and values are nested more than {0} deep",
                  MaxDepth);
  if (const toml::table *table = node.as_table())
    for (const auto &[key, inner] : *table)
      if (llvm::Error error = checkDepth(inner, depth + 1))
        return error;
  if (const toml::array *array = node.as_array())
    for (const toml::node &inner : *array)
      if (llvm::Error error = checkDepth(inner, depth + 1))
        return error;
  return llvm::Error::success();
}

llvm::Expected<toml::table> parse(std::string_view text,
                                  std::string_view path) {
  try {
    toml::table table = toml::parse(text, path);
    if (llvm::Error error = checkDepth(table, 0))
      return error;
    return table;
  } catch (const toml::parse_error &error) {
    return fail(Status::Invalid, "{0}: {1}", describe(error.source()),
                llvm::StringRef(error.description()));
  }
}

} // namespace

llvm::Expected<toml::table> loadToml(llvm::StringRef path) {
  auto file = readFile(path, MaxFileBytes);
  if (!file)
    return file.takeError();
  llvm::StringRef text = (*file)->getBuffer();
  if (text.count('.') > MaxDots)
    return fail(Status::Invalid,
                "{0}: has more than {1} dots, the limit that bounds the "
                "nesting of keys",
                path, MaxDots);
  std::optional<llvm::Expected<toml::table>> table;
  llvm::thread(std::optional(ParserStackBytes), [&] {
    table.emplace(parse(text, path));
  }).join();
  return std::move(*table);
}

std::string getLocation(const toml::node &node) {
  return describe(node.source());
}

llvm::Error checkKeys(const toml::table &table,
                      llvm::ArrayRef<llvm::StringRef> known) {
  for (const auto &[key, node] : table) {
    llvm::StringRef name = key.str();
    if (llvm::is_contained(known, name))
      continue;
    return fail(Status::Invalid, "{0}: unknown key {1}; {2}",
                describe(key.source()), quote(name),
                llvm::is_contained(known, name.split('.').first)
                    ? "quotes make it one name, so leave them out"
                    : suggest(name, known));
  }
  return llvm::Error::success();
}

llvm::Error requireKeys(const toml::table &table,
                        llvm::ArrayRef<llvm::StringRef> keys) {
  for (llvm::StringRef key : keys)
    if (!table.contains(std::string_view(key)))
      return failAt(table, "missing key '{0}'", key);
  return llvm::Error::success();
}

llvm::Error readValue(const toml::node &node, llvm::StringRef key, bool &out) {
  return readScalar(node, key, toml::node_type::boolean, out);
}

llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      int64_t &out) {
  return readScalar(node, key, toml::node_type::integer, out);
}

llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      double &out) {
  if (const auto *integer = node.as_integer()) {
    out = static_cast<double>(integer->get());
    return llvm::Error::success();
  }
  return readScalar(node, key, toml::node_type::floating_point, out);
}

llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      std::string &out) {
  return readScalar(node, key, toml::node_type::string, out);
}

llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      const toml::table *&out) {
  out = node.as_table();
  return checkType(node, key, toml::node_type::table);
}

llvm::Error readValue(const toml::node &node, llvm::StringRef key,
                      const toml::array *&out) {
  out = node.as_array();
  return checkType(node, key, toml::node_type::array);
}

llvm::Expected<std::vector<TomlEntry>>
flattenKeys(const toml::table &table,
            llvm::function_ref<bool(const toml::table &)> isLeaf) {
  std::vector<TomlEntry> entries;
  if (llvm::Error error = flattenInto(entries, table, "", 0, isLeaf))
    return error;
  llvm::sort(entries, [](const TomlEntry &a, const TomlEntry &b) {
    return a.value->source().begin < b.value->source().begin;
  });
  llvm::StringSet<> seen;
  for (const TomlEntry &entry : entries)
    if (!seen.insert(entry.name).second)
      return failAt(*entry.value, "'{0}' is given twice", entry.name);
  return entries;
}

llvm::Error locateAt(const toml::node &node, llvm::Error error) {
  Failure failure = Failure::from(std::move(error));
  return fail(failure.status, "{0}: {1}", getLocation(node), failure.text);
}

std::string resolvePath(const toml::node &node, llvm::StringRef path) {
  if (llvm::sys::path::is_absolute(path))
    return path.str();
  return joinPath(llvm::sys::path::parent_path(*node.source().path), path);
}

} // namespace hilt
