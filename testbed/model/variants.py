"""Naming what belongs to one variant of a suite: an entrant, a verdict or a time."""

#: As the value of `--variant`, it stands for every variant that an entrant declares.
ALL_VARIANTS = "all"


class InVariant:
    """The base of whatever has a name, and belongs to one variant of a suite.

    A subclass supplies the three attributes. Each record carries its suite's `default_variant`, so
    that a results file can be read where the suite is not installed.
    """

    name: str
    variant: str
    default_variant: str

    @property
    def named_variant(self) -> str:
        """The variant as labels and titles mention it: empty for the suite's default variant."""
        return "" if self.variant == self.default_variant else self.variant

    @property
    def label(self) -> str:
        """`NAME/VARIANT`, or just `NAME` in the default variant and where there are no variants."""
        return f"{self.name}/{self.named_variant}" if self.named_variant else self.name
