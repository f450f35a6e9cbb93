"""A profile in words, for a terminal."""

from testbed.results.profiles import ByFunction, ByHook, Profile
from testbed.util.text import counted, duration, printable, table, three_digits

_MOST_FUNCTIONS = 15


def profile_text(profile: Profile) -> str:
    paragraphs = []
    if profile.by_function:
        paragraphs += _by_function(profile.name, profile.by_function)
    if profile.by_hook:
        paragraphs += _by_hook(profile.name, profile.by_hook)
    return printable("\n\n".join(paragraphs))


def _by_function(name: str, found: ByFunction) -> list[str]:
    rows = [
        [
            f"{each.share:.1%}",
            three_digits(each.calls_per_item),
            each.function,
            f"{each.file}:{each.line}" if each.file else "",
        ]
        for each in found.functions[:_MOST_FUNCTIONS]
    ]
    if rest := found.functions[_MOST_FUNCTIONS:]:
        share = sum(each.share for each in rest)
        rows.append([f"{share:.1%}", "", f"({len(rest):,} more, which --json lists)", ""])
    rows.append([f"{found.loop_share:.1%}", "", "(the testbed's loop)", ""])
    items = counted(found.items, found.item)
    return [
        f"{name} by function, on {items} of the workload {found.workload}",
        table(["share", f"calls per {found.item}", "function", "where"], rows, numeric=(0, 1)),
        "A function's share leaves out the functions that it calls. The profiler (cProfile) adds\n"
        "time to every call, so it inflates small functions, and the loops that call them.",
    ]


def _by_hook(name: str, found: ByHook) -> list[str]:
    rows = [[f"{e.hook} alone", duration(e.seconds), f"{e.share:.1%}"] for e in found.hooks]
    rows.append(["together", duration(found.together_seconds), ""])
    rows.append(["empty loop", duration(found.loop_seconds), ""])
    return [
        f"{name} by hook, on the workload {found.workload}, "
        f"one {found.item} at a time and with no profiler",
        table(["", f"time per {found.item}", "share"], rows, numeric=(1, 2)),
        "Each time includes its loop's own cost. The empty loop shows about how much that is.\n"
        "The shares are of the times alone, which need not add up to the time together: the CPU\n"
        "overlaps the hooks' work, and a compiler drops work whose result no hook reads.",
    ]
