"""The suite `pots`: who is paid what at a hold'em showdown, with side pots."""
