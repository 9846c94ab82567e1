"""A loopback server that stands in for a lab's script, DataPipe, JATOS or Mechanical Turk, by their documentation."""

import contextlib
import json
import re
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

# The part of jatos.js that the page uses.
JATOS_JS = b"""
const send = (url, method, body) => fetch(url, { method, body }).then((reply) => reply.ok || Promise.reject("failed"));
const jatos = {
  onLoad: (callback) => setTimeout(() => {
    Object.assign(jatos, { workerId: "42", urlQueryParameters: { list: "1", distance_cm: "57" } });
    callback();
  }, 50),
  submitResultData: (data) => send("resultData", "PUT", data),
  uploadResultFile: (data, name) => send(`files/${name}`, "POST", data),
  endStudy: () => location.assign("/done?jatos"),
};
"""


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, request, address, server):
        super().__init__(request, address, server, directory=server.export)

    def reply(self, status, content=b"", headers=None):
        is_json = not isinstance(content, bytes)
        content = json.dumps(content).encode() if is_json else content
        with contextlib.suppress(ConnectionError):
            self.send_response(status)
            kind = "application/json" if is_json else "text/html"
            for name, value in {"Content-Type": kind, "Content-Length": len(content), **(headers or {})}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def do_GET(self):
        # JATOS serves a study's folder under each run's own address.
        self.path = re.sub("^/publix/run/component/(start$)?", "/", self.path)
        path = self.path.partition("?")[0]
        if path == "/settings.js":
            script = (self.server.export / "settings.js").read_text()
            script += f"Object.assign(settings, {json.dumps(self.server.settings)});"
            self.reply(200, script.encode(), {"Content-Type": "text/javascript", "Cache-Control": "no-store"})
        elif path == "/jatos.js":
            self.reply(200, JATOS_JS, {"Content-Type": "text/javascript"})
        elif path in self.server.pages:
            self.reply(200, self.server.pages[path].encode())
        else:
            super().do_GET()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.posts.append((self.path, body))
        self.server.behavior(self, body)

    def do_PUT(self):
        self.do_POST()

    def log_message(self, *_):
        pass


def confirms(handler, body):
    post = json.loads(body)
    handler.reply(200, {"saved": post["filename"], "bytes": len(post["data"].encode())})


def truncates(handler, body):
    post = json.loads(body)
    handler.reply(200, {"saved": post["filename"], "bytes": len(post["data"].encode()) - 1})


def redirects(handler, _):
    handler.reply(302, headers={"Location": "/login"})


def hangs(handler, _):
    handler.server.closing.wait()


def hangs_up(handler, _):
    handler.close_connection = True


def answers(status, content=b""):
    return lambda handler, _: handler.reply(status, content)


class StandIn(ThreadingHTTPServer):
    """Serves an export with these `settings`, keeps every post, and answers it by its `behavior`."""

    request_queue_size = 128

    def __init__(self, export):
        super().__init__(("127.0.0.1", 0), Handler)
        self.export, self.url = export, f"http://127.0.0.1:{self.server_port}"
        self.settings, self.posts, self.behavior = {}, [], confirms
        self.pages = {"/done": "The study is complete.", "/login": "Please log in."}
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


@contextlib.contextmanager
def real_receiver(export, data, *options, port=0):
    """Runs the export's receiver.py, and gives its address."""
    command = [sys.executable, export / "receiver.py", data, "--port", str(port), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.kill()
