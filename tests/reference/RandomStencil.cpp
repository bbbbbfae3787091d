#include "tests/reference/RandomStencil.h"

#include "tests/reference/RandomElement.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <vector>

namespace hilt::test {
namespace {

using llvm::formatv;
using stencil::Box;
using stencil::Point;

std::string toAttr(const Box &box) {
  return formatv("<{0}, {1}>", toList(box.lower), toList(box.upper));
}

std::string toFieldType(const Box &box) {
  return "!stencil.field<" + box.str() + "xi32>";
}

std::string toOpenType(llvm::StringRef kind, size_t rank) {
  return formatv("!stencil.{0}<{1}xi32>", kind,
                 llvm::join(std::vector<std::string>(rank, "?"), "x"));
}

Box getFieldBounds(size_t rank) { return {Point(rank, -4), Point(rank, 14)}; }

class Generator : Dice, KernelText {
public:
  explicit Generator(uint64_t seed)
      : Dice(seed), rank(1 + pick(3)), lowRank(rank == 3 ? 1 + pick(2) : 1),
        domain{Point(rank, 0), Point(rank, 4)}, bounds(getFieldBounds(rank)),
        tempType(toOpenType("temp", rank)) {}

  std::string generate() {
    std::string type = toFieldType(bounds);
    std::string open = toOpenType("field", rank);
    emit("func.func @random(%a: {0}, %b: {0}, %c: {0}, %open: {1}, %low: {2}, "
         "%k: i32) {{",
         type, open, toFieldType(getFieldBounds(lowRank)));
    for (const char *name : {"%a", "%b", "%c"})
      fields.push_back({name, type, bounds});
    // The last argument has two names, which may disagree on its origin.
    for (const Box &view : {bounds, bounds.shift(pickOffset(rank))})
      fields.push_back(
          {define("stencil.cast %open : {0} -> {1}", open, toFieldType(view)),
           toFieldType(view), view});
    // It would have no shape if its casts were dead.
    emitStore(emitLoad(fields.front()), fields.back());
    emitBlock(/*depth=*/0);
    emit("return }");
    return text;
  }

private:
  /// Prefers the latest, so that chains form.
  Grid pickTemp() {
    return oneIn(2) ? temps.back() : temps[pick(temps.size())];
  }
  Grid pickField() { return fields[pick(fields.size())]; }

  /// Mostly the same range, as otherwise no copy could be removed.
  Box pickRange() {
    Box range = domain;
    if (oneIn(3)) {
      range.lower[pick(rank)] += pick(4) - 1;
      range.upper[pick(rank)] -= pick(2);
    }
    return range;
  }

  Grid emitLoad(const Grid &field) {
    std::string type = toOpenType("temp", field.valid.getRank());
    return {
        define("stencil.load {0} : {1} -> {2}", field.name, field.type, type),
        type, field.valid};
  }

  void emitStore() {
    Grid temp = pickTemp();
    emitStore(temp, pickField());
  }
  void emitStore(const Grid &temp, const Grid &field) {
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
    temps.push_back({name + "#1", tempType, operands[2].valid, true, true});
    temps.push_back({name + "#0", tempType,
                     operands[0].valid.intersect(operands[1].valid),
                     operands[0].isPartial || operands[1].isPartial, true});
  }

  /// Binds `grids` and the scalar, and renames them as the block knows them.
  std::string bind(std::vector<Grid> &grids) {
    std::string bindings = joinMap(grids, [&](Grid &grid) {
      std::string operand = std::exchange(grid.name, createName());
      return formatv("{0} = {1} : {2}", grid.name, operand, grid.type).str();
    });
    return bindings + ", %scalar = %k : i32";
  }

  /// Emits the block of an apply, and gives the temps that it would make. The
  /// first argument has the apply's rank.
  std::vector<Grid> emitBody(llvm::ArrayRef<Grid> args, int64_t outputs) {
    unsigned axes = args.front().valid.getRank();
    Box tile{Point(axes, 0), Point(axes, 1)};
    for (bool grows = oneIn(6); grows; grows = oneIn(4))
      tile.upper[pick(axes)] = 2 + pick(2);
    // With two functions to choose from, places in a tile often share one.
    int64_t functions = 1 + pick(2);
    Box valid = getFieldBounds(axes);
    std::vector<Grid> results(
        outputs, {.type = toOpenType("temp", axes), .isComputed = true});
    std::vector<std::string> values;
    std::vector<std::string> types;
    for (Grid &result : results) {
      result.isPartial = oneIn(5);
      uint64_t seed = pickSeed();
      for (int64_t place : llvm::seq(tile.getNumPoints())) {
        Point shift(axes);
        for (unsigned axis : llvm::reverse(llvm::seq(axes))) {
          shift[axis] = place % tile.upper[axis];
          place /= tile.upper[axis];
        }
        values.push_back(emitElement(
            *this,
            {args, "%scalar", seed + pick(functions), shift, result.isPartial},
            valid));
        types.emplace_back(result.isPartial ? "!stencil.result<i32>" : "i32");
      }
    }
    emit("stencil.return {0} {1} : {2} }", llvm::join(values, ", "),
         tile.getNumPoints() > 1 ? "unroll <" + toList(tile.upper) + ">" : "",
         llvm::join(types, ", "));
    for (Grid &result : results)
      result.valid = valid;
    return results;
  }

  std::vector<Grid> emitValueApply(std::vector<Grid> args, int64_t outputs) {
    std::string name = createName();
    std::string type = toOpenType("temp", args.front().valid.getRank());
    emit("{0}:{1} = stencil.apply({2}) -> ({3}) {{", name, outputs, bind(args),
         llvm::join(std::vector(outputs, type), ", "));
    std::vector<Grid> results = emitBody(args, outputs);
    for (auto [i, result] : llvm::enumerate(results)) {
      result.name = formatv("{0}#{1}", name, i);
      if (oneIn(10))
        result.name =
            define("stencil.buffer {0} : {1} -> {1}", result.name, type);
    }
    return results;
  }

  /// The field of lower rank, its load, or what applies make of either.
  Grid emitLowerRank() {
    Box box = getFieldBounds(lowRank);
    Grid grid{"%low", toFieldType(box), box};
    if (oneIn(2))
      grid = emitLoad(grid);
    for (int64_t count = pick(3); count > 0; --count)
      if (Grid next = emitValueApply({grid}, 1).front(); !next.isPartial)
        grid = next;
    return grid;
  }

  void emitApply(bool isBufferForm) {
    std::vector<Grid> args(1 + pick(2));
    for (Grid &arg : args) {
      arg = pickTemp();
      if (arg.isPartial || oneIn(isBufferForm ? 2 : 6))
        arg = pickField();
    }
    if (oneIn(5))
      args.push_back(emitLowerRank());
    if (!isBufferForm)
      return llvm::append_range(temps, emitValueApply(args, oneIn(3) ? 2 : 1));

    // Only the block tells where it can be computed, which may be nowhere.
    size_t start = text.size();
    Grid out = pickField();
    emit("stencil.apply({0}) outs ({1} : {2}) {{", bind(args), out.name,
         out.type);
    Box range = domain.intersect(emitBody(args, 1).front().valid);
    if (range.isEmpty())
      text.resize(start);
    else
      emit("to {0}", toAttr(range));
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
    temps.push_back(emitLoad(pickField()));
    for (int64_t count = 4 + pick(8); count > 0; --count) {
      int64_t kind = pick(16);
      if (kind < 3)
        temps.push_back(emitLoad(pickField()));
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

  int64_t rank;
  int64_t lowRank;
  Box domain;
  Box bounds;
  std::string tempType;
  std::vector<Grid> fields;
  std::vector<Grid> temps;
};

} // namespace

std::string generateStencilProgram(uint64_t seed) {
  return Generator(seed).generate();
}

} // namespace hilt::test
