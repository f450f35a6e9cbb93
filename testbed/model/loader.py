"""What the host asks of a suite beyond the public `Suite`. This module is not public.

Every game gets the plain `Loader`. A suite registers a subclass with `loader_of` if its plugins may
also be C headers, plain functions or programs, or if it measures more than a game does.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import singledispatch
from pathlib import Path
from typing import Protocol

from testbed.model.packages import Packages
from testbed.model.plugin import SOLVER_NAMES, LoadedPlugin
from testbed.model.settings import PluginOptions
from testbed.model.suite import Suite, Task


class Opened(Protocol):
    @property
    def path(self) -> Path:
        """The file that holds the function, or the folder in which its package was named."""


class Loader:
    #: What `testbed new` may call a plugin.
    name_rule = SOLVER_NAMES

    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self.hook_prefix = f"{suite.name}_"

    def open_function(
        self, reference: str, options: PluginOptions, folder: Path
    ) -> "Opened | None":
        """As `Suite.open_plugin_file`, for `FILE:FUNCTION` or `MODULE:FUNCTION` in `folder`."""
        return None

    def packages_of(self, opened: object) -> Packages | None:
        """Those that an opened plugin requires."""
        return None

    def may_be_built_from(self, opened: object, path: Path) -> bool:
        """Whether a file may be part of an opened plugin, though no worker would see it used."""
        return False

    def is_plugin_file(self, path: Path) -> bool:
        """Whether a file that is not Python is the plugin that a user means by its folder."""
        return False

    def accepts(self, plugin: object) -> bool:
        """Whether an imported module or object is one of this suite's plugins."""
        return hasattr(plugin, f"{self.hook_prefix}info")

    def preload(self, seed: int) -> Callable[[], object] | None:
        """A picklable function that does the set-up that every entrant's check would repeat.

        The process that workers are forked from calls it, so it must run no plugin's code.
        """
        return None

    def start_up_probe(self, plugin: LoadedPlugin, seed: int) -> Callable[[], object] | None:
        """If this returns a function, the report shows the entrant's start-up time and memory.

        Whatever is not the entrant's start-up, such as compiling it, is done here. The function
        uses the started entrant enough to bring its lookup tables into memory.
        """
        return None

    def split_by_hook(self, plugin: LoadedPlugin, seed: int) -> Mapping[str, Task]:
        """The tasks with which `testbed profile` shows how the time divides between the hooks.

        There is a task for each hook alone, under the hook's name; one called "together", which
        calls them all; and one called "loop", which calls none. Their items are those of the first
        workload, and must be drawn at random.
        """
        return {}

    def baselines(self, languages: Collection[str]) -> Sequence[str]:
        """Plugins that do no work, as `module:attribute`, to time beside entrants in `languages`.

        They show the cost of the timed loops. If there are none, the host times its own loop.
        """
        return ()

    def templates(self) -> Mapping[str, Path]:
        """For `testbed new`: each kind of plugin, with its folder of templates."""
        folder = Path(__file__).parents[1] / "templates" / "solver"
        return {self.suite.name: folder} if self.suite.template else {}

    def template_facts(self) -> object:
        """What the templates know about the suite's variant. They call it `v`."""
        return None


@singledispatch
def loader_of(suite: Suite) -> Loader:
    return Loader(suite)
