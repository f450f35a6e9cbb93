"""A checkpoint lists the shards that are done, so each shard must keep the hands that it had."""

import hashlib

import pytest

from testbed.poker.rules.fixed_hole_cards import boards_up_to_renaming
from testbed.poker.rules.variants import OMAHA, variant_named

# The number of shards, and a digest of some shards' hands and classes. Never change these.
SHARDS = {
    "holdem": (360, "b8236bbb707fd274"),
    "six": (360, "f4bae910dfc12635"),
    "five": (360, "66d880ba53fd1295"),
    "omaha": (134_459, "ee64dc3908f358b1"),
    "omaha5": (134_459, "bb17fdd17fd74551"),
    "omaha-low": (134_459, "0e425883e6b4871e"),
    "short-deck": (360, "1cc0290ec33bc882"),
    "razz": (360, "d5f5ddcafc4d318c"),
    "deuce-seven": (360, "a023836434c4103a"),
    "badugi": (360, "7dbdbe382bd1b3b8"),
}


def digest(arrays):
    total = hashlib.sha256()
    for array in arrays:
        total.update(array.astype("<u2").tobytes())
    return total.hexdigest()[:16]


@pytest.mark.parametrize("name", SHARDS)
def test_a_shard_has_the_hands_that_checkpoints_assume(name):
    oracle = variant_named(name).oracle
    shards = [70_001] if oracle.shards_are_boards else [0, 7, 359]
    blocks = (block for shard in shards for block in oracle.every_hand(shard, oracle.shards))
    assert (oracle.shards, digest(array for block in blocks for array in block)) == SHARDS[name]


def test_the_boards_are_in_the_order_that_checkpoints_assume():
    assert digest([boards_up_to_renaming(OMAHA.deck)]) == "681df78e9d459224"
