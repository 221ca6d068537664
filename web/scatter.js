/**
 * A plot of up to some 100,000 points on a canvas.
 * place(i, width, height) gives [x, y] in CSS pixels, and perhaps a scale for the point's size.
 * colour(i) gives "#rrggbb", or null for a point that is dimmed and cannot be picked.
 * drag(dx, dy) gets shares of the canvas's size.
 */
function scatter({ count, about, place, colour, describe, pick, drag, controls = [] }) {
  const mostDiscs = 6000; // more are drawn pixel by pixel, which is far quicker
  const canvas = h("canvas", { role: "img", "aria-label": about });
  const tip = h("div.tip", { hidden: "" });
  const context = canvas.getContext("2d");
  const xs = new Float32Array(count);
  const ys = new Float32Array(count);
  const sizes = new Float32Array(count);
  let lit = [];
  let picked = null;
  let pressed = null;
  let waiting = false;

  function drawDiscs(points, colourOf, radius, ratio) {
    for (const i of points) {
      context.fillStyle = colourOf(i);
      context.beginPath();
      context.arc(xs[i] * ratio, ys[i] * ratio, radius * sizes[i] * ratio, 0, 2 * Math.PI);
      context.fill();
    }
  }

  function drawPixels(image, points, colourOf, alpha, ratio) {
    const pixels = new Uint32Array(image.data.buffer);
    const side = Math.round(2 * ratio);
    const values = new Map();
    for (const i of points) {
      const hex = colourOf(i);
      const x = Math.round(xs[i] * ratio);
      const y = Math.round(ys[i] * ratio);
      if (!values.has(hex)) values.set(hex, parseInt(alpha + hex.slice(5, 7) + hex.slice(3, 5) + hex.slice(1, 3), 16));
      const value = values.get(hex);
      for (let row = y; row < y + side; row++) {
        for (let column = x; column < Math.min(x + side, image.width); column++)
          pixels[row * image.width + column] = value;
      }
    }
  }

  function draw() {
    waiting = false;
    const width = canvas.clientWidth;
    const height = canvas.clientHeight;
    const ratio = devicePixelRatio;
    const dimmed = [];
    if (width === 0) return;
    canvas.width = width * ratio;
    canvas.height = height * ratio;
    lit = [];
    for (let i = 0; i < count; i++) {
      const [x, y, size = 1] = place(i, width, height);
      xs[i] = x;
      ys[i] = y;
      sizes[i] = size;
      if (x >= 0 && y >= 0 && x < width && y < height) (colour(i) ? lit : dimmed).push(i);
    }
    const shown = lit.length + dimmed.length;
    const radius = Math.max(2, Math.min(6, 110 / Math.sqrt(shown)));
    if (shown > mostDiscs) {
      const image = context.createImageData(canvas.width, canvas.height);
      drawPixels(image, dimmed, () => grey, "30", ratio);
      if (lit.length > mostDiscs) drawPixels(image, lit, colour, "e0", ratio);
      context.putImageData(image, 0, 0);
    } else {
      drawDiscs(dimmed, () => grey + "30", radius, ratio);
    }
    context.globalAlpha = 0.88;
    if (lit.length <= mostDiscs)
      drawDiscs(
        lit.sort((a, b) => sizes[a] - sizes[b]),
        colour,
        radius,
        ratio,
      );
    if (picked === null) return;
    context.strokeStyle = getComputedStyle(canvas).color;
    context.lineWidth = 2 * ratio;
    context.beginPath();
    context.arc(xs[picked] * ratio, ys[picked] * ratio, (radius + 4) * ratio, 0, 2 * Math.PI);
    context.stroke();
  }

  function redraw() {
    if (!waiting) requestAnimationFrame(draw);
    waiting = true;
  }

  function pointAt({ offsetX, offsetY }) {
    let nearest = null;
    let least = 14 ** 2;
    for (const i of lit) {
      const square = (xs[i] - offsetX) ** 2 + (ys[i] - offsetY) ** 2;
      if (square < least) {
        nearest = i;
        least = square;
      }
    }
    return nearest;
  }

  function hover(event) {
    const i = pointAt(event);
    const width = canvas.clientWidth;
    tip.hidden = i === null;
    canvas.style.cursor = i === null ? "" : "pointer";
    if (i === null) return;
    const onLeft = xs[i] < width / 2;
    Object.assign(fill(tip, describe(i)).style, {
      top: `${ys[i] + 10}px`,
      left: onLeft ? `${xs[i] + 10}px` : "",
      right: onLeft ? "" : `${width - xs[i] + 10}px`,
    });
  }

  canvas.onpointerdown = (event) => {
    pressed = { x: event.clientX, y: event.clientY, moved: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!pressed) return hover(event);
    const dx = event.clientX - pressed.x;
    const dy = event.clientY - pressed.y;
    if (!pressed.moved && Math.hypot(dx, dy) < 4) return;
    pressed = { x: event.clientX, y: event.clientY, moved: true };
    tip.hidden = true;
    drag(dx / canvas.clientWidth, dy / canvas.clientHeight);
    redraw();
  };
  canvas.onpointerup = (event) => {
    const i = pressed && !pressed.moved ? pointAt(event) : null;
    pressed = null;
    if (i === null) return;
    picked = i;
    pick(i);
    redraw();
  };
  canvas.onpointerleave = canvas.onpointercancel = () => {
    pressed = null;
    tip.hidden = true;
  };
  new ResizeObserver(() => {
    tip.hidden = true;
    redraw();
  }).observe(canvas);
  return { element: h("div.plot", canvas, h("div.controls", controls), tip), canvas, redraw };
}
