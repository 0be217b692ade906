import shutil

import pytest

from spitref.media.recording.encoding import LIVE, Mp4Writer
from spitref.media.recording.transcode import keep
from support.browser import open_page
from support.footage.videos import SAVED_AS, click_track, numbered, with_sound, write_video

SEEK_AND_READ = """async (t) => {
  const video = document.createElement("video");
  const until = (name) => new Promise((done, fail) => {
    video.addEventListener(name, done);
    video.onerror = () => fail(new Error(video.error.message));
  });
  video.src = URL.createObjectURL(document.querySelector("input").files[0]);
  await until("loadeddata");
  video.currentTime = t;
  await until("seeked");
  const pen = new OffscreenCanvas(160, 96).getContext("2d");
  pen.drawImage(video, 0, 0, 160, 96);
  let number = 0;
  for (let bit = 0; bit < 10; bit++)
    if (pen.getImageData(16 * bit + 8, 16, 1, 1).data[1] > 128) number += 1 << bit;
  return [video.videoWidth, number];
}"""


@pytest.mark.browser
def test_a_browser_shows_the_right_frame_of_whole_crashed_and_kept_video(tmp_path):
    frames, sound = numbered(120), click_track(4, 1)
    writer = Mp4Writer(tmp_path / "whole.mp4", frames[0], LIVE, sound=True, crash_safe=True)
    for item in with_sound(frames, sound):
        writer.write(item)
    shutil.copy(tmp_path / "whole.mp4", tmp_path / "crashed.mp4")
    writer.close()
    for name in ("rotated-90.mov", "matroska.mkv", "ten-bit-hlg.mov"):
        brought = write_video(tmp_path / name, frames[:80], sound=sound, **SAVED_AS[name])
        keep(brought, brought.with_suffix(".mp4"), lambda share: None)
    with open_page() as page:
        page.set_content("<input type=file>")
        shown = {}
        for path in tmp_path.glob("*.mp4"):
            page.set_input_files("input", path)
            shown[path.name] = page.evaluate(SEEK_AND_READ, 70.5 / 30)
    assert list(shown.values()) == [[160, 70]] * 5, shown
