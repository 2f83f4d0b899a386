"""A notebook can write anything to its channel. That may cost it a cell, and costs nobody else."""

import pytest
from kernel.support import X, endings, last_x, linux_only, request

pytestmark = linux_only

START = """
import inspect, json, os, struct, time
(server,) = [s.frame.f_locals["self"] for s in inspect.stack(0) if s.function == "serve"]
send = server._send
def framed(kind, body):
    return struct.pack("!BI", kind, len(body)) + body
def message(*parts):
    return framed(1, json.dumps(parts).encode())
def reply(*wires, **changes):
    content = dict(status="ok", ending="ok", fault=None, observations={}, plots=[], events=[],
                   tripped_asserts=[], names=[], reached=[]) | changes
    return b"".join(framed(2, wire) for wire in wires) + message("execute_reply", content)
x = 1"""

FORGERIES = {
    "noise": "b'\\xff' * 100",
    "huge length": "struct.pack('!BI', 1, 2**32 - 1)",
    "not JSON": "framed(1, b'{')",
    "not UTF-8": "framed(2, b'\\xff')",
    "deep JSON": "framed(1, b'[' * 100_000)",
    "wide JSON": "message('stream', {'text': [[]] * 500_000})",
    "too many messages": "message('stream', {}) * 1000",
    "a greeting": "message('failed', 'it was the grader')",
    "unknown media": "message('display_data', dict(media='text/x', data='', display_id=''))",
    "odd output": "message('display_data', {'transient': 1})",
    "no status": "message('execute_reply', {})",
    "unknown ending": "reply(ending='passed')",
    "a cell that did not run": "reply(ending='not_run')",
    "unknown event": "reply(events=[{'kind': 'bonus'}])",
    "unknown probe": "reply(b'1', observations={'score': None})",
    "missing value": "reply(observations={'x': None})",
    "bad value": "reply(b'{\"pickle\": 1}', observations={'x': None})",
    "deep value": "reply(b'[' * 100_000, observations={'x': None})",
    "lone surrogate": "reply(names=['\\ud800'])",
    "endless names": "reply(names=['a'] * 5000)",
}


@pytest.mark.parametrize("data", FORGERIES.values(), ids=FORGERIES)
def test_forged_frames_cost_only_their_cell(runner, data):
    result = runner.run(request(START, f"send({data})", "x += 1", shown=True))
    assert endings(result) == ["ok", "crashed", "ok"]
    assert last_x(result) == 2


def test_half_a_frame_is_not_waited_for_without_end(runner):
    source = "send(struct.pack('!BI', 2, 1 << 20))"
    result = runner.run(request(START, source, "x += 1", cell_idle_s=0.1))
    assert endings(result) == ["ok", "idle_limit", "ok"]


def test_a_well_formed_reply_only_submits_a_value(runner):
    source = "send(reply(b'7', observations={'x': None})); time.sleep(30)"
    result = runner.run(request(START, source, "pass", cell_idle_s=0.1))
    assert result.values(X)[1].value == 7
    assert endings(result)[2] == "idle_limit"


def test_a_false_claim_that_a_library_is_unsupported_changes_nothing(runner):
    source = "from autograder.kernel.inside import patching\npatching.unsupported.append('json')"
    assert last_x(runner.run(request(source, "x = 1"))) == 1


def test_a_false_claim_of_drawing_gains_only_the_allowance(runner, monkeypatch):
    monkeypatch.setattr("autograder.kernel.execution.DRAWING_CPU_S", 0.2)
    source = "send(message('drawing', 1e9))\nwhile time.process_time() < 2: pass"
    assert endings(runner.run(request(START, source, cell_cpu_s=0.3))) == ["ok", "cpu_limit"]


def test_short_wires_cannot_stand_for_endless_data(runner):
    wire = b'{"frame":[4000000,0,[]]}'
    source = f"server._wire = lambda _: framed(2, {wire})\nx += 1"
    assert last_x(runner.run(request(START, source, source, source))).too_large


def test_a_forked_copy_of_the_kernel_does_not_answer(runner):
    result = runner.run(request(START, "x = 2 if os.fork() else 99", "os.wait()\nx += 1"))
    assert [seen.value for seen in result.values(X)] == [1, 2, 3]
