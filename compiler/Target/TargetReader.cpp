// Target::load: reads a target file and those that it extends.
#include "compiler/Support/Files.h"
#include "compiler/Support/Suggest.h"
#include "compiler/Support/Toml.h"
#include "compiler/Target/CostReader.h"
#include "compiler/Target/ParameterReader.h"
#include "compiler/Target/RtlReader.h"
#include "compiler/Target/Target.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace hilt {
namespace {

namespace fs = llvm::sys::fs;

/// The built-in target whose parameters the compiler and the harness rely on.
constexpr llvm::StringLiteral BaseTarget = "tile";
constexpr unsigned MaxExtendsDepth = 16;
constexpr size_t MaxParameters = 256;

llvm::Expected<std::string> findBuiltIn(llvm::StringRef name) {
  std::string folder = getDataPath("configs/targets");
  std::vector<std::string> names;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code)) {
    names.push_back(llvm::sys::path::stem(entry->path()).str());
    if (names.back() == name)
      return entry->path();
  }
  if (code)
    return fail(Status::Error, "cannot read the built-in targets in {0}: {1}",
                folder, code.message());
  llvm::sort(names);
  return fail(Status::Invalid, "unknown target '{0}'; {1}", name,
              suggest(name, llvm::to_vector_of<llvm::StringRef>(names)));
}

/// Whether the default of `from` reads `wanted`, directly or not.
bool dependsOn(const Target &target, const Parameter &from,
               const Parameter &wanted,
               llvm::SmallPtrSetImpl<const Parameter *> &visited) {
  const auto *expression = std::get_if<Expression>(&from.defaultValue);
  if (!expression || !visited.insert(&from).second)
    return false;
  return llvm::any_of(expression->getNames(), [&](llvm::StringRef name) {
    const Parameter *source = target.findSource(name);
    return source &&
           (source == &wanted || dependsOn(target, *source, wanted, visited));
  });
}

/// Checks what the declaration at `entry` has to do with the others.
llvm::Error checkRelations(const Target &target, const TomlEntry &entry) {
  const Parameter &parameter = *target.findParameter(entry.name);
  if (std::holds_alternative<Expression>(parameter.defaultValue))
    if (auto checked = target.parseExpression(parameter.describeDefault());
        !checked)
      return failAt(*entry.value, "the default of {0}: {1}", entry.name,
                    llvm::toString(checked.takeError()));
  llvm::SmallPtrSet<const Parameter *, 8> visited;
  if (dependsOn(target, parameter, parameter, visited))
    return failAt(*entry.value, "the default of {0} depends on itself",
                  entry.name);
  const RtlBinding &rtl = parameter.rtl;
  for (const Parameter &other : target.parameters)
    if (&other != &parameter &&
        ((rtl.strap && rtl.strap == other.rtl.strap) ||
         (!rtl.parameter.empty() && rtl.parameter == other.rtl.parameter) ||
         (!rtl.define.empty() && rtl.define == other.rtl.define)))
      return failAt(*entry.value, "{0} is bound to the same RTL input as {1}",
                    entry.name, other.name);
  return llvm::Error::success();
}

llvm::Error declareParameter(const TomlEntry &entry, Target &target) {
  llvm::StringRef name = entry.name;
  if (!(name.consume_front("hw.") || name.consume_front("sw.")) ||
      !llvm::all_of(llvm::split(name, '.'), isIdentifier))
    return failAt(*entry.value,
                  "expected a table [parameters.hw.NAME] or "
                  "[parameters.sw.NAME], found '{0}'",
                  entry.name);
  const toml::table *table = nullptr;
  if (llvm::Error error = readValue(*entry.value, entry.name, table))
    return error;
  for (Parameter &parameter : target.parameters) {
    if (parameter.name != entry.name)
      continue;
    // The file may have had this name before the compiler did.
    bool inherited = !parameter.steersCompiler() ||
                     !declaresOtherType(*table, parameter.type);
    if (!inherited)
      parameter = {.name = entry.name};
    return readParameter(*table, inherited, parameter);
  }
  // Without a help, it was meant to change a parameter that exists.
  if (!table->contains("help")) {
    const auto known =
        llvm::map_to_vector(target.parameters, [](const Parameter &parameter) {
          return llvm::StringRef(parameter.name);
        });
    if (!findNearName(entry.name, known).empty())
      return failAt(*table,
                    "'{0}' is a new parameter, and so needs a 'help'; {1}",
                    entry.name, suggest(entry.name, known));
  }
  if (target.parameters.size() == MaxParameters)
    return failAt(*table, "more than {0} parameters", MaxParameters);
  target.parameters.push_back({.name = entry.name});
  return readParameter(*table, /*inherited=*/false, target.parameters.back());
}

llvm::Error readParameters(const toml::table &table, Target &target) {
  auto entries = flattenKeys(table, [](const toml::table &inner) {
    return !inner.is_homogeneous(toml::node_type::table);
  });
  if (!entries)
    return entries.takeError();
  for (const TomlEntry &entry : *entries)
    if (llvm::Error error = declareParameter(entry, target))
      return error;
  for (const TomlEntry &entry : *entries)
    if (llvm::Error error = checkRelations(target, entry))
      return error;
  return llvm::Error::success();
}

llvm::Error readConstraint(const toml::table &table, Target &target) {
  std::string text;
  std::string message;
  if (llvm::Error error = checkKeys(table, {"condition", "message"}))
    return error;
  if (llvm::Error error = requireKeys(table, {"condition", "message"}))
    return error;
  if (llvm::Error error = readKey(table, "condition", text))
    return error;
  if (llvm::Error error = readKey(table, "message", message))
    return error;
  llvm::Expected<Expression> condition = target.parseExpression(text);
  if (!condition)
    return failAt(table.at("condition"), "{0}",
                  llvm::toString(condition.takeError()));
  target.constraints.push_back({std::move(*condition), std::move(message)});
  return llvm::Error::success();
}

/// Adds the compiler parameters that `target` lacks, and their constraints, so
/// that a file keeps working when the compiler gains one.
void adoptCompilerParameters(const Target &base, Target &target) {
  llvm::StringSet<> adopted;
  for (const Parameter &parameter : base.parameters)
    if (parameter.steersCompiler() && !target.findParameter(parameter.name)) {
      target.parameters.push_back(parameter);
      adopted.insert(parameter.name);
    }
  for (const Constraint &constraint : base.constraints)
    if (llvm::any_of(
            constraint.condition.getNames(),
            [&](llvm::StringRef name) { return adopted.contains(name); }))
      target.constraints.push_back(constraint);
}

/// Applies the sections of one file over what `target` has inherited.
llvm::Error readSections(const toml::table &file, Target &target) {
  const toml::table *rtl = nullptr;
  if (llvm::Error error = readKey(file, "rtl", rtl))
    return error;
  if (rtl)
    if (llvm::Error error = readRtl(*rtl, target.rtl))
      return error;

  const toml::table *parameters = nullptr;
  if (llvm::Error error = readKey(file, "parameters", parameters))
    return error;
  if (parameters)
    if (llvm::Error error = readParameters(*parameters, target))
      return error;
  if (target.base)
    adoptCompilerParameters(*target.base, target);

  std::vector<const toml::table *> constraints;
  if (llvm::Error error = readKey(file, "constraint", constraints))
    return error;
  for (const toml::table *constraint : constraints)
    if (llvm::Error error = readConstraint(*constraint, target))
      return error;

  const toml::table *costs = nullptr;
  if (llvm::Error error = readKey(file, "costs", costs))
    return error;
  return costs ? readCosts(*costs, target) : llvm::Error::success();
}

llvm::Expected<std::string> findParent(const toml::node &node) {
  std::string name;
  if (llvm::Error error = readValue(node, "extends", name))
    return error;
  if (Target::isPath(name))
    return resolvePath(node, name);
  llvm::Expected<std::string> path = findBuiltIn(name);
  if (!path)
    return failAt(node, "{0}", llvm::toString(path.takeError()));
  return path;
}

llvm::Error readTargetFile(llvm::StringRef path, unsigned depth,
                           Target &target) {
  llvm::Expected<toml::table> file = loadToml(path);
  if (!file)
    return file.takeError();
  if (llvm::Error error = checkKeys(
          *file, {"extends", "rtl", "parameters", "constraint", "costs"}))
    return error;
  if (const toml::node *extends = file->get("extends")) {
    if (depth == MaxExtendsDepth)
      return failAt(*extends, "'extends' forms a cycle, or a chain of over {0}",
                    MaxExtendsDepth);
    llvm::Expected<std::string> parent = findParent(*extends);
    if (!parent)
      return parent.takeError();
    if (llvm::Error error = readTargetFile(*parent, depth + 1, target))
      return error;
  } else if (!file->contains("rtl")) {
    return failAt(*file, "missing key 'extends' or 'rtl'");
  }
  return readSections(*file, target);
}

llvm::Error checkBaseParameters(const Target &target, llvm::StringRef path) {
  for (const Parameter &needed : target.base->parameters) {
    const Parameter *found = target.findParameter(needed.name);
    if (!needed.steersCompiler() && (!found || found->type != needed.type))
      return fail(Status::Invalid,
                  "{0}: a target needs the {1} parameter {2}; declare it, or "
                  "extend a built-in target",
                  path, toString(needed.type), needed.name);
  }
  return llvm::Error::success();
}

} // namespace

bool Target::isPath(llvm::StringRef nameOrPath) {
  return nameOrPath.contains('/') || nameOrPath.ends_with(".toml");
}

llvm::Expected<std::shared_ptr<const Target>>
Target::load(llvm::StringRef nameOrPath) {
  std::string path = nameOrPath.str();
  auto target = std::make_shared<Target>();
  if (llvm::Error error = isPath(nameOrPath)
                              ? load(BaseTarget).moveInto(target->base)
                              : findBuiltIn(nameOrPath).moveInto(path))
    return error;
  target->name = llvm::sys::path::stem(path);
  if (llvm::Error error = readTargetFile(path, 0, *target))
    return error;
  if (target->base)
    if (llvm::Error error = checkBaseParameters(*target, path))
      return error;
  return target;
}

} // namespace hilt
