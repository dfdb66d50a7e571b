"""A webcam app's MJPEG stream, on loopback."""

import contextlib
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


class _Mjpeg(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        if self.path not in ("/video", "/other"):
            self.send_error(404)
            return
        if server.login and self.headers["Authorization"] != f"Basic {b64encode(server.login).decode()}":
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        server.connections = connection = server.connections + 1
        jpeg = cv2.imencode(".jpg", server.picture(connection))[1].tobytes()
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)
        server.watching.add(connection)
        with contextlib.suppress(OSError):
            while not server.finished.wait(server.every_s) and connection > server.dropped:
                if not server.silent:
                    self.wfile.write(part)
        server.watching.remove(connection)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def mjpeg_stream(picture, every_s=0.005, login=None):
    """`picture` is given the number of the connection, and returns the frame that it is sent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Mjpeg) as server:
        server.picture, server.every_s, server.login, server.watching = picture, every_s, login, set()
        server.connections, server.dropped, server.silent, server.finished = 0, 0, False, threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/video"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.finished.set()
            server.shutdown()
