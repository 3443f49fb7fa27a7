/** The most names in one message. */
const MAX_LISTED = 8;

export const counted = (count: number, thing: string) =>
  `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
export const percent = (fraction: number) => `${Math.round(fraction * 100)}%`;
export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export function listed(items: (string | number)[]): string {
  const more = items.length - MAX_LISTED;
  return items.slice(0, MAX_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
