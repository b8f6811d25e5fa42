// Affine transforms between two pictures. Their coordinates run from 0 to 1 along each side of a picture.

const UNIT_SQUARE = [
  { x: 0, y: 0 },
  { x: 1, y: 0 },
  { x: 1, y: 1 },
  { x: 0, y: 1 },
];

/**
 * Turn the server's transform, two rows of three numbers, into a `DOMMatrix`, which takes them column by column.
 * @param {number[]} transform
 */
export function toMatrix([a, c, e, b, d, f]) {
  return new DOMMatrix([a, b, c, d, e, f]);
}

/**
 * Give the places to which a transform maps the corners of a picture.
 * @param {DOMMatrix} matrix
 */
export function cornersOf(matrix) {
  return UNIT_SQUARE.map((corner) => matrix.transformPoint(corner));
}

/**
 * Give the factor by which a transform scales areas.
 * @param {DOMMatrix} matrix
 */
export function areaScale(matrix) {
  return Math.abs(matrix.a * matrix.d - matrix.b * matrix.c);
}
