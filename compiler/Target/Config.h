// A target with a value for each of its parameters.
#pragma once

#include "compiler/Target/Target.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

namespace hilt {

struct MeshShape {
  unsigned columns = 1;
  unsigned rows = 1;

  unsigned getNumTiles() const { return columns * rows; }
  bool operator==(const MeshShape &) const = default;
};

/// A KEY=VALUE as the user wrote it.
struct Setting {
  std::string key;
  std::string value;
};

class Config {
public:
  /// Applies `settings` over the defaults. An unknown key or a malformed value
  /// is Status::Invalid; a broken constraint is Status::Infeasible.
  static llvm::Expected<Config> create(std::shared_ptr<const Target> target,
                                       llvm::ArrayRef<Setting> settings = {});

  const Target &getTarget() const;

  /// Whether the target declares the parameter. The getters require that.
  bool has(llvm::StringRef key) const;
  int64_t getInteger(llvm::StringRef key) const;
  MeshShape getMesh() const;

  /// Every parameter under its dotted name.
  llvm::json::Object toJSON() const;
};

} // namespace hilt
