// Linalg ops on views of the scratchpad, on the RTL's vector unit.
#include "harness/tensors/RandomInputs.h"
#include "tests/device/LaunchKernel.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace hilt::test {
namespace {

using enum ElementType;
using llvm::formatv;

struct Body {
  const char *name;
  std::vector<ElementType> inputs, outputs;
  /// A block that takes their elements.
  const char *text;
  bool reduces = false;
  /// Its floats include ties, huge numbers, infinities and NaNs.
  bool isWild = false;
};

const Body Dot = {"Dot",
                  {F32, F32},
                  {F32},
                  R"(^bb0(%a: f32, %b: f32, %s: f32):
  %p = arith.mulf %a, %b : f32
  %r = arith.addf %s, %p : f32
  linalg.yield %r : f32)",
                  true};

const Body Bodies[] = {
    Dot,
    {"SumOfSquares",
     {F64},
     {F64},
     R"(^bb0(%a: f64, %s: f64):
    %p = arith.mulf %a, %a : f64
    %r = arith.addf %p, %s : f64
    linalg.yield %r : f64)",
     true},
    {"Maximum",
     {F32},
     {F32},
     R"(^bb0(%a: f32, %s: f32):
    %r = arith.maximumf %s, %a : f32
    linalg.yield %r : f32)",
     true},
    {"DotOfBytes",
     {I8, I8},
     {I32},
     R"(^bb0(%a: i8, %b: i8, %s: i32):
    %c3 = arith.constant 3 : i32
    %x = arith.extui %a : i8 to i32
    %y = arith.extsi %b : i8 to i32
    %z = arith.xori %x, %c3 : i32
    %p = arith.muli %z, %y : i32
    %r = arith.addi %s, %p : i32
    linalg.yield %r : i32)",
     true},
    {"LeastByte",
     {I8},
     {I8},
     R"(^bb0(%a: i8, %s: i8):
    %r = arith.minsi %a, %s : i8
    linalg.yield %r : i8)",
     true},
    {"ProductOfBytes",
     {I8},
     {I8},
     R"(^bb0(%a: i8, %s: i8):
    %c1 = arith.constant 1 : i8
    %odd = arith.ori %a, %c1 : i8
    %r = arith.muli %odd, %s : i8
    linalg.yield %r : i8)",
     true},
    {"ArgMax",
     {F32},
     {F32, I32},
     R"(^bb0(%a: f32, %best: f32, %at: i32):
    %i = linalg.index 0 : index
    %here = arith.index_cast %i : index to i32
    %wins = arith.cmpf ogt, %a, %best : f32
    %x = arith.select %wins, %a, %best : f32
    %y = arith.select %wins, %here, %at : i32
    linalg.yield %x, %y : f32, i32)",
     true},
    {"Horner",
     {I32},
     {I32},
     R"(^bb0(%a: i32, %s: i32):
    %c3 = arith.constant 3 : i32
    %p = arith.muli %s, %c3 : i32
    %r = arith.addi %p, %a : i32
    linalg.yield %r : i32)",
     true},
    {"OtherWidths",
     {I16, I64},
     {I16, I64},
     R"(^bb0(%a: i16, %b: i64, %s: i16, %t: i64):
    %x = arith.maxsi %a, %s : i16
    %y = arith.addi %b, %t : i64
    linalg.yield %x, %y : i16, i64)",
     true},
    {"SaturateWords", {I32, I8}, {I8}, R"(^bb0(%a: i32, %b: i8, %old: i8):
    %least = arith.constant -128 : i32
    %most = arith.constant 127 : i32
    %x = arith.extsi %b : i8 to i32
    %sum = arith.addi %a, %x : i32
    %low = arith.maxsi %sum, %least : i32
    %both = arith.minsi %low, %most : i32
    %r = arith.trunci %both : i32 to i8
    linalg.yield %r : i8)"},
    {"Quantize",
     {F32},
     {I8},
     R"(^bb0(%a: f32, %old: i8):
    %scale = arith.constant 0.1 : f32
    %least = arith.constant -128.0 : f32
    %most = arith.constant 127.0 : f32
    %q = arith.divf %a, %scale : f32
    %whole = math.roundeven %q : f32
    %low = arith.maxnumf %whole, %least : f32
    %both = arith.minimumf %low, %most : f32
    %r = arith.fptosi %both : f32 to i8
    linalg.yield %r : i8)",
     false,
     true},
    {"QuantizeByChannel",
     {F32, F32, I8},
     {I8},
     R"(^bb0(%a: f32, %scale: f32, %zero: i8, %old: i8):
    %least = arith.constant 0.0 : f32
    %most = arith.constant 255.0 : f32
    %q = arith.divf %a, %scale : f32
    %whole = math.roundeven %q : f32
    %point = arith.uitofp %zero : i8 to f32
    %sum = arith.addf %whole, %point : f32
    %low = arith.maxnumf %sum, %least : f32
    %both = arith.minnumf %low, %most : f32
    %r = arith.fptoui %both : f32 to i8
    linalg.yield %r : i8)",
     false,
     true},
    {"QuantizeAndBack",
     {F32},
     {F32},
     R"(^bb0(%a: f32, %old: f32):
    %point = arith.constant -7.0 : f32
    %least = arith.constant -7.0 : f32
    %most = arith.constant 127.0 : f32
    %whole = math.roundeven %a : f32
    %sum = arith.addf %whole, %point : f32
    %high = arith.minnumf %sum, %most : f32
    %both = arith.maximumf %high, %least : f32
    %byte = arith.fptosi %both : f32 to i8
    %r = arith.sitofp %byte : i8 to f32
    linalg.yield %r : f32)",
     false,
     true},
    {"CopyBytes", {I8}, {I8}, "^bb0(%a: i8, %old: i8): linalg.yield %a : i8"},
    {"CopyHalves",
     {I16},
     {I16},
     "^bb0(%a: i16, %old: i16): linalg.yield %a : i16"},
    {"CopyFloats",
     {F32},
     {F32},
     "^bb0(%a: f32, %old: f32): linalg.yield %a : f32"},
    {"CopyLongs",
     {I64},
     {I64},
     "^bb0(%a: i64, %old: i64): linalg.yield %a : i64"},
    {"FillBytes", {}, {I8}, R"(^bb0(%old: i8):
    %c = arith.constant -77 : i8
    linalg.yield %c : i8)"},
    {"FillHalves", {}, {I16}, R"(^bb0(%old: i16):
    %c = arith.constant -777 : i16
    linalg.yield %c : i16)"},
};

/// Which floats an operand holds.
enum class Values {
  Any,
  /// Small multiples of a quarter, whose sums are the same in any order.
  Exact,
  Wild
};

template <typename Real>
void chooseFloats(Dice &dice, Values values, Tensor &tensor) {
  using Limits = std::numeric_limits<Real>;
  for (size_t at = 0; at < tensor.bytes.size(); at += sizeof(Real)) {
    Real number = static_cast<Real>(dice.roll(-8, 8)) / 4;
    if (values == Values::Wild && !dice.oneIn(3))
      number = static_cast<Real>(dice.roll(-300, 300)) *
               dice.pick<Real>({0.5, 0.05});
    else if (values == Values::Wild && dice.oneIn(3))
      number = dice.pick<Real>({1, -1}) *
               dice.pick<Real>({0x1.8p23, 0x1p22, 3e9, Limits::max(),
                                Limits::infinity(), Limits::quiet_NaN()});
    std::memcpy(&tensor.bytes[at], &number, sizeof(Real));
  }
}

/// Builds one linalg.generic on views of buffers of its own.
class OpWriter {
public:
  OpWriter(LaunchKernel &kernel, Dice &dice, const Body &body, Values values,
           std::vector<Number> sizes, std::vector<bool> reduces)
      : kernel(kernel), dice(dice), body(body), values(values),
        sizes(std::move(sizes)), reduces(std::move(reduces)) {}

  /// The next operand, which has a dimension for each of `loops`.
  void addOperand(const std::vector<int64_t> &loops,
                  const std::vector<Number> &strides, Number offset = {0}) {
    const bool isInput = views.size() < body.inputs.size();
    View view{.element = isInput
                             ? body.inputs[views.size()]
                             : body.outputs[views.size() - body.inputs.size()],
              .isLocal = true,
              .offset = offset,
              .strides = strides};
    int64_t length = offset.value + 1;
    std::vector<std::string> results;
    for (auto [loop, stride] : llvm::zip_equal(loops, strides)) {
      view.sizes.push_back(sizes[loop]);
      length += std::max<int64_t>(sizes[loop].value - 1, 0) * stride.value;
      results.push_back(formatv("d{0}", loop));
    }
    maps.push_back(formatv("affine_map<({0}) -> ({1})>", listLoops(),
                           llvm::join(results, ", ")));

    Tensor contents =
        generateInput({view.element, {length}}, dice.roll(0, 1 << 20), 0);
    if (values != Values::Any && view.element == F32)
      chooseFloats<float>(dice, values, contents);
    if (values != Values::Any && view.element == F64)
      chooseFloats<double>(dice, values, contents);
    const View argument = kernel.addArgument(contents);
    const View buffer = kernel.load(argument);
    if (!isInput)
      stores.emplace_back(buffer, argument);
    std::string op = "memref.reinterpret_cast " + buffer.name;
    op += " to offset: " + kernel.spell({offset});
    op += ", sizes: " + kernel.spell(view.sizes);
    op += ", strides: " + kernel.spell(strides);
    views.push_back(kernel.define(view, op + " : " + buffer.getType() + " to"));
  }

  void finish() {
    auto iterators = llvm::map_to_vector(reduces, [](bool isReduction) {
      return std::string(isReduction ? "\"reduction\"" : "\"parallel\"");
    });
    const llvm::ArrayRef all(views);
    kernel.compute(formatv(
        "linalg.generic {{indexing_maps = [{0}], iterator_types = [{1}]} {2} "
        "{3} {{\n{4}\n}",
        llvm::join(maps, ", "), llvm::join(iterators, ", "),
        listOperands("ins", all.take_front(body.inputs.size())),
        listOperands("outs", all.drop_front(body.inputs.size())), body.text));
    for (const auto &[buffer, argument] : stores)
      kernel.store(buffer, argument);
  }

private:
  std::string listLoops() const {
    std::vector<std::string> names;
    for (size_t loop = 0; loop < sizes.size(); ++loop)
      names.push_back(formatv("d{0}", loop));
    return llvm::join(names, ", ");
  }

  static std::string listOperands(const char *keyword,
                                  llvm::ArrayRef<View> operands) {
    if (operands.empty())
      return "";
    return formatv(
        "{0}({1} : {2})", keyword,
        llvm::join(llvm::map_to_vector(
                       operands, [](const View &view) { return view.name; }),
                   ", "),
        llvm::join(
            llvm::map_to_vector(
                operands, [](const View &view) { return view.getType(); }),
            ", "));
  }

  LaunchKernel &kernel;
  Dice &dice;
  const Body &body;
  Values values;
  std::vector<Number> sizes;
  std::vector<bool> reduces;
  std::vector<View> views;
  std::vector<std::string> maps;
  std::vector<std::pair<View, View>> stores;
};

/// Mostly dense, but with gaps, and for an input with overlaps and broadcasts.
std::vector<Number> chooseStrides(Dice &dice, const std::vector<Number> &sizes,
                                  const std::vector<int64_t> &loops,
                                  bool isInput) {
  std::vector<Number> strides(loops.size());
  int64_t next = dice.pick({1, 1, 1, 1, 2});
  for (auto [stride, loop] : llvm::reverse(llvm::zip_equal(strides, loops))) {
    stride = {next, dice.oneIn(12)};
    if (isInput && dice.oneIn(6))
      stride.value = dice.pick({0, 1, 3});
    else
      next = next * std::max<int64_t>(sizes[loop].value, 1) +
             dice.pick({0, 0, 0, 1});
  }
  return strides;
}

void addRandomOp(LaunchKernel &kernel, Dice &dice, const Body &body,
                 Values values) {
  const int64_t rank = dice.roll(1, 5);
  std::vector<Number> sizes(rank);
  std::vector<bool> reduces(rank);
  int64_t room = 1500;
  for (int64_t loop : dice.permute(rank)) {
    const int64_t size =
        dice.roll(1, std::min<int64_t>(room, dice.pick({3, 9, 20, 200})));
    room /= size;
    sizes[loop] = {dice.oneIn(60) ? 0 : size, dice.oneIn(6)};
    reduces[loop] = body.reduces && dice.oneIn(2);
  }

  OpWriter writer(kernel, dice, body, values, sizes, reduces);
  const std::vector<int64_t> usual = dice.permute(rank);
  for (size_t operand = 0; operand < body.inputs.size() + body.outputs.size();
       ++operand) {
    const bool isInput = operand < body.inputs.size();
    std::vector<int64_t> loops = dice.oneIn(3) ? dice.permute(rank) : usual;
    // The first operand gives every loop its size.
    std::erase_if(loops, [&](int64_t loop) {
      return isInput ? operand > 0 && dice.oneIn(2) : reduces[loop];
    });
    const std::vector<Number> strides =
        chooseStrides(dice, sizes, loops, isInput);
    writer.addOperand(loops, strides, {dice.roll(0, 5), dice.oneIn(4)});
  }
  writer.finish();
}

class RandomViews : public testing::TestWithParam<uint32_t> {};
INSTANTIATE_TEST_SUITE_P(Seeds, RandomViews,
                         testing::Range<uint32_t>(0, 2 * std::size(Bodies)));

TEST_P(RandomViews, GiveWhatTheHostGives) {
  const Body &body = Bodies[GetParam() % std::size(Bodies)];
  const bool isStrict = GetParam() / std::size(Bodies) % 2 != 0;
  Dice dice(GetParam());
  LaunchKernel kernel;
  const Values tame = isStrict ? Values::Any : Values::Exact;
  for (int op = 0; op < 5; ++op)
    addRandomOp(kernel, dice, body, body.isWild ? Values::Wild : tame);

  SCOPED_TRACE(kernel.getText());
  const LaunchKernel::Run run =
      kernel.simulate({{"sw.strict_fp", isStrict ? "true" : "false"},
                       {"sw.vector_width", dice.pick({"4", "4", "3", "1"})}});
  for (auto [number, got, wanted] :
       llvm::enumerate(run.arguments, kernel.computeOnHost()))
    EXPECT_TRUE(got == wanted) << body.name << ", argument " << number;
}

struct Layout {
  std::vector<int64_t> loops;
  std::vector<Number> strides;
};

/// The share of its four lanes that the vector unit uses on a sum of products.
double measureLaneUse(const std::vector<Number> &sizes,
                      const std::vector<bool> &reduces,
                      const std::vector<Layout> &operands) {
  Dice dice(0);
  LaunchKernel kernel;
  OpWriter writer(kernel, dice, Dot, Values::Exact, sizes, reduces);
  for (const Layout &operand : operands)
    writer.addOperand(operand.loops, operand.strides);
  writer.finish();
  const LaunchKernel::Run run = kernel.simulate();
  EXPECT_TRUE(run.arguments == kernel.computeOnHost());
  double products = 1;
  for (Number size : sizes)
    products *= static_cast<double>(size.value);
  return products / 4 /
         static_cast<double>(run.counters.at("vector_busy_cycles"));
}

TEST(LaneUse, MatrixProduct) {
  EXPECT_GE(measureLaneUse({{32}, {64}, {64}}, {false, false, true},
                           {{{0, 2}, {{64}, {1}}},
                            {{2, 1}, {{64}, {1}}},
                            {{0, 1}, {{64}, {1}}}}),
            0.9);
}

TEST(LaneUse, TransposedWeightsArePacked) {
  EXPECT_GE(measureLaneUse({{32}, {64}, {64}}, {false, false, true},
                           {{{0, 2}, {{64}, {1}}},
                            {{1, 2}, {{64}, {1}}},
                            {{0, 1}, {{64}, {1}}}}),
            0.8);
}

TEST(LaneUse, ChannelsLastConvolution) {
  // Rows, columns and filters; then the window's rows, columns and channels.
  EXPECT_GE(measureLaneUse({{8}, {8}, {16}, {3}, {3}, {16}},
                           {false, false, false, true, true, true},
                           {{{0, 1, 3, 4, 5}, {{160}, {16}, {160}, {16}, {1}}},
                            {{3, 4, 5, 2}, {{768}, {256}, {16}, {1}}},
                            {{0, 1, 2}, {{128}, {16}, {1}}}}),
            0.9);
}

TEST(LaneUse, LongRowsAreReduced) {
  EXPECT_GE(
      measureLaneUse({{8}, {2048}}, {false, true},
                     {{{0, 1}, {{2048}, {1}}}, {{1}, {{1}}}, {{0}, {{1}}}}),
      0.9);
}

TEST(Gathers, LookTablesOfAnyRankUp) {
  Dice dice(0);
  LaunchKernel kernel;
  const View table =
      kernel.load(kernel.addArgument(generateInput({F32, {2, 256}}, 0, 0)));
  const std::string text = formatv(R"(^bb0(%a: i8, %old: f32):
    %i = linalg.index 0 : index
    %j = arith.index_castui %a : i8 to index
    %r = memref.load {0}[%i, %j] : {1}
    linalg.yield %r : f32)",
                                   table.name, table.getType());
  const Body body{"Gather", {I8}, {F32}, text.c_str()};
  OpWriter writer(kernel, dice, body, Values::Any, {{2}, {37}}, {false, false});
  writer.addOperand({0, 1}, {{40}, {1}});
  writer.addOperand({0, 1}, {{37}, {1}});
  writer.finish();
  const LaunchKernel::Run run = kernel.simulate();
  EXPECT_TRUE(run.arguments == kernel.computeOnHost());
  EXPECT_THAT(run.remarks, testing::IsEmpty());
}

} // namespace
} // namespace hilt::test
