// The server's transforms are two rows of three, between pictures whose sides are scaled to 1.

export const toMatrix = ([a, c, e, b, d, f]) => new DOMMatrix([a, b, c, d, e, f]);

export const mapPoint = (matrix, { x, y }) => matrix.transformPoint({ x, y });

export const cornersOf = (matrix) => [[0, 0], [1, 0], [1, 1], [0, 1]].map(([x, y]) => mapPoint(matrix, { x, y }));

export const areaOf = (matrix) => Math.abs(matrix.a * matrix.d - matrix.b * matrix.c);
