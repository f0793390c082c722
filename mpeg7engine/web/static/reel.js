// Plays a span of a video: from its own file where the browser can, else from previews, piece after piece.

import { address, request } from "./api.js";
import { h } from "./dom.js";

export class Reel {
  #videos = new Map(); // by piece: the one that plays, and the next, which loads meanwhile
  #at = 0;
  #wanted; // the time that is being sought
  #muted = true;
  #closed = false;
  playing = true;

  /** It starts at the time `from`. `failed` is given the reason when nothing can be played. */
  constructor({ video, source, pieces }, from, failed) {
    this.start = pieces[0].start;
    this.end = pieces.at(-1).end;
    this.frame = 1 / (video.frame_rate || 25);
    this.failed = failed;
    this.element = h("div.reel");
    this.previews = pieces.map(({ shot, number, start, end }) => ({
      url: address(`/api/shots/${shot}/preview`, { piece: number }),
      start,
      end,
      zero: start,
    }));
    const own = { url: `/api/videos/${video.id}/media`, start: this.start, end: this.end, zero: 0 };
    this.pieces = source && h("video").canPlayType(source) ? [own] : this.previews;
    this.seek(from);
  }

  get video() {
    return this.#videos.get(this.#at);
  }

  get ready() {
    return this.video.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA;
  }

  get time() {
    return this.video.readyState ? this.video.currentTime + this.pieces[this.#at].zero : this.#wanted;
  }

  set muted(muted) {
    this.#muted = muted;
    this.#videos.forEach((each) => (each.muted = muted));
  }

  seek(time) {
    // A little way into a frame, since a rounded time may lie in the last frame of the shot before.
    this.#wanted = Math.max(this.start + this.frame / 4, Math.min(time, this.end - this.frame / 2));
    this.#at = Math.max(
      0,
      this.pieces.findIndex((each) => this.#wanted < each.end),
    );
    if (!this.video) this.#load(this.#at);
    else if (this.video.readyState) this.#begin();
  }

  toggle(playing = !this.playing) {
    this.playing = playing;
    if (playing)
      this.video.play().catch((error) => error.name === "NotAllowedError" && (this.playing = false));
    else this.video.pause();
  }

  /** Call it for every frame that is drawn: a video's own file does not stop where the shot ends. */
  keepWithin() {
    if (this.pieces !== this.previews && this.playing && this.time >= this.end - this.frame)
      this.seek(this.start);
  }

  close() {
    this.#closed = true;
    this.#keep([]);
  }

  #keep(wanted) {
    for (const [at, video] of this.#videos) {
      if (wanted.includes(at)) continue;
      this.#videos.delete(at);
      video.removeAttribute("src");
      video.load(); // ends its download
      video.remove();
    }
  }

  #load(at) {
    const current = (act) => () => !this.#closed && video === this.video && act();
    const video = h("video", {
      src: this.pieces[at].url,
      preload: "auto",
      playsinline: true,
      hidden: true,
      onloadedmetadata: current(() => (video.videoWidth ? this.#begin() : this.#broken())),
      onerror: () =>
        this.#videos.get(at) === video && (at === this.#at ? this.#broken() : this.#keep([this.#at])),
      ontimeupdate: current(() => this.keepWithin()),
      onended: current(() => this.playing && this.seek(this.pieces[at + 1]?.start ?? this.start)),
    });
    video.muted = this.#muted;
    this.#videos.set(at, video);
    this.element.append(video);
  }

  #begin() {
    const next = (this.#at + 1) % this.pieces.length;
    this.#keep([this.#at, next]);
    this.video.currentTime = Math.max(0, this.#wanted - this.pieces[this.#at].zero);
    for (const each of this.#videos.values()) {
      each.hidden = each !== this.video;
      if (each.hidden) each.pause();
    }
    this.toggle(this.playing);
    if (!this.#videos.has(next)) this.#load(next);
  }

  async #broken() {
    if (this.pieces !== this.previews) {
      const time = this.time;
      this.#keep([]);
      this.pieces = this.previews;
      this.seek(time);
      return;
    }
    const reason = await request(this.pieces[this.#at].url).then(
      () => "This browser cannot play H.264 video.",
      (error) => error.message,
    );
    if (!this.#closed) this.failed(reason);
  }
}
