"""A stand-in for the publishers of priors, on this machine. It can fail, stall and cut off."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.requests.append((self.command, self.path, dict(self.headers), sent))
        body = server.files.get(self.path.lstrip("/"))
        if body is None or server.fault == "error":
            self.send_error(404 if body is None else 503)
            return
        if server.fault == "busy" and len(server.requests) == 1:
            self.send_response(429)
            self.send_header("Retry-After", "0")
            self.end_headers()
            return
        if server.fault == "drip":
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
                while not server.released.wait(0.05):
                    self.wfile.write(b".")
            return
        if server.fault == "silence":
            server.released.wait(10)
            return
        if server.fault == "web page":
            body = b"<html><body>Please sign in to this network</body></html>"
        self.send_response(200)
        if server.fault != "cut with no length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if server.fault in ("cut", "stall", "cut with no length"):
            body = body[: body.index(b"\n", len(body) // 2) + 1]
        self.wfile.write(body)
        if server.fault == "stall":
            server.released.wait(10)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def publishing(files):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.fault, server.requests = files, None, []
    server.released = threading.Event()
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.released.set()
        server.shutdown()
        server.server_close()
