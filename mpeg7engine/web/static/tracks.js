// Objects' tracks, drawn over the picture for one moment.

import { fill, h } from "./dom.js";

const TAIL = 0.6; // seconds of the path behind an object that is not lit; whole paths would hide a busy scene
const INKS = ["#ffd84a", "#ff6bd6", "#4fdcff", "#7dff5a", "#ff9a3c"]; // bright on any footage

/** The colour of an object that is lit, by its place among those; null for any other. */
export const inkOf = (id, lit) => (lit.includes(id) ? INKS[lit.indexOf(id) % INKS.length] : null);

/** Straight lines between keys. */
function boxAt({ times, boxes }, time) {
  const after = times.findIndex((each) => each > time);
  if (after <= 0) return boxes.at(after);
  const share = (time - times[after - 1]) / (times[after] - times[after - 1]);
  return boxes[after - 1].map((side, at) => side + share * (boxes[after][at] - side));
}

const centre = ([left, top, right, bottom]) => `${(left + right) / 2},${(top + bottom) / 2}`;

export function drawTracks(svg, objects, lit, time) {
  const seen = objects.filter(
    ({ object, track }) =>
      track &&
      object.start <= time &&
      time <= object.end &&
      (object.kind === "moving" || lit.includes(object.id)),
  );
  const drawn = seen.map(({ object, track }) => {
    const box = boxAt(track, time);
    const [left, top, right, bottom] = box;
    const ink = inkOf(object.id, lit);
    const since = ink ? object.start : time - TAIL;
    const trail = [
      boxAt(track, since),
      ...track.boxes.filter((_, at) => since < track.times[at] && track.times[at] < time),
      box,
    ];
    return h(
      ink ? "g.lit" : "g",
      { stroke: ink ?? "#fff", "data-object": object.id },
      object.kind === "moving" && h("polyline", { points: trail.map(centre).join(" ") }),
      h("rect", { x: left, y: top, width: right - left, height: bottom - top }),
    );
  });
  fill(svg, drawn);
}
