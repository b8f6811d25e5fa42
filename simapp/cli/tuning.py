"""Commands that learn from verdicts, and measure the result."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from simapp.cli.options import AsJson, AtLevel, Catalog, open_library
from simapp.cli.output import counted, list_reasons, print_json, remark, say, shown_progress
from simapp.labeling.calibration import apply_calibration, measure_calibration, reset_calibration
from simapp.models import DEFAULT_LOSS, Level, Loss
from simapp.training.fine_tune import roll_back_encoder

if TYPE_CHECKING:
    from simapp.labeling.calibration import Calibration

BARS = " ▁▂▃▄▅▆▇█"


def calibrate(
    level: AtLevel = Level.INSTANCE,
    precision: Annotated[float | None, typer.Option(help="The share of results that must be right. Else 0.95.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Use the threshold. Without this, nothing changes.")] = False,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the default threshold.")] = False,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Find the threshold that gives a precision, from the verdicts so far."""
    with open_library(catalog) as library:
        if reset:
            reset_calibration(library.services, level)
        found = (
            partial(apply_calibration, library.services) if apply else partial(measure_calibration, library.services)
        )(level, precision)
    if as_json:
        print_json(asdict(found))
        return
    _plot(found)
    if best := found.estimate:
        precise = f"{best.precision:.0%} ({_span(best.precision_interval)})"
        recall = f"{best.recall:.0%} ({_span(best.recall_interval)})"
        say(f"Threshold {best.threshold:.3f}: precision {precise}, recall {recall}")
        say(f"From {found.yes + found.no:,} labels, with 95% intervals." + ("" if apply else " Add --apply to use it."))
    for note in filter(None, (found.problem, found.shift)):
        say(note)
    say(f"In use: {found.threshold:.3f} ({'calibrated' if found.calibrated else 'the default'})")


def _plot(found: "Calibration") -> None:
    if not found.histogram:
        return
    low, *_, high = found.histogram["edges"]
    for answer in ("yes", "no"):
        counts = found.histogram[answer]
        bars = "".join(BARS[-int(-8 * count // max(counts))] for count in counts)
        say(f"{answer:>3}  {low:.2f} {bars} {high:.2f}")
    for point in found.curve[:: len(found.curve) // 6 + 1]:
        say(f"  from {point.threshold:.3f}: precision {point.precision:4.0%}, recall {point.recall:4.0%}")


def _span(interval: tuple[float, float]) -> str:
    return f"{interval[0]:.0%} to {interval[1]:.0%}"


def train(
    folders: Annotated[str | None, typer.Option(metavar="DIR", help="Learn from one subfolder for each item.")] = None,
    no_labels: Annotated[bool, typer.Option("--no-labels", help="Learn from altered views of the library.")] = False,
    loss: Loss = DEFAULT_LOSS,
    deep: Annotated[bool, typer.Option("--deep", help="Also tune CLIP's last two blocks. Slow without a GPU.")] = False,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Fine-tune the instance encoder: on verdicts or, if there are none, on altered views."""
    with open_library(catalog) as library, shown_progress() as progress:
        found = library.train(folders, no_labels, loss, deep, progress)
        shown = library.services.pictures.shown({each.query for each in found.examples})
        examples = [
            {
                "query": library.services.pictures.path_of(shown[each.query]),
                "right_before": sum(right for _, right in each.before),
                "right_after": sum(right for _, right in each.after),
            }
            for each in found.examples
        ]
    list_reasons("Skipped", found.skipped)
    if found.collapsed:
        remark("The vectors began to collapse, so training stopped early.")
    if as_json:
        print_json(asdict(found) | {"promoted": found.promoted, "examples": examples})
        return
    say(f"Learnt from {found.source}: {found.pictures:,} pictures of {found.items:,} items. On unseen items:")
    for name, before in found.before.items():
        say(f"  {name:<13} {before:.3f} -> {found.after[name]:.3f}")
    for each in examples:
        say(f"  right among the first five: {each['right_before']} -> {each['right_after']}  {each['query']}")
    promoted = f"Version {found.version} is now in use. `simapp rollback` takes it back."
    say(promoted if found.promoted else "It is no better, so the current encoder stays.")


def versions(catalog: Catalog = None, as_json: AsJson = False) -> None:
    """List the versions of the instance encoder."""
    with open_library(catalog) as library:
        active, found = library.services.registry.active, library.services.registry.all()
    if as_json:
        print_json({"active": active, "versions": list(map(asdict, found))})
        return
    say(f"{'*' if active == 0 else ' '} 0  untuned")
    for each in found:
        learnt = f"{each.source}, {counted(each.items, 'item')}{', deep' if each.backbone else ''}"
        gain = f"mAP {each.before['map']:.3f} -> {each.after['map']:.3f}"
        say(f"{'*' if active == each.number else ' '} {each.number}  {each.time[:10]}  {learnt}  {gain}")


def rollback(
    to: Annotated[int | None, typer.Option(min=0, help="Any version; 0 is the untuned one.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Go back to the encoder that the present one replaced."""
    with open_library(catalog) as library, shown_progress() as progress:
        active = roll_back_encoder(library.services, to, progress)
    if as_json:
        print_json({"active": active})
    else:
        say(f"Version {active} is now in use.")


def evaluate(
    folders: Annotated[str, typer.Option(metavar="DIR", help="The pictures to search, one subfolder for each item.")],
    queries: Annotated[str | None, typer.Option(metavar="DIR", help="Else each picture searches the others.")] = None,
    level: AtLevel = Level.INSTANCE,
    k: Annotated[list[int] | None, typer.Option("-k", min=1, help="Also give Recall@K.")] = None,
    catalog: Catalog = None,
    as_json: AsJson = False,
) -> None:
    """Measure a level's search on pictures whose items are known."""
    with open_library(catalog) as library, shown_progress() as progress:
        found = library.evaluate(folders, queries, level, k or [], progress)
    list_reasons("Skipped", found.skipped)
    if as_json:
        print_json(found.metrics)
        return
    say(f"{found.queries:,} queries in {counted(found.pictures, 'picture')}")
    for name, value in found.metrics.items():
        say(f"  {name:<13} {value:.3f}")
