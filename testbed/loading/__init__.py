"""From a name or a path to a plugin that has been validated. Only workers import an entrant."""
