#include "harness/sim/Model.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"
#include "harness/sim/Recipe.h"

#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <chrono>
#include <dlfcn.h>

using namespace llvm;

namespace hilt {
namespace {

/// A model, and its place in the cache.
struct CacheEntry {
  static Expected<CacheEntry> find(const Config &config, ModelKind kind,
                                   ModelExtra extra = ModelExtra::None) {
    auto recipe = Recipe::create(config, kind, extra);
    if (!recipe)
      return recipe.takeError();
    auto folder = getModelCacheFolder();
    if (!folder)
      return folder.takeError();
    return CacheEntry{std::move(*recipe), std::move(*folder)};
  }

  std::string getPath(const char *extension = ".so") const {
    return joinPath(folder, recipe.getKey() + extension);
  }

  Recipe recipe;
  std::string folder;
};

/// Null if the file is missing or damaged. Every model has its own copy of
/// Verilator's runtime, so its symbols must stay out of the global scope, which
/// llvm::sys::DynamicLibrary does not offer.
const HiltModel *openLibrary(const std::string &path) {
  // dlopen() would map a truncated file, and die on touching what it lacks.
  if (errorToBool(object::ObjectFile::createObjectFile(path).takeError()))
    return nullptr;
  void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return nullptr;
  return static_cast<const HiltModel *>(dlsym(library, "HiltModelTable"));
}

std::string describe(const Config &config, ModelKind kind) {
  if (kind == ModelKind::Strapped)
    return formatv("the {0} tile", config.getTarget().name);
  if (kind == ModelKind::ExactTiles)
    return formatv("the {0} tile at its true sizes", config.getTarget().name);
  return formatv("the flat {0} {1} mesh", toString(config.getMesh()),
                 config.getTarget().name);
}

} // namespace

Expected<std::string> getModelCacheFolder() {
  SmallString<128> folder;
  if (!sys::path::cache_directory(folder))
    return fail(Status::Error,
                "there is no folder to cache models in: set XDG_CACHE_HOME");
  sys::path::append(folder, "hilt", "models");
  if (std::error_code error = sys::fs::create_directories(folder))
    return fail(Status::Error, "cannot create the model cache {0}: {1}", folder,
                error.message());
  return folder.str().str();
}

Expected<Model> Model::load(const Config &config, ModelKind kind,
                            raw_ostream *progress, ModelExtra extra) {
  auto entry = CacheEntry::find(config, kind, extra);
  if (!entry)
    return entry.takeError();

  Model model;
  model.kind = kind;
  const RtlSources &rtl = config.getTarget().rtl;
  model.top = kind == ModelKind::Exact ? rtl.meshTop : rtl.tileTop;
  model.key = entry->recipe.getKey();
  model.rtlHash = entry->recipe.getRtlHash();
  std::string path = entry->getPath();
  model.table = openLibrary(path);
  if (model.table)
    return model;

  // The system releases the lock if its holder dies, so none is ever stale.
  std::error_code error;
  raw_fd_ostream lockFile(entry->getPath(".lock"), error, sys::fs::OF_Append);
  if (error)
    return fail(Status::Error, "cannot write to the model cache {0}: {1}",
                entry->folder, error.message());
  auto lock = lockFile.lock();
  if (!lock)
    return lock.takeError();
  model.table = openLibrary(path);
  if (model.table)
    return model;

  raw_ostream &os = progress ? *progress : nulls();
  os << "Verilating " << describe(config, kind)
     << (extra == ModelExtra::Waves       ? " for waves"
         : extra == ModelExtra::Profiling ? " for profiling"
                                          : "")
     << " (once; it is cached)...\n";
  os.flush();
  auto start = std::chrono::steady_clock::now();
  if (Error error = entry->recipe.build(path))
    return error;
  std::chrono::duration<double> elapsed =
      std::chrono::steady_clock::now() - start;
  os << formatv("Built {0} in {1:f0} s.\n", describe(config, kind),
                elapsed.count());

  model.built = true;
  model.table = openLibrary(path);
  if (model.table)
    return model;
  const char *cause = dlerror();
  return fail(Status::Error, "cannot load the model: {0}",
              cause ? cause : path + " is damaged");
}

Expected<bool> Model::isCached(const Config &config, ModelKind kind) {
  auto entry = CacheEntry::find(config, kind);
  if (!entry)
    return entry.takeError();
  return sys::fs::exists(entry->getPath());
}

Error Model::optimize(const Config &config, ModelKind kind, StringRef profile) {
  auto entry = CacheEntry::find(config, kind);
  if (!entry)
    return entry.takeError();
  return entry->recipe.build(entry->getPath(), profile);
}

} // namespace hilt
