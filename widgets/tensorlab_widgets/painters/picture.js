// Shows the SVG and the controls that Python sends, lights cells, and reports what the user does.
// It knows nothing of tensors or of layout.

const PLAY_INTERVAL_MS = 700;
const PIECE_BYTES = 2 ** 22; // Jupyter drops the connection at a message of 10 MB.
const PATIENCE_MS = { control: 2500, room: 20000 }; // Nobody is waiting for news of the room.
const UPLOAD_BYTES_PER_MS = 2000;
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

function slider(label, oninput) {
  const input = make("input", { type: "range", ariaLabel: label, oninput });
  const show = ({ low, high }, value) => Object.assign(input, { min: low, max: high, value });
  return [input, show];
}

// A photo as a PPM file, which is a header and then bytes, so that Python needs no image library.
async function decoded(file, mostPixels) {
  const photo = await createImageBitmap(file, { colorSpaceConversion: "none" }).catch(() => null);
  if (!photo) return file.arrayBuffer(); // Python may know the format, or will say what is wrong.
  const { width, height } = photo;
  if (width * height > mostPixels) return null;
  const header = new TextEncoder().encode(`P6\n${width} ${height}\n255\n`);
  const ppm = new Uint8Array(header.length + 3 * width * height);
  ppm.set(header);
  // A band at a time: a phone's canvas is smaller than its photos.
  const band = Math.min(height, Math.ceil(PIECE_BYTES / width));
  const pen = new OffscreenCanvas(width, band).getContext("2d", { willReadFrequently: true });
  pen.fillStyle = "white";
  for (let top = 0, to = header.length; top < height; top += band) {
    pen.fillRect(0, 0, width, band);
    pen.drawImage(photo, 0, -top);
    const rgba = pen.getImageData(0, 0, width, Math.min(band, height - top)).data;
    for (let from = 0; from < rgba.length; from++) if (from % 4 < 3) ppm[to++] = rgba[from];
  }
  return ppm.buffer;
}

const BUILDERS = {
  TextBox({ label, length: size }, send, { press }) {
    const input = make("input", { type: "text", ariaLabel: label, size, spellcheck: false });
    input.oninput = () => send(input.value);
    let button = "";
    input.onkeydown = ({ key, isComposing }) => {
      if (key === "Enter" && button && !isComposing) press(button);
    };
    const show = ({ value, hint, enter }, isSource) => {
      button = enter;
      if (isSource) return;
      Object.assign(input, { value, placeholder: hint, size: Math.max(size, value.length + 1) });
    };
    return [[input], Object.assign(show, { always: true })];
  },
  Slider({ label }, send) {
    const [input, show] = slider(label, () => send(input.valueAsNumber));
    return [[input], (state) => show(state, state.value)];
  },
  Player({ label }, send, { words }) {
    const [[input], show] = BUILDERS.Slider({ label }, send);
    const button = make("button", { textContent: "▶", ariaLabel: words.play });
    const atEnd = () => input.value === input.max;
    const go = (value) => send((input.valueAsNumber = value));
    let timer = null;
    const pause = () => {
      clearInterval(timer);
      timer = null;
      Object.assign(button, { textContent: "▶", ariaLabel: words.play });
    };
    const isOver = () => atEnd() || !input.isConnected || input.closest(".stale");
    const tick = () => (isOver() ? pause() : go(input.valueAsNumber + 1));
    button.onclick = () => {
      if (timer) return pause();
      if (atEnd()) go(Number(input.min));
      timer = setInterval(tick, PLAY_INTERVAL_MS);
      Object.assign(button, { textContent: "❚❚", ariaLabel: words.pause });
    };
    return [[button, input], show];
  },
  Range({ label }, send, { words }) {
    const moved = () => send([start.valueAsNumber, stop.valueAsNumber].sort((a, b) => a - b));
    const [start, showStart] = slider(words.start.replace("{control}", label), moved);
    const [stop, showStop] = slider(words.stop.replace("{control}", label), moved);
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
  Choice({ label }, send) {
    const select = make("select", { ariaLabel: label, onchange: () => send(select.value) });
    const show = ({ options, labels, value }) => {
      const option = (key) => new Option(labels[key] ?? key, key, false, key === value);
      select.replaceChildren(...options.map(option));
    };
    return [[select], show];
  },
  Button(_, send) {
    const button = make("button", { onclick: () => send(null) });
    const show = ({ label }) => (button.textContent = label);
    return [[button], Object.assign(show, { always: true })];
  },
  Upload({ label }, send, { words, mostPixels }) {
    const input = make("input", { type: "file", ariaLabel: label, accept: "image/*" });
    input.onchange = async () => {
      if (!input.files[0]) return;
      const bytes = await decoded(input.files[0], mostPixels);
      if (bytes) return send(bytes);
      input.closest(".tensorlab").querySelector(".problem").textContent = words.tooLarge;
    };
    return [[input], () => {}];
  },
};

function buildControl(control, send, view) {
  const sendValue = (value) => send(control.name, value);
  const press = (button) => send(button, null);
  const [elements, show] = BUILDERS[control.kind](control, sendValue, { ...view, press });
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
  const showControl = (state, source, view) => {
    const key = `${state.kind} ${state.name}`;
    if (!built.has(key)) built.set(key, buildControl(state, send, view));
    built.get(key).update(state, state.name === source);
    return built.get(key).element;
  };
  const show = (view, source) => {
    const lines = view.controls;
    const elements = lines.map((_, i) => panel.children[i] ?? make("div", { className: "line" }));
    lines.forEach((line, i) => keepOnly(elements[i], line.map((c) => showControl(c, source, view))));
    keepOnly(panel, elements);
  };
  return [panel, show];
}

// ---- The widget ----

// The pixels that the picture may take: its width, and what is left of one screen's height.
function measureRoom(el, root, notes, isProjected) {
  const width = Math.floor(root.clientWidth);
  if (!width) return null; // It is in a tab that is not showing.
  const viewport = el.closest(".jp-WindowedPanel-outer, .jp-Notebook");
  // A frame, such as Colab's, grows with what is in it, so its own height says nothing.
  const whole = viewport?.clientHeight ?? (self === top ? innerHeight : 0.7 * screen.height);
  const cell = isProjected ? el.closest(".jp-Cell") : null;
  const before = cell?.previousElementSibling;
  const first = before?.matches(".jp-MarkdownCell") ? before : (cell ?? root);
  const topOf = (element) => element.getBoundingClientRect().top;
  const heading = Math.min(topOf(root) - topOf(first), whole / 3);
  // A message is not counted, or the picture would change size at every typo.
  const controls = topOf(notes) - topOf(root) + parseFloat(getComputedStyle(notes).minHeight);
  return [width, Math.max(Math.floor(whole - heading - controls - 16), 100)];
}

// One message is with Python at a time, and is repeated until it is answered. Of those that wait,
// a control's newest replaces the rest. Every message also says how much room there is.
function messenger(model, room, onSilence) {
  const waiting = [];
  const sender = Math.random().toString(36).slice(2);
  let [count, asked, timer] = [0, null, null];
  const post = (message, buffers) => {
    try {
      model.send(message, undefined, buffers);
    } catch {} // A dead kernel may throw. No answer comes, and that is what the user is told.
  };
  const ask = (patience) => {
    clearTimeout(timer);
    timer = setTimeout(() => (onSilence(), ask(Math.min(2 * patience, PATIENCE_MS.room))), patience);
    post({ ...asked, room: room() });
  };
  const next = () => {
    clearTimeout(timer);
    asked = null;
    if (!waiting.length) return;
    const [name, value] = waiting.shift();
    const bytes = value instanceof ArrayBuffer ? value.byteLength : null;
    for (let start = 0; start < bytes; start += PIECE_BYTES) {
      post({ piece: start }, [value.slice(start, start + PIECE_BYTES)]);
    }
    const change = bytes === null ? { name, value } : { name, upload: true };
    asked = { id: `${sender}${count++}`, ...(name && change) };
    ask(name ? PATIENCE_MS.control + bytes / UPLOAD_BYTES_PER_MS : PATIENCE_MS.room);
  };
  const send = (name, value) => {
    const last = waiting.at(-1)?.[0];
    if (last === "" || (last === name && value !== null)) waiting.pop();
    waiting.push([name, value]);
    if (!asked || (name && !asked.name)) next();
  };
  return {
    send,
    sendRoom: () => waiting.length || send(""),
    hear: (id) => id === asked?.id && next(),
    newest: () => waiting.findLast(([name]) => name)?.[0] ?? asked?.name,
    stop: () => clearTimeout(timer),
  };
}

function render({ model, el }) {
  const view = () => model.get("view");
  const offline = make("div", { className: "offline", ariaLive: "polite" });
  const problem = make("div", { className: "problem", role: "alert" });
  const caption = make("div", { className: "pointed mono", role: "status" });
  const notes = make("div", { className: "notes" }, offline, problem, caption);
  const canvas = make("div", { className: "canvas", tabIndex: 0 });
  const root = make("div", { className: "tensorlab" }, notes, canvas);
  const paint = painter(canvas);

  const warn = (text) => {
    offline.textContent = text;
    root.classList.toggle("stale", text !== "");
  };
  let told = [0, 0];
  const measure = () => measureRoom(el, root, notes, view().projector);
  const tell = () => {
    const room = measure();
    told = room ?? told;
    return room;
  };
  const onSilence = () => warn(offline.textContent || view().words.silent);
  const { send, sendRoom, hear, newest, stop } = messenger(model, tell, onSilence);
  const [panel, showControls] = controlPanel(send);

  const show = () => {
    const { svg, changed, projector } = view();
    root.classList.toggle("projector", projector);
    // The control in the user's hand may have moved on, so the answer must not move it back.
    showControls(view(), newest() ?? changed);
    problem.textContent = view().problem;
    paint(svg);
    light(canvas, caption, canvas.querySelector(".cell:hover"));
    if (changed && !view().problem) slideCells(canvas);
  };
  const onResize = () => {
    if (measure()?.some((size, i) => Math.abs(size - told[i]) > 4)) sendRoom();
  };
  const observer = new ResizeObserver(onResize);

  root.addEventListener("keydown", (event) => event.stopPropagation());
  root.dataset.lmSuppressShortcuts = "true"; // Keys pressed here are not JupyterLab's commands.
  followPointer(canvas, caption, send);
  model.on("change:view", () => {
    warn("");
    hear(view().answered);
    show();
  });
  // Jupyter says when the kernel has gone. If it has only been out of reach, an answer undoes this.
  for (const event of ["comm:close", "comm_live_update"]) {
    model.on(event, () => (warn(view().words.gone), sendRoom()));
  }
  root.prepend(panel);
  el.append(root);
  show();
  observer.observe(root);
  addEventListener("resize", onResize);
  return () => {
    stop();
    observer.disconnect();
    removeEventListener("resize", onResize);
  };
}

export default { render };
