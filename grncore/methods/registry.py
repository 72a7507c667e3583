"""Every method. A new one is a file in this folder and a line here."""

from grncore.methods.bbsr import BBSR
from grncore.methods.clr import CLR
from grncore.methods.correlation import CORRELATION
from grncore.methods.men import MEN
from grncore.methods.method import Method
from grncore.model import InputError

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        BBSR,
        MEN,
        CLR,
        CORRELATION,
    )
}


def get_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. The methods are {', '.join(METHODS)}.")
    return METHODS[name]
