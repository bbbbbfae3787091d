#include "harness/TargetScaffold.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Suggest.h"
#include "compiler/Support/Toml.h"
#include "compiler/Target/Target.h"
#include "harness/cases/Case.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <sstream>

using namespace llvm;

namespace hilt {
namespace {

constexpr StringLiteral Hints = R"(# include_dirs = ["include"]
# defines = { MY_OPTION = 1 }

# A parameter of your own. The RTL reads it as `MY_DEPTH, and sweeps can vary it.
# [parameters.hw.my_depth]
# help = "Entries of my buffer"
# range = [1, 16]
# default = 4
# define = "MY_DEPTH"
)";

Expected<std::vector<std::string>> findSources(const RtlSources &rtl,
                                               ArrayRef<std::string> modules) {
  if (modules.empty())
    return rtl.files;
  std::vector<std::string> sources, known;
  for (const std::string &file : rtl.files) {
    Expected<Declarations> declared = Declarations::read(file);
    if (!declared)
      return declared.takeError();
    append_range(known, declared->names);
    if (any_of(modules,
               [&](auto &name) { return is_contained(declared->names, name); }))
      sources.push_back(file);
  }
  for (const std::string &name : modules)
    if (!is_contained(known, name))
      return fail(Status::Invalid,
                  "the RTL has no module or package '{0}'; {1}", name,
                  suggest(name, to_vector_of<StringRef>(known)));
  return sources;
}

Error writeText(StringRef path, StringRef text) {
  if (std::error_code code =
          sys::fs::create_directories(sys::path::parent_path(path)))
    return fail(Status::Invalid, "cannot create {0}: {1}",
                sys::path::parent_path(path), code.message());
  return writeFile(path, [&](raw_ostream &os) { os << text; });
}

/// Each keeps its name and that of its folder. Returns those, below `folder`.
Expected<std::vector<std::string>> copySources(ArrayRef<std::string> sources,
                                               StringRef folder) {
  std::vector<std::string> names;
  StringSet<> taken;
  for (const std::string &source : sources) {
    std::string name =
        joinPath(sys::path::filename(sys::path::parent_path(source)),
                 sys::path::filename(source));
    while (!taken.insert(name).second)
      name.insert(0, "more/");
    Expected<std::string> text = readRtlFile(source);
    if (!text)
      return text.takeError();
    if (Error error = writeText(joinPath(folder, name), *text))
      return error;
    names.push_back(std::move(name));
  }
  return names;
}

std::string toToml(StringRef text) {
  return (std::ostringstream() << toml::value(text.str())).str();
}

/// Headers stay where they are. The built-in RTL has none.
std::vector<std::string> listIncludeDirs(const Target &target,
                                         ArrayRef<std::string> sources) {
  if (!target.base)
    return {};
  std::vector<std::string> includes = target.rtl.includeDirs;
  for (const std::string &source : sources)
    if (!is_contained(includes, sys::path::parent_path(source)))
      includes.push_back(sys::path::parent_path(source).str());
  return includes;
}

/// The text of a files.f.
std::string spellFileList(ArrayRef<std::string> names,
                          ArrayRef<std::string> includes) {
  std::string list = "// The sources, packages first.\n";
  for (const std::string &include : includes)
    list += "-I" + include + "\n";
  // A line that begins with a sign would be an option or a comment.
  for (const std::string &name : names)
    list += (isAlnum(name.front()) ? "" : "./") + name + "\n";
  return list;
}

/// The keys of [rtl] for a target that replaces only some files.
std::string spellReplacements(ArrayRef<std::string> names,
                              ArrayRef<std::string> includes) {
  std::string text =
      "# Each replaces the inherited file that declares the same module or "
      "package.\nsources = [\n";
  for (const std::string &name : names)
    text += "  " + toToml("rtl/" + name) + ",\n";
  text += "]\n";
  if (!includes.empty())
    text +=
        "include_dirs = [" + join(map_range(includes, toToml), ", ") + "]\n";
  return text;
}

} // namespace

Expected<std::string> createTarget(StringRef folder, StringRef parent,
                                   ArrayRef<std::string> modules) {
  if (folder.empty())
    return fail(Status::Invalid, "the name of the folder is empty");
  auto target = Target::load(parent);
  if (!target)
    return target.takeError();
  auto sources = findSources((*target)->rtl, modules);
  if (!sources)
    return sources.takeError();
  std::error_code code;
  if (sys::fs::exists(folder) && (sys::fs::directory_iterator(folder, code) !=
                                      sys::fs::directory_iterator() ||
                                  code))
    return fail(Status::Invalid, "{0}: exists, and is no empty folder", folder);

  auto names = copySources(*sources, joinPath(folder, "rtl"));
  if (!names)
    return names.takeError();
  SmallString<128> extended(parent);
  if (Target::isPath(parent))
    code = sys::fs::real_path(parent, extended);
  std::string text = formatv("extends = {0}\n\n[rtl]\n", toToml(extended));
  const std::vector<std::string> includes = listIncludeDirs(**target, *sources);
  text +=
      modules.empty() ? "dir = \"rtl\"\n" : spellReplacements(*names, includes);
  if (modules.empty())
    if (Error error = writeText(joinPath(folder, "rtl/files.f"),
                                spellFileList(*names, includes)))
      return error;

  std::string path = joinPath(folder, getCaseName(folder) + ".toml");
  if (Error error = writeText(path, text + Hints.str()))
    return error;
  return path;
}

} // namespace hilt
