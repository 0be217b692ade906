// Compresses pictures: with the phone's video encoder, or as JPEG where there is no WebCodecs.

import { Kind } from "./outbox.js";

// After a loss the laptop sees nothing until the next key frame.
const KEY_EVERY_S = 1;
const BEHIND_FRAMES = 6;
const FULL_FRAMES = 30;
const CODECS = [
  { kind: Kind.H264, codec: "avc1.42002a", avc: { format: "annexb" } },
  { kind: Kind.VP8, codec: "vp8" },
];

class VideoPackets {
  #encoder;
  #configured = "";
  #keyAt = -Infinity;
  #zero;

  constructor({ kind, ...config }, emit, fail) {
    this.config = config;
    this.#encoder = new VideoEncoder({
      error: fail,
      output: (chunk) => {
        const payload = new Uint8Array(chunk.byteLength);
        chunk.copyTo(payload);
        emit({ kind, key: chunk.type === "key", t: this.#zero + chunk.timestamp / 1e6, payload });
      },
    });
  }

  get waiting() {
    return this.#encoder.encodeQueueSize;
  }

  askForKey() {
    this.#keyAt = -Infinity;
  }

  encode(picture, { width, height }, t, bitrate) {
    if (this.#encoder.state === "closed") return;
    const wanted = `${width} ${height} ${bitrate}`;
    if (wanted !== this.#configured) {
      this.#encoder.configure({ ...this.config, width, height, bitrate });
      this.#configured = wanted;
      this.askForKey();
    }
    this.#zero ??= t;
    const keyFrame = t - this.#keyAt >= KEY_EVERY_S;
    if (keyFrame) this.#keyAt = t;
    const frame = new VideoFrame(picture, { timestamp: Math.round((t - this.#zero) * 1e6) });
    this.#encoder.encode(frame, { keyFrame });
    frame.close();
  }

  close() {
    if (this.#encoder.state !== "closed") this.#encoder.close();
  }
}

class JpegPackets {
  waiting = 0;
  #inOrder = Promise.resolve();

  constructor(emit) {
    this.emit = emit;
  }

  askForKey() {}

  encode(canvas, _size, t, bitrate) {
    const quality = Math.min(0.85, 0.45 + bitrate / 30e6);
    const jpeg = new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
    this.waiting += 1;
    this.#inOrder = this.#inOrder.then(async () => {
      const bytes = await (await jpeg)?.arrayBuffer();
      this.waiting -= 1;
      if (bytes) this.emit({ kind: Kind.MJPEG, t, payload: new Uint8Array(bytes) });
    });
  }

  close() {}
}

/** Uses the best way that this browser has; should that fail midway, the next. */
export class Encoder {
  #packets;

  static async open(size, framerate, emit) {
    const usable = [];
    for (const codec of "VideoEncoder" in globalThis ? CODECS : []) {
      const config = { ...codec, framerate, latencyMode: "realtime" };
      const answer = await VideoEncoder.isConfigSupported({ ...config, ...size }).catch(() => ({}));
      if (answer.supported) usable.push(config);
    }
    return new Encoder(usable, emit);
  }

  constructor(configs, emit) {
    const next = () => {
      const config = configs.shift();
      this.#packets = config ? new VideoPackets(config, emit, next) : new JpegPackets(emit);
    };
    next();
  }

  get needsCanvas() {
    return this.#packets instanceof JpegPackets;
  }

  get behind() {
    return this.#packets.waiting > BEHIND_FRAMES;
  }

  get full() {
    return this.#packets.waiting > FULL_FRAMES;
  }

  askForKey() {
    this.#packets.askForKey();
  }

  encode(picture, size, t, bitrate) {
    this.#packets.encode(picture, size, t, bitrate);
  }

  close() {
    this.#packets.close();
  }
}
