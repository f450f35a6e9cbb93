"""The hands of the quick check. Random hands alone would miss the rare classes."""

import hashlib
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from testbed.model.settings import Settings
from testbed.poker.checks.competing_hands import (
    competing_players,
    every_two_categories,
    has_competing_hands,
)
from testbed.poker.checks.lopsided_hands import every_shape
from testbed.poker.checks.similar_hands import every_kind_of_pair, pairs_of_each_kind
from testbed.poker.rules.dealing import deal, deal_opponents
from testbed.poker.rules.hands import (
    Classes,
    Hands,
)
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import BUILT_IN
from testbed.util.files import cache_folder, replacing

# Around the widths of vectors, for a batch hook that takes one head with many tails.
_SHARED_HEAD_RUNS = (7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 300)
_PAIRS_A_KIND, _COMPARISONS_A_KIND, _SHOWDOWNS_A_KIND = 2, 12, 40


@cache
def quick_hands(variant: Variant, seed: int) -> tuple[Hands, Classes]:
    """The hands, and their true classes."""
    is_usual = variant in BUILT_IN and seed == Settings.seed
    hands = _stored_hands(variant, seed) if is_usual else _chosen_hands(variant, seed)
    return hands, variant.oracle.classes(hands)


def _stored_hands(variant: Variant, seed: int) -> Hands:
    """Choosing the hands takes most of a fast evaluator's check, so they are kept in the cache.

    The file's name stands for all the code that chooses them, and zlib's checksum shows damage.
    Their classes are never stored, so a verdict always rests on the rules.
    """
    digest = hashlib.sha256(f"{seed} {np.__version__}".encode())
    for folder in ("rules", "checks"):
        for source in sorted(Path(__file__).parents[1].joinpath(folder).rglob("*.py")):
            digest.update(source.read_bytes())
    file = cache_folder() / "quick-check" / f"{variant.name}.{digest.hexdigest()}.hands"
    with suppress(OSError, zlib.error):
        cards = bytearray(zlib.decompress(file.read_bytes()))
        return np.frombuffer(cards, np.uint8).reshape(-1, variant.cards)
    hands = _chosen_hands(variant, seed)
    with suppress(OSError):  # then the next run chooses them again
        for outdated in file.parent.glob(f"{variant.name}.*.hands"):
            outdated.unlink()
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as draft:
            draft.write_bytes(zlib.compress(hands.tobytes(), level=0))
    return hands


def _chosen_hands(variant: Variant, seed: int) -> Hands:
    rng = np.random.default_rng([seed, *b"quick"])
    kinds = [*variant.play.chosen_hands(rng), every_shape(variant, rng)]
    if has_competing_hands(variant):
        kinds.append(every_two_categories(variant, rng))
    chosen = np.vstack(kinds).astype(np.uint8)
    chosen = variant.play.shuffled(rng.permutation(chosen), rng)
    similar = every_kind_of_pair(variant, rng, chosen, _PAIRS_A_KIND)
    at_random = deal_opponents(variant, rng, variant.play.random_hand_count // 2)
    return np.vstack([chosen, similar, at_random, *_shared_heads(variant, rng)])


def pairs_to_compare(variant: Variant, rng: np.random.Generator, examples: Hands) -> Hands:
    """More hands, two by two, for an evaluator whose comparison may be wrong for some pairs."""
    pairs = [every_kind_of_pair(variant, rng, examples, _COMPARISONS_A_KIND)]
    if variant.board_size:
        players = competing_players(variant, rng)
        pairs.append(pairs_of_each_kind(variant, *players, _SHOWDOWNS_A_KIND))
    return np.vstack(pairs)


@cache
def one_hand_per_class(variant: Variant, seed: int) -> tuple[Hands, Classes]:
    """A hand of each class that the variant's hands have, weakest first, and those classes."""
    hands, classes = quick_hands(variant, seed)
    present, last_rows = np.unique(classes[::-1], return_index=True)
    return hands[::-1][last_rows], present


def _shared_heads(variant: Variant, rng: np.random.Generator) -> list[Hands]:
    decks, runs = deal(variant, rng, len(_SHARED_HEAD_RUNS), len(variant.deck)), []
    tail = variant.play.tail_size
    for length, deck in zip(_SHARED_HEAD_RUNS, decks, strict=True):
        heads, rest = np.hsplit(np.tile(deck, (length, 1)), [variant.cards - tail])
        runs.append(np.hstack([heads, rng.permuted(rest, axis=1)[:, :tail]]))
    return runs
