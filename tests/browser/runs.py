"""Whether Streamlit still owes a page a run.

Between a click and the start of its run, the page calls itself idle. On a busy machine that lasts long enough for a
test to leave the page, and lose the click. So the runs are followed in the page's WebSocket.
"""

import time
from weakref import WeakKeyDictionary

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE_SECONDS = 30
_RUNS = WeakKeyDictionary()


class Runs:
    def __init__(self):
        self.asked = 0
        self._started = 0
        self._finished = 0

    @property
    def is_due(self):
        return self._finished < self.asked

    def follow(self, socket):
        if socket.url.endswith("_stcore/stream"):
            self._forget()
            socket.on("framesent", self._sent)
            socket.on("framereceived", self._received)
            socket.on("close", lambda _: self._forget())

    def _forget(self):
        self._started = self._finished = self.asked

    def _sent(self, frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.asked += 1

    def _received(self, frame):
        """One run answers all the requests that came before it."""
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            self._started = self.asked
        elif message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            self._finished = self._started


def follow_runs(page):
    runs = _RUNS[page] = Runs()
    page.on("websocket", lambda socket: runs.follow(socket))


def runs_of(page):
    return _RUNS[page]


def wait_until(page, is_so, what):
    """Playwright delivers the socket's frames only during its own calls, so `time.sleep` would wait for ever."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        page.wait_for_timeout(100)  # each call costs CPU time, which the app needs
