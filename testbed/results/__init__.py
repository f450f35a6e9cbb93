"""The results of a run: their records, their file, and telling a difference from noise."""
