/** Cosines from -1 to 1 fall into bins 0 to 2 * HALF_BINS. */
const HALF_BINS = 1024;
const WIDENING = 4;

function binsOf(dots: Int32Array, scales: Float64Array, queryScale: number): { bins: Uint16Array; counts: Int32Array } {
  const bins = new Uint16Array(dots.length);
  // One spare, for a cosine that rounding has put just over 1.
  const counts = new Int32Array(2 * HALF_BINS + 2);
  for (let row = 0; row < dots.length; row++) {
    const bin = (((dots[row] as number) * queryScale * (scales[row] as number) + 1) * HALF_BINS) | 0;
    bins[row] = bin;
    counts[bin] = (counts[bin] as number) + 1;
  }
  return { bins, counts };
}

function rowsBetween(bins: Uint16Array, low: number, high: number): number[] {
  const rows: number[] = [];
  for (let row = 0; row < bins.length; row++) {
    const bin = bins[row] as number;
    if (bin >= low && bin < high) rows.push(row);
  }
  return rows;
}

/**
 * The rows in bands of falling cosine, each in no order. The first has about `size` rows and each next one more,
 * so that a search sorts little beyond what it takes.
 */
export function* bandsOfRows(
  dots: Int32Array,
  scales: Float64Array,
  queryScale: number,
  size: number,
): Generator<number[]> {
  const { bins, counts } = binsOf(dots, scales, queryScale);
  for (let high = counts.length, wanted = size; high > 0; wanted *= WIDENING) {
    let low = high;
    for (let held = 0; low > 0 && held < wanted; ) held += counts[--low] as number;
    yield rowsBetween(bins, low, high);
    high = low;
  }
}
