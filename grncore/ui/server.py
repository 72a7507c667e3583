"""What the app adds to Streamlit's server: its scripts, and a prompt stop."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from grncore.plots.scripts import SCRIPTS
from grncore.ui.jobs import cancel_every_job


def _script(request: Request) -> Response:
    path = SCRIPTS.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    return FileResponse(path, media_type="text/javascript", headers={"Cache-Control": "no-cache"})


ROUTES = [Route("/{base:path}scripts/{name}", _script)]


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    address, port = st.get_option("server.address"), st.get_option("server.port")
    print(f"grncore is at http://{address}:{port} (Ctrl-C stops it)", flush=True)
    yield
    cancel_every_job()
