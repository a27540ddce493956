/** The microphone, as a WAV file: the browser's own formats would need FFmpeg on the server. */

const SAMPLE_RATE = 44100;

export async function record() {
  if (!navigator.mediaDevices) {
    throw new Error(
      "the browser records only at localhost or over HTTPS; choose a recording instead",
    );
  }
  // These filters are made for calls, and a voice would learn their sound.
  const audio = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  const stream = await navigator.mediaDevices.getUserMedia({ audio }).catch(() => {
    throw new Error("no microphone can be used; allow this page one, or choose a recording");
  });
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 256_000 });
  /** @type {Promise<BlobEvent>} */
  const recorded = new Promise((resolve) => recorder.addEventListener("dataavailable", resolve));
  const start = Date.now();
  recorder.start();
  return {
    seconds: () => Math.round((Date.now() - start) / 1000),
    async stop() {
      recorder.stop();
      for (const track of stream.getTracks()) track.stop();
      const encoded = await (await recorded).data.arrayBuffer();
      const decoded = await new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(encoded);
      return wavFile(decoded.getChannelData(0));
    },
  };
}

/** Mono, in 32-bit floats. @param {Float32Array<ArrayBuffer>} samples */
function wavFile(samples) {
  const size = (/** @type {number[]} */ ...values) => new Uint32Array(values);
  const pair = (/** @type {number[]} */ ...values) => new Uint16Array(values);
  const layout = ["fmt ", size(16), pair(3, 1), size(SAMPLE_RATE, 4 * SAMPLE_RATE), pair(4, 32)];
  const bytes = samples.byteLength;
  return new Blob(["RIFF", size(36 + bytes), "WAVE", ...layout, "data", size(bytes), samples]);
}
