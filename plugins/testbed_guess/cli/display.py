"""The results of `score`, `bound` and `search`, in words."""

from typing import Any

from testbed import games


def score(result: dict[str, Any]) -> str:
    counts = {str(taken): count for taken, count in result["distribution"].items()}
    if "interval" in result:
        return f"{games.histogram('Guesses', 'Games', counts)}\n\n{_estimate(result)}"
    lines = [
        games.histogram("Guesses", "Answers", counts),
        "",
        f"{result['total']:,} guesses for {result['answers']:,} answers: "
        f"mean {result['mean']:.4f}, worst {result['worst']}.",
    ]
    if result["optimal"]:
        lines.append("That is optimal: a recorded search proved that no strategy takes fewer.")
    elif result["lower_bound"]:
        lines.append(f"No strategy takes fewer than {result['lower_bound']:,}.")
    return "\n".join(lines)


def _estimate(result: dict[str, Any]) -> str:
    (low, high), answers = result["interval"], result["answers"]
    lines = [
        f"The solver plays at random, so this is an estimate, from {result['games']:,} games with "
        f"seed {result['seed']}.",
        f"Mean {result['mean']:.3f} (95% interval {low:.3f} to {high:.3f}), "
        f"worst seen {result['worst']}.",
        f"That is {low * answers:,.0f} to {high * answers:,.0f} guesses for {answers:,} answers.",
    ]
    if result["lower_bound"]:
        lines.append(f"No strategy takes fewer than {result['lower_bound']:,}.")
    return "\n".join(lines)


def bound(result: dict[str, Any]) -> str:
    proved = f"No strategy takes fewer than {result['lower_bound']:,} guesses"
    if result["optimal"]:
        return f"{proved}, and one takes no more."
    if result["recorded"] > result["lower_bound"]:
        longer = f"`testbed guess search` takes far longer, and has proved {result['recorded']:,}"
        return f"{proved}. That was proved just now.\n{longer}."
    return f"{proved}."


def search(result: dict[str, Any]) -> str:
    lines = [
        f"Searched {result['searched']:,} of {result['openings']:,} openings. "
        f"Ruled out: {result['ruled_out']:,}, which cannot beat {result['against']:,} guesses.",
        *(f"Opening with {each['opening']} takes {each['total']:,}." for each in result["better"]),
    ]
    if result["optimal"]:
        lines.append(f"The optimum is {result['lower_bound']:,}.")
    elif result["lower_bound"]:
        lines.append(f"No strategy takes fewer than {result['lower_bound']:,}.")
    return "\n".join(lines)
