// Shows the SVG and the controls that Python sends, lights cells, and reports what the user does.
// It knows nothing of tensors or of layout.

const PLAY_INTERVAL_MS = 700;
const PIECE_BYTES = 2 ** 22; // Jupyter drops the connection at a message of 10 MB.
const SLIDE = { duration: 900, easing: "ease-in-out" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

// Replacing only the marks that changed spares the browser laying out every letter again.
function painter(canvas) {
  let painted = [];
  return (svg) => {
    const [opening, ...marks] = svg.split("\n").slice(0, -1);
    const fresh = make("div", { innerHTML: opening }).firstChild;
    const frame = canvas.firstChild ?? canvas.appendChild(fresh);
    for (const { name, value } of fresh.attributes) frame.setAttribute(name, value);
    const elements = [...frame.children];
    elements.forEach((element, i) => {
      if (marks[i] !== painted[i]) element.outerHTML = marks[i] ?? "";
    });
    frame.insertAdjacentHTML("beforeend", marks.slice(elements.length).join(""));
    painted = marks;
  };
}

// ---- Pointing, with the mouse or the arrow keys ----

function light(canvas, caption, target) {
  const { slot, lights = "" } = target?.dataset ?? {};
  const others = new Set(lights.split(" "));
  const names = new Set();
  for (const cell of canvas.querySelectorAll(".cell")) {
    const same = cell === target || (slot !== undefined && cell.dataset.slot === slot);
    cell.toggleAttribute("data-lit", same || others.has(cell.dataset.slot));
    if (same && cell.dataset.name) names.add(cell.dataset.name);
  }
  const shown = [...names].slice(0, 8).join("  =  ");
  caption.textContent = names.size > 8 ? `${shown}  =  …` : shown;
}

function nearest(cells, from, [dx, dy]) {
  const start = from.getBBox();
  let best = { cell: from, distance: Infinity };
  for (const cell of cells) {
    const { x, y } = cell.getBBox();
    const ahead = (x - start.x) * dx + (y - start.y) * dy;
    const aside = Math.abs((x - start.x) * dy + (y - start.y) * dx);
    const distance = ahead + 3 * aside;
    if (ahead > 1 && distance < best.distance) best = { cell, distance };
  }
  return best.cell;
}

function followPointer(canvas, caption, send = () => {}) {
  let cursor = -1; // A new picture may replace a cell, so the keyboard remembers a number.
  let drag = null;
  const pick = (from, to) => send(from.action, [JSON.parse(from.at), JSON.parse(to.at)]);

  canvas.addEventListener("pointerover", ({ target, buttons }) => {
    const cell = target.closest(".cell");
    light(canvas, caption, cell);
    if (!buttons) drag = null;
    if (!drag || cell?.dataset.action !== drag.from.action || cell.dataset.at === drag.at) return;
    drag.at = cell.dataset.at;
    pick(drag.from, cell.dataset);
  });
  canvas.addEventListener("pointerleave", () => light(canvas, caption, null));
  canvas.addEventListener("pointerdown", (event) => {
    const target = event.target.closest("[data-action]");
    drag = null;
    if (!target || event.button !== 0) return;
    event.target.releasePointerCapture(event.pointerId); // Or a finger could not drag.
    const data = { ...target.dataset };
    if (data.at) {
      drag = { from: data, at: data.at };
      return pick(data, data);
    }
    const { left, top, width, height } = target.getBoundingClientRect();
    const part = (share, count) => Math.max(0, Math.min(Math.floor(share * count), count - 1));
    const row = part((event.clientY - top) / height, data.rows);
    send(data.action, [row, part((event.clientX - left) / width, data.columns)]);
  });
  canvas.addEventListener("keydown", (event) => {
    const cells = [...canvas.querySelectorAll(".cell")];
    const current = cells[cursor];
    if (event.key === "Enter" && current?.dataset.at) pick(current.dataset, current.dataset);
    if (!(event.key in ARROWS) || !cells.length) return;
    event.preventDefault();
    const next = current ? nearest(cells, current, ARROWS[event.key]) : cells[0];
    cursor = cells.indexOf(next);
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
    light(canvas, caption, next);
  });
}

function slideCells(canvas) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const cell of canvas.querySelectorAll("[data-slide]")) {
    cell.animate({ transform: [`translate(${cell.dataset.slide})`, "none"] }, SLIDE);
  }
}

// ---- Controls: each builder returns its elements, and a function that shows a new state ----

function slider(name, oninput) {
  const input = make("input", { type: "range", ariaLabel: name, oninput });
  const show = ({ low, high }, value) => Object.assign(input, { min: low, max: high, value });
  return [input, show];
}

const BUILDERS = {
  TextBox({ name, length: size }, send) {
    const input = make("input", { type: "text", ariaLabel: name, size, spellcheck: false });
    input.oninput = () => send(input.value);
    return [[input], ({ value, hint }) => Object.assign(input, { value, placeholder: hint })];
  },
  Slider({ name }, send) {
    const [input, show] = slider(name, () => send(input.valueAsNumber));
    return [[input], (state) => show(state, state.value)];
  },
  Player({ name }, send) {
    const [[input], show] = BUILDERS.Slider({ name }, send);
    const button = make("button", { textContent: "▶", ariaLabel: "play" });
    const atEnd = () => input.value === input.max;
    const go = (value) => send((input.valueAsNumber = value));
    let timer = null;
    const pause = () => {
      clearInterval(timer);
      timer = null;
      Object.assign(button, { textContent: "▶", ariaLabel: "play" });
    };
    const tick = () => (atEnd() || !input.isConnected ? pause() : go(input.valueAsNumber + 1));
    button.onclick = () => {
      if (timer) return pause();
      if (atEnd()) go(Number(input.min));
      timer = setInterval(tick, PLAY_INTERVAL_MS);
      Object.assign(button, { textContent: "❚❚", ariaLabel: "pause" });
    };
    return [[button, input], show];
  },
  Range({ name }, send) {
    const moved = () => send([start.valueAsNumber, stop.valueAsNumber].sort((a, b) => a - b));
    const [start, showStart] = slider(`${name} start`, moved);
    const [stop, showStop] = slider(`${name} stop`, moved);
    const track = make("div", { className: "track" }, start, stop);
    const show = (state, isSource) => {
      const percent = (value) => `${(100 * (value - state.low)) / (state.high - state.low || 1)}%`;
      track.style.setProperty("--low", percent(state.value[0]));
      track.style.setProperty("--high", percent(state.value[1]));
      if (isSource) return;
      showStart(state, state.value[0]);
      showStop(state, state.value[1]);
    };
    return [[track], Object.assign(show, { always: true })];
  },
  Choice({ name }, send) {
    const select = make("select", { ariaLabel: name, onchange: () => send(select.value) });
    const show = ({ options, value }) =>
      select.replaceChildren(...options.map((text) => new Option(text, text, false, text === value)));
    return [[select], show];
  },
  Button({ name }, send) {
    return [[make("button", { textContent: name, onclick: () => send(null) })], () => {}];
  },
  Upload({ name, types: accept }, send) {
    const input = make("input", { type: "file", ariaLabel: name, accept });
    input.onchange = async () => input.files[0] && send(await input.files[0].arrayBuffer());
    return [[input], () => {}];
  },
};

function buildControl(control, send) {
  const [elements, show] = BUILDERS[control.kind](control, (value) => send(control.name, value));
  const [before, after] = [make("span"), make("span")];
  const element = make("div", { className: `control mono ${control.kind}` });
  element.append(before, ...elements, after);
  const update = (state, isSource) => {
    element.style.setProperty("--accent", state.colour);
    Object.assign(before, { textContent: state.before, hidden: !state.before });
    Object.assign(after, { textContent: state.after, hidden: !state.after });
    if (!isSource || show.always) show(state, isSource);
  };
  return { element, update };
}

// Controls are kept from one picture to the next, so that focus and drags are not interrupted.
function controlPanel(send) {
  const panel = make("div", { className: "controls" });
  const built = new Map();
  const keepOnly = (parent, children) => {
    for (const old of [...parent.children]) if (!children.includes(old)) old.remove();
    children.forEach((child, i) => {
      if (parent.children[i] !== child) parent.insertBefore(child, parent.children[i] ?? null);
    });
  };
  const showControl = (state, source) => {
    const key = `${state.kind} ${state.name}`;
    if (!built.has(key)) built.set(key, buildControl(state, send));
    built.get(key).update(state, state.name === source);
    return built.get(key).element;
  };
  const show = (lines, source) => {
    const elements = lines.map((_, i) => panel.children[i] ?? make("div", { className: "line" }));
    lines.forEach((line, i) => keepOnly(elements[i], line.map((c) => showControl(c, source))));
    keepOnly(panel, elements);
  };
  return [panel, show];
}

// ---- The widget ----

// One change is with the kernel at a time. Of those that wait, a control's newest replaces the rest.
function messenger(model) {
  const waiting = [];
  let busy = false;
  const next = () => {
    const [name, value] = waiting.shift() ?? [];
    busy = name !== undefined;
    if (!busy) return;
    if (!(value instanceof ArrayBuffer)) return model.send({ name, value });
    for (let start = 0; start < value.byteLength; start += PIECE_BYTES) {
      model.send({ piece: start }, undefined, [value.slice(start, start + PIECE_BYTES)]);
    }
    model.send({ name, upload: true });
  };
  const send = (name, value) => {
    if (value !== null && waiting.at(-1)?.[0] === name) waiting.pop();
    waiting.push([name, value]);
    if (!busy) next();
  };
  return { send, next, newest: () => waiting.at(-1)?.[0] };
}

function render({ model, el }) {
  const { send, next, newest } = messenger(model);
  const [panel, showControls] = controlPanel(send);
  const problem = make("div", { className: "problem", role: "alert" });
  const canvas = make("div", { className: "canvas", tabIndex: 0 });
  const caption = make("div", { className: "pointed mono", role: "status" });
  const root = make("div", { className: "tensorlab" }, panel, problem, canvas, caption);
  const paint = painter(canvas);

  const show = () => {
    const view = model.get("view");
    root.classList.toggle("projector", view.projector);
    // The control in the user's hand may have moved on, so the answer must not move it back.
    showControls(view.controls, newest() ?? view.changed);
    problem.textContent = view.problem;
    paint(view.svg);
    light(canvas, caption, canvas.querySelector(".cell:hover"));
    if (view.changed && !view.problem) slideCells(canvas);
  };
  root.addEventListener("keydown", (event) => event.stopPropagation());
  root.dataset.lmSuppressShortcuts = "true"; // Keys pressed here are not JupyterLab's commands.
  followPointer(canvas, caption, send);
  model.on("change:view", () => {
    show();
    next();
  });
  el.append(root);
  show();
}

export default { render };
