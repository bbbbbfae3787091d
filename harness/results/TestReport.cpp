#include "harness/results/TestReport.h"

#include "harness/results/Color.h"
#include "harness/results/Report.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace hilt {
namespace {

/// XML 1.0 cannot hold most control characters, even escaped.
std::string escapeXml(llvm::StringRef text) {
  std::string valid = toUtf8(text);
  std::string escaped;
  for (llvm::StringRef rest = valid; !rest.empty();) {
    if (rest.consume_front("\uFFFE") || rest.consume_front("\uFFFF")) {
      escaped += "\uFFFD";
      continue;
    }
    auto byte = static_cast<unsigned char>(rest.front());
    if (llvm::StringRef("&<>\"\t\n\r").contains(rest.front()))
      escaped += llvm::formatv("&#{0};", unsigned{byte});
    else if (byte < ' ')
      escaped += "\uFFFD";
    else
      escaped += rest.front();
    rest = rest.drop_front();
  }
  return escaped;
}

double getSeconds(const CaseResult &item) {
  return item.result.seconds.getTotal();
}

std::string withVariant(llvm::StringRef name, const CaseResult &item) {
  return name.str() + (item.variant.empty() ? "" : " [" + item.variant + "]");
}

void printTestCase(const CaseResult &item, llvm::raw_ostream &os) {
  const RunResult &result = item.result;
  os << llvm::formatv(
      R"(    <testcase classname="{0}" name="{1}" time="{2:f3}">)",
      escapeXml(item.path), escapeXml(withVariant(result.workload, item)),
      getSeconds(item));
  const std::string firstLine =
      escapeXml(llvm::StringRef(result.message).split('\n').first);
  if (item.isSkipped)
    os << llvm::formatv(R"(<skipped message="{0}"/>)", firstLine);
  else if (item.hasFailed())
    os << llvm::formatv(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                        isDesignFailure(result.status) ? "failure" : "error",
                        toString(result.status), firstLine,
                        escapeXml(result.message +
                                  (item.command.empty() ? "" : "\n") +
                                  item.command));
  os << "</testcase>\n";
}

std::string replaceAll(llvm::StringRef text, const llvm::Regex &pattern,
                       llvm::StringRef replacement) {
  std::string result;
  for (llvm::SmallVector<llvm::StringRef> found; pattern.match(text, &found);) {
    result += llvm::StringRef(text.begin(), found[0].begin() - text.begin());
    result += replacement;
    text = text.drop_front(found[0].end() - text.begin());
  }
  return result + text.str();
}

size_t countPassed(llvm::ArrayRef<CaseResult> cases) {
  return llvm::count_if(cases, [](const CaseResult &item) {
    return item.result.status == Status::Pass;
  });
}

size_t countFailed(llvm::ArrayRef<CaseResult> cases) {
  return llvm::count_if(cases, std::mem_fn(&CaseResult::hasFailed));
}

size_t countSkipped(llvm::ArrayRef<CaseResult> cases) {
  return cases.size() - countPassed(cases) - countFailed(cases);
}

} // namespace

std::string getSignature(const RunResult &result, llvm::StringRef path) {
  constexpr size_t MaxLength = 300;
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(result.message).split(lines, '\n');
  // A deadlock's first lines are much the same whatever its cause.
  llvm::StringRef gist = lines.front();
  if (result.status == Status::Deadlock)
    for (llvm::StringRef line : lines)
      if (line.contains(": ") && line.starts_with("  "))
        gist = line.split(": ").second.split(", at ").first;

  std::string text = gist.take_front(MaxLength).str();
  if (!path.empty())
    text = replaceAll(
        text,
        llvm::Regex(llvm::Regex::escape(path.rtrim('/')) + "(/[^:]*|:[0-9]+)"),
        "FILE");
  for (auto [pattern, replacement] :
       {std::pair{"^(test_data_set|sample)_[0-9]+: ", ""},
        {", variant [0-9]+", ""},
        {"^(argument|result) [0-9]+", "an output"},
        {": [0-9]+ of [0-9]+ (elements|entries)$", ""},
        {"FIFO '[^']*'", "a FIFO"},
        {"0x[0-9a-f]+|[0-9]+", "N"},
        {":$", ""}})
    text = replaceAll(text, llvm::Regex(pattern), replacement);
  return toString(result.status).str() + ": " + text;
}

void printCaseLine(const CaseResult &item, llvm::raw_ostream &os) {
  const RunResult &result = item.result;
  inColor(os, result.status) << llvm::formatv(
      "{0,-10}", item.isSkipped ? "skipped" : toString(result.status));
  os << " " << withVariant(item.path, item);
  if (item.hasFailed()) {
    os << "\n";
    for (llvm::StringRef line : llvm::split(result.message, '\n'))
      os << "  " << line << "\n";
  } else {
    os << " "
       << (item.isSkipped ? "(" + result.message + ")" : describePass(result))
       << "\n";
  }
  printGrids(result, os);
}

void printTotals(llvm::ArrayRef<CaseResult> cases, llvm::raw_ostream &os) {
  llvm::MapVector<std::string, std::vector<const CaseResult *>,
                  std::map<std::string, unsigned>>
      groups;
  for (const CaseResult &item : cases)
    if (item.hasFailed())
      groups[getSignature(item.result, item.path)].push_back(&item);
  for (const auto &[signature, members] : groups) {
    os << "\n" << members.size() << " x " << signature << "\n";
    for (const CaseResult *member : members)
      os << "  " << member->command << "\n";
  }
  os << (groups.empty() ? "" : "\n") << countPassed(cases) << " passed, "
     << countFailed(cases) << " failed";
  if (const size_t skipped = countSkipped(cases))
    os << ", " << skipped << " skipped";
  os << "\n";
}

Status getOverallStatus(llvm::ArrayRef<CaseResult> cases) {
  if (!cases.empty() && countSkipped(cases) == cases.size())
    return Status::Infeasible;
  Status worst = Status::Pass;
  for (const CaseResult &item : cases)
    if (item.hasFailed() && toExitCode(item.result.status) > toExitCode(worst))
      worst = item.result.status;
  return worst;
}

llvm::json::Value toJSON(llvm::ArrayRef<CaseResult> cases) {
  llvm::json::Array runs;
  for (const CaseResult &item : cases) {
    runs.push_back(toJSON(item.result));
    llvm::json::Object &run = *runs.back().getAsObject();
    run["path"] = toUtf8(item.path);
    run["variant"] = toUtf8(item.variant);
    run["command"] = toUtf8(item.command);
    run["skipped"] = item.isSkipped;
    if (item.hasFailed())
      run["signature"] = toUtf8(getSignature(item.result, item.path));
  }
  return llvm::json::Object{{"status", toString(getOverallStatus(cases))},
                            {"passed", countPassed(cases)},
                            {"failed", countFailed(cases)},
                            {"skipped", countSkipped(cases)},
                            {"cases", std::move(runs)}};
}

void printJUnit(llvm::ArrayRef<CaseResult> cases, llvm::raw_ostream &os) {
  size_t failures = llvm::count_if(cases, [](const CaseResult &item) {
    return isDesignFailure(item.result.status);
  });
  std::string totals = llvm::formatv(
      R"(name="hilt" tests="{0}" failures="{1}" errors="{2}" skipped="{3}" time="{4:f3}")",
      cases.size(), failures, countFailed(cases) - failures,
      countSkipped(cases),
      llvm::sum_of(llvm::map_range(cases, getSeconds), 0.0));
  os << R"(<?xml version="1.0" encoding="UTF-8"?>)" << "\n<testsuites "
     << totals << ">\n  <testsuite " << totals << ">\n";
  for (const CaseResult &item : cases)
    printTestCase(item, os);
  os << "  </testsuite>\n</testsuites>\n";
}

} // namespace hilt
