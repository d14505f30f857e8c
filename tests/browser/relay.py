"""A line between the browser and the app, on loopback, that a test can make lose data and then cut."""

import socket
import socketserver
import threading
from contextlib import suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), None)
        self.target, self.port = port, self.server_address[1]
        self.losing = None
        """'requests', 'replies' or None."""
        self.lost = threading.Event()
        self._sockets = []
        self._silent = set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, browser, _):
        with socket.create_connection(("127.0.0.1", self.target)) as app:
            self._sockets += [browser, app]
            threading.Thread(target=self._pump, args=(app, browser, "replies"), daemon=True).start()
            self._pump(browser, app, "requests")

    def _pump(self, source, sink, direction):
        with suppress(OSError):
            while data := source.recv(65536):
                if self.losing == direction:
                    self.lost.set()
                elif source not in self._silent:
                    sink.sendall(data)
            if source not in self._silent:
                sink.shutdown(socket.SHUT_RDWR)

    def go_silent(self):
        """Every connection stays open and carries nothing more. New ones work."""
        self._silent.update(self._sockets)

    def cut(self):
        """Drop every connection. New ones work."""
        while self._sockets:
            with suppress(OSError):
                self._sockets.pop().shutdown(socket.SHUT_RDWR)
        self.losing = None
        self.lost.clear()

    def __exit__(self, *_):
        self.shutdown()
        self.cut()
        self.server_close()
