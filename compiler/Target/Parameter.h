// The declaration of one parameter of a target, and the values it can take.
#pragma once

#include "compiler/Target/Expression.h"

#include "llvm/Support/JSON.h"

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace hilt {

struct MeshShape {
  unsigned columns = 1;
  unsigned rows = 1;

  unsigned getNumTiles() const { return columns * rows; }
  bool operator==(const MeshShape &) const = default;
};

enum class ParameterType { Integer, Boolean, Choice, Mesh };

/// The spelling in a target file.
llvm::StringRef toString(ParameterType type);

/// In the order of ParameterType.
using ParameterValue = std::variant<int64_t, bool, std::string, MeshShape>;

/// The spelling after `--set KEY=`.
std::string toString(const ParameterValue &value);
llvm::json::Value toJSON(const ParameterValue &value);

/// How a parameter reaches the RTL.
struct RtlBinding {
  /// The strap that carries the value, if one does.
  std::optional<unsigned> strap;
  /// The Verilog parameter that sizes the hardware, or empty.
  std::string parameter;
  /// With a strap, the least value that a shared model is elaborated with.
  int64_t maximum = 0;
  /// A macro that has the same value as `parameter`, or empty. It reaches a
  /// module at any depth.
  std::string define;

  bool isElaborated() const { return !parameter.empty() || !define.empty(); }
};

struct Parameter {
  /// Text that is no value in range is Status::Invalid.
  llvm::Expected<ParameterValue> parseValue(llvm::StringRef text) const;

  /// For people: "1..32", "8..64, a power of two", "true, false".
  std::string describeValues() const;
  std::string describeDefault() const;

  /// This parameter, under the name of one of its members.
  Parameter getMember(llvm::StringRef key) const {
    Parameter member = *this;
    member.name = key;
    return member;
  }

  /// Whether its name is sw.*.
  bool steersCompiler() const { return name.starts_with("sw."); }

  std::string name;
  std::string help;
  RtlBinding rtl;
  /// Whether it has a member for every identifier: `name.identifier`. A member
  /// that is not set has the value of its family.
  bool isFamily = false;

  ParameterType type = ParameterType::Integer;
  /// The range of an integer, or of either side of a mesh.
  int64_t min = 0;
  int64_t max = 0;
  bool powerOfTwo = false;
  std::vector<std::string> choices;
  /// Only an integer's default can be an expression.
  std::variant<ParameterValue, Expression> defaultValue;
};

} // namespace hilt
