"""The ways to play: the rules about which of a hand's cards may play.

`Variant(..., plays="any five")` uses the class `AnyFive` in `any_five.py`. To add a way to play,
add such a file here. Nothing else lists them.
"""
