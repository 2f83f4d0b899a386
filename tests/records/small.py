"""A small lesson with two knobs. Its error is 228.02 at first, and 115.52 with EXTRA at 900."""

from autograder.runs import Observation
from autograder.values.codec import encode

RUBRIC = """
[[knob]]
probe = "EXTRA"
above = 0

[[knob]]
probe = "LIMIT"

[experiment]
prediction = { labels = ["Prediction"] }
evidence = { labels = ["Evidence"] }
results = [{ probe = "error" }, { probe = "flagged" }]
fixed = [{ probe = "test", title = "the test set" }]

[[check]]
id = "error"
probe = "error"
points = 1
""" + "".join(
    f'[[check]]\nid = "{part}"\nkind = "experiment"\npart = "{part}"\n'
    f"points = {int(part != 'order')}\n"
    for part in ("change", "prediction", "values", "results", "order")
)
DATA = "jump\n181.5\n204.25\n193.75\n222.5\n176.25\n211.5\n199.2\n168.3\n172.9\n"
LOAD = """
import numpy as np
jumps = np.loadtxt("data/jumps.csv", skiprows=1)
train, test = jumps[:7], jumps[7:]
"""
WORK = """
error = np.abs(test - np.append(train, EXTRA).mean()).mean()
flagged = [name for name, jump in [("extra", EXTRA)] if jump > LIMIT]
assert flagged
"""
BLANK = "md:- Prediction: 【填写】\n- Evidence: 【填写】"
PREDICTION = "the error will fall"
EVIDENCE = "1800 → 900, error 228.0 → 115.5"


def cells(extra="900", limit="350", *, prediction=PREDICTION, evidence=EVIDENCE, work=WORK):
    record = f"md:- Prediction: {prediction or '【填写】'}\n- Evidence: {evidence or '【填写】'}"
    return [LOAD, f"EXTRA = {extra}\nLIMIT = {limit}", work, record]


def untouched(**options):
    return cells("1800", **{"prediction": "", "evidence": ""} | options)


def seen(value):
    return Observation(1, encode(value))
