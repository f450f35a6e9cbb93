"""Ranges as players type them and solvers save them. What is not understood is an error.

range   = list ["Weights:" list]
list    = {term | PERCENTAGE ":"}
term    = operand {(":" | "!") operand} [(":" | "@") WEIGHT]
operand = WORD | "(" list ")" | WEIGHT "(" list ")" | "[" WEIGHT "]" list "[/" WEIGHT "]"
"""

import math
import re
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from testbed import InputError, parse_cards
from testbed.games import face_of, located
from testbed_equity.ranges import patterns, shorthand
from testbed_equity.ranges.tokens import NUMBER, RangeText, Token
from testbed_equity.ranges.weights import Mention, WeightReader, weights_of
from testbed_equity.rules import (
    FACES,
    RULES,
    Hand,
    Range,
    least_weight,
    require_in_deck,
    same_game_with,
)

if TYPE_CHECKING:
    from testbed_equity.ranges.matching import Classes

#: Each repeat counts. All 270,725 hands of Omaha fit, and no text takes long to read. Of the hands
#: that patterns match, only those count that stand for a class: see matching.py.
MOST_COMBOS = 300_000
_DEEPEST = 20  # brackets within brackets
#: Different patterns in one range, by the cards in a hand. Each is matched against every hand.
MOST_PATTERNS = {4: 1000, 5: 200}
_TOUCHING = {("word", "open"), ("close", "word"), ("close", "open")}
_ONE_CARD = re.compile(f"(?:[{FACES}]|10)[cdhs♣♦♥♠]?", re.IGNORECASE)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


def read_range(text: str, variant: str, name: str = "the range") -> Range | None:
    """The hands with their weights, or None for a random hand. Errors call the range `name`."""
    if text.strip() == "100%":  # beside a hand, it may be meant as that hand's weight
        return None
    source = RangeText(text, name)
    if RULES[variant].hole_cards in MOST_PATTERNS and not _has_only_cards(source):
        return _with_patterns(text, variant, name)
    hands = (parser := _Parser(source, variant, meaning=0)).read()
    if parser.patterns:  # some cards are less than a hand
        return _with_patterns(text, variant, name)
    if parser.ambiguous:
        _require_one_meaning(source, variant, parser.ambiguous, hands)
    return _unless_empty(hands, source)


def _unless_empty(hands: Range | None, source: RangeText) -> Range | None:
    if hands is not None and not hands:
        cause = "each of its hands has the weight 0 or is taken away"
        advice = f", since {cause}" if len(source.tokens) > 1 else "; write random for any hand"
        raise InputError(f"{source.name} is empty{advice}")
    return hands


def _has_only_cards(source: RangeText) -> bool:
    """Then `75:` is a weight, where beside a pattern it would be a seven and a five."""
    try:
        return all(parse_cards(token.text) for token in source.tokens if token.kind == "word")
    except InputError:
        return False


def _with_patterns(text: str, variant: str, name: str) -> Range | None:
    """The first reading only lists the words. The second knows which hands they tell apart."""
    source, size = RangeText(text, name, has_patterns=True), RULES[variant].hole_cards
    plain = (first := _Parser(source, variant, meaning=0)).read()
    if not first.patterns:
        return _unless_empty(plain, source)
    from testbed_equity.ranges.matching import Classes

    with located(source.name):
        classes = Classes(first.patterns, first.named, size, MOST_COMBOS)
    hands = classes.expanded(_Parser(source, variant, meaning=0, classes=classes).read() or {})
    is_random = len(hands) == math.comb(len(RULES[variant].deck), size) and least_weight(hands) == 1
    return None if is_random else _unless_empty(hands, source)


def _require_one_meaning(
    source: RangeText, variant: str, ambiguous: dict[tuple[str, str], Token], hands: Range | None
) -> None:
    """Words with two meanings do no harm if the range is the same either way, as `AKs,KQs+` is."""
    other: Range | None = {}
    with suppress(InputError):  # weights may conflict under the second meaning
        if (other := _Parser(source, variant, meaning=1).read()) == hands:
            return
    differing = {hand for hand, _ in (hands or {}).items() ^ (other or {}).items()}

    def matters(meanings: tuple[str, str]) -> bool:
        one, two = (set(_hands_of_words(words, variant)) for words in meanings)
        return not differing.isdisjoint(one ^ two)

    meanings = next(filter(matters, ambiguous), next(iter(ambiguous)))
    word, both = ambiguous[meanings], " or ".join(meanings)
    cause = f"programs read {word.text} in two ways. Write {both}, whichever you mean"
    raise source.error(cause + " (*x*x is any suited hand)" * ("*x*x" in meanings), word)


def _hands_of_words(words: str, variant: str) -> list[Hand]:
    each = re.split(r",(?![^\[]*\])", words)
    return [hand for word in each for hand in shorthand.hands_of_word(word, variant) or ()]


class _Parser:
    """`meaning` is 0 or 1. It chooses for each word that programs read in two ways.

    Until it is given `classes`, it takes each of Omaha's patterns for no hands at all.
    """

    def __init__(
        self, source: RangeText, variant: str, meaning: int, classes: "Classes | None" = None
    ) -> None:
        self._classes = classes
        #: The different patterns, and the hands that an Omaha range names card by card.
        self.patterns: dict[tuple[patterns.Condition, ...], None] = {}
        self.named: set[Hand] = set()
        self._single_cards: list[Token] = []  # the patterns of one card, which might be a hand
        self._short_hand: Token | None = None  # a pattern that might be a hand with cards missing
        self._source, self._variant, self._meaning = source, variant, meaning
        self._hole_cards = RULES[variant].hole_cards
        self._weights = WeightReader(source)
        self._place = self._combos = self._depth = 0
        self._any_hand: dict[Token, None] = {}  # the words such as `random`
        #: The two meanings of each word that has them, and where it first stands.
        self.ambiguous: dict[tuple[str, str], Token] = {}

    def read(self) -> Range | None:
        mentions, overrides = self._list(), []
        if self._next.kind == "overrides":
            self._take()
            overrides = self._list()
        if self._next.kind != "end":
            raise self._source.error(f"{self._next.text} closes nothing", self._next)
        if self._any_hand:
            is_plain = not overrides and all(t.kind != "operator" for t in self._source.tokens)
            if is_plain and all(
                each.token in self._any_hand and each.weight in (None, 1) for each in mentions
            ):
                self.patterns.clear()
                return None
            if self._hole_cards not in (2, *MOST_PATTERNS):
                cause = f"in {self._variant}, random must stand alone, and has no weight"
                raise self._source.error(cause, next(iter(self._any_hand)))
        if self.patterns and not self._classes:
            self._require_patterns_are_meant()
            return {}
        weights = weights_of(mentions, self._source, self._spend)
        weights |= weights_of(overrides, self._source, self._spend)
        return {hand: weight for hand, weight in weights.items() if weight}

    def _require_patterns_are_meant(self) -> None:
        """Refuse what a player may well have meant in another way."""
        tokens, size = self._source.tokens, self._hole_cards
        if brace := next((token for token in tokens if token.text.endswith("{")), None):
            raise self._source.error("programs read braces in two ways; write ( and )", brace)
        single = self._single_cards[:size]
        if len(single) == size and all(token.kind != "operator" for token in tokens):
            cards = [token.text for token in single]
            both = f"{''.join(cards)} for all these cards, or {'*,'.join(cards)}* for any one"
            raise self._source.error(f"write {both}", single[0], single[-1])
        if self.named and self._short_hand:  # as in a list that was cut off
            cause = f"beside whole hands, write {self._short_hand.text}* for any with these cards"
            raise self._source.error(cause, self._short_hand)
        has_running_weights = any(token.kind == "running" for token in tokens)
        for token, following in pairwise(tokens):
            if has_running_weights and token.text.isdigit() and following.text == ":":
                both = f"{token.text}%: for a weight, or {token.text}*: for those faces"
                raise self._source.error(f"write {both}", token)
            if following.text.isdigit() and self._ends_a_row(token, following):
                both = (
                    f"{token.text}:{following.text}% for a weight, or {following.text}* for faces"
                )
                raise self._source.error(f"write {both}", following)
            touches = token.end == following.start and (token.kind, following.kind) in _TOUCHING
            if touches and not patterns.starts_with_a_condition(following.text):
                advice = "write : for the hands that match both, or a comma for either"
                raise self._source.error(f"{advice}. Suited cards are AxKx", token, following)

    def _ends_a_row(self, hand: Token, number: Token) -> bool:
        """Whether the number follows a whole hand on its line, as a percentage does in a table."""
        if hand.kind != "word" or "\n" in self._source.text[hand.end : number.start]:
            return False
        return not number.is_separated or len(self._cards_if_any(hand)) == self._hole_cards

    @property
    def _next(self) -> Token:
        return self._source.tokens[self._place]

    def _take(self) -> Token:
        self._place += 1
        return self._source.tokens[self._place - 1]

    def _next_continues(self, kind: str) -> bool:
        return self._next.kind == kind and not self._next.is_separated

    def _next_is_a_condition(self) -> bool:
        """As in `(AA,KK)$ds`, where the colon is implied."""
        is_in_omaha = self._hole_cards > 2 and self._next_continues("word")
        touches = self._source.tokens[self._place - 1].end == self._next.start
        return is_in_omaha and touches and patterns.starts_with_a_condition(self._next.text)

    def _list(self) -> list[Mention]:
        mentions: list[Mention] = []
        running: tuple[float, Token] | None = None
        while self._next.kind not in ("end", "close", "close_tag", "overrides"):
            if self._next.kind == "running":
                token = self._take()
                running = self._weights.read_running(token, self._next), token
            mentions += self._weighted(self._term(), *running) if running else self._term()
        return mentions

    def _term(self) -> list[Mention]:
        mentions = self._operand()
        while self._next_continues("operator") or self._next_is_a_condition():
            is_implied = self._next.kind == "word"
            operator = self._next._replace(text=":") if is_implied else self._take()
            mentions = self._filtered(mentions, operator)
        if self._next_continues("weight"):
            token = self._take()
            mentions = self._weighted(mentions, self._weights.read(token), token)
        return mentions

    def _filtered(self, mentions: list[Mention], operator: Token) -> list[Mention]:
        """`:` keeps the hands that the next operand has too, and `!` those that it has not."""
        if self._next.is_separated or self._next.kind not in ("word", "open"):
            raise self._unreadable(operator)
        others, keeps = self._operand(is_filter=True), operator.text == ":"
        if any(other.weight is not None for other in others):
            raise self._source.error(f"the hands after {operator.text} have no weight", operator)
        named = {hand for other in others for hand in other.hands}
        self._spend(sum(len(each.hands) + 1 for each in mentions))
        left = [
            each._replace(hands={hand: None for hand in each.hands if (hand in named) == keeps})
            for each in mentions
        ]
        is_known = self._classes or not self.patterns
        if keeps and is_known and not any(each.hands for each in left):
            raise self._source.error("no hand is on both sides of this colon", operator)
        return left

    def _operand(self, *, is_filter: bool = False) -> list[Mention]:
        token = self._take()
        if token.kind in ("word", "monker"):
            return [self._word(token, is_filter)]
        if not token.kind.startswith("open"):
            raise self._unreadable(token)
        weight = None if token.kind == "open" else self._weights.read(token)
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self._source.error(f"brackets may be at most {_DEEPEST} deep", token)
        mentions, closer = self._list(), self._take()
        self._depth -= 1
        if closer.kind == "end":
            raise self._source.error(f"{token.text} is never closed", token)
        if token.kind == "open_tag":
            matches = closer.kind == "close_tag" and self._weights.read(closer) == weight
        else:
            matches = closer.text == _CLOSERS[token.text[-1]]
        if not matches:
            raise self._source.error(f"{closer.text} does not match {token.text}", closer)
        return mentions if weight is None else self._weighted(mentions, weight, token)

    def _weighted(self, mentions: list[Mention], weight: float, token: Token) -> list[Mention]:
        for mention in mentions:
            if mention.weight is not None:
                cause = f"a weight cannot stand inside another, {token.text.strip()}"
                raise self._source.error(cause, mention.token)
        return [Mention(hands, place, weight) for hands, place, _ in mentions]

    def _word(self, token: Token, is_filter: bool) -> Mention:
        word, variant = token.text.replace(" ", ""), self._variant
        if is_any := shorthand.is_any_hand(word, variant):
            self._any_hand[token] = None
        with self._source.pointing_at(token):
            if self._hole_cards == 2:
                hands = self._shorthand(shorthand.as_a_filter(word) if is_filter else word, token)
            else:
                is_class = token.kind == "monker"
                hands = shorthand.hands_of_monker_class(word, variant) if is_class else None
        if hands is None and self._hole_cards in MOST_PATTERNS and self._is_a_pattern(token):
            hands = self._pattern("*" * self._hole_cards if is_any else word, token)
            if not is_filter and len(self._cards_if_any(token)) > 1 and not word.endswith("-"):
                self._short_hand = token
            if _ONE_CARD.fullmatch(word):
                self._single_cards.append(token)
        elif self._hole_cards > 2:
            self.named.update(hands := [] if is_any else hands or self._hand(token))
        mention = Mention(dict.fromkeys(self._hand(token) if hands is None else hands), token)
        self._spend(len(mention.hands))
        return mention

    def _is_a_pattern(self, word: Token) -> bool:
        """In Omaha: whether it is neither a hand nor the start of one, as in `As Kd Qh Jc`."""
        if re.fullmatch(f"{NUMBER}%.*|.*[.].*|[01]+", word.text):  # a percentage or a stray weight
            return False
        if word.text.endswith("-") or not (cards := self._cards_if_any(word)):
            return True
        goes_on = self._next_continues("word") and self._cards_if_any(self._next)
        return len(cards) < self._hole_cards and not goes_on

    def _pattern(self, word: str, token: Token) -> list[Hand]:
        size, most = self._hole_cards, MOST_PATTERNS[self._hole_cards]
        with self._source.pointing_at(token):
            conditions = patterns.conditions_of(word, size)
            self.patterns[conditions] = None
            if len(self.patterns) > most:
                raise InputError(f"a range of {self._variant} has at most {most:,} patterns")
            is_short = "$" in word or len(conditions[0].patterns[0]) < size
            before = self._source.tokens[self._place - 2] if self._place > 1 else token
            follows = before is not token and before.kind == "word" and not token.is_separated
            if is_short and (self._next_continues("word") or (follows and not word.isdigit())):
                one, other = (before.text, word) if follows else (word, self._next.text)
                raise InputError(f"write {one}{other} or {one}, {other}, whichever you mean")
            hands = self._classes.hands_of(conditions) if self._classes else []
            if self._classes and not hands:
                raise InputError("no hand is like that")
        return hands

    def _shorthand(self, word: str, token: Token) -> list[Hand] | tuple[Hand, ...] | None:
        variant = self._variant
        may_go_on = word.endswith("-") and self._next_continues("word")
        if may_go_on and shorthand.is_span(span := word + self._next.text, variant):
            raise InputError(f"write {span}, or {word}, {self._next.text}, whichever you mean")
        if not (meanings := shorthand.two_meanings(word, variant)):
            return shorthand.hands_of_word(word, variant)
        self.ambiguous.setdefault(meanings, token)
        return _hands_of_words(meanings[self._meaning], variant)

    def _hand(self, first: Token) -> list[Hand]:
        """One hand, card by card. Its cards may be in several words, as in `As Kd`."""
        words, count = [first], len(self._cards(first))
        is_whole = count >= self._hole_cards
        while not is_whole and self._next_continues("word") and self._cards_if_any(self._next):
            words.append(self._take())
            count += len(self._cards(words[-1]))
        with self._source.pointing_at(first, words[-1]):
            if count != self._hole_cards:
                raise InputError(self._wrong_count(count))
            return [tuple(sorted(parse_cards([word.text for word in words])))]

    def _cards_if_any(self, word: Token) -> Hand:
        try:
            return parse_cards(word.text)
        except InputError as error:
            if str(error).startswith("duplicate"):
                raise self._source.error(error, word) from None
            return ()

    def _cards(self, word: Token) -> Hand:
        # To ProPokerTools, a dash at the end means "and lower".
        cards = () if word.text.endswith("-") else self._cards_if_any(word)
        if not cards:
            raise self._unreadable(word)
        with self._source.pointing_at(word):
            require_in_deck(self._variant, [*map(face_of, cards)])
        return cards

    def _spend(self, combos: int) -> None:
        self._combos += combos
        if self._combos > MOST_COMBOS:
            limit = f"the limit of {MOST_COMBOS:,} combos, counting each time that one is named"
            raise InputError(f"{self._source.name} has more than {limit}")

    def _wrong_count(self, count: int) -> str:
        said = f"a hand of {self._variant} has {self._hole_cards} cards, not {count}"
        if count < self._hole_cards:
            said += ". Write a hand as one word, or in quotes"
        else:
            said += ". Hands need commas between them"
        fitting = same_game_with(count, self._variant)
        return f"{said}. Did you mean --variant {fitting}?" if fitting else said

    def _unreadable(self, token: Token) -> InputError:
        text = token.text
        if text == "!":
            advice = "! stands between two ranges, as in (22+,AK)!AA"
        elif text.startswith("#"):
            advice = "give just the hands. A comment begins with # and a space"
        elif re.fullmatch(f"{NUMBER}%.*", text):
            advice = (
                "programs disagree on which hands are the best, so name them. A weight is AA:50%"
            )
        elif token.kind == "weight" or re.fullmatch(NUMBER, text):
            advice = "a weight goes with its hand, and has a decimal point, as in AA:0.5"
        elif self._hole_cards in MOST_PATTERNS:
            advice = "write AsKsQhJh, AA, AxKxyy, [T-A][T-A], KK+$ds or random, with commas"
        elif self._hole_cards > 2:
            advice = f"in {self._variant}, a range is hands of {self._hole_cards} cards, or random"
        else:
            advice = "write AsKs, AKs, AKo, AK, 22+, A2s+, T9s-65s, AA:0.5 or random, with commas"
        cause = f"cannot read {text[:40]!r}: {advice}" if text else "a hand is missing here"
        return self._source.error(cause, token)
