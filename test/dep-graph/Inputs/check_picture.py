"""check_picture.py GRAPH.json GRAPH.dot: checks the picture of one region against its whole graph.

Every edge that is drawn must exist, and every other must follow from those drawn.
"""
import json
import re
import sys
from pathlib import Path

EDGE = r'n\w+_(\d+) -> n\w+_(\d+|exit) \[class=(\w+).*\+(\d+) "'


def main() -> None:
    region = json.loads(Path(sys.argv[1]).read_text())["functions"][0]["regions"][0]
    last = region["exit"]
    edges = {(e["from"], e["to"], e["kind"], e["latency"]) for e in region["edges"]}
    drawn = {
        (int(source), last if target == "exit" else int(target), kind, int(latency))
        for source, target, kind, latency in re.findall(EDGE, Path(sys.argv[2]).read_text())
    }
    assert drawn <= edges

    ancestors = [0] * (last + 1)
    depths = [0] * (last + 1)
    for source, target, _, latency in sorted(drawn):
        ancestors[target] |= ancestors[source] | 1 << source
        depths[target] = max(depths[target], depths[source] + latency)
    assert depths == [node["depth"] for node in region["nodes"]]
    for source, target, kind, latency in edges - drawn:
        assert kind != "data" and ancestors[target] >> source & 1, (source, target, kind)
    assert len(drawn) * 10 < len(edges)


main()
