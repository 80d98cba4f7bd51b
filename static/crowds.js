// A crowd of markers is slow to rasterise, yet during a gesture nearly all of them hold still.
// Those are painted once, on a sheet that later frames copy.

const FEWEST = 200;
const MOST_MOVING = 2;
const crowds = new WeakMap();

/** Does what `draw(context, pen, xs, ys)` would. `style` tells apart the crowds of one canvas. */
export function paintCrowd(context, style, draw, pen, xs, ys) {
  // A shifted copy would fall between pixels.
  const transform = xs.length >= FEWEST && !pen.width && context.getTransform();
  if (!transform || transform.e || transform.f) return draw(context, pen, xs, ys);

  const { width, height } = context.canvas;
  const known = crowds.get(context) ?? crowds.set(context, {}).get(context);
  const look = [width, height, transform.a, context.fillStyle].join();
  const still = known[style];
  const moving = still?.look === look && newcomers(still, xs, ys);
  if (!moving) {
    known[style] = { look, xs: xs.slice(), ys: ys.slice() };
    return draw(context, pen, xs, ys);
  }

  if (!still.sheet || still.xs.length !== xs.length - moving.length) {
    const stays = (_, index) => !moving.includes(index);
    const sheet = new OffscreenCanvas(width, height).getContext("2d");
    Object.assign(still, { xs: xs.filter(stays), ys: ys.filter(stays), sheet: sheet.canvas });
    sheet.setTransform(transform);
    sheet.fillStyle = context.fillStyle;
    draw(sheet, pen, still.xs, still.ys);
  }
  context.resetTransform();
  context.drawImage(still.sheet, 0, 0);
  context.setTransform(transform);
  draw(context, pen, moving.map((index) => xs[index]), moving.map((index) => ys[index]));
}

/** The places of the markers that `still` lacks, or null if they are many. Both lists keep their order. */
function newcomers({ xs: oldXs, ys: oldYs }, xs, ys) {
  const found = [];
  for (let i = 0, j = 0; i < xs.length; i++) {
    if (xs[i] === oldXs[j] && ys[i] === oldYs[j]) j += 1;
    else if (xs[i] === oldXs[j + 1] && ys[i] === oldYs[j + 1]) j += 2;
    else if (found.push(i) > MOST_MOVING) return null;
  }
  return found;
}
