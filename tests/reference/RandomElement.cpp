#include "tests/reference/RandomElement.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace hilt::test {
namespace {

using stencil::Box;
using stencil::Point;

class ElementWriter : Dice {
public:
  ElementWriter(KernelText &out, const Element &element, Box &valid)
      : Dice(element.seed), out(out), element(element), valid(valid),
        rank(valid.getRank()) {}

  std::string write() {
    std::string index = coordinate(pick(rank), element.shift);
    std::string sum =
        mix(out.define("arith.index_cast {0} : index to i32", index),
            element.scalar.str());
    for (const Grid &arg : element.args)
      sum = emitTerm(arg, sum, /*depth=*/0);
    return element.isPartial ? emitWrapped(sum, /*depth=*/0) : sum;
  }

private:
  using Name = const std::string &;

  std::string constant(int64_t value, const char *type = "i32") {
    return out.define("arith.constant {0} : {1}", value, type);
  }
  std::string binary(const char *op, Name a, Name b, const char *type = "i32") {
    return out.define("arith.{0} {1}, {2} : {3}", op, a, b, type);
  }
  std::string onIndex(const char *op, Name a, int64_t b) {
    return binary(op, a, constant(b, "index"), "index");
  }
  std::string coordinate(int64_t axis, const Point &offset) {
    return out.define("stencil.index {0} <{1}>", axis, toList(offset));
  }
  std::string mix(Name sum, Name value) {
    return binary("addi", binary("muli", sum, constant(3 + (2 * pick(50)))),
                  value);
  }
  /// A number from 0 to `mask` that depends on the data.
  std::string bits(Name sum, int64_t mask) {
    std::string shifted = binary("shrui", sum, constant(pick(3)));
    return binary("andi", shifted, constant(mask));
  }
  std::string toIndex(Name value) {
    return out.define("arith.index_cast {0} : i32 to index", value);
  }

  //===--------------------------------------------------------------------===//
  // Accesses
  //===--------------------------------------------------------------------===//

  Point pickShiftedOffset() {
    Point offset = pickOffset(rank);
    for (auto [distance, extra] : llvm::zip_equal(offset, element.shift))
      distance += extra;
    return offset;
  }

  /// `axes` are those of the apply that `arg` has.
  void require(const Grid &arg, const Point &offset, const Point &axes) {
    for (auto [i, axis] : llvm::enumerate(axes))
      valid = valid.from(axis, arg.valid.lower[i] - offset[axis])
                  .below(axis, arg.valid.upper[i] - offset[axis]);
  }
  Point getAllAxes() const {
    return llvm::to_vector<3>(llvm::seq<int64_t>(rank));
  }

  std::string emitStaticAccess(const Grid &arg) {
    Point axes = getAllAxes();
    while (axes.size() > arg.valid.getRank())
      axes.erase(axes.begin() + pick(axes.size()));
    Point offset = pickShiftedOffset();
    require(arg, offset, axes);
    std::string list = joinMap(llvm::seq(rank), [&](int64_t axis) {
      return llvm::is_contained(axes, axis) ? std::to_string(offset[axis])
                                            : "_";
    });
    return out.define("stencil.access {0}[{1}] : {2}", arg.name, list,
                      arg.type);
  }

  /// The coordinates of a dynamic access, and its promise.
  struct Target {
    std::vector<std::string> point;
    Point lb;
    Point ub;
  };

  Target pickTarget(const Grid &arg) {
    Point offset = pickShiftedOffset();
    require(arg, offset, getAllAxes());
    Target target{{}, offset, offset};
    for (int64_t axis : llvm::seq(rank))
      target.point.push_back(coordinate(axis, offset));
    return target;
  }

  /// Moves the target along `axis` by `distance`, which is 0 or 1.
  void nudge(const Grid &arg, Target &target, int64_t axis, Name distance) {
    target.point[axis] = binary("addi", target.point[axis], distance, "index");
    ++target.ub[axis];
    require(arg, target.ub, getAllAxes());
  }

  std::string read(const Grid &arg, const Target &target) {
    return out.define("stencil.dyn_access {0}[{1}] in <{2}> : <{3}> : {4}",
                      arg.name, llvm::join(target.point, ", "),
                      toList(target.lb), toList(target.ub), arg.type);
  }

  /// Reaches past the field from some points, which then clamp, wrap around or
  /// do not read at all.
  std::string emitBoundaryAccess(const Grid &arg, Name sum) {
    Target target = pickTarget(arg);
    int64_t axis = pick(rank);
    int64_t first = arg.valid.lower[axis];
    int64_t size = arg.valid.getSize(axis);
    int64_t jump = oneIn(2) ? 11 : -5;
    std::string &x = target.point[axis];
    x = onIndex("addi", x, jump);
    (jump > 0 ? target.ub : target.lb)[axis] += jump;

    if (oneIn(3)) {
      std::string position = onIndex("addi", x, size - first);
      x = onIndex("addi", onIndex("remui", position, size), first);
      target.lb[axis] -= size;
      target.ub[axis] += size;
      return read(arg, target);
    }
    if (oneIn(2)) {
      x = binary("addi", x, toIndex(bits(sum, 1)), "index");
      ++target.ub[axis];
    }
    std::string clamped =
        onIndex("minsi", onIndex("maxsi", x, first), first + size - 1);
    if (oneIn(3))
      return emitIf(
          binary("cmpi eq,", x, clamped, "index"), "i32",
          [&] { return read(arg, target); }, [&] { return sum; });
    x = clamped;
    return read(arg, target);
  }

  std::string emitAccess(const Grid &arg, Name sum) {
    if (arg.valid.getRank() < rank || !oneIn(4))
      return emitStaticAccess(arg);
    if (!arg.isComputed && oneIn(2))
      return emitBoundaryAccess(arg, sum);
    Target target = pickTarget(arg);
    for (int64_t axis : llvm::seq(rank))
      if (oneIn(2))
        nudge(arg, target, axis, toIndex(bits(sum, 1)));
    return read(arg, target);
  }

  //===--------------------------------------------------------------------===//
  // Control flow
  //===--------------------------------------------------------------------===//

  using Side = llvm::function_ref<std::string()>;

  std::string emitIf(Name condition, const char *type, Side ifTrue,
                     Side ifFalse) {
    std::string name = out.define("scf.if {0} -> {1} {{", condition, type);
    out.emit("scf.yield {0} : {1} } else {{", ifTrue(), type);
    out.emit("scf.yield {0} : {1} }", ifFalse(), type);
    return name;
  }

  /// The divisor is zero wherever its side is not taken.
  std::string emitBranch(const Grid &arg, Name sum, int depth) {
    std::string divisor = bits(sum, 3);
    auto divide = [&] {
      constexpr std::array Ops = {"divsi", "divui", "remsi", "floordivsi"};
      std::string term = emitTerm(arg, sum, depth + 1);
      return mix(term, binary(Ops[pick(Ops.size())], term, divisor));
    };
    auto other = [&] { return emitTerm(arg, sum, depth + 1); };
    if (oneIn(2))
      return emitIf(binary("cmpi ne,", divisor, constant(0)), "i32", divide,
                    other);
    if (oneIn(2))
      return emitIf(binary("cmpi eq,", divisor, constant(0)), "i32", other,
                    divide);
    std::string name =
        out.define("scf.index_switch {0} -> i32", toIndex(divisor));
    out.emit("case 2 {{");
    out.emit("scf.yield {0} : i32 } case 0 {{", divide());
    out.emit("scf.yield {0} : i32 } default {{", other());
    out.emit("scf.yield {0} : i32 }", divide());
    return name;
  }

  /// Its counter is -1 and then 1, as far as it has trips.
  std::string emitLoop(const Grid &arg, Name sum, int depth) {
    std::string counter = out.createName();
    std::string carried = out.createName();
    std::string lower = constant(-1, "index");
    std::string upper = constant(pick(5) - 1, "index");
    std::string name = out.define(
        "scf.for {0} = {1} to {2} step {3} iter_args({4} = {5}) -> i32 {{",
        counter, lower, upper, constant(2, "index"), carried, sum);
    std::string next = emitTerm(arg, carried, depth + 1);
    if (arg.valid.getRank() == rank && oneIn(2)) {
      Target target = pickTarget(arg);
      std::string trip = onIndex("maxsi", counter, 0);
      nudge(arg, target, pick(rank), trip);
      next = mix(next, read(arg, target));
    }
    out.emit("scf.yield {0} : i32 }", next);
    return name;
  }

  /// Mixes elements of `arg` into `sum`.
  std::string emitTerm(const Grid &arg, Name sum, int depth) {
    if (depth == 2 || !oneIn(5))
      return mix(sum, emitAccess(arg, sum));
    return oneIn(3) ? emitLoop(arg, sum, depth) : emitBranch(arg, sum, depth);
  }

  std::string emitWrapped(Name sum, int depth) {
    constexpr const char *Type = "!stencil.result<i32>";
    if (depth == 2 || oneIn(depth == 0 ? 8 : 2))
      return out.define("stencil.store_result {0} : {1}",
                        oneIn(2) ? mix(sum, sum) : "", Type);
    auto side = [&] { return emitWrapped(sum, depth + 1); };
    return emitIf(out.define("arith.trunci {0} : i32 to i1", bits(sum, 1)),
                  Type, side, side);
  }

  KernelText &out;
  const Element &element;
  Box &valid;
  int64_t rank;
};

} // namespace

std::string emitElement(KernelText &out, const Element &element, Box &valid) {
  return ElementWriter(out, element, valid).write();
}

} // namespace hilt::test
