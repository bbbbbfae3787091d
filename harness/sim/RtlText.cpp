#include "harness/sim/RtlText.h"

#include "compiler/Support/Tools.h"
#include "harness/Hash.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hilt {

static Expected<std::string> preprocess(const RtlSources &rtl) {
  std::vector<std::string> command{"verilator", "-E", "--relative-includes"};
  for (const std::string &folder : rtl.includeDirs)
    command.push_back("-I" + folder);
  append_range(command, getDefineFlags(rtl));
  append_range(command, rtl.files);
  // Verilator would look for includes in the working folder first.
  return runTool(command, {Status::Invalid, "preprocess the RTL"},
                 /*isIsolated=*/true);
}

/// The preprocessor marks each file that it enters by
///   `line 1 "PATH" 1
/// This returns those paths. It makes the last digit of every such directive 0,
/// or Verilator would take each source to be included by the one before.
static std::vector<std::string> takeEnteredFiles(std::string &text) {
  SetVector<StringRef> files;
  for (StringRef line : split(text, '\n')) {
    if (!line.starts_with("`line "))
      continue;
    char &level = text[line.end() - 1 - text.data()];
    if (std::exchange(level, '0') == '1')
      files.insert(line.split('"').second.rsplit('"').first);
  }
  return {files.begin(), files.end()};
}

/// Verilator's messages would end a path at its first space.
static void escapeSpaces(std::string &text) {
  std::string escaped;
  for (StringRef line : split(text, '\n')) {
    const auto [start, rest] = line.split('"');
    const auto [path, end] = rest.rsplit('"');
    escaped +=
        line.starts_with("`line ")
            ? (start + "\"" + join(split(path, ' '), "%20") + "\"" + end).str()
            : line.str();
    escaped += '\n';
  }
  text = std::move(escaped);
}

std::vector<std::string> getDefineFlags(const RtlSources &rtl) {
  std::vector<std::string> flags;
  for (const auto &[name, value] : rtl.defines)
    flags.push_back("-D" + name + "=" + value);
  return flags;
}

Expected<RtlText> RtlText::read(const RtlSources &rtl) {
  RtlText result;
  std::vector<std::string> paths = rtl.files;
  std::vector<std::string> contents;
  for (const std::string &path : rtl.files) {
    if (Error error = readRtlFile(path).moveInto(contents.emplace_back()))
      return error;
    result.text += formatv("`line 1 \"{0}\" 0\n{1}\n", path, contents.back());
  }

  if (StringRef(result.text).contains("`include")) {
    if (Error error = preprocess(rtl).moveInto(result.text))
      return error;
    for (const std::string &path : takeEnteredFiles(result.text))
      if (!is_contained(rtl.files, path))
        if (Error error = readRtlFile(paths.emplace_back(path))
                              .moveInto(contents.emplace_back()))
          return error;
  }
  escapeSpaces(result.text);
  result.hash = hashTexts(contents);
  for (auto [path, text] : zip_equal(paths, contents)) {
    std::string name = sys::path::filename(path).str();
    if (result.fileHashes.contains(name))
      name = joinPath(sys::path::filename(sys::path::parent_path(path)), name);
    result.fileHashes[name] = hashText(text);
  }
  return result;
}

} // namespace hilt
