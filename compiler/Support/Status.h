// How a piece of work ends, and the error type that carries a bad ending.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

#include <optional>
#include <string>

namespace hilt {

enum class Status {
  Pass,
  // The design failed.
  Mismatch,
  Deadlock,
  Timeout,
  Trap,
  // The input or the usage is bad.
  Invalid,
  // The parameters cannot work, at all or for this kernel.
  Infeasible,
  // hilt or its environment failed.
  Error,
};

/// The spelling in JSON and in the database.
llvm::StringRef toString(Status status);
std::optional<Status> parseStatus(llvm::StringRef text);

/// The exit status of a command that ends so.
int toExitCode(Status status);

/// An llvm::Error that knows whose fault it is. The message is complete: it
/// names the file, the place and the cause.
class Failure : public llvm::ErrorInfo<Failure> {
public:
  Failure(Status status, std::string text)
      : status(status), text(std::move(text)) {}

  /// Consumes `error`. One that is no Failure counts as Status::Error.
  static Failure from(llvm::Error error);

  void log(llvm::raw_ostream &os) const override { os << text; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  // NOLINTNEXTLINE(readability-identifier-naming): ErrorInfo requires the name.
  static char ID;

  Status status;
  std::string text;
};

/// A Failure whose message is formatted by llvm::formatv.
template <typename... Args>
llvm::Error fail(Status status, const char *format, Args &&...args) {
  return llvm::make_error<Failure>(
      status, llvm::formatv(format, std::forward<Args>(args)...).str());
}

} // namespace hilt
