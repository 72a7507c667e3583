"""Every method. A new one is a file in this folder and a line here."""

from grncore.methods.aracne import ARACNE
from grncore.methods.bbsr import BBSR
from grncore.methods.clr import CLR
from grncore.methods.consensus import CONSENSUS
from grncore.methods.correlation import CORRELATION
from grncore.methods.genie3 import GENIE3
from grncore.methods.kflr.method import KFLR
from grncore.methods.learned.method import LEARNED
from grncore.methods.men import MEN
from grncore.methods.method import Method
from grncore.methods.mrnet import MRNET
from grncore.methods.tigress import TIGRESS
from grncore.model.messages import check_known

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        LEARNED,
        CONSENSUS,
        BBSR,
        MEN,
        KFLR,
        GENIE3,
        TIGRESS,
        CLR,
        ARACNE,
        MRNET,
        CORRELATION,
    )
}


def get_method(name: str) -> Method:
    check_known("method", name, METHODS)
    return METHODS[name]
