"""What the app adds to Streamlit's server: its scripts, a check of hosts, a start and a stop."""

import gc
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from grncore.model.disk_matrix import DiskMatrix
from grncore.plots.scripts import SCRIPTS
from grncore.runtime import Run
from grncore.ui.hosts import KnownHostsOnly, is_shared
from grncore.ui.jobs import Jobs, cancel_every_job


def _script(request: Request) -> Response:
    path = SCRIPTS.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    return FileResponse(path, media_type="text/javascript", headers={"Cache-Control": "no-cache"})


def _download(request: Request) -> Response:
    from grncore.ui.downloads import serve_download

    return serve_download(request)


ROUTES = [
    Route("/{base:path}scripts/{name}", _script),
    Route("/{base:path}download/{token}/{key}", _download),
]
MIDDLEWARE = [Middleware(KnownHostsOnly)]


def _warm_up(run: Run) -> None:
    """Works out the first example while the browser starts, loading or compiling its kernels."""
    from grncore.ui.session import Session
    from grncore.ui.stages import fit, make_result

    session = Session()
    request, latest = session.request, session.latest
    make_result(latest, request, fit(latest, request, run), run)


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    gc.set_threshold(100_000)  # compiling makes millions of objects; collecting took a sixth of it
    logging.getLogger("grncore").addHandler(logging.NullHandler())  # the pages show the notices
    DiskMatrix.is_allowed = not is_shared()
    address, port = st.get_option("server.address"), st.get_option("server.port")
    print(f"grncore is at http://{address}:{port} (Ctrl-C stops it)", flush=True)
    jobs = Jobs()
    jobs.request("warm up", None, _warm_up)
    yield
    cancel_every_job()
    from grncore.ui.unsaved import unsaved_work

    if folder := unsaved_work():
        folder.write()
