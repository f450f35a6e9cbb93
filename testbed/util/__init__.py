"""Errors, files, text and the operating system. Nothing here knows of cards or plugins."""

import logging

#: The name of the pluggy project, of the entrants' entry-point group and of the logger.
PROJECT = "testbed"
DISTRIBUTION = "card-testbed"

log = logging.getLogger(PROJECT)
