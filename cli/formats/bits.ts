// Bit-level reading and writing for LLVM's bitstream: little-endian fixed and variable-width fields.
import { MalformedError } from "./malformed.ts";

// Keeps every bit position a 31-bit integer.
const maxBytes = 2 ** 28 - 8;

export class BitReader {
  position = 0;
  readonly length: number;
  readonly bytes: Buffer;
  readonly #view: DataView;

  constructor(bytes: Uint8Array) {
    if (bytes.length > maxBytes) throw new MalformedError("bitcode of 256 MiB or more is not supported");
    this.length = bytes.length * 8;
    // The padding lets a field in the last bytes be read with one load.
    this.bytes = Buffer.alloc(bytes.length + 4);
    this.bytes.set(bytes);
    this.#view = new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }

  /** A field of at most 32 bits. */
  fixed(width: number): number {
    if (width > 24) return this.fixed(16) + this.fixed(width - 16) * 0x10000;
    const start = this.position;
    if ((this.position = start + width) > this.length) throw new MalformedError("the bitcode is truncated");
    return (this.#view.getInt32(start >> 3, true) >> (start & 7)) & ((1 << width) - 1);
  }

  /** Values above 2^53 are rounded; only constants get that large, and no reader here looks at them. */
  variable(width: number): number {
    const more = width > 30 ? 2 ** (width - 1) : 1 << (width - 1);
    let chunk = this.fixed(width);
    if (chunk < more) return chunk;
    let value = chunk - more;
    for (let scale = more; scale < 2 ** 64; scale *= more) {
      chunk = this.fixed(width);
      if (chunk < more) return value + chunk * scale;
      value += (chunk - more) * scale;
    }
    throw new MalformedError("the bitcode is damaged: a number has more than 64 bits");
  }

  align(): void {
    this.position = (this.position + 31) & ~31;
  }
}

export class BitWriter {
  position = 0;
  #bytes: Buffer;

  constructor(expectedBytes: number) {
    this.#bytes = Buffer.alloc(expectedBytes + 8);
  }

  fixed(value: number, width: number): void {
    this.#reserve(width);
    this.fill(this.position, value, width);
    this.position += width;
  }

  variable(value: number, width: number): void {
    const more = 2 ** (width - 1);
    for (; value >= more; value = Math.floor(value / more)) this.fixed((value % more) + more, width);
    this.fixed(value, width);
  }

  align(): void {
    this.fixed(0, -this.position & 31);
  }

  /** Sets a field of at most 32 bits that is still zero. */
  fill(position: number, value: number, width: number): void {
    for (let done = 0; done < width;) {
      const shift = (position + done) & 7;
      this.#bytes[(position + done) >> 3]! |= (value >>> done) << shift;
      done += 8 - shift;
    }
  }

  copy(source: BitReader, start: number, end: number): void {
    if (((start | this.position) & 7) === 0) {
      const whole = (end - start) & ~7;
      this.#reserve(whole);
      source.bytes.copy(this.#bytes, this.position >> 3, start >> 3, (start + whole) >> 3);
      this.position += whole;
      start += whole;
    }
    const resume = source.position;
    for (source.position = start; source.position < end;) {
      const width = Math.min(24, end - source.position);
      this.fixed(source.fixed(width), width);
    }
    source.position = resume;
  }

  finish(): Uint8Array {
    return this.#bytes.subarray(0, this.position >> 3);
  }

  #reserve(bits: number): void {
    const needed = Math.ceil((this.position + bits) / 8) + 8;
    if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], needed * 2);
  }
}
