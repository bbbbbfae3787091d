#include "harness/CheckProgram.h"

#include "compiler/CodeGen/DeviceSource.h"
#include "compiler/CodeGen/Executable.h"
#include "compiler/CodeGen/Linker.h"
#include "compiler/Target/RegisterMap.h"
#include "compiler/runtime/CheckProtocol.h"
#include "compiler/runtime/HaltCode.h"
#include "harness/Hash.h"
#include "harness/Testbed.h"
#include "harness/cases/Case.h"
#include "harness/sim/Diagnosis.h"

#include "llvm/ADT/Sequence.h"

#include <cstring>

using namespace llvm;

namespace hilt {
namespace {

constexpr uint64_t DefaultMaxCycles = 3'000'000;
constexpr uint32_t MaxVariants = 10'000;

/// Whether `text` holds the pieces of `pattern` between its stars, in order.
bool matches(StringRef text, StringRef pattern) {
  return all_of(split(pattern, '*'), [&](StringRef piece) {
    const size_t start = text.find(piece);
    text = text.substr(start).substr(piece.size());
    return start != StringRef::npos;
  });
}

std::string fillIn(std::string pattern, uint32_t value) {
  for (auto [mark, format] : {std::pair{"{x}", "{0:x8}"}, {"{d}", "{0}"}})
    if (const size_t at = pattern.find(mark); at != std::string::npos)
      pattern.replace(at, std::strlen(mark), formatv(format, value));
  return pattern;
}

Error checkBounds(StringRef name, uint64_t count, check::Bounds bounds) {
  if (bounds.most == 0 || (bounds.least <= count && count < bounds.most))
    return Error::success();
  if (bounds.least + 1 == bounds.most)
    return fail(Status::Mismatch, "{0}: got {1}, want {2}", name, count,
                bounds.least);
  return fail(Status::Mismatch, "{0}: got {1}, want {2} to {3}", name, count,
              bounds.least, bounds.most - 1);
}

/// The checks on one configuration.
class Session {
public:
  Session(Program program, StringRef source, const Config &config,
          const Config &told, const RunOptions &options, RunResult &result)
      : program(std::move(program)), source(source), config(config), told(told),
        options(options), result(result), testbed(config, options) {}

  Error runAll();

private:
  /// What the scratchpad starts with, from `address` on.
  MutableArrayRef<uint8_t> getData(uint32_t address) {
    Segment &data = program.tileSegments.back();
    return MutableArrayRef(data.bytes)
        .drop_front(
            std::min<size_t>(address - data.address, data.bytes.size()));
  }
  std::string getString(uint32_t address) {
    return toStringRef(getData(address)).split('\0').first.str();
  }

  Error runOne(check::Briefing briefing);
  Error judge(const check::Report &report, SimulationResult &simulation);
  std::optional<std::string> findWrongStrap(Mesh &mesh) const;

  Program program;
  StringRef source;
  const Config &config;
  const Config &told;
  const RunOptions &options;
  RunResult &result;
  Testbed testbed;
  uint32_t briefingAddress = 0;
};

Error Session::runAll() {
  const uint32_t begin = *findSymbol(program, "hilt_checks_begin");
  const uint32_t end = *findSymbol(program, "hilt_checks_end");
  if (begin == end)
    return fail(Status::Invalid, "{0}: there is no HILT_CHECK in it", source);
  briefingAddress = *findSymbol(program, "hilt_briefing");

  check::Briefing briefing{.injectsStalls = options.stallSeed.has_value()};
  copy(getStraps(told, program.globalMemoryBytes), briefing.straps);
  result.dataSets = 0;
  for (uint32_t address = begin; address < end;
       address += sizeof(check::Entry)) {
    check::Entry entry{};
    std::memcpy(&entry, getData(address).data(), sizeof entry);
    const std::string name = getString(entry.name);
    if (entry.variants > MaxVariants)
      return fail(Status::Invalid, "{0}: check '{1}' has over {2} variants",
                  source, name, MaxVariants);
    for (const uint32_t variant : seq(entry.variants)) {
      briefing.variant = variant;
      ++result.dataSets;
      if (Error error = runOne(briefing)) {
        const Failure failure = Failure::from(std::move(error));
        if (!isDesignFailure(failure.status))
          return make_error<Failure>(failure);
        return fail(failure.status, "check '{0}'{1}: {2}", name,
                    entry.variants > 1 ? ", variant " + utostr(variant) : "",
                    failure.text);
      }
    }
    ++briefing.entry;
  }
  return Error::success();
}

std::optional<std::string> Session::findWrongStrap(Mesh &mesh) const {
  const unsigned tile = mesh.getShape().getNumTiles() - 1;
  for (const Parameter &parameter : config.getTarget().parameters) {
    if (!parameter.rtl.strap)
      continue;
    const uint64_t got =
        mesh.probe(status::ProbeStraps + *parameter.rtl.strap, tile);
    if (std::cmp_not_equal(got, config.getInteger(parameter.name)))
      return formatv("{0} reads back from {1} as {2}, not {3}", parameter.name,
                     mesh.nameTile(tile), got,
                     config.getInteger(parameter.name));
  }
  return std::nullopt;
}

Error Session::runOne(check::Briefing briefing) {
  std::memcpy(getData(briefingAddress).data(), &briefing, sizeof briefing);
  const Binding &mailbox = program.arguments.front();
  auto memory = program.createGlobalMemory(
      Tensor{mailbox.type, std::vector<uint8_t>(sizeof(check::Report))});
  if (!memory)
    return memory.takeError();

  SimulationOptions setup = testbed.getSimulationOptions(program, std::nullopt);
  setup.maxCycles = options.maxCycles.value_or(DefaultMaxCycles);
  setup.names.locate = [&](uint32_t pc) {
    return locateInstruction(program, pc);
  };
  uint64_t reportBytes = 0, reportStores = 0;
  setup.checkWrite = [&, isStray = setup.checkWrite](const GlobalWrite &write) {
    if (write.address - mailbox.address < sizeof(check::Report)) {
      reportBytes += write.bytes;
      ++reportStores;
    }
    return isStray(write);
  };
  std::optional<std::string> wrongStrap;
  setup.inspect = [&](Mesh &mesh) { wrongStrap = findWrongStrap(mesh); };

  Expected<SimulationResult> simulation =
      testbed.execute(program, *memory, setup, result);
  if (!simulation)
    return simulation.takeError();
  if (wrongStrap)
    return fail(Status::Mismatch, "{0}", *wrongStrap);

  // A store to the report and its answer each pass one router.
  simulation->counters[nameCounter(status::GlobalBytes)] -= reportBytes;
  simulation->counters[nameCounter(status::RouterFlits)] -= 2 * reportStores;
  check::Report report{};
  std::memcpy(&report, &(*memory)[mailbox.address - regmap::GlobalBase],
              sizeof report);
  return judge(report, *simulation);
}

Error Session::judge(const check::Report &report,
                     SimulationResult &simulation) {
  if (simulation.haltCode == runtime::HaltFailedCheck)
    return fail(Status::Mismatch, "{0}:{1}: got {2:x}, want {3:x}\n{4}", source,
                report.failedLine, report.got, report.want, simulation.message);
  if (report.endingStatus != 0) {
    const std::string status = getString(report.endingStatus);
    const std::string pattern =
        fillIn(getString(report.endingPattern), report.endingValue);
    if (status != toString(simulation.status) ||
        !matches(simulation.message, pattern))
      return fail(Status::Mismatch, "want a {0} with \"{1}\", got a {2}\n{3}",
                  status, pattern, toString(simulation.status),
                  simulation.message);
  } else if (simulation.status != Status::Pass) {
    return fail(simulation.status, "{0}", simulation.message);
  } else if (report.finished != check::Report::Finished) {
    return fail(Status::Mismatch, "the tiles halted before its end");
  }

  for (const unsigned counter : seq(status::NumCounters)) {
    if (options.stallSeed && ((status::CycleCounters >> counter) & 1))
      continue;
    const std::string name = nameCounter(counter);
    if (Error error = checkBounds(name, simulation.counters[name],
                                  report.counters[counter]))
      return error;
  }
  return options.stallSeed
             ? Error::success()
             : checkBounds("cycles", simulation.cycles, report.cycles);
}

} // namespace

Expected<CheckProgram> CheckProgram::load(StringRef path) {
  CheckProgram checks;
  checks.name = getCaseName(path);
  checks.source = *findChecks(path);
  if (Error error = compileDeviceSource(checks.source).moveInto(checks.object))
    return error;
  return checks;
}

RunResult CheckProgram::run(const Config &config, const Config &told,
                            const RunOptions &options) const {
  RunResult result{.workload = name,
                   .target = config.getTarget().name,
                   .params = config.toJSON(),
                   .provenance = {.kernelHash = hashText(object.bytes),
                                  .stallSeed = options.stallSeed,
                                  .exact = options.exact}};
  Program program{.arguments = {{{ElementType::I8, {sizeof(check::Report)}}}}};
  auto linkAndRun = [&]() -> Error {
    Expected<Config> known = told.forCompiler();
    if (!known)
      return known.takeError();
    if (Error error = link(object, MemorySizes::get(*known), program))
      return error;
    return Session(std::move(program), source, config, told, options, result)
        .runAll();
  };
  if (Error error = linkAndRun())
    result.setFailure(std::move(error));
  return result;
}

} // namespace hilt
