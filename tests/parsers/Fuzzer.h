// What the parsers' fuzzers share. A property that does not hold aborts.
#pragma once

#include "compiler/Support/Status.h"

#include "llvm/Support/ErrorHandling.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

namespace hilt::test {

inline void require(bool holds, const llvm::Twine &property) {
  if (!holds)
    llvm::reportFatalInternalError("expected " + property);
}

template <typename T>
T requireValue(llvm::Expected<T> value) {
  if (!value)
    llvm::reportFatalInternalError(value.takeError());
  return std::move(*value);
}

/// Whether there is an error. It must blame the input, and mention `place`.
inline bool isRefusal(llvm::Error error, llvm::StringRef place) {
  if (!error)
    return false;
  const Failure failure = Failure::from(std::move(error));
  require(failure.status == Status::Invalid,
          "the status 'invalid' for: " + failure.text);
  require(llvm::StringRef(failure.text).contains(place),
          "'" + place + "' in: " + failure.text);
  return true;
}

} // namespace hilt::test
