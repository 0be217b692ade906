// Runs on the audio thread: gathers the microphone into pieces of 16-bit samples.

const PIECE_SAMPLES = 4096;

class Pieces extends AudioWorkletProcessor {
  piece = new Int16Array(PIECE_SAMPLES);
  filled = 0;
  stamp = 0;

  /** @param {Float32Array[][]} inputs */
  process([[samples]]) {
    if (!samples) return true;
    if (this.filled === 0) this.stamp = currentTime;
    for (const sample of samples) {
      this.piece[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
    }
    if (this.filled >= PIECE_SAMPLES) {
      this.port.postMessage({ stamp: this.stamp, piece: this.piece }, [this.piece.buffer]);
      this.piece = new Int16Array(PIECE_SAMPLES);
      this.filled = 0;
    }
    return true;
  }
}

registerProcessor("pieces", Pieces);
