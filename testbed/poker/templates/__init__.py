"""A folder of templates for each language, from which `testbed new` writes an evaluator."""
