// A buffer as rows of cells, on which a view's elements are coloured in their order.
import { indicesAt, positionOf, progressOf, rowLength, samplePositions } from "../memrefs/geometry.ts";
import type { View } from "../protocol.ts";

/** In pixels. Below the least, the elements are no longer drawn one by one. */
const CELL = { least: 3, labelled: 24, most: 44 };
const MOST_SAMPLES = 40_000;

/** Where the cells lie. */
interface Grid {
  readonly start: number;
  readonly end: number;
  readonly columns: number;
  readonly left: number;
  readonly width: number;
  readonly height: number;
}

function gridFor(views: readonly View[], { clientWidth, clientHeight }: HTMLElement): Grid {
  const { start, end, elementSize } = views[views.length - 1];
  const columns = rowLength(
    views.filter((view) => view.elementSize === elementSize),
    end - start,
  );
  const [across, down] = [clientWidth / columns, clientHeight / Math.max(1, Math.ceil((end - start) / columns))];
  const side = Math.floor(Math.min(across, down, CELL.most));
  // Cells that cannot be square and still be seen are stretched.
  const [width, height] = [across, down].map((room) => (side >= CELL.least ? side : Math.min(room, CELL.most / 4)));
  return { start, end, columns, width, height, left: Math.floor((clientWidth - columns * width) / 2) };
}

/** From blue for a view's first element to orange for its last. */
function colourAt(progress: number): string {
  return `oklch(0.74 0.14 ${255 - 195 * progress})`;
}

/** Draws the last of a chain of views. */
export class BufferPicture {
  #views: readonly View[] = [];
  #indices: readonly number[] = [];

  /** `onPoint` is told of the position in the buffer that the pointer is over. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    onPoint: (position: number) => void,
  ) {
    new ResizeObserver(() => this.#draw()).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.#draw();
    canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
      const { start, end, columns, left, width, height } = gridFor(this.#views, canvas);
      const column = Math.floor((offsetX - left) / width);
      const position = start + Math.floor(offsetY / height) * columns + column;
      if (column >= 0 && column < columns && position < end) onPoint(position);
    };
  }

  /** Says how the buffer is laid out. */
  get legend(): string {
    const { start, end, columns } = gridFor(this.#views, this.canvas);
    return `${(end - start).toLocaleString("en")} elements, ${columns} to a row. The view runs from blue to orange.`;
  }

  show(views: readonly View[], indices: readonly number[]): void {
    [this.#views, this.#indices] = [views, indices];
    this.#draw();
  }

  #draw(): void {
    const { canvas } = this;
    const [pen, view, source] = [canvas.getContext("2d"), this.#views.at(-1), this.#views.at(-2)];
    if (!pen || !view) return;
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(canvas);
    const { start, end, columns, left, width, height } = gridFor(this.#views, canvas);
    const gap = Math.min(width, height) >= 6 ? 1 : 0;
    const boxAt = (position: number): [x: number, y: number, width: number, height: number] => [
      left + ((position - start) % columns) * width,
      Math.floor((position - start) / columns) * height,
      Math.max(1.5, width - gap),
      Math.max(1.5, height - gap),
    ];
    const inBuffer = (view: View): number[] =>
      samplePositions(view, MOST_SAMPLES).filter((position) => start <= position && position < end);

    pen.fillStyle = style.getPropertyValue("--cell");
    if (gap) for (let position = start; position < end; position++) pen.fillRect(...boxAt(position));
    else pen.fillRect(left, 0, columns * width, Math.ceil((end - start) / columns) * height);
    pen.fillStyle = style.getPropertyValue("--cell-of-source");
    if (source?.elementSize === view.elementSize && this.#views.length > 2)
      for (const position of inBuffer(source)) pen.fillRect(...boxAt(position));

    Object.assign(pen, { font: `10px ${style.fontFamily}`, textAlign: "center", textBaseline: "middle" });
    for (const position of inBuffer(view)) {
      const [indices = [], box] = [indicesAt(view, position), boxAt(position)];
      pen.fillStyle = colourAt(progressOf(view, indices));
      pen.fillRect(...box);
      pen.fillStyle = "#10131c";
      if (Math.min(width, height) >= CELL.labelled)
        pen.fillText(indices.join(","), box[0] + box[2] / 2, box[1] + box[3] / 2, width - 4);
    }
    const chosen = positionOf(view, this.#indices);
    Object.assign(pen, { strokeStyle: style.color, lineWidth: 2 });
    if (start <= chosen && chosen < end && !view.sizes.includes(0)) pen.strokeRect(...boxAt(chosen));
  }
}
