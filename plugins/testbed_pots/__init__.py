"""The suite `pots`: who is paid what at a hold'em showdown, with side pots."""

# Its hooks take and return plain lists, so a plugin needs nothing from here.
__all__: list[str] = []
