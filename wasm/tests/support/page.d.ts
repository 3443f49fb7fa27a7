/** What the tests use of the viewer's own global, inside the page. */
declare const viewer: {
  world: import("wallwalk").World;
  scene: string;
  paused: boolean;
  player: number;
  live?: { status: string; player?: number; at?: import("wallwalk").Place };
  step(ticks: number): void;
  settle(): void;
  view: {
    centre: import("wallwalk").Point;
    stage: {
      canvas: HTMLCanvasElement;
      dirty: boolean;
      renderer: { info: { autoReset: boolean; reset(): void; render: { calls: number } } };
    };
    pieces: { records: Map<import("wallwalk").Id, import("wallwalk").Piece> };
    rig: {
      look(at: import("wallwalk").Point, span: number, from?: import("wallwalk").Point): void;
      project(point: import("wallwalk").Point): { x: number; y: number };
    };
    render(): void;
  };
};
