"""What the host's records have in common: a label that names their variant, and a form in JSON."""

import math
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, ClassVar, Self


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


class AsJson:
    """The base of a dataclass whose fields are the keys of its JSON, in `--json` and in files.

    A field's metadata are the arguments of `cattrs.override`: `{"omit": True}` leaves it out.
    """

    #: The JSON starts with these attributes. A property is in the JSON only if it is named here.
    first_in_json: ClassVar[tuple[str, ...]] = ()

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = _converter().unstructure(self)
        return data

    @classmethod
    def from_json(cls, data: object) -> Self:
        """Raises `cattrs.BaseValidationError` for data of the wrong shape."""
        record: Self = _converter().structure(data, cls)
        return record


@cache
def _converter() -> Any:
    # cattrs is slow to import, and most commands and workers convert nothing.
    import cattrs
    from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

    converter = cattrs.Converter()

    def overrides(cls: Any) -> dict[str, Any]:
        return {each.name: cattrs.override(**each.metadata) for each in fields(cls)}

    def reader(cls: Any) -> Any:
        return make_dict_structure_fn(cls, converter, **overrides(cls))

    def writer(cls: Any) -> Any:
        fields_of = make_dict_unstructure_fn(cls, converter, **overrides(cls))
        first = getattr(cls, "first_in_json", ())
        return lambda record: {key: getattr(record, key) for key in first} | fields_of(record)

    converter.register_structure_hook_factory(is_dataclass, reader)
    converter.register_unstructure_hook_factory(is_dataclass, writer)
    converter.register_structure_hook(float, lambda number, _: _finite(number))
    converter.register_structure_hook(int, lambda number, _: _count(number))
    converter.register_structure_hook(bool, lambda flag, _: bool(flag))  # or it would be an int
    return converter


def _finite(number: Any) -> float:
    if not math.isfinite(float(number)):
        raise ValueError(f"{number} is not a possible measurement")
    return float(number)


def _count(number: Any) -> int:
    if _finite(number) < 0:
        raise ValueError(f"{number} is not a possible count")
    return int(number)
