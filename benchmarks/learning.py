"""What fine-tuning gains on the products. `test` is only ever searched with, never learnt from."""

import random
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from common import images_in, parser, report, scratch

from simapp import Library
from simapp.datasets.evaluation import Evaluation
from simapp.labeling.queue import next_questions
from simapp.labeling.review import add_verdict
from simapp.models import Answer, Level, Loss

VERDICTS = 300
PAIRS_AT_ONCE = 20
RANDOM_RUNS = 2
UNSEEN_FOLDS = 3


def summary(evaluation: Evaluation) -> str:
    """Put the main metrics on one line."""
    return ", ".join(f"{name} {evaluation.metrics[name]:.3f}" for name in ("recall@1", "recall@10", "map"))


def errors_at_rank_1(evaluation: Evaluation) -> int:
    """Count the queries whose first result is wrong."""
    return round((1 - evaluation.metrics["recall@1"]) * evaluation.queries)


class Products:
    """The experiments, which all start from one catalog of the scanned products."""

    def __init__(self, data: Path, work: Path) -> None:
        self.train = data / "products" / "train"
        self.test = data / "products" / "test"
        self.studio = data / "products" / "studio"
        self.objects = data / "objects"
        self.work = work
        with Library(work / "untuned") as library:
            library.scan(self.train)
            library.dupes()
            self.untuned = library.evaluate(self.train, self.test)
            self.untuned_objects = library.evaluate(self.objects)
            report("untuned, test in train", summary(self.untuned))
            report("untuned, test in studio", summary(library.evaluate(self.studio, self.test)))
            report("untuned, objects", summary(self.untuned_objects))

    def fresh(self) -> Library:
        """Open a catalog with every feature stored, and nothing learnt."""
        shutil.rmtree(self.work / "run", ignore_errors=True)
        return Library(shutil.copytree(self.work / "untuned", self.work / "run"))

    def subset(self, source: Path, names: list[str]) -> Path:
        """Copy some items of a labelled folder into a folder of their own."""
        target = self.work / source.name
        shutil.rmtree(target, ignore_errors=True)
        for name in names:
            shutil.copytree(source / name, target / name, copy_function=shutil.copyfile)
        return target

    def report_quality(self, title: str, library: Library) -> None:
        """Evaluate the library's encoder on the products, and on objects that it never learnt."""
        report(f"{title}, test in train", summary(library.evaluate(self.train, self.test)))
        report(f"{title}, test in studio", summary(library.evaluate(self.studio, self.test)))
        report(f"{title}, objects", summary(library.evaluate(self.objects)))

    def folders(self) -> None:
        """Measure training on one folder for each product."""
        with self.fresh() as library:
            library.train(self.train)
            self.report_quality("tuned", library)

    def losses(self) -> None:
        """Compare the losses by cross-validation."""
        for loss in Loss:
            with self.fresh() as library:
                found = library.train(self.train, loss=loss)
                steps = library.services.registry.all()[-1].steps
                report(f"{loss}, cross-validated on train", f"mAP {found.after['map']:.4f} after {steps} steps")

    def unseen(self) -> None:
        """Measure the gain on products that training left out."""
        names = sorted(path.name for path in self.train.iterdir())
        before = 0
        after = 0
        for fold in range(UNSEEN_FOLDS):
            left_out = names[fold::UNSEEN_FOLDS]
            queries = self.subset(self.test, left_out)
            with self.fresh() as library:
                before += errors_at_rank_1(library.evaluate(self.train, queries))
                library.train(self.subset(self.train, [name for name in names if name not in left_out]))
                after += errors_at_rank_1(library.evaluate(self.train, queries))
        report(f"errors at rank 1 on products left out, each third in turn ({before} to {after})", after / before)

    def verdicts(self) -> None:
        """Compare verdicts on the review queue's pairs with as many on random pairs."""

        def from_queue(library: Library, _: random.Random) -> None:
            for _round in range(VERDICTS // PAIRS_AT_ONCE):
                for pair in next_questions(library.services, Level.INSTANCE, PAIRS_AT_ONCE, "script"):
                    answer = Answer.YES if pair.a.path.parent == pair.b.path.parent else Answer.NO
                    add_verdict(library.services, pair.a, pair.b, Level.INSTANCE, answer, "script", pair.origin)

        def at_random(library: Library, rng: random.Random) -> None:
            for a, b in (rng.sample(images_in(self.train), 2) for _ in range(VERDICTS)):
                library.judge(a, b, "instance", "yes" if a.parent == b.parent else "no", "script")

        def gain(label: Callable[[Library, random.Random], None], seed: int) -> float:
            with self.fresh() as library:
                label(library, random.Random(seed))
                library.train()
                return library.evaluate(self.train, self.test).metrics["map"] - self.untuned.metrics["map"]

        report(f"gain in mAP from {VERDICTS} verdicts, from the queue", gain(from_queue, 0))
        random_gains = [gain(at_random, seed) for seed in range(RANDOM_RUNS)]
        report(f"gain in mAP from {VERDICTS} verdicts, on random pairs", mean(random_gains))

    def speed(self) -> None:
        """Time training on 1,000 pictures with stored features: the products and the objects together."""
        both = self.subset(self.train, [path.name for path in self.train.iterdir()])
        for folder in (*self.objects.iterdir(), *self.studio.iterdir()):
            shutil.copytree(folder, both / folder.name, copy_function=shutil.copyfile, dirs_exist_ok=True)
        with self.fresh() as library:
            started = time.perf_counter()
            found = library.train(both)
            report(f"seconds to train on {found.pictures} pictures", time.perf_counter() - started)

    def views(self) -> None:
        """Measure training on augmented views, without labels."""
        with self.fresh() as library:
            report("without labels, promoted", library.train(no_labels=True).promoted)
            self.report_quality("without labels", library)

    def deep(self) -> None:
        """Measure training that also tunes the backbone."""
        with self.fresh() as library:
            started = time.perf_counter()
            found = library.train(self.train, deep=True)
            report(f"deep, cross-validated on train ({time.perf_counter() - started:.0f} s)", found.after["map"])
            report("deep, test in train", summary(library.evaluate(self.train, self.test)))


if __name__ == "__main__":
    parts = ["folders", "losses", "unseen", "verdicts", "speed", "views", "deep"]
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = options.parse_args()
    with scratch() as work:
        products = Products(arguments.data, work)
        for part in arguments.only:
            getattr(products, part)()
