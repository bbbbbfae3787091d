#include "tuner/fuzz/RandomKernels.h"

#include "tuner/fuzz/KernelText.h"

#include <numeric>

using namespace llvm;

namespace hilt {
namespace {

Sizes drawSizes(Dice &dice) {
  constexpr std::array<int64_t, 3> Longest{600, 48, 14};
  Sizes sizes(1 + dice.below(Longest.size()));
  for (int64_t &size : sizes)
    size = dice.scaled(1, Longest[sizes.size() - 1]);
  return sizes;
}

Sizes countUpTo(size_t count) {
  Sizes axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Sizes selectSizes(const Sizes &sizes, const Sizes &axes) {
  Sizes selected;
  for (int64_t axis : axes)
    selected.push_back(sizes[axis]);
  return selected;
}

/// Each op takes the last one's result, with arguments and earlier results.
class TensorGraph {
public:
  explicit TensorGraph(Dice &dice)
      : dice(dice), text(dice),
        element(dice.pick<StringRef>({"f32", "i32", "f64", "f32", "i8"})) {}

  std::string generate() {
    values.push_back(getOperand(drawSizes(dice)));
    do {
      const Value last = values.back();
      const auto step = dice.pick({&TensorGraph::map, &TensorGraph::map,
                                   &TensorGraph::reduce, &TensorGraph::multiply,
                                   &TensorGraph::slice, &TensorGraph::pad});
      values.push_back(last.sizes.empty() ? map(last) : (this->*step)(last));
    } while (dice.chance(65));
    return text.finish(values.back().name, getType(values.back().sizes));
  }

private:
  struct Value {
    std::string name;
    Sizes sizes;
  };

  std::string getType(const Sizes &sizes) const {
    return getTensorType(sizes, element);
  }

  Value getOperand(const Sizes &sizes) {
    for (const Value &value : values)
      if (value.sizes == sizes && dice.chance(40))
        return value;
    return {text.addArgument(getType(sizes)), sizes};
  }

  static std::string getMap(size_t rank, const Sizes &axes) {
    auto name = [](const Sizes &list) {
      return join(
          map_range(list, [](int64_t axis) { return "d" + itostr(axis); }),
          ", ");
    };
    return "affine_map<(" + name(countUpTo(rank)) + ") -> (" + name(axes) +
           ")>";
  }

  /// Elementwise, with further operands that are broadcast or transposed.
  Value map(const Value &first) {
    const size_t rank = first.sizes.size();
    std::vector<std::string> names{first.name}, types{getType(first.sizes)},
        maps{getMap(rank, countUpTo(rank))}, scalars{text.makeName()};
    while (names.size() < 4 && dice.chance(55)) {
      Sizes axes = countUpTo(rank);
      if (rank > 0 && dice.chance(25))
        axes.erase(axes.begin() + dice.below(rank));
      if (dice.chance(20))
        std::ranges::reverse(axes);
      const Value operand = getOperand(selectSizes(first.sizes, axes));
      names.push_back(operand.name);
      types.push_back(getType(operand.sizes));
      maps.push_back(getMap(rank, axes));
      scalars.push_back(text.makeName());
    }
    const std::string empty =
        text.define("tensor.empty() : {0}", types.front());
    const std::string result = text.define(
        "linalg.generic {{indexing_maps = [{0}, {1}], iterator_types = [{2}]} "
        "ins({3} : {4}) outs({5} : {6}) {{",
        join(maps, ", "), maps.front(),
        join(std::vector<StringRef>(rank, "\"parallel\""), ", "),
        join(names, ", "), join(types, ", "), empty, types.front());
    text.emit("^bb0({0}: {1}, {2}: {1}):",
              join(scalars, (": " + element + ", ").str()), element,
              text.makeName());
    text.emit("linalg.yield {0} : {1}", text.defineExpression(scalars, element),
              element);
    text.emit("} -> {0}", types.front());
    return {result, first.sizes};
  }

  Value reduce(const Value &input) {
    Sizes sizes = input.sizes;
    const unsigned axis = dice.below(sizes.size());
    sizes.erase(sizes.begin() + axis);
    const StringRef op = isFloatName(element)
                             ? dice.pick<StringRef>({"addf", "maximumf"})
                             : dice.pick<StringRef>({"addi", "maxsi", "xori"});
    const std::string start = dice.chance(30)
                                  ? getOperand(sizes).name
                                  : text.defineZeros(sizes, element);
    return {text.define(
                "linalg.reduce {{ arith.{0} } ins({1} : {2}) outs({3} : {4}) "
                "dimensions = [{5}]",
                op, input.name, getType(input.sizes), start, getType(sizes),
                axis),
            sizes};
  }

  /// Along the last axis.
  Value multiply(const Value &left) {
    constexpr std::array Ops{"vecmat", "matmul", "batch_matmul"};
    Sizes sizes = left.sizes;
    sizes.back() = dice.scaled(1, sizes.size() == 3 ? 14 : 40);
    Sizes rightSizes{left.sizes.back(), sizes.back()};
    if (sizes.size() == 3)
      rightSizes.insert(rightSizes.begin(), sizes.front());
    const Value right = getOperand(rightSizes);
    const std::string zeros = text.defineZeros(sizes, element);
    return {text.define(
                "linalg.{0} ins({1}, {2} : {3}, {4}) outs({5} : {6}) -> {6}",
                Ops[sizes.size() - 1], left.name, right.name,
                getType(left.sizes), getType(rightSizes), zeros,
                getType(sizes)),
            sizes};
  }

  Value slice(const Value &input) {
    Sizes offsets, sizes, strides;
    for (int64_t size : input.sizes) {
      offsets.push_back(dice.between(0, size / 3 - (size % 3 == 0)));
      strides.push_back(dice.chance(25) ? 2 : 1);
      sizes.push_back(divideCeil(size - offsets.back(), strides.back()));
    }
    return {text.define("tensor.extract_slice {0}{1} {2} {3} : {4} to {5}",
                        input.name, formatList(offsets), formatList(sizes),
                        formatList(strides), getType(input.sizes),
                        getType(sizes)),
            sizes};
  }

  Value pad(const Value &input) {
    Sizes low, high, sizes;
    std::vector<std::string> indices;
    for (int64_t size : input.sizes) {
      low.push_back(dice.below(3));
      high.push_back(dice.below(3));
      sizes.push_back(low.back() + size + high.back());
      indices.push_back(text.makeName() + ": index");
    }
    const std::string filler = text.defineConstant(dice.below(3), element);
    const std::string result =
        text.define("tensor.pad {0} low{1} high{2} {{", input.name,
                    formatList(low), formatList(high));
    text.emit("^bb0({0}):", join(indices, ", "));
    text.emit("tensor.yield {0} : {1}", filler, element);
    text.emit("} : {0} to {1}", getType(input.sizes), getType(sizes));
    return {result, sizes};
  }

  Dice &dice;
  KernelText text;
  StringRef element;
  std::vector<Value> values;
};

std::string generateGraph(Dice &dice) { return TensorGraph(dice).generate(); }

/// One or two stages in a time loop over two fields.
std::string generateStencil(Dice &dice) {
  KernelText text(dice);
  const StringRef element = dice.pick<StringRef>({"f32", "f64"});
  const Sizes sizes = drawSizes(dice);
  const int64_t radius = dice.between(1, 3), stages = dice.between(1, 2);
  std::string field = "!stencil.field<", temp = "!stencil.temp<";
  for (int64_t size : sizes) {
    field += formatv("[{0},{1}]x", -radius * stages, size + radius * stages);
    temp += "?x";
  }
  field += element.str() + ">";
  temp += element.str() + ">";

  const std::string first = text.addArgument(field),
                    second = text.addArgument(field);
  const std::string zero = text.defineConstant(0, "index");
  const std::string one = text.defineConstant(1, "index");
  const std::string steps = text.defineConstant(dice.between(1, 3), "index");
  text.emit("%last:2 = scf.for %t = {0} to {1} step {2} iter_args(%old = {3}, "
            "%new = {4}) -> ({5}, {5}) {{",
            zero, steps, one, first, second, field);
  std::string value =
      text.define("stencil.load %old : {0} -> {1}", field, temp);
  for (int64_t stage = 0; stage < stages; ++stage) {
    const std::string input = text.makeName();
    value = text.define("stencil.apply({0} = {1} : {2}) -> ({2}) {{", input,
                        value, temp);
    std::vector<std::string> taps;
    do {
      Sizes offset(sizes.size());
      for (int64_t &distance : offset) {
        distance = dice.between(0, radius);
        distance *= dice.pick({1, -1, 0});
      }
      taps.push_back(text.define("stencil.access {0}{1} : {2}", input,
                                 formatList(offset), temp));
    } while (taps.size() < 9 && dice.chance(75));
    text.emit("stencil.return {0} : {1}", text.defineExpression(taps, element),
              element);
    text.emit("}");
  }
  text.emit("stencil.store {0} to %new(<{1}, {2}>) : {3} to {4}", value,
            formatList(Sizes(sizes.size())), formatList(sizes), temp, field);
  text.emit("scf.yield %new, %old : {0}, {0}", field);
  text.emit("}");
  return text.finish();
}

/// A product or a convolution, for the crossbars.
std::string generateLayer(Dice &dice) {
  KernelText text(dice);
  std::string op = "matmul";
  Sizes input, weights, sums;
  if (dice.chance(40)) {
    const int64_t window = dice.between(1, 3), stride = dice.between(1, 2);
    sums = {1, dice.scaled(1, 8), dice.scaled(1, 8), dice.scaled(1, 24)};
    weights = {window, window, dice.scaled(1, 20), sums[3]};
    input = {1, (sums[1] - 1) * stride + window,
             (sums[2] - 1) * stride + window, weights[2]};
    op = formatv("conv_2d_nhwc_hwcf {{strides = dense<{0}> : tensor<2xi64>}",
                 stride);
  } else {
    input = {dice.scaled(1, 40), dice.scaled(1, 300)};
    weights = {input[1], dice.scaled(1, 200)};
    sums = {input[0], weights[1]};
  }
  const std::string a = getTensorType(input, "i8"),
                    b = getTensorType(weights, "i8"),
                    c = getTensorType(sums, "i32");
  const std::string left = text.addArgument(a), right = text.addArgument(b);
  const std::string start =
      dice.chance(30) ? text.addArgument(c) : text.defineZeros(sums, "i32");
  return text.finish(
      text.define("linalg.{0} ins({1}, {2} : {3}, {4}) outs({5} : {6}) -> {6}",
                  op, left, right, a, b, start, c),
      c);
}

/// A sparse matrix times a vector or a matrix.
std::string generateSparse(Dice &dice) {
  KernelText text(dice);
  const StringRef element = dice.pick<StringRef>({"f32", "f64", "i32"});
  const StringRef levels = dice.pick<StringRef>(
      {"i : dense, j : compressed", "j : dense, i : compressed",
       "i : compressed, j : compressed",
       "i : compressed(nonunique), j : singleton"});
  const Sizes matrix{dice.scaled(1, 200), dice.scaled(1, 200)};
  Sizes operand{matrix[1]}, result{matrix[0]};
  if (dice.chance(40)) {
    operand.push_back(dice.scaled(1, 20));
    result.push_back(operand.back());
  }
  const std::string a = getTensorType(
      matrix, formatv("{0}, #sparse_tensor.encoding<{{map = (i, j) -> ({1})}>",
                      element, levels)
                  .str());
  const std::string b = getTensorType(operand, element),
                    c = getTensorType(result, element);
  const std::string left = text.addArgument(a), right = text.addArgument(b);
  const std::string zeros = text.defineZeros(result, element);
  return text.finish(
      text.define("linalg.{0} ins({1}, {2} : {3}, {4}) outs({5} : {6}) -> {6}",
                  result.size() == 1 ? "matvec" : "matmul", left, right, a, b,
                  zeros, c),
      c);
}

/// A loop whose iterations depend on each other, for the control core.
std::string generateScan(Dice &dice) {
  KernelText text(dice);
  const StringRef element =
      dice.pick<StringRef>({"i32", "f32", "f64", "i64", "i16", "i8"});
  const int64_t size = dice.scaled(1, 40);
  const std::string type = formatv("memref<{0}x{1}>", size, element);
  const std::string source = text.addArgument(type),
                    destination = text.addArgument(type);
  const std::string zero = text.defineConstant(0, "index");
  const std::string one = text.defineConstant(1, "index");
  const std::string end = text.defineConstant(size, "index");
  const std::string start = text.defineConstant(1, element);
  const std::string last = text.define(
      "scf.for %i = {0} to {1} step {2} iter_args(%carried = {3}) -> {4} {{",
      zero, end, one, start, element);
  const std::string loaded =
      text.define("memref.load {0}[%i] : {1}", source, type);
  std::string next = text.defineExpression({loaded, "%carried"}, element);
  text.emit("memref.store {0}, {1}[%i] : {2}", next, destination, type);
  // Rounding errors must not grow from one iteration to the next.
  text.emit("scf.yield {0} : {1}", isFloatName(element) ? loaded : next,
            element);
  text.emit("}");
  return text.finish(last, element);
}

} // namespace

std::string generateKernel(Dice &dice) {
  return dice.pick({generateGraph, generateGraph, generateGraph,
                    generateStencil, generateStencil, generateLayer,
                    generateSparse, generateScan})(dice);
}

} // namespace hilt
