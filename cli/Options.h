// The kinds of value that an option can take, and how each is read.
#pragma once

#include "compiler/Support/Status.h"

#include <CLI/CLI.hpp>

#include <functional>
#include <optional>

namespace hilt {

/// Is given each value of an option. Its error is one of usage.
using ParseValue = std::function<llvm::Error(llvm::StringRef)>;

/// An option that takes one value each time it is given.
CLI::Option *addOption(CLI::App &command, const std::string &name,
                       const std::string &typeName, const std::string &help,
                       ParseValue parse);

void addJsonFlag(CLI::App &command, bool &json);

/// A whole number, in decimal. CLI11's own numbers would take "-1" as unsigned
/// and "010" as octal.
template <typename T>
ParseValue parseCount(T &out, uint64_t least = 0, uint64_t most = UINT64_MAX) {
  return [&out, least, most](llvm::StringRef text) -> llvm::Error {
    uint64_t value = 0;
    if (text.getAsInteger(10, value) || value < least)
      return fail(Status::Invalid,
                  "expected an integer of at least {0}, found '{1}'", least,
                  text);
    if (value > most)
      return fail(Status::Invalid, "expected at most {0}, found {1}", most,
                  value);
    out = T(value);
    return llvm::Error::success();
  };
}

/// A finite number of at least 0.
ParseValue parseLimit(std::optional<double> &out);

/// Any text but the empty one, which an unset shell variable gives and which
/// must not pass for no option.
ParseValue parseText(std::string &out);

/// One of `choices`, which are separated by bars.
ParseValue parseChoice(std::string &out, llvm::StringLiteral choices);

/// Whether "-" may stand for standard output.
enum class Dash { Refused, Allowed };

/// The path of a file to overwrite. It must be no database, nor a file that
/// SQLite keeps beside one.
ParseValue parseOutputFile(std::string &out, Dash dash);

/// The id of a sweep or a trial. An empty one asks for the default.
ParseValue parseId(std::optional<int64_t> &out);

} // namespace hilt
