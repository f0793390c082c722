// The player: a hit's shot with the tracks drawn over it, and the shot's objects beside it.

import { get, keyframeOf, latest, pictureOf } from "./api.js";
import { described } from "./card.js";
import { clock, empty, fileName, fill, h, icon, message, tool } from "./dom.js";
import { recall, remember } from "./memory.js";
import { go, link, place } from "./place.js";
import { Reel } from "./reel.js";
import { search } from "./search.js";
import { drawTracks, inkOf } from "./tracks.js";

const CLOSED = { play: null, lit: null, until: null };
const LEAD_IN = 1; // seconds played before the first found object enters
const KINDS = ["moving", "picture", "background"];

/** `lit` are the IDs of the objects to pick out; `until` is the end of a hit, which may be in a later shot. */
export const play = (shot, lit = [], until = null) =>
  go({ play: shot, lit: lit.join(","), until }, { state: "player" });

const ask = latest();
let open = null;

export function updatePlayer(here) {
  if (open?.shot === here.play) return;
  open?.close();
  open = here.play ? new Player(here) : null;
}

class Player {
  constructor({ play: shot, lit = "", until }) {
    Object.assign(this, { shot, lit: lit.split(",").filter(Boolean), listening: new AbortController() });
    const leave = () => (history.state === "player" ? history.back() : go(CLOSED, { replace: true }));
    this.title = h("h2", {}, "…");
    this.content = h("div.content");
    this.dialog = h(
      "dialog.player",
      {
        "aria-label": "Player",
        tabindex: -1,
        onclose: () => open === this && leave(),
        onclick: (event) => event.target === this.dialog && this.dialog.close(),
        onkeydown: (event) => this.#key(event),
      },
      h(
        "header",
        {},
        this.title,
        tool("close", "Close (Esc)", () => this.dialog.close()),
      ),
      this.content,
    );
    document.body.append(this.dialog);
    this.dialog.showModal();
    this.dialog.focus();
    ask(
      get(`/shots/${encodeURIComponent(shot)}`, { until }),
      (playback) => this.dialog.open && this.#show(playback),
      (error) => fill(this.content, empty("That did not work", h("p", {}, message(error.message)))),
    );
  }

  close() {
    this.listening.abort();
    this.reel?.close();
    this.dialog.close();
    setTimeout(() => this.dialog.remove(), 100); // after its notices have moved out
  }

  #show(playback) {
    const { video, shots, objects, problem, position, pieces } = playback;
    const rank = ({ object }) => (this.lit.includes(object.id) ? -1 : KINDS.indexOf(object.kind));
    Object.assign(this, { start: shots[0].start, end: shots.at(-1).end });
    this.objects = objects.toSorted((a, b) => rank(a) - rank(b));
    const time = this.end > this.start ? `${clock(this.start)}–${clock(this.end)}` : "still";
    fill(this.title, h("span.name", { title: video.path }, fileName(video.path)), h("span.dim", {}, time));
    this.overlay = h("svg.tracks", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
    this.note = h("p.note", { role: "status" });
    const poster = h("img", { src: keyframeOf(shots[0].id), alt: "", onerror: () => poster.remove() });
    this.screen = h("div.screen", { onclick: () => this.reel?.toggle() }, poster, this.overlay);
    if (video.width && video.height) this.screen.style.setProperty("--shape", video.width / video.height);
    this.list = h("ul.objects");
    const named = video.id;
    const inBrowse = link({
      ...(place().view === "search" ? place() : {}),
      ...CLOSED,
      view: "search",
      named,
      at: position,
      area: "browse",
    });
    const facts = h(
      "div.facts",
      {},
      shots.flatMap((each) => each.text).map((each) => h("p.text", {}, each)),
      h("p", {}, video.path),
      h(
        "p",
        {},
        [
          shots[0].id,
          video.recorded && `recorded ${video.recorded.slice(0, 10)}`,
          shots[0].activity && `${shots[0].activity} activity`,
        ]
          .filter(Boolean)
          .join(" · "),
      ),
      h("a", { href: inBrowse }, "Browse this video from here"),
    );
    const controls = pieces.length > 0 && this.#controls(playback);
    fill(
      this.content,
      h("div.main", {}, h("div.stage", {}, this.screen, this.note), controls, facts),
      this.list,
    );
    if (problem) this.#failed(problem);
    this.#listObjects();
    search.addEventListener("change", () => this.#listObjects(), { signal: this.listening.signal });
    this.#frame();
  }

  #failed(reason) {
    this.reel?.close();
    this.reel = null;
    fill(this.overlay);
    this.dialog.querySelector(".controls")?.remove();
    fill(this.note, h("strong", {}, "This shot cannot be played. "), message(reason)).classList.add("bad");
  }

  #controls(playback) {
    const entries = this.objects
      .filter(({ object }) => this.lit.includes(object.id))
      .map(({ object }) => object.start);
    this.reel = new Reel(playback, entries.length ? Math.min(...entries) - LEAD_IN : 0, (reason) =>
      this.#failed(reason),
    );
    this.overlay.before(this.reel.element);
    this.toggle = tool("pause", "Play or pause (Space)", () => this.reel.toggle());
    this.slider = h("input", {
      type: "range",
      min: this.start,
      max: this.end,
      step: "any",
      "aria-label": "Time",
      oninput: () => this.reel.seek(Number(this.slider.value)),
    });
    this.clock = h("span.clock");
    const setMuted = (muted) => {
      remember("muted", (this.reel.muted = muted));
      fill(sound, icon(muted ? "mute" : "sound"));
    };
    const sound = tool("mute", "Sound on or off", () => setMuted(!recall("muted", true)));
    setMuted(recall("muted", true));
    const shown = h("input", {
      type: "checkbox",
      checked: true,
      onchange: () => this.overlay.toggleAttribute("hidden", !shown.checked),
    });
    return h(
      "div.controls",
      {},
      this.toggle,
      this.slider,
      this.clock,
      sound,
      h("label", {}, shown, "Tracks"),
    );
  }

  #frame() {
    if (!this.dialog.open) return;
    requestAnimationFrame(() => this.#frame());
    const { reel } = this;
    reel?.keepWithin();
    const state = JSON.stringify([reel?.time, reel?.ready, reel?.playing, this.lit]);
    if (state === this.drawn) return;
    this.drawn = state;
    if (!reel) return this.end > this.start || drawTracks(this.overlay, this.objects, this.lit, this.start);
    const loaded = reel.video.readyState > 0;
    if (loaded) this.screen.style.setProperty("--shape", reel.video.videoWidth / reel.video.videoHeight);
    drawTracks(this.overlay, loaded ? this.objects : [], this.lit, reel.time);
    fill(this.note, !loaded && reel.pieces === reel.previews && "Making a preview…");
    fill(this.clock, clock(reel.time));
    if (this.wasPlaying !== reel.playing) fill(this.toggle, icon(reel.playing ? "pause" : "play"));
    this.wasPlaying = reel.playing;
    this.slider.value = reel.time;
  }

  #listObjects() {
    const length = this.end - this.start;
    const row = ({ object }) => {
      const { id, start, end } = object;
      const ink = inkOf(id, this.lit);
      const light = () => {
        this.lit = ink ? this.lit.filter((each) => each !== id) : [...this.lit, id];
        if (!ink && this.reel && !(start <= this.reel.time && this.reel.time <= end)) this.reel.seek(start);
        this.#listObjects();
      };
      const span = `margin-left:${(100 * (start - this.start)) / length}%;width:${(100 * (end - start)) / length}%`;
      const picture = h("img", {
        src: pictureOf(id),
        alt: "",
        loading: "lazy",
        onerror: () => picture.remove(),
      });
      return h(
        "li",
        { style: ink && `--ink:${ink}` },
        h(
          "button.object",
          { "aria-pressed": Boolean(ink), title: id, onclick: light },
          picture,
          h("span", {}, described(object), length > 0 && h("span.lane", {}, h("i", { style: span }))),
        ),
        tool("plus", "Add to the query objects", () => search.add(id), {
          "aria-pressed": search.isExample(id),
        }),
        tool("save", "Save", () => search.toggleSaved(id), { "aria-pressed": search.isSaved(id) }),
      );
    };
    const buttons = () => [...this.list.querySelectorAll("button")];
    const focused = buttons().indexOf(document.activeElement);
    fill(
      this.list,
      this.objects.length ? this.objects.map(row) : h("li.dim", {}, "This shot has no objects."),
    );
    buttons()[focused]?.focus({ preventScroll: true });
  }

  #key(event) {
    const { reel } = this;
    if (!reel || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) {
      reel.toggle(false);
      reel.seek(reel.time + step * (event.shiftKey ? 1 : reel.frame));
    } else if (event.key === " " && !event.target.closest("button, label")) reel.toggle();
    else return;
    event.preventDefault();
  }
}
