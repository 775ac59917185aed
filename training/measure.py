"""Says how much of a labelled file `mask_text` hides, and how much else it harms."""

from __future__ import annotations

import argparse
import importlib
import itertools
import re
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from training import labelled
from training.labelled import Labelled

PROGRAM = Path(__file__).parent.parent / "dist/hivemask/bin/hivemask"
NAMES = {"name", "NAME", "PER", "PER.NAM"}
PLACES = {"address", "scene", "LOC", "LOC.NAM", "GPE.NAM"}
# The parts of an address, in a corpus that has one to a record.
STREETS = {"road", "subroad", "subRoad"}
NUMBERS = {"roadno", "subroadno", "subRoadno", "houseno", "cellno", "floorno", "roomno"}
# Such an address is put into each of these made-up sentences in turn. Half have no cue.
FRAMES = [
    ("收货地址：", "，电话稍后提供。"),
    ("客户反映", "的快递一直没有到。"),
    ("请明天寄到", "谢谢"),
    ("昨晚", "发生漏水，物业已经处理。"),
]
# Each of a file's names is also put into each of these.
CUES = [
    ("客户", "反馈说空调不制冷"),
    ("包裹已退回，收件人", "，请核实"),
    ("姓名：", "，部门：财务部"),
    ("昨天", "先生到店里看过样品"),
]
# The street and the numbers of an address that is labelled as a whole.
DOOR = re.compile(r"..(路|街|道|巷|弄|胡同|村|小区).*\d(?=[号弄栋幢室楼层](?!线))")
IN_HAN = re.compile("[\u4e00-\u9fff·•]{2,}")

Masker = Callable[[Sequence[str]], list[str]]


def with_hivemask(texts: Sequence[str]) -> list[str]:
    options = ["--format=text", "--kinds=name,address", "--keep-blank-lines"]
    lines = "".join(f"{text}\n" for text in texts)
    masked = subprocess.check_output([PROGRAM, "filter", *options], input=lines, encoding="utf-8")
    return masked.split("\n")[:-1]


def with_jieba(texts: Sequence[str]) -> list[str]:
    """Masks the words that it tags as names, as `mask_name` would."""
    cut = importlib.import_module("jieba.posseg").cut
    return [
        "".join(
            word[0].ljust(len(word), "*") if tag[:2] == "nr" else word for word, tag in cut(text)
        )
        for text in texts
    ]


def outcomes(records: Sequence[Labelled], masker: Masker) -> Iterator[tuple[str, bool]]:
    """Whether each name, each address and each other character was hidden."""
    for (text, spans), masked in zip(records, masker([record.text for record in records])):
        if len(masked) != len(text):
            raise ValueError("the masked text does not line up with its source")
        hidden = {at for at, letter in enumerate(masked) if letter != text[at]}
        starred = hidden | {at for at, letter in enumerate(text) if letter in "*·• "}
        for label, span in spans:
            written = text[span.start : span.stop]
            if label in NAMES and len(span) > 1:
                is_hidden = starred.issuperset(span[1:])
                yield "names in any script", is_hidden
                if IN_HAN.fullmatch(written):
                    yield "names", is_hidden
            elif label in PLACES and (door := DOOR.search(written)):
                yield "addresses", starred.issuperset(span[door.start() : door.end()])

        labels = {label for label, _ in spans}
        if labels & STREETS and labels & NUMBERS:
            parts = (span for label, span in spans if label in STREETS | NUMBERS)
            yield "addresses", all(map(starred.issuperset, parts))
        inside = {at for label, span in spans if label in NAMES | PLACES for at in span}
        yield from (("other characters", at in hidden) for at in {*range(len(text))} - inside)


def with_cues(records: Sequence[Labelled], masker: Masker) -> Iterator[tuple[str, bool]]:
    names = {
        text[span.start : span.stop]
        for text, spans in records
        for label, span in spans
        if label in NAMES
    }
    cued = [
        _framed(Labelled(name, [("name", range(len(name)))]), cue)
        for name in sorted(filter(IN_HAN.fullmatch, names))
        for cue in CUES
    ]
    return (("names at a cue", hid) for what, hid in outcomes(cued, masker) if what == "names")


def _framed(record: Labelled, frame: tuple[str, str]) -> Labelled:
    shift = len(frame[0])
    spans = [(label, range(span.start + shift, span.stop + shift)) for label, span in record.spans]
    return Labelled(record.text.join(frame), spans)


def report(path: Path, masker: Masker) -> str:
    records = labelled.read(path)
    if any(label in STREETS for record in records for label, _ in record.spans):
        records = list(map(_framed, records, itertools.cycle(FRAMES)))
        counts = Counter(each for each in outcomes(records, masker) if each[0] == "addresses")
    else:
        counts = Counter([*outcomes(records, masker), *with_cues(records, masker)])
    totals = {what: counts[what, True] + counts[what, False] for what, _ in sorted(counts)}
    shares = (f"{counts[what, True] / all_:.2%} of {all_} {what}" for what, all_ in totals.items())
    return f"{path.name}: hid {', '.join(shares)}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python3 -m training.measure", description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--jieba", action="store_true", help="measure jieba's tagger instead")
    arguments = parser.parse_args()
    for file in arguments.files:
        print(report(file, with_jieba if arguments.jieba else with_hivemask))
