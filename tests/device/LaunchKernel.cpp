#include "tests/device/LaunchKernel.h"

#include "compiler/Driver/Compiler.h"
#include "harness/Testbed.h"
#include "harness/reference/Reference.h"
#include "tests/support/Helpers.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <regex>

namespace hilt::test {

using llvm::formatv;

std::vector<int64_t> Dice::permute(int64_t count) {
  std::vector<int64_t> order;
  for (int64_t next = 0; next < count; ++next)
    order.insert(order.begin() + roll(0, next), next);
  return order;
}

static std::string spellInType(Number number) {
  return number.isHidden ? "?" : std::to_string(number.value);
}

static std::string spellElement(ElementType type) {
  if (type == ElementType::Bool)
    return "i1";
  const bool isReal = type == ElementType::F32 || type == ElementType::F64;
  return formatv("{0}{1}", isReal ? "f" : "i", 8 * getByteSize(type));
}

std::string View::getType() const {
  std::string text = "memref<";
  for (Number size : sizes)
    text += spellInType(size) + "x";
  text += spellElement(element);
  if (!isWholeBuffer)
    text += formatv(", strided<[{0}], offset: {1}>",
                    llvm::join(llvm::map_to_vector(strides, spellInType), ", "),
                    spellInType(offset));
  return text + (isLocal ? ", #device.scratchpad>" : ">");
}

std::vector<int64_t> View::listPositions() const {
  std::vector<int64_t> positions{offset.value};
  for (auto [size, stride] : llvm::zip_equal(sizes, strides))
    for (int64_t start : std::exchange(positions, {}))
      for (int64_t index = 0; index < size.value; ++index)
        positions.push_back(start + index * stride.value);
  return positions;
}

View LaunchKernel::addArgument(Tensor contents) {
  View view{.name = formatv("%arg{0}", arguments.size()),
            .element = contents.type.element,
            .isLocal = false,
            .offset = {0},
            .isWholeBuffer = true};
  int64_t stride = 1;
  for (int64_t size : llvm::reverse(contents.type.shape)) {
    view.sizes.insert(view.sizes.begin(), {size});
    view.strides.insert(view.strides.begin(), {stride});
    stride *= size;
  }
  parameters += formatv("{0}: {1}, ", view.name, view.getType());
  arguments.push_back(std::move(contents));
  return view;
}

View LaunchKernel::define(View view, const std::string &op) {
  view.name = formatv("%v{0}", numValues++);
  std::string line = formatv("{0} = {1} {2}\n", view.name, op, view.getType());
  body += line;
  hostBody += line;
  return view;
}

View LaunchKernel::load(const View &argument) {
  View buffer = argument;
  buffer.isLocal = true;
  buffer = define(buffer, "memref.alloc() :");
  copy(argument, buffer);
  return buffer;
}

void LaunchKernel::store(const View &buffer, const View &argument) {
  copy(buffer, argument);
}

void LaunchKernel::copy(const View &source, const View &target) {
  std::string types = source.getType() + " to " + target.getType();
  body += formatv("device.copy {0} to {1} channel 0 : {2}\n"
                  "device.fence channels [0]\n",
                  source.name, target.name, types);
  hostBody +=
      formatv("memref.copy {0}, {1} : {2}\n", source.name, target.name, types);
}

void LaunchKernel::compute(const std::string &linalgOp) {
  body += linalgOp + "\ndevice.fence vector\n";
  hostBody += linalgOp + "\n";
}

std::string LaunchKernel::spell(const std::vector<Number> &numbers) {
  std::vector<std::string> words;
  for (Number number : numbers) {
    words.push_back(number.isHidden ? formatv("%n{0}", hidden.size()).str()
                                    : std::to_string(number.value));
    if (number.isHidden)
      hidden.push_back(number.value);
  }
  return "[" + llvm::join(words, ", ") + "]";
}

std::string LaunchKernel::getText(bool isForHost) const {
  const std::string table = formatv("memref<{0}xindex>", hidden.size() + 1);
  std::string text;
  for (size_t i = 0; i < hidden.size(); ++i)
    text += formatv("%at{0} = arith.constant {0} : index\n"
                    "%n{0} = memref.load %hidden[%at{0}] : {1}\n",
                    i, table);
  if (isForHost)
    text +=
        std::regex_replace(hostBody, std::regex(", #device.scratchpad"), "");
  else
    text = "device.launch 1 by 1 {\n^bb0(%column: index, %row: index):\n" +
           text + body + "}\n";
  return formatv("func.func @kernel({0}%hidden: {1}) {{\n{2}return\n}\n",
                 parameters, table, text);
}

std::vector<Tensor> LaunchKernel::getInputs() const {
  Tensor table{{ElementType::I64, {std::ssize(hidden) + 1}}, {}};
  table.bytes.resize((hidden.size() + 1) * sizeof(int64_t));
  llvm::copy(llvm::ArrayRef(reinterpret_cast<const uint8_t *>(hidden.data()),
                            hidden.size() * sizeof(int64_t)),
             table.bytes.begin());
  std::vector<Tensor> inputs = arguments;
  inputs.push_back(table);
  return inputs;
}

LaunchKernel::Run LaunchKernel::simulate(std::vector<Setting> settings) const {
  settings.push_back({"hw.mesh", "1x1"});
  const Config config =
      unwrap(Config::create(unwrap(Target::load("pim")), settings));
  const Kernel kernel = unwrap(Kernel::parse(getText(), "launch.mlir"));
  const Program program =
      unwrap(compile(kernel, kernel.getArgumentTypes(), config));
  const RunOptions options{.maxCycles = 10'000'000};
  RunResult totals;
  KernelOutputs outputs = unwrap(
      Testbed(config, options).run(program, getInputs(), std::nullopt, totals));
  outputs.arguments.pop_back();
  return {outputs.arguments, totals.counters, program.remarks};
}

std::vector<Tensor> LaunchKernel::computeOnHost() const {
  const Kernel kernel =
      unwrap(Kernel::parse(getText(/*isForHost=*/true), "host.mlir"));
  std::vector<Tensor> results =
      unwrap(computeReference(kernel, getInputs(), {.withNoise = false}))
          .outputs.arguments;
  results.pop_back();
  return results;
}

} // namespace hilt::test
