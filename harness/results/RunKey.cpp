#include "harness/results/RunKey.h"

#include "harness/Hash.h"

#include "llvm/Support/Endian.h"

namespace hilt {
namespace {

namespace json = llvm::json;

constexpr llvm::StringLiteral FifoDepth = "hw.fifo_depth";

json::Object getHardware(const Config &config) {
  json::Object values;
  for (const Parameter &parameter : config.getTarget().parameters)
    if (isHardware(parameter))
      values[parameter.name] = toJSON(config.getValue(parameter.name));
  return values;
}

/// In hilt's own tile, the depth does nothing but refuse to open a FIFO that is
/// too large. Other RTL may read it for anything.
bool hasOwnFifos(const Target &target) {
  const Target *own = target.base.get();
  auto isBoundAlike = [&](llvm::StringRef name) {
    const Parameter *parameter = target.findParameter(name);
    return parameter && parameter->rtl.define.empty() &&
           parameter->rtl.strap == own->findParameter(name)->rtl.strap;
  };
  return !own || (target.rtl.files == own->rtl.files &&
                  isBoundAlike(FifoDepth) && isBoundAlike("hw.lanes"));
}

/// `code` without the constants that its LUI and ADDI instructions hold. Their
/// values take no part in their timing.
std::vector<uint8_t> maskConstants(std::vector<uint8_t> code) {
  namespace endian = llvm::support::endian;
  struct Encoding {
    /// The bits that tell the instruction, and their values.
    uint32_t mask;
    uint32_t match;
    uint32_t constantBits;
  };
  constexpr Encoding Lui{0x7f, 0x37, 0xffff'f000};
  constexpr Encoding Addi{0x707f, 0x13, 0xfff0'0000};
  for (size_t at = 0; at + sizeof(uint32_t) <= code.size();
       at += sizeof(uint32_t)) {
    uint32_t word = endian::read32le(&code[at]);
    for (const Encoding &each : {Lui, Addi})
      if ((word & each.mask) == each.match)
        word &= ~each.constantBits;
    endian::write32le(&code[at], word);
  }
  return code;
}

json::Value describe(const SparseFormat &format) {
  json::Array all{format.positionBits, format.coordinateBits};
  for (const auto &[kind, dimension, divisor, modulus, isUnique, isOrdered,
                    isInterleaved] : format.levels)
    all.push_back(json::Array{llvm::to_underlying(kind), dimension, divisor,
                              modulus, isUnique, isOrdered, isInterleaved});
  return all;
}

json::Value describe(llvm::ArrayRef<Binding> bindings) {
  json::Array all;
  for (const Binding &binding : bindings)
    all.push_back(json::Array{
        toString(binding.type),
        binding.type.format ? describe(*binding.type.format) : nullptr,
        binding.isIndex, binding.address, binding.isWritten,
        describe(binding.fields)});
  return all;
}

json::Value describe(llvm::ArrayRef<Segment> segments) {
  json::Array all;
  for (const auto &[address, bytes] : segments)
    all.push_back(json::Array{address, hashText(llvm::toStringRef(bytes))});
  return all;
}

/// `code` takes the place of the instruction memory's contents.
json::Value describe(const Program &program, llvm::ArrayRef<uint8_t> code) {
  json::Array regions;
  for (const Region &region : program.regions)
    regions.push_back(
        json::Array{region.address, region.bytes, region.isWritten});
  return json::Array{
      hashText(llvm::toStringRef(code)),
      describe(llvm::ArrayRef(program.tileSegments).drop_front()),
      describe(program.globalSegments),
      program.globalMemoryBytes,
      std::move(regions),
      describe(program.arguments),
      describe(program.results)};
}

} // namespace

RunKey RunKey::get(llvm::ArrayRef<const Program *> programs,
                   const Config &config) {
  const bool hasRoom =
      hasOwnFifos(config.getTarget()) &&
      llvm::all_of(programs, [&](const Program *program) {
        return program->fifos.largest <= config.getInteger(FifoDepth) *
                                             config.getInteger("hw.lanes") *
                                             int64_t{sizeof(uint64_t)};
      });
  json::Object hardware = getHardware(config);
  if (hasRoom)
    hardware.erase(FifoDepth);

  RunKey key;
  // Strictness also decides how the outputs are compared.
  json::Array whole{std::move(hardware),
                    toJSON(config.getValue("sw.strict_fp"))};
  for (const Program *program : programs) {
    whole.push_back(describe(*program, program->tileSegments.front().bytes));
    llvm::append_range(key.fifoSizes, program->fifos.elasticSizes);
  }
  key.run = hashJSON(std::move(whole));
  if (!hasRoom || key.fifoSizes.empty())
    return key;

  // The masked constants follow from the outline and from the parameters of the
  // later stages, which read no depth.
  json::Object others = config.toJSON();
  for (const auto &entry : config.toJSON())
    if (const llvm::StringRef name = entry.first;
        name == FifoDepth || name.starts_with("sw.stream_depth"))
      others.erase(name);
  json::Array outline{std::move(others)};
  for (const Program *program : programs)
    outline.push_back(json::Array{
        program->fifos.hash,
        describe(*program,
                 program->fifos.hash.empty()
                     ? program->tileSegments.front().bytes
                     : maskConstants(program->tileSegments.front().bytes))});
  key.fifos = hashJSON(std::move(outline));
  return key;
}

bool RunKey::mayStandFor(const RunKey &other) const {
  return run == other.run ||
         (!fifos.empty() && fifos == other.fifos &&
          std::ranges::equal(fifoSizes, other.fifoSizes, std::less_equal()));
}

json::Value toJSON(const RunKey &key) {
  return json::Object{
      {"run", key.run}, {"fifos", key.fifos}, {"fifo_sizes", key.fifoSizes}};
}

bool fromJSON(const json::Value &value, RunKey &key, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("run", key.run) &&
         object.map("fifos", key.fifos) &&
         object.map("fifo_sizes", key.fifoSizes);
}

bool isHardware(const Parameter &parameter) {
  return !parameter.steersCompiler() || parameter.rtl.strap ||
         parameter.rtl.isElaborated();
}

std::string hashHardware(const Config &config) {
  return hashJSON(
      json::Array{hashText(config.getTarget().name), getHardware(config)});
}

} // namespace hilt
