// One tile's part in a product: its buffers, its place among the gangs, and how
// the factors reach it.
#pragma once

#include "compiler/Conversion/LinalgToDevice/CrossbarPlan.h"
#include "compiler/Conversion/LinalgToDevice/Slots.h"
#include "compiler/Conversion/Utils/LaunchBuilder.h"

namespace hilt::offload {

/// The events of a launch. Those of room count tiles, and the others bytes.
enum CrossbarEvent : uint8_t {
  RoomForWeightsEvent = 1,
  WeightsEvent,
  SumsEvent,
  RoomForInputsEvent,
  InputsEvent
};

/// What all rounds of a tile share.
struct CrossbarTile {
  /// Allocates the rings; CrossbarPlan::countBytes() counts the same.
  CrossbarTile(LaunchBuilder &builder, const CrossbarPlan &plan);

  /// Returns once the weights of `box` are in the scratchpad.
  void fetchWeights(llvm::ArrayRef<Span> box) const;

  /// Runs `load` if this tile reads its inputs from global memory.
  void ifLoadsInputs(llvm::function_ref<void()> load) const;
  /// If a mesh row shares its inputs, each round calls these three. The second
  /// is for each chunk, once that is loaded and before it is used.
  void startSharingInputs() const;
  void shareInputs(Index chunk, llvm::ArrayRef<Span> box) const;
  void finishSharingInputs() const;

  LaunchBuilder &builder;
  const CrossbarPlan &plan;
  SlotCounts slots;
  Staging inputs, weights;
  std::optional<Slots> arrangedInputs, arrangedWeights;
  /// The sums, then the partial sums, then those received from the team.
  Slots sums;
  llvm::SmallVector<Staging, 0> epilogueOperands;
  std::optional<Staging> results;

  /// The gang's number, and the tile's within the gang.
  Index gang, rank;
  /// Whether the gang has more than one round, so that a sender must wait for
  /// room.
  bool reloads = true;
};

} // namespace hilt::offload
