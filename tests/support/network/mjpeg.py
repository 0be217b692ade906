"""A network camera on loopback, which stalls and drops when it is told to."""

import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2

from support.footage.videos import picture


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera = self.server
        camera.requests.append(self.path)
        if self.path in camera.files:
            self.send_response(200)
            self.send_header("Content-Length", str(len(camera.files[self.path])))
            self.end_headers()
            self.wfile.write(camera.files[self.path])
        elif self.path == "/page":
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<html>A page that does not state its length</html>")
        elif not self.path.startswith("/video"):
            self.send_error(404)
        elif camera.down:
            self.send_error(503)
        else:
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(OSError):
                self._stream(camera)

    def _stream(self, camera):
        while not camera.down:
            time.sleep(1 / camera.fps)
            if not camera.stalled:
                jpeg = cv2.imencode(".jpg", camera.picture(camera.sent))[1].tobytes()
                if camera.sent in camera.torn:
                    jpeg = b"torn"
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                self.wfile.write(head.encode() + jpeg + b"\r\n")
                camera.sent += 1

    def log_message(self, *_):
        pass


@contextmanager
def mjpeg_camera(picture=picture, fps=30):
    """Serves `picture(n)` at `.url`. Set `.stalled` or `.down`; `.files` are served by path."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as camera:
        vars(camera).update(picture=picture, fps=fps, sent=0, stalled=False, down=False)
        vars(camera).update(torn=set(), files={}, requests=[])
        camera.address = f"127.0.0.1:{camera.server_port}"
        camera.url = f"http://{camera.address}/video"
        threading.Thread(target=camera.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield camera
        finally:
            camera.down = True
            camera.shutdown()
