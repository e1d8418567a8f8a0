function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++)
      row.push(Math.min(row[j] + 1, previous[j + 1] + 1, previous[j] + Number(a[i] !== b[j])));
    previous = row;
  }
  return previous[b.length];
}

/** `; did you mean 'x'?` for the known name nearest to a misspelt one, or nothing if none is near. */
export function didYouMean(name: string, known: Iterable<string>): string {
  let best: string | undefined;
  let limit = Math.max(2, Math.floor(name.length / 4));
  for (const candidate of known) {
    if (Math.abs(candidate.length - name.length) > limit) continue;
    const distance = editDistance(name, candidate);
    if (distance <= limit) [best, limit] = [candidate, distance - 1];
  }
  return best === undefined ? "" : `; did you mean '${best}'?`;
}
