const [LEFT, TOP, ROW, PER_DOUBLING] = [150, 44, 22, 80];

/** An SVG chart of `[label, ratio]` pairs on a logarithmic axis, the largest first. */
export function barChart(title, ratios) {
  const rows = ratios.toSorted((a, b) => b[1] - a[1]);
  const doublings = Math.ceil(Math.log2(Math.max(2, rows[0][1])));
  const x = (ratio) => Math.round(LEFT + PER_DOUBLING * Math.log2(ratio));
  const bottom = TOP + ROW * rows.length;
  const grid = Array.from({ length: doublings + 1 }, (_, i) => 2 ** i).map(
    (ratio) =>
      `<path d="M${x(ratio)} ${TOP - 4}V${bottom}" stroke="#ddd"/><text x="${x(ratio)}" y="${bottom + 16}" text-anchor="middle">${ratio}x</text>`,
  );
  const bars = rows.map(([label, ratio], i) => {
    const y = TOP + ROW * i;
    const bar = `<path d="M${LEFT} ${y + 8}H${x(ratio)}" stroke="#3b6fb6" stroke-width="14"/>`;
    return `${bar}<text x="10" y="${y + 12}">${label}</text><text x="${Math.max(LEFT, x(ratio)) + 5}" y="${y + 12}">${ratio.toFixed(1)}</text>`;
  });
  const size = `width="${x(2 ** doublings) + 50}" height="${bottom + 26}"`;
  const parts = [
    `<title>${title}</title>`,
    `<rect ${size} fill="white"/>`,
    `<text x="10" y="22" font-weight="bold">${title}</text>`,
    ...grid,
    ...bars,
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">\n${parts.join("\n")}\n</svg>\n`;
}
