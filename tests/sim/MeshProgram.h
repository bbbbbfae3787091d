// A program of register stores for each tile, run on a model of the mesh with
// no help from the compiler.
#pragma once

#include "harness/sim/Simulation.h"
#include "tests/rtl/Descriptors.h"
#include "tests/support/Helpers.h"

#include <map>

namespace hilt::test {

class MeshProgram {
public:
  /// Code for one tile, which halts after it.
  class Tile {
  public:
    Tile &operator<<(const RegisterWrites &writes) {
      for (RegisterWrite write : writes)
        store(regmap::RegisterBase + write.offset, write.value);
      return *this;
    }
    void store(uint32_t address, uint32_t value) {
      setRegister(Value, value);
      storeValue(address);
    }
    void copyWord(uint32_t source, uint32_t destination) {
      load(Value, source);
      storeValue(destination);
    }
    void emit(uint32_t instruction) { code.push_back(instruction); }

  private:
    friend MeshProgram;
    enum Register : uint32_t { Zero, Address, Value, Column, Row };

    void setRegister(Register rd, uint32_t value) {
      emit(((value + 0x800) & ~0xfffU) | rd << 7 | 0x37); // lui
      emit(value << 20 | rd << 15 | rd << 7 | 0x13);      // addi
    }
    void load(Register rd, uint32_t address) {
      setRegister(Address, address);
      emit(Address << 15 | 0x2003 | rd << 7); // lw
    }
    void storeValue(uint32_t address) {
      setRegister(Address, address);
      emit(Value << 20 | Address << 15 | 0x2023); // sw
    }
    /// Six instructions that go to `target` unless `reg` holds `value`.
    void jumpUnless(Register reg, uint32_t value, uint32_t target) {
      setRegister(Value, value);
      setRegister(Address, target);
      emit(Value << 20 | reg << 15 | 0x463); // beq, over the next
      emit(Address << 15 | 0x67);            // jalr
    }

    std::vector<uint32_t> code;
  };

  Tile &at(uint32_t x, uint32_t y) { return tiles[{x, y}]; }

  SimulationResult run(const Config &config, std::vector<uint8_t> &globalMemory,
                       const SimulationOptions &options = {
                           .maxCycles = 1'000'000}) const {
    std::vector<uint32_t> code = link();
    TileSegment text{
        regmap::ImemBase,
        {reinterpret_cast<uint8_t *>(code.data()), 4 * code.size()}};
    Model model =
        unwrap(Model::load(config, ModelKind::Strapped, &llvm::errs()));
    return unwrap(simulate(model, config, text, globalMemory, options));
  }

private:
  std::vector<uint32_t> link() const {
    constexpr size_t GuardInstructions = 12;
    const RegisterWrites halt{{regmap::RegHalt, 0}};
    Tile all;
    all.load(Tile::Column, regmap::RegisterBase + regmap::RegTileX);
    all.load(Tile::Row, regmap::RegisterBase + regmap::RegTileY);
    for (auto [position, tile] : tiles) {
      tile << halt;
      uint32_t next =
          regmap::ImemBase +
          4 * (all.code.size() + tile.code.size() + GuardInstructions);
      all.jumpUnless(Tile::Column, position.first, next);
      all.jumpUnless(Tile::Row, position.second, next);
      llvm::append_range(all.code, tile.code);
    }
    return (all << halt).code;
  }

  std::map<std::pair<uint32_t, uint32_t>, Tile> tiles;
};

} // namespace hilt::test
