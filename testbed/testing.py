"""For a plugin's own test suite."""

from types import ModuleType

from testbed.checking import check
from testbed.core.findings import CheckResult
from testbed.core.settings import PathLike, Settings
from testbed.core.text import finding_lines

__all__ = ["assert_conforms"]


def assert_conforms(plugin: PathLike | ModuleType, settings: Settings | None = None) -> CheckResult:
    """Check one plugin (a name, a path or a module), and fail the test with its findings.

    The check is the quick one, unless `settings` are given.
    """
    __tracebackhide__ = True  # pytest shows the caller's line, not this one
    target = str(plugin.__file__) if isinstance(plugin, ModuleType) else plugin
    results = check(target, settings=settings or Settings(depth="quick"))
    if len(results) != 1:
        raise AssertionError(f"{target} stands for {len(results)} plugins, not one")
    (result,) = results
    if not result.passed:
        findings = finding_lines(result.findings)
        raise AssertionError("\n".join([f"{result.name} failed the check:", *findings]))
    return result
