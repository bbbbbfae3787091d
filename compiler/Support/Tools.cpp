#include "compiler/Support/Tools.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace hilt {

/// A tool that rejects its input names a line of it, or a name that it lacks.
/// With a full disk it may do so too, for a file that it could write only half.
static bool blamesInput(StringRef messages) {
  return Regex(":[0-9]+:|not found|Cannot find").match(messages) &&
         !Regex("No space left|Disk quota|File too large|Input/output error|"
                "Cannot (write|allocate)|bad_alloc|threw signal")
              .match(messages);
}

Expected<ProcessEnd> runProcess(StringRef program,
                                ArrayRef<std::string> command,
                                const ProcessOptions &options) {
  constexpr uint64_t MaxOutputBytes = uint64_t{1} << 30;
  Expected<TemporaryFolder> folder = TemporaryFolder::create("hilt-tool");
  if (!folder)
    return folder.takeError();

  const std::string output = folder->getPath("output");
  const std::string messages = folder->getPath("messages");
  SmallVector<StringRef> words(command);
  words.front() = program;
  if (options.isIsolated)
    words.insert(words.begin(), {"/usr/bin/env", "--chdir", folder->getPath()});
  std::string reason;
  const int code =
      sys::ExecuteAndWait(words.front(), words, options.environment,
                          {StringRef(), StringRef(output), StringRef(messages)},
                          options.maxSeconds, /*MemoryLimit=*/0, &reason);
  if (code < 0)
    return fail(Status::Error, "{0} did not finish: {1}", command.front(),
                reason);
  auto text = readFile(code == 0 ? output : messages, MaxOutputBytes);
  if (!text)
    return fail(Status::Error, "{0}", toString(text.takeError()));
  return ProcessEnd{code, (*text)->getBuffer().str()};
}

Expected<std::string> runTool(ArrayRef<std::string> command,
                              ToolFailure onFailure, bool isIsolated) {
  constexpr size_t MaxLogLines = 40;
  ErrorOr<std::string> program = sys::findProgramByName(command.front());
  if (!program)
    return fail(Status::Error, "'{0}' is needed to {1}, but is not on the PATH",
                command.front(), onFailure.task);
  if (!sys::fs::can_execute(*program))
    return fail(Status::Error, "{0} is needed to {1}, but is not installed",
                *program, onFailure.task);
  Expected<ProcessEnd> end =
      runProcess(*program, command, {.isIsolated = isIsolated});
  if (!end)
    return end.takeError();
  if (end->exitCode == 0)
    return std::move(end->text);

  // The first error matters more than the warnings before it.
  SmallVector<StringRef> lines;
  StringRef(end->text).rtrim().split(lines, '\n');
  ArrayRef<StringRef> shown = ArrayRef(lines).drop_until([](StringRef line) {
    return line.starts_with("%Error") || line.contains("error: ");
  });
  if (shown.empty())
    shown = lines;
  return fail(blamesInput(end->text) ? onFailure.status : Status::Error,
              "{0} could not {1}:\n{2}", command.front(), onFailure.task,
              join(shown.take_front(MaxLogLines), "\n"));
}

Expected<TemporaryFolder> TemporaryFolder::create(StringRef prefix) {
  SmallString<128> path;
  if (std::error_code error = sys::fs::createUniqueDirectory(prefix, path))
    return fail(Status::Error, "cannot create a temporary folder: {0}",
                error.message());
  return TemporaryFolder(path);
}

TemporaryFolder::~TemporaryFolder() {
  if (!path.empty())
    // NOLINTNEXTLINE(bugprone-unused-return-value): leftovers do no harm.
    sys::fs::remove_directories(path);
}

Error TemporaryFolder::write(StringRef name, StringRef contents) const {
  if (Error error =
          writeFile(getPath(name), [&](raw_ostream &os) { os << contents; }))
    return fail(Status::Error, "{0}", toString(std::move(error)));
  return Error::success();
}

} // namespace hilt
