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

VERDICTS, PAIRS_AT_ONCE = 300, 20


def brief(found: Evaluation) -> str:
    return ", ".join(f"{name} {found.metrics[name]:.3f}" for name in ("recall@1", "recall@10", "map"))


class Products:
    def __init__(self, data: Path, work: Path) -> None:
        self.train, self.test, self.studio = (data / "products" / name for name in ("train", "test", "studio"))
        self.objects, self.work = data / "objects", work
        with Library(work / "untuned") as library:
            library.scan(self.train)
            library.dupes()
            self.untuned = library.evaluate(self.train, self.test)
            self.untuned_objects = library.evaluate(self.objects)
            report("untuned, test in train", brief(self.untuned))
            report("untuned, test in studio", brief(library.evaluate(self.studio, self.test)))
            report("untuned, objects", brief(self.untuned_objects))

    def fresh(self) -> Library:
        """A catalog with every feature stored, and nothing learnt."""
        shutil.rmtree(self.work / "run", ignore_errors=True)
        return Library(shutil.copytree(self.work / "untuned", self.work / "run"))

    def subset(self, source: Path, names: list[str]) -> Path:
        shutil.rmtree(target := self.work / source.name, ignore_errors=True)
        for name in names:
            shutil.copytree(source / name, target / name, copy_function=shutil.copyfile)
        return target

    def tuned(self, title: str, library: Library) -> None:
        report(f"{title}, test in train", brief(library.evaluate(self.train, self.test)))
        report(f"{title}, test in studio", brief(library.evaluate(self.studio, self.test)))
        report(f"{title}, objects", brief(library.evaluate(self.objects)))

    def folders(self) -> None:
        with self.fresh() as library:
            library.train(self.train)
            self.tuned("tuned", library)

    def losses(self) -> None:
        for loss in Loss:
            with self.fresh() as library:
                found = library.train(self.train, loss=loss)
                steps = library.services.registry.all()[-1].steps
                report(f"{loss}, cross-validated on train", f"mAP {found.after['map']:.4f} after {steps} steps")

    def unseen(self) -> None:
        names, errors = sorted(path.name for path in self.train.iterdir()), [0, 0]
        for third in range(3):
            left_out = names[third::3]
            queries = self.subset(self.test, left_out)
            with self.fresh() as library:
                before = library.evaluate(self.train, queries)
                library.train(self.subset(self.train, [name for name in names if name not in left_out]))
                for index, found in enumerate((before, library.evaluate(self.train, queries))):
                    errors[index] += round((1 - found.metrics["recall@1"]) * found.queries)
        report(
            f"errors at rank 1 on products left out, each third in turn ({errors[0]} to {errors[1]})",
            errors[1] / errors[0],
        )

    def verdicts(self) -> None:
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
        report(
            f"gain in mAP from {VERDICTS} verdicts, on random pairs", mean(gain(at_random, seed) for seed in range(2))
        )

    def speed(self) -> None:
        """On 1,000 pictures with stored features: the products and the objects together."""
        both = self.subset(self.train, [path.name for path in self.train.iterdir()])
        for folder in (*self.objects.iterdir(), *self.studio.iterdir()):
            shutil.copytree(folder, both / folder.name, copy_function=shutil.copyfile, dirs_exist_ok=True)
        with self.fresh() as library:
            started = time.perf_counter()
            found = library.train(both)
            report(f"seconds to train on {found.pictures} pictures", time.perf_counter() - started)

    def views(self) -> None:
        with self.fresh() as library:
            report("without labels, promoted", library.train(no_labels=True).promoted)
            self.tuned("without labels", library)

    def deep(self) -> None:
        with self.fresh() as library:
            started = time.perf_counter()
            found = library.train(self.train, deep=True)
            report(f"deep, cross-validated on train ({time.perf_counter() - started:.0f} s)", found.after["map"])
            report("deep, test in train", brief(library.evaluate(self.train, self.test)))


if __name__ == "__main__":
    parts = ["folders", "losses", "unseen", "verdicts", "speed", "views", "deep"]
    options = parser(__doc__)
    options.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = options.parse_args()
    with scratch() as work:
        products = Products(arguments.data, work)
        for part in arguments.only:
            getattr(products, part)()
