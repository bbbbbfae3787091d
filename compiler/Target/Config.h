// A target with a value for each of its parameters.
#pragma once

#include "compiler/Target/Target.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

namespace hilt {

/// A KEY=VALUE as the user wrote it.
struct Setting {
  static llvm::Expected<Setting> parse(llvm::StringRef text);

  std::string key;
  std::string value;
  /// The place in a file that it comes from, for errors, or empty.
  // NOLINTNEXTLINE(readability-redundant-member-init): {key, value} suffices.
  std::string origin = {};
};

class Config {
public:
  /// Applies `settings` over the defaults; the last for a key wins. An unknown
  /// key or a value that the parameter cannot take is Status::Invalid; a broken
  /// constraint is Status::Infeasible.
  static llvm::Expected<Config> create(std::shared_ptr<const Target> target,
                                       llvm::ArrayRef<Setting> settings = {});

  /// The two halves of create(), for those who filter or record points that
  /// may be infeasible.
  static llvm::Expected<Config>
  createUnchecked(std::shared_ptr<const Target> target,
                  llvm::ArrayRef<Setting> settings);
  llvm::Error checkFeasible() const;

  /// A target file may give the name of a compiler parameter another type, more
  /// choices or lower values, for ends of its own. In this copy each value that
  /// the compiler does not know is the built-in default, and `remarks`, unless
  /// null, gains a line on it.
  llvm::Expected<Config>
  forCompiler(std::vector<std::string> *remarks = nullptr) const;

  const Target &getTarget() const { return *target; }

  /// Whether the target declares the parameter. The getters require that, and
  /// the right type; getInteger() also takes a boolean.
  bool has(llvm::StringRef key) const;
  const ParameterValue &getValue(llvm::StringRef key) const;
  int64_t getInteger(llvm::StringRef key) const;
  bool getBoolean(llvm::StringRef key) const;
  llvm::StringRef getChoice(llvm::StringRef key) const;
  MeshShape getMesh() const;
  /// Those members of a family that are set, by the last part of their names.
  std::map<std::string, int64_t> getMembers(llvm::StringRef family) const;

  /// `expression` must come from the target's parseExpression().
  llvm::Expected<int64_t> evaluate(const Expression &expression) const;
  /// The value of a name for which the target has a findSource().
  Expression::Value lookup(llvm::StringRef name) const;

  /// Every parameter under its dotted name.
  llvm::json::Object toJSON() const;

private:
  explicit Config(std::shared_ptr<const Target> target)
      : target(std::move(target)) {}

  llvm::Error applyDefault(const Parameter &parameter);

  std::shared_ptr<const Target> target;
  std::map<std::string, ParameterValue, std::less<>> values;
};

} // namespace hilt
