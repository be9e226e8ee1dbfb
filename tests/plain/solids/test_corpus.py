"""Records written by the first release, with the face names and volumes that it built from them."""

import json
from pathlib import Path

import pytest
from setout.model.solids import block_from_text, block_to_text, build

CORPUS = [json.loads(line) for line in Path(__file__).with_name("format-1-corpus.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("frozen", CORPUS)
def test_a_released_record_builds_the_same_solid_and_is_written_back_the_same(frozen):
    block = block_from_text(frozen["record"])
    built = build(block)
    assert not built.problems
    assert sorted(built.solid.face_names) == frozen["faces"]
    assert built.solid.volume == pytest.approx(frozen["volume"], rel=1e-9)
    assert json.loads(block_to_text(block)) == json.loads(frozen["record"]) | {"version": 3}
