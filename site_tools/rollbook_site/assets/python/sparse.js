// Over half of Python's memory is zeros, which are quicker to make than to read from a disk.

/** In words of four bytes. */
const BLOCK = 4096;

/**
 * The length, the number of blocks, where each starts, and then those blocks. All else is zeros.
 * @param {Uint8Array<ArrayBuffer>} bytes A whole number of words.
 */
export function withoutZeros(bytes) {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  const starts = [];
  for (let at = 0; at < words.length; at++) {
    if (!words[at]) continue;
    starts.push(at);
    at += BLOCK - 1;
  }
  const blocks = starts.map((start) => words.subarray(start, start + BLOCK));
  return new Blob([new Int32Array([words.length, starts.length, ...starts]), ...blocks]);
}

/** @param {ArrayBuffer} sparse */
export function withZeros(sparse) {
  const kept = new Int32Array(sparse), [length, count] = kept, blocks = kept.subarray(2 + count);
  const words = new Int32Array(length);
  kept.subarray(2, 2 + count).forEach((start, index) => {
    words.set(blocks.subarray(index * BLOCK, (index + 1) * BLOCK), start);
  });
  return words.buffer;
}
