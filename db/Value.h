// What one cell of a database can hold.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

namespace hilt::db {

struct Blob {
  std::string bytes;
};

using Null = std::monostate;
using Value = std::variant<Null, int64_t, double, std::string, Blob>;

template <typename T>
Value orNull(const std::optional<T> &value) {
  return value ? Value(*value) : Value();
}

} // namespace hilt::db
