import { decode } from "fast-png";
import { World } from "wallwalk";

import { blaming, type Brought } from "./drop";
import { borrow } from "./game";

/** The most pixels along a side: all of such a picture's chunks are drawn. */
const MAX_SIDE = 1025;
/** The heights of black and white, as in `wallwalk terrain`. */
const [LOW, HIGH] = [1, 64];
const WHITE = 65_535;

/** The chunks of a height map, and a sentence on it. A pixel is a tile, and north is up. */
export async function readHeights(file: Brought): Promise<{ chunks: Brought[]; note: string }> {
  const { width, height: length, channels, samples, white } = await pixelsOf(file);
  const heights = Float64Array.from({ length: width * length }, (_, index) => {
    const at = channels * ((length - 1 - Math.floor(index / width)) * width + (index % width));
    const [red = 0, green = 0, blue = 0] = samples.subarray(at, at + 3);
    const grey = channels < 3 ? red : 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    return LOW + ((HIGH - LOW) * grey) / white;
  });
  const corners = { from: [0, 0], to: [width - 1, length - 1] } as const;
  const encoded = borrow(new World(), (world) => {
    world.loadHeights({ ...corners, heights });
    return world.encodeTerrain({ from: [...corners.from, 0], to: [...corners.to, HIGH] });
  });
  const chunks = (encoded.ok ? encoded.chunks : []).map(({ at, bytes }) => ({
    name: `${at.join("_")}.rle`,
    bytes: Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0)),
  }));
  return { chunks, note: `${file.name}: ${width} × ${length} m, with black at ${LOW} m and white at ${HIGH} m.` };
}

async function pixelsOf({ name, bytes }: Brought) {
  const blob = new Blob([bytes]);
  // An image tells its size before it is decoded.
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  const isPicture = await new Promise((tell) => {
    [image.onload, image.onerror] = [() => tell(true), () => tell(false)];
  });
  URL.revokeObjectURL(image.src);
  const unread = new Error(`${name}: this is no PNG, JPEG, BMP or WebP picture, or it is damaged.`);
  if (!isPicture) throw unread;
  if (Math.max(image.width, image.height) > MAX_SIDE) {
    throw new Error(`${name} is past the limit of ${MAX_SIDE} pixels a side. \`wallwalk terrain\` takes larger ones.`);
  }

  // A browser reads 8 bits of a PNG's 16, which would turn slopes into terraces.
  if (new TextDecoder().decode(bytes.subarray(12, 16)) === "IHDR" && bytes[24] === 16) {
    const { data, ...size } = blaming(name, () => decode(bytes));
    return { ...size, samples: data, white: WHITE };
  }
  const bitmap = await createImageBitmap(blob, { colorSpaceConversion: "none" }).catch(() => undefined);
  const context = bitmap && new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
  if (!context) throw unread;
  context.drawImage(bitmap, 0, 0);
  const { width, height, data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
  return { width, height, channels: 4, samples: data, white: 255 };
}
