/** A press that moves further than this many pixels is a drag. */
const CLICK_SLOP = 6;

export interface Spot {
  x: number;
  y: number;
}

export const apart = (one: Spot, other: Spot) => Math.hypot(one.x - other.x, one.y - other.y);

/** Tells pointing and clicking from the drags that move the camera. */
export function watchPointer(
  canvas: HTMLCanvasElement,
  point: (at: Spot | undefined) => void,
  click: (at: Spot, isTouch: boolean) => void,
): void {
  let pressed: PointerEvent | undefined;
  const spotOf = ({ offsetX: x, offsetY: y }: PointerEvent) => ({ x, y });
  canvas.addEventListener(
    "pointerdown",
    (event) => (pressed = event.isPrimary && event.button === 0 ? event : undefined),
  );
  canvas.addEventListener("pointermove", (event) => {
    if (pressed && apart(event, pressed) > CLICK_SLOP) pressed = undefined;
    if (event.buttons === 0) point(spotOf(event));
    else if (!pressed) point(undefined);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed) click(spotOf(event), event.pointerType === "touch");
    pressed = undefined;
  });
  // A finger leaves as it lifts, and its card should stay.
  canvas.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && point(undefined));
}
