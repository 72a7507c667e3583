"""The browser code that draws networks and figures, in the app and in the HTML exports alike."""

from importlib.util import find_spec
from pathlib import Path

ASSETS = Path(__file__).parent / "assets"


def _installed(package: str) -> Path:
    """A package's folder, without importing it: pyvis would load IPython."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {package!r}")
    return Path(spec.origin).parent


SCRIPTS = {
    "vis-network.js": _installed("pyvis") / "lib/vis-9.1.2/vis-network.min.js",
    "plotly.js": _installed("plotly") / "package_data/plotly.min.js",
    **{path.name: path for path in ASSETS.glob("*.js")},
}
