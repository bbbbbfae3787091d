#include "compiler/Conversion/StencilToDevice/Usage.h"

#include "compiler/Dialect/Device/Transforms/PlaceScratchpad.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace hilt::halo {

using stencil::ApplyOp;
using stencil::Box;
using stencil::Point;

Type FieldUsage::getElementType() const {
  return cast<stencil::FieldType>(field.getType()).getElementType();
}

int64_t FieldUsage::getElementBytes() const {
  return llvm::divideCeil(getElementType().getIntOrFloatBitWidth(), CHAR_BIT);
}

int64_t FieldUsage::getBytes(ArrayRef<int64_t> shape) const {
  int64_t bytes = getElementBytes() * llvm::product_of(project(shape, axes));
  return llvm::alignTo(bytes, device::BufferAlignment);
}

namespace {

int64_t countPasses(ApplyOp apply) {
  // Dividing iterates. Any other function of the math dialect is taken to be a
  // polynomial of about as many terms.
  constexpr int64_t LongOpPasses = 20;
  UniformValues uniform(apply);
  int64_t passes = 0;
  for (Operation &op : apply.getBody()->without_terminator()) {
    if (isa<stencil::AccessOp, stencil::IndexOp>(op) || uniform.computes(op))
      continue;
    bool isLong = isa<arith::DivFOp>(op) ||
                  (isa_and_present<math::MathDialect>(op.getDialect()) &&
                   !isa<math::FmaOp, math::AbsFOp>(op));
    passes += isLong ? LongOpPasses : 1;
  }
  return std::max<int64_t>(passes, 1);
}

int64_t countLiveBytes(ApplyOp apply) {
  UniformValues uniform(apply);
  DenseSet<Value> live;
  int64_t bytes = 0;
  int64_t most = 0;
  auto getBytes = [](Value value) { return value.getType().isF64() ? 8 : 4; };
  for (Operation &op : llvm::reverse(*apply.getBody())) {
    for (Value result : op.getResults())
      if (live.erase(result))
        bytes -= getBytes(result);
    for (Value operand : op.getOperands())
      if (isa<OpResult>(operand) && !uniform.contains(operand) &&
          !operand.getDefiningOp<stencil::AccessOp>() &&
          live.insert(operand).second)
        bytes += getBytes(operand);
    most = std::max(most, bytes);
  }
  return most;
}

bool isStored(const FieldUsage &usage, const Box &points) {
  return llvm::any_of(usage.stores, [&](const FieldUsage::Store &store) {
    return store.range.contains(points);
  });
}

/// Joins stores whose union is a box, like the two sides of a combine.
void addStore(FieldUsage &usage, Box range, int64_t step) {
  auto joins = [&](const FieldUsage::Store &store) {
    return store.step == step &&
           store.range.hull(range).getNumPoints() ==
               store.range.getNumPoints() + range.getNumPoints() -
                   store.range.intersect(range).getNumPoints();
  };
  for (auto *other = llvm::find_if(usage.stores, joins);
       other != usage.stores.end();
       other = llvm::find_if(usage.stores, joins)) {
    range = range.hull(other->range);
    usage.stores.erase(other);
  }
  usage.stores.push_back({range, step});
}

class Tracer {
public:
  Tracer(const ApplyGroup &group, const GroupUsage::Options &options,
         GroupUsage &usage)
      : group(group), loop(group.loop), options(options), usage(usage) {}

  void run();

private:
  void visit(ApplyOp apply, int64_t step);
  /// The field that `name` stands for at present, with `points` now in its
  /// window.
  unsigned touch(Value name, const Point &axes, const Box &points,
                 const Point &neighbourhood = {});
  Point getNeighbourhood(const Tap &tap) const;
  void rotate();
  bool mayReach(int64_t step);
  bool isTemporary(const FieldUsage &field);

  const ApplyGroup &group;
  scf::ForOp loop;
  const GroupUsage::Options &options;
  GroupUsage &usage;
  /// What each argument of the loop holds in the present step.
  IRMapping holders;
};

unsigned Tracer::touch(Value name, const Point &axes, const Box &points,
                       const Point &neighbourhood) {
  Value field = holders.lookupOrDefault(name);
  unsigned number = usage.find(field, axes, neighbourhood);
  if (number == usage.fields.size())
    usage.fields.push_back({.field = field,
                            .axes = axes,
                            .neighbourhood = neighbourhood,
                            .window = points});
  usage.fields[number].window = usage.fields[number].window.hull(points);
  return number;
}

Point Tracer::getNeighbourhood(const Tap &tap) const {
  if (options.neighbourhood.empty() ||
      llvm::any_of(group.applies, [&](ApplyOp apply) {
        return llvm::is_contained(apply.getOuts(), tap.field);
      }))
    return {};
  Point position;
  for (auto [distance, size] :
       llvm::zip_equal(tap.offset, options.neighbourhood))
    position.push_back(distance / size);
  return position;
}

bool Tracer::mayReach(int64_t step) {
  std::optional<APInt> steps = loop ? loop.getStaticTripCount() : std::nullopt;
  return !steps || steps->ugt(step);
}

void Tracer::visit(ApplyOp apply, int64_t step) {
  Box range = *apply.getRange();
  bool runs = mayReach(step);
  ApplyUsage result{.op = apply,
                    .range = range,
                    .passes = countPasses(apply),
                    .isSum = !options.strictFp && WeightedSum::match(apply)};

  for (const Tap &tap : getTaps(apply)) {
    Box points = range.shift(tap.offset);
    unsigned number = touch(tap.field, tap.axes, points, getNeighbourhood(tap));
    FieldUsage &field = usage.fields[number];
    bool isLoaded = runs && !isStored(field, points);
    if (isLoaded)
      field.load = field.load ? field.load->hull(points) : points;
    result.reads.push_back({number, tap.offset, isLoaded});
  }
  Point allAxes = llvm::to_vector(llvm::seq<int64_t>(range.getRank()));
  for (Value output : apply.getOuts()) {
    result.writes.push_back(touch(output, allAxes, range));
    FieldUsage &field = usage.fields[result.writes.back()];
    field.isWritten = true;
    if (runs && !isStored(field, range))
      addStore(field, range, step);
  }
  usage.domain = usage.domain.hull(range);
  if (step == 0)
    usage.codeSize += result.passes + std::ssize(result.reads);
  if (step == 0 && !result.isSum)
    usage.liveBytes = std::max(usage.liveBytes, countLiveBytes(apply));
  usage.applies.push_back(std::move(result));
}

void Tracer::rotate() {
  IRMapping next;
  for (auto [argument, yielded] :
       llvm::zip_equal(loop.getRegionIterArgs(), loop.getYieldedValues()))
    next.map(Value(argument), holders.lookupOrDefault(yielded));
  holders = std::move(next);
}

bool Tracer::isTemporary(const FieldUsage &field) {
  return field.field.getDefiningOp<stencil::AllocOp>() && !field.load &&
         llvm::all_of(field.field.getUsers(), [&](Operation *user) {
           return llvm::is_contained(group.applies, user);
         });
}

void Tracer::run() {
  int64_t steps = 1;
  if (loop) {
    holders.map(loop.getRegionIterArgs(), loop.getInitArgs());
    steps = std::max<int64_t>(steps, loop.getNumRegionIterArgs());
  }
  for (int64_t step = 0; step < steps; ++step) {
    for (ApplyOp apply : group.applies)
      visit(apply, step);
    if (loop)
      rotate();
  }
  for (FieldUsage &field : usage.fields)
    if (isTemporary(field))
      field.stores.clear();
}

} // namespace

GroupUsage::GroupUsage(const ApplyGroup &group, const Options &options)
    : isLoop(group.loop), domain(*ApplyOp(group.applies.front()).getRange()) {
  Tracer(group, options, *this).run();
}

unsigned GroupUsage::find(Value field, ArrayRef<int64_t> axes,
                          ArrayRef<int64_t> neighbourhood) const {
  auto found = llvm::find_if(fields, [&](const FieldUsage &usage) {
    return usage.field == field && ArrayRef(usage.axes) == axes &&
           ArrayRef(usage.neighbourhood) == neighbourhood;
  });
  return found - fields.begin();
}

} // namespace hilt::halo
