"""What is dealt and what wins: readable rules, and a fast oracle that is tabulated from them.

A `Variant` is data. Its `play` is an object of one of the classes in `plays`, which knows all that
depends on which cards may play. Of the modules here, only `dealing` imports NumPy at once.
"""
