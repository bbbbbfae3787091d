#include "tests/reference/RandomStencil.h"

#include "compiler/Dialect/Stencil/IR/Box.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>
#include <vector>

namespace hilt::test {
namespace {

using llvm::formatv;
using stencil::Box;
using stencil::Point;

struct Grid {
  std::string name;
  std::string type;
  /// Where it can be read without leaving a field.
  Box valid;
  /// An absent element may be stored, but not read.
  bool isPartial = false;
};

std::string toList(llvm::ArrayRef<int64_t> values) {
  return formatv("[{0}]", llvm::make_range(values.begin(), values.end()));
}

std::string toAttr(const Box &box) {
  return formatv("<{0}, {1}>", toList(box.lower), toList(box.upper));
}

std::string toFieldType(const Box &box) {
  return "!stencil.field<" + box.str() + "xi32>";
}

template <typename Range, typename Function>
std::string joinMap(Range &&range, Function function) {
  return llvm::join(llvm::map_to_vector(range, function), ", ");
}

class Generator {
public:
  explicit Generator(uint64_t seed)
      : random(seed), rank(1 + pick(3)), domain{Point(rank, 0), Point(rank, 4)},
        bounds{Point(rank, -4), Point(rank, 8)},
        openShape(llvm::join(std::vector<std::string>(rank, "?"), "x")),
        tempType("!stencil.temp<" + openShape + "xi32>") {}

  std::string generate() {
    std::string type = toFieldType(bounds);
    std::string open = "!stencil.field<" + openShape + "xi32>";
    emit("func.func @random(%a: {0}, %b: {0}, %c: {0}, %open: {1}) {{", type,
         open);
    for (const char *name : {"%a", "%b", "%c"})
      fields.push_back({name, type, bounds});
    // The last argument has two names, which may disagree on its origin.
    for (const Box &view : {bounds, bounds.shift(pickOffset())})
      fields.push_back(
          {define("stencil.cast %open : {0} -> {1}", open, toFieldType(view)),
           toFieldType(view), view});
    emitBlock(/*depth=*/0);
    emit("return }");
    return text;
  }

private:
  int64_t pick(size_t count) { return static_cast<int64_t>(random() % count); }
  bool oneIn(size_t count) { return pick(count) == 0; }
  /// Prefers the latest, so that chains form.
  Grid pickTemp() {
    return oneIn(2) ? temps.back() : temps[pick(temps.size())];
  }
  Grid pickField() { return fields[pick(fields.size())]; }

  Point pickOffset() {
    Point offset(rank, 0);
    if (oneIn(2))
      offset[pick(rank)] = pick(3) - 1;
    return offset;
  }

  /// Mostly the same range, as otherwise no copy could be removed.
  Box pickRange() {
    Box range = domain;
    if (oneIn(3)) {
      range.lower[pick(rank)] += pick(4) - 1;
      range.upper[pick(rank)] -= pick(2);
    }
    return range;
  }

  template <typename... Args>
  void emit(const char *format, const Args &...args) {
    text += formatv(format, args...).str() + "\n";
  }
  std::string createName() { return "%v" + std::to_string(names++); }
  template <typename... Args>
  std::string define(const char *format, const Args &...args) {
    std::string name = createName();
    text += name + " = ";
    emit(format, args...);
    return name;
  }

  void emitLoad() {
    Grid field = pickField();
    temps.push_back({define("stencil.load {0} : {1} -> {2}", field.name,
                            field.type, tempType),
                     tempType, field.valid});
  }

  void emitStore() {
    Grid temp = pickTemp();
    Grid field = pickField();
    Box range = pickRange().intersect(temp.valid);
    if (!range.isEmpty())
      emit("stencil.store {0} to {1}({2}) : {3} to {4}", temp.name, field.name,
           toAttr(range), temp.type, field.type);
  }

  void emitCombine() {
    std::vector<Grid> operands = {pickTemp(), pickTemp(), pickTemp()};
    std::string name = createName();
    emit("{0}:2 = stencil.combine {1} at {2} lower = ({3} : {6}) "
         "upper = ({4} : {6}) {7} = {5} : {6} : {6}, {6}",
         name, pick(rank), pick(5), operands[0].name, operands[1].name,
         operands[2].name, tempType, oneIn(2) ? "lowerext" : "upperext");
    temps.push_back({name + "#1", tempType, operands[2].valid, true});
    temps.push_back({name + "#0", tempType,
                     operands[0].valid.intersect(operands[1].valid),
                     operands[0].isPartial || operands[1].isPartial});
  }

  /// Reads `arg` at `offset`, by either kind of access.
  std::string emitAccess(const Grid &arg, const Point &offset, bool isDynamic) {
    if (!isDynamic)
      return define("stencil.access {0}{1} : {2}", arg.name, toList(offset),
                    arg.type);
    std::string point = joinMap(llvm::seq(rank), [&](int64_t axis) {
      return define("stencil.index {0} <{1}>", axis, toList(offset));
    });
    return define("stencil.dyn_access {0}[{1}] in <{2}> : <{2}> : {3}",
                  arg.name, point, toList(offset), arg.type);
  }

  /// A function of the arguments and the point that tells its inputs apart. It
  /// depends on `seed` alone, and narrows `valid` to where it can be computed.
  std::string emitElement(llvm::ArrayRef<Grid> args, uint64_t seed,
                          const Point &shift, bool isPartial, Box &valid) {
    std::mt19937_64 outer = std::exchange(random, std::mt19937_64(seed));
    std::string index =
        define("stencil.index {0} <{1}>", pick(rank), toList(shift));
    std::string sum = define("arith.index_cast {0} : index to i32", index);
    for (const Grid &arg : args) {
      Point offset = pickOffset();
      for (auto [distance, extra] : llvm::zip_equal(offset, shift))
        distance += extra;
      valid = valid.intersect(
          arg.valid.shift(llvm::map_to_vector(offset, std::negate())));
      std::string value = emitAccess(arg, offset, oneIn(8));
      std::string weight =
          define("arith.constant {0} : i32", 3 + (2 * pick(50)));
      sum = define("arith.addi {0}, {1} : i32",
                   define("arith.muli {0}, {1} : i32", sum, weight), value);
    }
    random = outer;
    if (!isPartial)
      return sum;
    return define(R"(scf.if {0} -> !stencil.result<i32> {{
        %some = stencil.store_result {1} : !stencil.result<i32>
        scf.yield %some : !stencil.result<i32>
      } else {{
        %none = stencil.store_result : !stencil.result<i32>
        scf.yield %none : !stencil.result<i32>
      })",
                  define("arith.trunci {0} : i32 to i1", sum), sum);
  }

  /// Emits the block of an apply, and gives the temps that it would make.
  std::vector<Grid> emitBody(llvm::ArrayRef<Grid> args, int64_t outputs) {
    Point tile(rank, 1);
    tile.back() = oneIn(6) ? 2 : 1;
    bool isUniform = oneIn(2);
    Box valid = bounds;
    std::vector<Grid> results(outputs, {"", tempType, {}});
    std::vector<std::string> values;
    std::vector<std::string> types;
    for (Grid &result : results) {
      result.isPartial = oneIn(5);
      uint64_t seed = random();
      for (Point shift(rank, 0); shift.back() < tile.back(); ++shift.back()) {
        values.push_back(emitElement(args, isUniform ? seed : random(), shift,
                                     result.isPartial, valid));
        types.emplace_back(result.isPartial ? "!stencil.result<i32>" : "i32");
      }
    }
    emit("stencil.return {0} {1} : {2} }", llvm::join(values, ", "),
         tile.back() > 1 ? "unroll <" + toList(tile) + ">" : "",
         llvm::join(types, ", "));
    for (Grid &result : results)
      result.valid = valid;
    return results;
  }

  void emitApply(bool isBufferForm) {
    std::vector<Grid> args;
    std::string bindings = joinMap(llvm::seq(1 + pick(2)), [&](int64_t) {
      Grid grid = pickTemp();
      if (isBufferForm || grid.isPartial || oneIn(6))
        grid = pickField();
      args.push_back({createName(), grid.type, grid.valid});
      return formatv("{0} = {1} : {2}", args.back().name, grid.name, grid.type)
          .str();
    });
    int64_t outputs = oneIn(3) ? 2 : 1;
    if (isBufferForm) {
      Grid out = pickField();
      emit("stencil.apply({0}) outs ({1} : {2}) {{", bindings, out.name,
           out.type);
      emitBody(args, 1);
      emit("to {0}", toAttr(domain));
      return;
    }
    std::string name = createName();
    emit("{0}:{1} = stencil.apply({2}) -> ({3}) {{", name, outputs, bindings,
         llvm::join(std::vector(outputs, tempType), ", "));
    for (auto [i, result] : llvm::enumerate(emitBody(args, outputs))) {
      temps.push_back(result);
      temps.back().name = formatv("{0}#{1}", name, i);
    }
  }

  /// Carries the first three fields, and mostly yields a permutation of them.
  void emitLoop(int depth) {
    std::vector<Grid> outerFields = fields;
    std::vector<Grid> outerTemps = temps;
    std::string zero = define("arith.constant 0 : index");
    std::string one = define("arith.constant 1 : index");
    std::string end = define("arith.constant {0} : index", 1 + pick(3));
    std::string loop = createName();
    llvm::MutableArrayRef carried = llvm::MutableArrayRef(fields).take_front(3);
    std::string inits = joinMap(carried, [&](Grid &field) {
      std::string init = std::exchange(field.name, createName());
      return field.name + " = " + init;
    });
    std::string types =
        joinMap(carried, [](Grid &field) { return field.type; });
    emit("{0}:3 = scf.for {1} = {2} to {3} step {4} iter_args({5}) -> ({6}) {{",
         loop, createName(), zero, end, one, inits, types);
    // A name from outside means a different one of them on each trip.
    fields.push_back(outerFields.front());
    emitBlock(depth + 1);
    int64_t rotation = pick(3);
    emit("scf.yield {0} : {1} }",
         joinMap(llvm::seq(3),
                 [&](int i) {
                   return fields[oneIn(10) ? pick(4) : (i + rotation) % 3].name;
                 }),
         types);

    fields = outerFields;
    temps = outerTemps;
    for (int i : llvm::seq(3))
      fields[i].name = formatv("{0}#{1}", loop, i);
  }

  void emitBlock(int depth) {
    emitLoad();
    for (int64_t count = 4 + pick(8); count > 0; --count) {
      int64_t kind = pick(16);
      if (kind < 3)
        emitLoad();
      else if (kind < 8)
        emitApply(/*isBufferForm=*/kind == 3);
      else if (kind < 10)
        emitCombine();
      else if (kind == 10 && depth < 2)
        emitLoop(depth);
      else
        emitStore();
    }
    emitStore();
  }

  std::mt19937_64 random;
  int64_t rank;
  Box domain;
  Box bounds;
  std::string openShape;
  std::string tempType;
  std::vector<Grid> fields;
  std::vector<Grid> temps;
  unsigned names = 0;
  std::string text;
};

} // namespace

std::string generateStencilProgram(uint64_t seed) {
  return Generator(seed).generate();
}

} // namespace hilt::test
