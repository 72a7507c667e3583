"""Every method. A new one is a file in this folder and a line here."""

from grncore.methods.correlation import CORRELATION
from grncore.methods.method import Method
from grncore.model import InputError

METHODS: dict[str, Method] = {method.name: method for method in (CORRELATION,)}


def get_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. The methods are {', '.join(METHODS)}.")
    return METHODS[name]
