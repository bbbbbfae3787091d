#include "cli/Options.h"

#include "compiler/Support/Suggest.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cmath>

namespace hilt {

/// This runs before any database is opened, as it must: closing any handle of a
/// file drops the locks that the process has on it.
static llvm::Error checkOutputFile(llvm::StringRef path) {
  constexpr llvm::StringLiteral Magic = "SQLite format 3";
  llvm::SmallString<128> real;
  if (llvm::sys::fs::real_path(path, real))
    real = path;
  llvm::StringRef file = real;
  for (llvm::StringRef suffix : {"-wal", "-shm", "-journal"})
    file.consume_back(suffix);
  if (!llvm::sys::fs::is_regular_file(file))
    return llvm::Error::success();
  auto start = llvm::MemoryBuffer::getFileSlice(file, Magic.size(), 0);
  if (start && (*start)->getBuffer() == Magic)
    return fail(Status::Invalid, "{0} belongs to a database", path);
  return llvm::Error::success();
}

CLI::Option *addOption(CLI::App &command, const std::string &name,
                       const std::string &typeName, const std::string &help,
                       ParseValue parse) {
  CLI::callback_t callback =
      [name, parse = std::move(parse)](const CLI::results_t &values) {
        for (const std::string &value : values)
          if (llvm::Error error = parse(value))
            throw CLI::ValidationError(name, llvm::toString(std::move(error)));
        return true;
      };
  return command.add_option(name, callback, help)->type_name(typeName);
}

void addJsonFlag(CLI::App &command, bool &json) {
  command.add_flag("--json", json, "Print one JSON object");
}

ParseValue parseLimit(std::optional<double> &out) {
  return [&out](llvm::StringRef text) -> llvm::Error {
    double value = 0;
    if (text.getAsDouble(value) || !std::isfinite(value) || value < 0)
      return fail(Status::Invalid,
                  "expected a number of at least 0, found '{0}'", text);
    out = value;
    return llvm::Error::success();
  };
}

ParseValue parseText(std::string &out) {
  return [&out](llvm::StringRef text) -> llvm::Error {
    if (text.empty())
      return fail(Status::Invalid, "the value is empty");
    out = text;
    return llvm::Error::success();
  };
}

ParseValue parseChoice(std::string &out, llvm::StringLiteral choices) {
  return [&out, choices](llvm::StringRef text) -> llvm::Error {
    const auto known =
        llvm::to_vector_of<llvm::StringRef>(llvm::split(choices, '|'));
    if (!llvm::is_contained(known, text))
      return fail(Status::Invalid, "there is no '{0}'; {1}", text,
                  suggest(text, known));
    out = text;
    return llvm::Error::success();
  };
}

ParseValue parseOutputFile(std::string &out, Dash dash) {
  return [&out, dash](llvm::StringRef text) -> llvm::Error {
    if (dash == Dash::Refused && (text.empty() || text == "-"))
      return fail(Status::Invalid, "expected the name of a file");
    out = text;
    return checkOutputFile(text);
  };
}

ParseValue parseId(std::optional<int64_t> &out) {
  return [&out](llvm::StringRef text) -> llvm::Error {
    if (text.empty())
      return llvm::Error::success();
    return parseCount(out, 0, INT64_MAX)(text.trim());
  };
}

} // namespace hilt
