"""What the wrappers share."""

from importlib import metadata
from typing import ClassVar

import testbed


class Peer:
    """A subclass imports its package only when it is asked, so that `list` stays quick."""

    package: ClassVar[str]
    variants: ClassVar[tuple[str, ...]]

    @testbed.hookimpl
    def equity_info(self) -> testbed.PluginInfo:
        try:
            version, missing = f" {metadata.version(self.package)}", ""
        except metadata.PackageNotFoundError:
            version, missing = "", f"not installed; run: pip install {self.package}"
        return testbed.PluginInfo(
            self.package.replace("-", "_"),
            summary=f"The PyPI package {self.package}{version}",
            unavailable=missing,
            installation=f"pip install {self.package}",
            revision="1",
            variants=self.variants,
        )
