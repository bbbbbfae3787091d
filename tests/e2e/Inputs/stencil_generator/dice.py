"""The random choices of one seed."""

from enum import StrEnum
from random import Random


class Feature(StrEnum):
    """What sets a program apart from one weighted star on float fields."""

    DIAGONAL = "diagonal taps"
    WIDE_RADIUS = "a wide radius"
    INTEGERS = "i32 fields"
    MIXED_ELEMENTS = "mixed element types"
    LOWER_RANK = "a field of lower rank"
    TWO_MAPPINGS = "a field under two mappings"
    LOWER_RANK_APPLY = "an apply of lower rank"
    READ_ONLY = "a read-only field"
    THREE_FIELDS = "three rotating fields"
    STEPS_ARGUMENT = "a trip count that is an argument"
    TWO_STAGES = "a stored field that is loaded again"
    CHAIN = "a chain of applies"
    DIAMOND = "a diamond of applies"
    SEVERAL_RESULTS = "several results"
    STORED_INTERMEDIATE = "a stored intermediate"
    IN_PLACE = "an update in place at offset zero"
    IN_PLACE_SHIFTED = "an update in place at other offsets"
    PARTIAL_STORE = "a store to a part of the domain"
    COMBINE = "stencil.combine"
    BUFFER = "stencil.buffer"
    INDEX = "stencil.index"
    BRANCH = "scf.if"
    ABSENT = "absent results"
    SCALAR = "scalar arguments"
    NON_LINEAR = "products, minima and maxima"
    SELECT = "selects"
    DIVIDE = "divisions"
    SQUARE_ROOT = "square roots"


class Dice(Random):
    """Each seed allows only some features, so that plain programs are as common as tangled ones."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        share = self.choice([0.15, 0.35, 0.6, 0.8])
        self.allowed = {feature for feature in Feature if self.chance(share)}
        self.used: set[Feature] = set()

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def takes(self, feature: Feature, probability: float = 0.5) -> bool:
        """Whether to use the feature here. The caller then must, since it counts as used."""
        if feature not in self.allowed or not self.chance(probability):
            return False
        self.used.add(feature)
        return True
