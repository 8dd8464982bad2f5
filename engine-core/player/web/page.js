// @ts-check
// Loads the engine and the game, hands the page's events to them, and asks for a frame whenever the browser draws.

import init, { Player } from "./player.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 */
const first = (tag) => document.getElementsByTagName(tag)[0];
const [canvas, cover, bar, status] = [first("canvas"), first("div"), first("progress"), first("p")];

/** It is unseen, and has the keyboard while a field of the game does, since only it gets an IME's text and a phone's keyboard. */
const field = first("input");
/** What that begins with, so that a phone's Backspace always has something to delete. */
const FILLING = " ".repeat(64);
/** Its letters that the game has been told of. */
let typed = [...FILLING];

const BUTTONS = ["MouseLeft", "MouseMiddle", "MouseRight", "MouseBack", "MouseForward"];
/** More pixels to a point than this cost a phone much, and show little. */
const DENSEST = 2;

/** @param {unknown} error */
function fail(error) {
  status.textContent = `The game cannot run here: ${error instanceof Error ? error.message : error}`;
  [cover.hidden, bar.hidden] = [false, true];
}

/** A page cannot close itself, so it offers the game again. */
function end() {
  document.exitPointerLock?.();
  if (document.fullscreenElement) document.exitFullscreen();
  status.textContent = "The game has ended. Click or tap to play again.";
  [cover.hidden, bar.hidden] = [false, true];
  cover.addEventListener("click", () => location.reload());
}

/** @param {Float32Array} numbers Four for each rumble: its first gamepad, the one after its last, its strength and its seconds. */
function rumble(numbers) {
  for (let at = 0; at < numbers.length; at += 4) {
    const [first, last, strength, seconds] = numbers.subarray(at, at + 4);
    const effect = { duration: seconds * 1000, strongMagnitude: strength, weakMagnitude: strength };
    for (const pad of (navigator.getGamepads?.() ?? []).filter(Boolean).slice(first, last)) {
      pad?.vibrationActuator?.playEffect("dual-rumble", effect).catch(() => {});
    }
  }
}

/** @param {string} name */
async function load(name) {
  const response = await fetch(name);
  if (!response.ok || !response.body) throw new Error(`${name} could not be loaded (${response.status})`);
  const counting = new TransformStream({
    transform(part, onward) {
      bar.value += part.length;
      onward.enqueue(part);
    },
  });
  return new Uint8Array(await new Response(response.body.pipeThrough(counting)).arrayBuffer());
}

/** @param {Player} player */
function followTyping(player) {
  if (player.is_typing() === (document.activeElement === field)) return;
  if (!player.is_typing()) return canvas.focus();
  [field.value, typed] = [FILLING, [...FILLING]];
  field.focus({ preventScroll: true });
  field.setSelectionRange(FILLING.length, FILLING.length);
}

/** @param {Player} player */
function listenToField(player) {
  // What is still being composed shows too, and is replaced as it changes.
  field.addEventListener("input", () => {
    const letters = [...field.value];
    let same = 0;
    while (same < typed.length && typed[same] === letters[same]) same += 1;
    player.type_in("\b".repeat(typed.length - same) + letters.slice(same).join(""));
    typed = letters;
  });
  field.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.isComposing) return;
    if (["Enter", "Escape"].includes(event.key)) player.type_in("\n");
    if (/^(Arrow|Home|End|Tab)/.test(event.key)) event.preventDefault();
  });
  // A phone shows its keyboard only as the answer to a tap, so the game must take that tap at once.
  canvas.addEventListener("click", () => {
    if (!player.has_text_field()) return;
    player.frame(0.05, canvas.width, canvas.height, true);
    followTyping(player);
  });
}

/** @param {Player} player */
function listen(player) {
  const isLocked = () => document.pointerLockElement === canvas;
  /** @type {(event: PointerEvent) => [number, number]} */
  const place = ({ offsetX, offsetY }) =>
    isLocked()
      ? [canvas.width / 2, canvas.height / 2]
      : [(offsetX * canvas.width) / canvas.clientWidth, (offsetY * canvas.height) / canvas.clientHeight];
  // A browser grants this only as the answer to a press.
  const followWishes = () => {
    if (player.wants_full_screen() === Boolean(document.fullscreenElement)) return;
    const asked = player.wants_full_screen() ? document.documentElement.requestFullscreen?.() : document.exitFullscreen();
    (asked ?? Promise.reject()).catch(() => player.set_full_screen(false));
  };

  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey ? !/^(Control|Meta)/.test(event.code) : /^F(5|11|12)$/.test(event.code)) return;
    event.preventDefault();
    if (!event.repeat) player.set(event.code, true);
    player.type_in({ Enter: "\n", Backspace: "\b" }[event.key] ?? ([...event.key].length === 1 ? event.key : ""));
    followWishes();
  });
  addEventListener("keyup", (event) => player.set(event.code, false));
  canvas.addEventListener("pointerdown", (event) => {
    canvas.focus();
    if (event.pointerType === "mouse") return player.point(...place(event));
    // Without this, the browser would follow the tap with a click of the mouse.
    event.preventDefault();
    player.touch(event.pointerId, ...place(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "mouse") return event.buttons ? player.touch(event.pointerId, ...place(event)) : undefined;
    player.point(...place(event));
    if (isLocked() || !player.wants_mouse()) player.move_mouse(event.movementX, event.movementY);
  });
  /** @param {PointerEvent} event */
  const lift = (event) => {
    if (event.pointerType !== "mouse") player.touch(event.pointerId);
    followWishes();
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && player.point());
  canvas.addEventListener("mousedown", (event) => {
    if (player.wants_mouse() && !isLocked()) return Promise.resolve(canvas.requestPointerLock()).catch(() => {});
    player.set(BUTTONS[event.button] ?? "", true);
  });
  addEventListener("mouseup", (event) => player.set(BUTTONS[event.button] ?? "", false));
  canvas.addEventListener("wheel", (event) => player.turn_wheel(-event.deltaY), { passive: true });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  document.addEventListener("fullscreenchange", () => player.set_full_screen(Boolean(document.fullscreenElement)));
  addEventListener("blur", () => player.focus(false));
  addEventListener("focus", () => player.focus(true));
  // A hidden page gets no frames, and its music would play on.
  document.addEventListener("visibilitychange", () => document.hidden && player.frame(0, canvas.width, canvas.height, false));
}

async function start() {
  status.textContent = "";
  const mods = (document.querySelector("script")?.dataset.mods ?? "").split(",").map((name) => name.trim());
  const [engine, ...packs] = await Promise.all(["player_bg.wasm", "game.pack", ...mods].filter(Boolean).map(load));
  await init({ module_or_path: engine });

  const page = /** @type {{ backlotInput?: string, backlot?: Player }} */ (window);
  const [isPhone, sides] = [matchMedia("(pointer: coarse)").matches, [screen.width, screen.height]];
  const [long, short] = sides.map((side) => side * devicePixelRatio).sort((a, b) => b - a);
  const player = await Player.start(canvas, packs, long, short, page.backlotInput);
  if (isPhone) player.show_touch_controls();
  player.suggest_language([...navigator.languages]);
  listen(player);
  listenToField(player);

  // Browsers allow sound only after the first press.
  let maySound = false;
  for (const kind of ["pointerup", "keydown"]) addEventListener(kind, () => (maySound ||= navigator.userActivation?.hasBeenActive ?? true));
  let last = performance.now();
  /** @param {number} now */
  const frame = (now) => {
    const density = Math.min(devicePixelRatio, DENSEST);
    try {
      player.frame(Math.max(now - last, 0) / 1000, Math.round(canvas.clientWidth * density), Math.round(canvas.clientHeight * density), maySound);
    } catch (error) {
      return fail(error);
    }
    if (document.pointerLockElement && !player.wants_mouse()) document.exitPointerLock();
    [last, cover.hidden, page.backlot] = [now, true, player];
    canvas.style.cursor = player.cursor();
    followTyping(player);
    rumble(player.take_rumbles());
    if (player.has_quit()) return end();
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
  canvas.focus();
}

start().catch(fail);
