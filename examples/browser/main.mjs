import { load } from "./kernels/index.mjs";

const WEIGHTS = {
  edges: Float32Array.of(-1, -1, -1, -1, 8, -1, -1, -1, -1),
  blur: Float32Array.of(1, 2, 1, 2, 4, 2, 1, 2, 1).map((weight) => weight / 16),
  sharpen: Float32Array.of(0, -1, 0, -1, 5, -1, 0, -1, 0),
};

const { functions } = await load();
const [before, after] = [...document.querySelectorAll("canvas")].map((canvas) => canvas.getContext("2d"));
const [choice, picker, status] = document.querySelector("form").elements;

function filter() {
  const { data, width, height } = before.getImageData(0, 0, before.canvas.width, before.canvas.height);
  const start = performance.now();
  const result = functions.filter({ data, shape: [height, width, 4] }, WEIGHTS[choice.value]);
  status.value = `${choice.value}: ${width} by ${height} pixels in ${(performance.now() - start).toFixed(1)} ms`;
  [after.canvas.height, after.canvas.width] = result.shape;
  after.putImageData(new ImageData(new Uint8ClampedArray(result.data.buffer), after.canvas.width), 0, 0);
}

choice.onchange = filter;
picker.onchange = async () => {
  const picture = await createImageBitmap(picker.files[0]);
  [before.canvas.width, before.canvas.height] = [picture.width, picture.height];
  before.drawImage(picture, 0, 0);
  filter();
};

// Something to start with.
for (let ring = 24; ring > 0; ring--) {
  before.fillStyle = `hsl(${ring * 37} 70% 55%)`;
  before.beginPath();
  before.arc(400 + 60 * Math.cos(ring / 2), 300 + 60 * Math.sin(ring / 2), ring * 25, 0, 2 * Math.PI);
  before.fill();
}
filter();
