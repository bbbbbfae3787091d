// A verilated tile or mesh, loaded from the cache.
#pragma once

#include "compiler/Target/Config.h"
#include "harness/sim/ModelInterface.h"

#include "llvm/Support/raw_ostream.h"

#include <string>

namespace hilt {

enum class ModelKind {
  /// One tile at the target's maxima, limited by straps and instantiated for
  /// each position of the mesh.
  Strapped,
  /// The flat mesh, elaborated at the configuration's own sizes.
  Exact,
  /// One tile at those sizes, instantiated for each position. It stands in for
  /// a flat mesh that is too large to build.
  ExactTiles,
};

/// What a model can do besides simulating. Each takes a build of its own.
enum class ModelExtra { None, Waves, Profiling };

class Model {
public:
  /// Builds the model unless the cache has it, reporting to `progress` if that
  /// is not null. Any number of processes may ask for one model at once.
  static llvm::Expected<Model> load(const Config &config, ModelKind kind,
                                    llvm::raw_ostream *progress,
                                    ModelExtra extra = ModelExtra::None);

  /// Whether load() would have no need to build.
  static llvm::Expected<bool> isCached(const Config &config, ModelKind kind);

  /// Builds the model anew, optimised by a profile that its twin with
  /// ModelExtra::Profiling wrote, and leaves it in the cache for every later
  /// process.
  static llvm::Error optimize(const Config &config, ModelKind kind,
                              llvm::StringRef profile);

  ModelKind getKind() const { return kind; }
  const std::string &getTop() const { return top; }
  const HiltModel &getTable() const { return *table; }

  /// The hash of the RTL, the flags, the tool versions and the processor.
  const std::string &getKey() const { return key; }
  /// The hash of the RTL's contents alone.
  const std::string &getRtlHash() const { return rtlHash; }
  /// Whether this call to load() ran Verilator.
  bool wasBuilt() const { return built; }

private:
  ModelKind kind = ModelKind::Strapped;
  /// Its library stays loaded until the process ends.
  const HiltModel *table = nullptr;
  std::string top;
  std::string key;
  std::string rtlHash;
  bool built = false;
};

/// Creates it if there is none.
llvm::Expected<std::string> getModelCacheFolder();

/// What Model::getRtlHash() gives for any configuration of the target, without
/// building anything; and for one none of whose parameters is a macro.
llvm::Expected<std::string> hashRtl(const Target &target);
llvm::Expected<std::string> hashRtl(const RtlSources &rtl);
/// The hash of each source, and of all that they include, by its file's name.
llvm::Expected<std::map<std::string, std::string>>
hashRtlFiles(const Target &target);

/// Equal for two configurations of a target that share a model of that kind.
std::string describeElaboration(const Config &config, ModelKind kind);

} // namespace hilt
