// <sign-clip> loops a sign, from a video or as a skeleton. Its times are seconds on the broadcast's clock:
// the clip runs from `data-first` to `data-last`, and the sign from `data-start` to `data-end`.
"use strict";

const FRAME = 1 / document.body.dataset.fps;
const SLOW = 0.3;
const REST = 300; // ms on the last frame, so that the eye can tell where the sign starts

/** How all clips are shown. It is kept from page to page. */
const view = { slow: false, surroundings: false, skeleton: false, paused: matchMedia("(prefers-reduced-motion)").matches };
try {
  Object.assign(view, JSON.parse(sessionStorage.view));
} catch {} // nothing is stored yet, or the browser allows no storage

for (const name in view) {
  const button = document.querySelector(`[data-view="${name}"]`);
  if (!button) {
    view[name] = false;
    continue;
  }
  button.setAttribute("aria-pressed", view[name]);
  button.addEventListener("click", () => {
    button.setAttribute("aria-pressed", (view[name] = !view[name]));
    try {
      sessionStorage.view = JSON.stringify({ ...JSON.parse(sessionStorage.view ?? "{}"), [name]: view[name] });
    } catch {}
  });
}

// Only a few clips are fetched at once, so that a decision always finds a free connection.
const lanes = Array.from({ length: 3 }, () => Promise.resolve());

/** A whole file, as a video can't seek in one that a server sends without Range requests. */
function download(address, isWanted) {
  const blob = lanes.shift().then(async () => {
    if (!isWanted()) return null;
    const answer = await fetch(address);
    if (answer.ok) return answer.blob();
    const isExplained = answer.headers.get("Content-Type")?.startsWith("text/plain");
    throw Error("no clip", { cause: isExplained && (await answer.text()) });
  });
  lanes.push(blob.catch(() => {}));
  return blob;
}

class SignClip extends HTMLElement {
  static inSight = new Set();
  static watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) isIntersecting ? target.#load() : target.#unload();
  }, { rootMargin: "100px" });

  #video; #canvas; #bar; #skeleton; #drawn; #wanted;
  #held = false;
  #time = NaN;
  #restsUntil = 0;

  /** From a clip as the pages' data describes it, and the place of its sign. */
  static of({ stem, first, last, filmed }, [, start, end]) {
    const clip = document.createElement("sign-clip");
    Object.assign(clip.dataset, { stem: document.body.dataset.root + stem, first, last, start, end });
    if (filmed) clip.append(document.createElement("video"));
    return clip;
  }

  connectedCallback() {
    SignClip.watcher.observe(this);
    if (this.#canvas) return;
    this.#video = this.querySelector("video");
    if (this.#video) Object.assign(this.#video, { controls: false, muted: true, playsInline: true });
    this.#video?.addEventListener("error", () => this.#wanted && this.#fail());
    this.#canvas = Object.assign(document.createElement("canvas"), { width: 480, height: 480 });
    this.#bar = document.createElement("div");
    this.append(this.#canvas, this.#bar);
  }

  disconnectedCallback() {
    SignClip.watcher.unobserve(this);
    this.#unload();
  }

  /** Shows one frame for a moment. */
  showFrame(time) {
    this.#seek(time);
    this.#restsUntil = performance.now() + 3 * REST;
  }

  /** Holds the frame that lies so many further on. With 0, it plays again. */
  stepFrames(frames) {
    this.#held = Boolean(frames);
    const { first, last, start } = this.dataset;
    const frame = Math.floor((Number.isNaN(this.#time) ? start : this.#time) / FRAME) + frames;
    const time = Math.min(Math.max(frame * FRAME, first), last - FRAME);
    this.#video?.pause();
    this.#seek(time);
    this.dataset.label = frames ? `${time.toFixed(2)} s` : "";
  }

  /** The review server has a sharper copy of each clip. */
  sharpen() {
    if (!this.#video || !/api\/clips\/.*\d$/.test(this.dataset.stem)) return;
    this.dataset.stem += "-large";
    if (this.#wanted) this.#load();
  }

  tick(now, seconds) {
    const [first, last, start, end] = ["first", "last", "start", "end"].map((key) => Number(this.dataset[key]));
    const video = this.#video;
    if (video ? video.readyState < video.HAVE_CURRENT_DATA || video.seeking : !this.#skeleton?.points) return;
    const length = video ? video.duration : this.#skeleton.frames * FRAME;
    const [from, to] = (view.surroundings || this.dataset.whole ? [first, last] : [start, end]).map((time) => Math.min(time, first + length));
    const over = () => !(this.#time > from - FRAME / 2 && this.#time < to - FRAME);
    const speed = view.slow ? SLOW : 1;
    if (Number.isNaN(this.#time)) this.#seek(view.paused ? (start + end) / 2 : from);
    else if (view.paused || this.#held || now < this.#restsUntil) video?.pause();
    else if (this.#restsUntil) {
      this.#restsUntil = 0;
      this.#seek(from);
    } else {
      this.#time = video ? first + video.currentTime : this.#time + seconds * speed;
      if (over()) {
        this.#restsUntil = now + REST;
        video?.pause();
      } else if (video) {
        video.playbackRate = speed;
        if (video.paused) video.play().catch(() => {}); // a pause may overtake it
      }
    }
    if (video?.seeking) return; // it still shows the old frame
    const share = (time) => `${(100 * (time - first)) / length}%`;
    for (const [name, time] of Object.entries({ start, end, now: this.#time })) this.#bar.style.setProperty(`--${name}`, share(time));
    this.#draw(!video || view.skeleton ? Math.floor((this.#time - first) / FRAME) : null);
  }

  #seek(time) {
    this.#time = time + FRAME / 4;
    if (this.#video) this.#video.currentTime = this.#time - this.dataset.first;
  }

  async #load() {
    SignClip.inSight.add(this);
    if (!this.#video) return this.#fetchSkeleton();
    const wanted = (this.#wanted = {}); // until it is unloaded, or loaded again
    const isWanted = () => this.#wanted === wanted;
    let source = `${this.dataset.stem}.mp4`;
    if (location.protocol !== "file:") {
      try {
        const blob = await download(source, isWanted);
        if (!isWanted()) return;
        source = URL.createObjectURL(blob);
      } catch (error) {
        return this.#fail(error.cause);
      }
    }
    URL.revokeObjectURL(this.#video.src);
    Object.assign(this.#video, { preload: "auto", src: source });
    delete this.dataset.fault;
    if (this.#held) this.#seek(this.#time - FRAME / 4);
    else this.#time = NaN;
  }

  /** A browser allows only so many videos at once. */
  #unload() {
    SignClip.inSight.delete(this);
    this.#wanted = null;
    if (!this.#video) return;
    URL.revokeObjectURL(this.#video.src);
    this.#video.removeAttribute("src");
    this.#video.load();
  }

  #fail(cause) {
    this.dataset.fault = cause || "This clip is missing or can't be played.";
  }

  #fetchSkeleton() {
    if (this.#skeleton) return;
    this.#skeleton = {};
    const script = Object.assign(document.createElement("script"), { src: `${this.dataset.stem}.js` });
    script.addEventListener("load", () => {
      const points = new Int16Array(Uint8Array.from(atob(script.skeleton.points), (byte) => byte.charCodeAt(0)).buffer);
      const numbers = 2 * script.skeleton.strokes.reduce((sum, [count]) => sum + count, 0);
      this.#skeleton = { ...script.skeleton, points, numbers, frames: points.length / numbers };
      script.remove();
    });
    script.addEventListener("error", () => this.#video || this.#fail());
    document.head.append(script);
  }

  #draw(frame) {
    if (frame !== null) this.#fetchSkeleton();
    if (frame === this.#drawn || !this.#skeleton?.points) return;
    this.#drawn = frame;
    const pen = this.#canvas.getContext("2d");
    pen.reset();
    if (frame === null) return;
    const { strokes, points, numbers, frames, units, unseen } = this.#skeleton;
    pen.scale(this.#canvas.width / units, this.#canvas.height / units);
    pen.lineJoin = pen.lineCap = "round";
    let at = Math.min(Math.max(frame, 0), frames - 1) * numbers;
    for (const [count, colour, thickness] of strokes) {
      pen.beginPath();
      for (const stop = at + 2 * count; at < stop; at += 2) if (points[at] !== unseen) pen.lineTo(points[at], points[at + 1]);
      Object.assign(pen, { strokeStyle: `rgb(${colour})`, lineWidth: (thickness * units) / 220 });
      pen.stroke();
    }
  }
}
customElements.define("sign-clip", SignClip);

(function animate(now, before) {
  for (const clip of SignClip.inSight) clip.tick(now, Math.min(now - before, 100) / 1000);
  requestAnimationFrame((next) => animate(next, now));
})(0, 0);
