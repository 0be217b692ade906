// Packets wait here until the laptop has them. The layout is spitref/media/sources/phone_packets.py's.

export const Kind = Object.freeze({ SOUND: 0, H264: 1, VP8: 2, MJPEG: 3 });

const HEAD_BYTES = 22;
const KEEP_S = 10;
const KEEP_BYTES = 48 * 2 ** 20;
const BATCH_PACKETS = 500;

/** @typedef {{number: number, t: number, head: Uint8Array, payload: Uint8Array}} Packet */

export class Outbox {
  /** @type {Packet[]} */
  #packets = [];
  #bytes = 0;
  #next = 0;

  /** @param {{kind: number, key?: boolean, t: number, rateHz?: number, payload: Uint8Array}} packet */
  add({ kind, key = true, t, rateHz = 0, payload }) {
    const head = new DataView(new ArrayBuffer(HEAD_BYTES));
    head.setUint8(0, kind);
    head.setUint8(1, Number(key));
    head.setUint32(2, this.#next, true);
    head.setFloat64(6, t, true);
    head.setUint32(14, rateHz, true);
    head.setUint32(18, payload.byteLength, true);
    this.#packets.push({ number: this.#next++, t, head: new Uint8Array(head.buffer), payload });
    this.#bytes += payload.byteLength;
  }

  /** Seconds of film that the laptop has yet to get. */
  get backlogS() {
    return this.#packets.length ? Math.max(0, this.#packets[this.#packets.length - 1].t - this.#packets[0].t) : 0;
  }

  /**
   * Give up on what is too old. The laptop sees the missing numbers and logs a gap.
   * @param {number} now
   */
  trim(now) {
    this.#dropWhile((packet) => now - packet.t > KEEP_S || this.#bytes > KEEP_BYTES);
  }

  /**
   * The oldest packets as one request body. They stay until `acknowledge(last)`.
   * @param {number} mostBytes
   */
  batch(mostBytes) {
    const parts = [];
    let size = 0;
    let last = -1;
    for (const { number, head, payload } of this.#packets.slice(0, BATCH_PACKETS)) {
      if (size && size + payload.byteLength > mostBytes) break;
      parts.push(head, payload);
      size += HEAD_BYTES + payload.byteLength;
      last = number;
    }
    const body = new Uint8Array(size);
    let at = 0;
    for (const part of parts) {
      body.set(part, at);
      at += part.byteLength;
    }
    return { body, last };
  }

  /** @param {number} last */
  acknowledge(last) {
    this.#dropWhile((packet) => packet.number <= last);
  }

  /** @param {(packet: Packet) => boolean} condition */
  #dropWhile(condition) {
    while (this.#packets.length && condition(this.#packets[0])) {
      this.#bytes -= this.#packets.shift()?.payload.byteLength ?? 0;
    }
  }
}
