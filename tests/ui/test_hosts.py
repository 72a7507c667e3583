import http.client
import os
import re
import socket

import pytest
import streamlit as st
from streamlit import config
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from benchmarks.driver import serve
from grncore.resources import APP_ROOT
from grncore.ui.hosts import KnownHostsOnly

# Runs in the server before the app does, so that no look-up can be real.
MOCKED_LOOKUPS = """
from streamlit import net_util
def look_up(*_, **__):
    print("LOOKED UP", flush=True)
net_util._make_blocking_http_get = net_util.get_internal_ip = look_up
print("MOCKED", flush=True)
"""
WEBSOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def test_the_server_refuses_foreign_names_and_origins_and_looks_nothing_up(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(MOCKED_LOOKUPS)
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    with serve(tmp_path, PYTHONPATH=path, STREAMLIT_SERVER_ALLOWED_HOSTS="a.test b.test") as server:
        assert "MOCKED" in server.log.read_text()

        def status(path, **headers):
            connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
            connection.request("GET", path, headers=headers)
            with connection.getresponse() as response:
                connection.close()
                return response.status

        for host, known in {"localhost:1": True, "b.test": True, "other.test": False}.items():
            assert status("/", Host=host) == (200 if known else 403)
            stream = status("/_stcore/stream", Host=host, Origin=f"http://{host}", **WEBSOCKET)
            assert stream == (101 if known else 403)
        assert status("/_stcore/stream", Origin="http://other.test", **WEBSOCKET) == 403
        assert "LOOKED UP" not in server.log.read_text()


@pytest.mark.parametrize(
    ("host", "alone", "shared"),
    [
        ("127.0.0.1:8501", True, True),
        ("[::1]:8501", True, True),
        ("LOCALHOST.", True, True),
        ("192.0.2.7:8501", False, True),
        ("[2001:db8::7]:8501", False, True),
        ("teacher:8501", False, True),
        ("teacher.school.test:8501", False, True),
        ("lab3.local:8501", False, True),
        ("other.test:8501", False, False),
        ("localhost.other.test", False, False),
        ("192.0.2.7.other.test", False, False),
    ],
)
def test_a_shared_server_also_answers_to_its_addresses_and_names(monkeypatch, host, alone, shared):
    monkeypatch.setattr(socket, "gethostname", lambda: "Teacher.local")

    def served(address):
        options, reached = {"server.address": address, "server.allowedHosts": []}, []
        options["server.corsAllowedOrigins"] = []
        monkeypatch.setattr(st, "get_option", options.get)
        monkeypatch.setattr(config, "get_option", options.get)
        monkeypatch.setattr(config, "set_option", options.__setitem__)

        async def app(*_):
            reached.append(is_host_allowed(host))

        async def ignore(_):
            pass

        scope = {"type": "websocket", "headers": [(b"host", host.encode())]}
        # Nothing here waits, so no event loop is needed; a browser's may be running already.
        with pytest.raises(StopIteration):
            KnownHostsOnly(app)(scope, None, ignore).send(None)
        return reached == [True]

    assert (served("127.0.0.1"), served("0.0.0.0")) == (alone, shared)


def test_one_module_alone_imports_streamlits_internals():
    public = r"import streamlit as st|from streamlit\.(column_config|delta_generator) "
    sources = [*APP_ROOT.glob("grncore/**/*.py"), *APP_ROOT.glob("pages/*.py")]
    leaning = {
        path.name
        for path in sources
        for line in re.findall(r"(?:from|import) streamlit.*", path.read_text(encoding="utf-8"))
        if not re.match(public, line)
    }
    assert leaning == {"hosts.py"}
