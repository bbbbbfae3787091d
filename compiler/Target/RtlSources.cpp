#include "compiler/Target/RtlSources.h"

#include "compiler/Support/Files.h"
#include "compiler/Support/Status.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace hilt {
namespace {

constexpr uint64_t MaxSourceBytes = uint64_t{64} << 20;
constexpr unsigned MaxListDepth = 8;
constexpr size_t MaxFiles = 10'000;

bool isWordCharacter(char c) { return isAlnum(c) || c == '_' || c == '$'; }

/// Takes the next word that is in no comment and no string. Empty at the end.
StringRef takeWord(StringRef &text) {
  while (!text.empty() && !isWordCharacter(text.front())) {
    if (text.consume_front("//")) {
      text = text.split('\n').second;
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else if (text.consume_front("\"")) {
      while (!text.empty() && !text.consume_front("\"") &&
             !text.consume_front("\n"))
        text = text.substr(text.front() == '\\' ? 2 : 1);
    } else {
      text = text.drop_front();
    }
  }
  const StringRef word = text.take_while(isWordCharacter);
  text = text.drop_front(word.size());
  return word;
}

void addDefine(StringRef assignment, RtlSources &rtl) {
  auto [name, value] = assignment.split('=');
  rtl.defines[name.str()] = value;
}

} // namespace

Expected<std::string> readRtlFile(StringRef path) {
  auto buffer = readFile(path, MaxSourceBytes);
  if (!buffer)
    return buffer.takeError();
  StringRef text = (*buffer)->getBuffer();
  if (hasUTF16ByteOrderMark(ArrayRef(text.data(), text.size())))
    return fail(Status::Invalid, "{0}: the file is UTF-16; save it as UTF-8",
                path);
  text.consume_front("\xEF\xBB\xBF");
  return text.str();
}

Expected<Declarations> Declarations::read(StringRef path) {
  Expected<std::string> contents = readRtlFile(path);
  if (!contents)
    return contents.takeError();
  Declarations found;
  StringRef text = *contents;
  for (StringRef word; !(word = takeWord(text)).empty();) {
    if (word != "module" && word != "interface" && word != "package") {
      if (!is_contained(found.names, word))
        found.mentions.insert(word);
      continue;
    }
    (word == "package" ? found.hasPackage : found.hasModule) = true;
    StringRef name = takeWord(text);
    if (name == "automatic" || name == "static")
      name = takeWord(text);
    found.names.push_back(name.str());
    // A port may be of the type `interface`.
    const std::string end = ("end" + word).str();
    while (!(name = takeWord(text)).empty() && name != end)
      found.mentions.insert(name);
  }
  return found;
}

Expected<Declarations> RtlSources::readDeclarations() const {
  Declarations all;
  for (const std::string &file : files) {
    Expected<Declarations> own = Declarations::read(file);
    if (!own)
      return own.takeError();
    append_range(all.names, own->names);
    all.mentions.insert_range(own->mentions.keys());
  }
  return all;
}

Error RtlSources::addFileList(StringRef path, unsigned depth) {
  Expected<std::string> list = readRtlFile(path);
  if (!list)
    return list.takeError();
  auto resolve = [&](StringRef name) {
    SmallString<128> file(name.trim().trim('"'));
    sys::path::make_absolute(sys::path::parent_path(path), file);
    return std::string(file);
  };

  unsigned number = 0;
  for (StringRef whole : split(*list, '\n')) {
    ++number;
    StringRef line = whole.split("//").first.trim();
    auto refuse = [&](StringRef cause) {
      return fail(Status::Invalid, "{0}:{1}: {2}", path, number, cause);
    };
    if (line.empty() || line.starts_with("#"))
      continue;
    if (line.consume_front("+incdir+")) {
      for (StringRef folder : split(line.rtrim('+'), '+'))
        includeDirs.push_back(resolve(folder));
    } else if (line.consume_front("-I")) {
      includeDirs.push_back(resolve(line));
    } else if (line.consume_front("+define+")) {
      for (StringRef assignment : split(line.rtrim('+'), '+'))
        addDefine(assignment, *this);
    } else if (line.consume_front("-D")) {
      addDefine(line.trim(), *this);
    } else if (line.consume_front_insensitive("-f ")) {
      if (depth == MaxListDepth)
        return refuse("the lists form a cycle, or are nested too deeply");
      if (Error error = addFileList(resolve(line), depth + 1))
        return error;
    } else if (line.starts_with("-") || line.starts_with("+")) {
      return refuse("expected a source, +incdir+, +define+, -I, -D or -f");
    } else if (files.size() == MaxFiles) {
      return refuse(formatv("more than {0} sources", MaxFiles).str());
    } else {
      files.push_back(resolve(line));
    }
  }
  return Error::success();
}

Error RtlSources::addReplacing(ArrayRef<std::string> added) {
  std::vector<Declarations> own(added.size());
  StringMap<size_t> replacements;
  for (auto [number, file] : enumerate(added)) {
    if (Error error = Declarations::read(file).moveInto(own[number]))
      return error;
    for (const std::string &name : own[number].names)
      if (size_t first = replacements.try_emplace(name, number).first->second;
          first != number)
        return fail(Status::Invalid, "both {0} and {1} declare '{2}'",
                    added[first], file, name);
  }

  std::vector<Declarations> inherited(files.size());
  std::vector<bool> replacesAny(added.size());
  for (auto [file, old] : zip_equal(files, inherited)) {
    if (Error error = Declarations::read(file).moveInto(old))
      return error;
    for (const std::string &name : old.names)
      if (auto found = replacements.find(name); found != replacements.end())
        replacesAny[found->second] = true;
  }

  std::vector<std::string> merged;
  std::vector<bool> isPlaced(added.size());
  auto place = [&](size_t number) {
    if (!isPlaced[number])
      merged.push_back(added[number]);
    isPlaced[number] = true;
  };
  auto isReplaced = [&](StringRef name) { return replacements.contains(name); };
  for (auto [file, old] : zip_equal(files, inherited)) {
    auto replaced = find_if(old.names, isReplaced);
    if (replaced == old.names.end()) {
      merged.push_back(file);
      continue;
    }
    const size_t number = replacements[*replaced];
    if (auto kept = find_if_not(old.names, isReplaced); kept != old.names.end())
      return fail(Status::Invalid,
                  "{0} replaces '{1}' and with it all of {2}, so '{3}' needs "
                  "a replacement too",
                  added[number], *replaced, file, *kept);
    // A package must precede its users. It brings along the new packages and
    // macros that are listed before it, which it may need.
    if (!old.hasPackage)
      continue;
    for (size_t earlier = 0; earlier < number; ++earlier)
      if (!own[earlier].hasModule && !replacesAny[earlier])
        place(earlier);
    place(number);
  }
  for (size_t number = 0; number < added.size(); ++number)
    place(number);
  files = std::move(merged);
  return Error::success();
}

} // namespace hilt
