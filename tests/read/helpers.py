"""Small files, written inline."""

from dataclasses import replace

import pytest

from grncore.model import InputError
from grncore.prepare import load
from grncore.read import Upload
from grncore.read.edges import edge_table, read_edges
from grncore.read.lists import read_list
from grncore.read.log import Log
from grncore.read.priors import source_label, to_prior
from grncore.read.source import as_file

EXPRESSION = """gene\ts1\ts2\ts3\ts4
lexA\t1.5\t2.25\t3.5\t-0.5
recA\t0.125\t3.5\t2.5\t7.0
sulA\t2.5\t0.75\t1.5\t3.0
"""
GENES = ("lexA", "recA", "sulA")
VALUES = [[1.5, 2.25, 3.5, -0.5], [0.125, 3.5, 2.5, 7.0], [2.5, 0.75, 1.5, 3.0]]


def upload(content, name="file.txt"):
    return Upload(name, content.encode() if isinstance(content, str) else content)


def study(expression=EXPRESSION, **given):
    """Text becomes a file named after its role; anything else is passed on."""
    options = ("normalise", "duplicates", "missing")
    return load(
        **{
            role: upload(value, f"{role}.txt")
            if isinstance(value, str | bytes) and role not in options
            else value
            for role, value in {"expression": expression, **given}.items()
        }
    )


def edges(prior):
    """(regulator, target) → (strength, sign)"""
    prior = read_prior(upload(prior)) if isinstance(prior, str) else prior
    return {
        (r, t): (strength, sign) for r, t, strength, sign in prior.pairs.itertuples(index=False)
    }


def told(value):
    return "\n".join(notice.text for notice in value.notices)


def refused(cause):
    return pytest.raises(InputError, match=cause)


def is_clean(dataset):
    return dataset.genes == GENES and dataset.expression.tolist() == VALUES


def read_prior(source):
    """A prior or a gold standard, with its names as the file has them."""
    file = as_file(source)
    log = Log(file.name)
    prior = to_prior(read_edges(edge_table(file, log)), source_label(file), file.weight, log)
    return replace(prior, notices=tuple(log.notices))


def read_names(source, among=()):
    file = as_file(source)
    return tuple(read_list(file, Log(file.name)).names(set(among)))


def read_network(source):
    return load(network=source).outside
