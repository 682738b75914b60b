// The timeline. One canvas, as large as the view, draws only the rows that are in it.
// The data is the type timeline of page.go. Names reach the page only as text nodes.

const ROW = 20, MAX_ROWS = 5000, MAX_FRAMES = 16;
const [START, LENGTH, STATE, FOR_LOCK, OBJECT, OWNER, STACK] = [0, 1, 2, 3, 4, 5, 6];
const STATES = ["NEW", "RUNNABLE", "BLOCKED", "WAITING", "TIMED_WAITING"], RUNNABLE = 1;

const $ = id => document.getElementById(id);
const recording = JSON.parse($("recording").textContent);
const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d");
const colour = name => getComputedStyle(document.documentElement).getPropertyValue("--" + name);
const colours = STATES.map(colour), droppedColour = colour("dropped");

let rows = [];
let from = 0, to = recording.Length; // the time in view
let picked = 0;                      // the lock whose waits stand out
let drag = null;                     // the two ends of a zoom, in pixels

const timeAt = x => from + (to - from) * x / canvas.clientWidth;
const end = wait => wait[START] + wait[LENGTH];

function element(tag, ...children) {
	const e = document.createElement(tag);
	e.append(...children);
	return e;
}

// duration formats ns in the unit that suits scale.
function duration(ns, scale = ns, figures = 3) {
	const [size, unit] = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"]].find(([size]) => scale >= size) ?? [1, "ns"];
	return Number((ns / size).toPrecision(figures)) + " " + unit;
}

// waitsBetween returns those of a row that overlap the time from a to b.
function waitsBetween(row, a, b) {
	const first = isPast => {
		let low = 0, high = row.Waits.length;
		while (low < high) {
			const middle = (low + high) >> 1;
			if (isPast(row.Waits[middle])) high = middle; else low = middle + 1;
		}
		return low;
	};
	return row.Waits.slice(first(wait => end(wait) > a), first(wait => wait[START] >= b));
}

function listRows() {
	const wanted = $("filter").value.toLowerCase();
	const matches = recording.Rows.filter(row => row.Name.toLowerCase().includes(wanted));
	if ($("order").value == "locks") {
		for (const row of matches) row.forLocks ??= row.Waits.reduce((sum, wait) => sum + wait[FOR_LOCK] * wait[LENGTH], 0);
		matches.sort((a, b) => b.forLocks - a.forLocks);
	}
	rows = matches.slice(0, MAX_ROWS);
	$("hidden").textContent = rows.length < matches.length ? `The first ${rows.length} of ${matches.length} are shown: filter or sort to see others.` : "";
	$("names").replaceChildren(...rows.map(row =>
		Object.assign(element("div", element("bdi", row.Name), " ", element("small", "#" + row.ID)), {title: row.Name})));
	draw();
}

function drawAxis() {
	const least = Math.max(1, (to - from) * 100 / canvas.clientWidth), power = 10 ** Math.floor(Math.log10(least));
	const step = [1, 2, 5, 10].map(n => n * power).find(step => step >= least), ticks = [];
	for (let time = Math.ceil(from / step) * step; time < to; time += step) {
		const tick = element("span", duration(time, to, 12));
		tick.style.left = (time - from) / (to - from) * canvas.clientWidth + "px";
		ticks.push(tick);
	}
	$("axis").replaceChildren(...ticks);
}

// drawRow divides each column of pixels among the states by their share of its time,
// so that many short waits look like what they add up to.
function drawRow(row, top, height) {
	const width = canvas.width, column = time => Math.max(0, Math.min(width, (time - from) / (to - from) * width));
	const life = [column(row.Start), column(row.End)], known = Math.max(life[0], Math.min(life[1], column(recording.DroppedUntil)));
	pen.globalAlpha = picked ? .2 : 1;
	pen.fillStyle = droppedColour;
	pen.fillRect(life[0], top, known - life[0], height);
	pen.fillStyle = colours[RUNNABLE];
	pen.fillRect(known, top, Math.max(life[1] - known, row.End > from && known < life[1] ? 1 : 0), height);

	const layers = []; // by state, and those of the picked lock apart
	for (const wait of waitsBetween(row, from, to)) {
		const bright = !picked || wait[FOR_LOCK] && wait[OBJECT] == picked;
		const shares = layers[2 * wait[STATE] + (bright ? 0 : 1)] ??= new Float32Array(width);
		const a = column(wait[START]), b = column(end(wait));
		for (let x = Math.floor(a); x < b; x++) shares[x] += Math.min(b, x + 1) - Math.max(a, x);
	}
	const used = new Float32Array(width);
	layers.forEach((shares, layer) => {
		pen.globalAlpha = layer % 2 ? .2 : 1;
		pen.fillStyle = colours[layer >> 1];
		for (let x = 0, next; x < width; x = next) {
			for (next = x + 1; next < width && shares[next] == shares[x] && used[next] == used[x];) next++;
			if (shares[x] == 0) continue;
			const box = [x, top + height * (1 - used[x] - shares[x]), next - x, height * shares[x]];
			if (picked) pen.clearRect(...box);
			pen.fillRect(...box);
			used.fill(used[x] + shares[x], x, next);
		}
	});
}

function draw() {
	const view = $("rows"), scale = devicePixelRatio;
	canvas.style.height = "0";
	const height = Math.min(rows.length * ROW, view.clientHeight);
	canvas.style.height = height + "px";
	canvas.width = canvas.clientWidth * scale;
	canvas.height = height * scale;
	for (let i = Math.floor(view.scrollTop / ROW); i < rows.length && i * ROW < view.scrollTop + height; i++) {
		drawRow(rows[i], Math.round((i * ROW - view.scrollTop + 2) * scale), (ROW - 4) * scale);
	}
	if (drag) {
		pen.globalAlpha = 1;
		pen.fillStyle = "#48f6";
		pen.fillRect(drag[0] * scale, 0, (drag[1] - drag[0]) * scale, canvas.height);
	}
	drawAxis();
}

// explain returns the lines about a row at one pixel: the wait that fills the most of it.
function explain(row, x) {
	const a = timeAt(x - .5), b = timeAt(x + .5), overlap = wait => Math.min(b, end(wait)) - Math.max(a, wait[START]);
	const wait = waitsBetween(row, a, b).reduce((best, wait) => !best || overlap(wait) > overlap(best) ? wait : best, null);
	const name = element("b", element("bdi", row.Name));
	if (!wait) {
		if (b < row.Start || a > row.End) return [];
		return [element("div", name, b < recording.DroppedUntil ? ": its waits were dropped" : " is RUNNABLE")];
	}
	const text = field => recording.Texts[wait[field]], frames = text(STACK).split("\n");
	if (frames.length > MAX_FRAMES) frames.splice(MAX_FRAMES, Infinity, "…");
	return [
		element("div", name, ` is ${STATES[wait[STATE]]} for ${duration(wait[LENGTH])}`),
		wait[OBJECT] && element("div", "on ", element("code", text(OBJECT))),
		wait[OWNER] && element("div", "held by ", element("b", element("bdi", text(OWNER)))),
		wait[STACK] && element("pre", frames.join("\n")),
	].filter(Boolean);
}

function position(event) {
	const box = canvas.getBoundingClientRect();
	return [Math.max(0, Math.min(box.width, event.clientX - box.left)), event.clientY - box.top + $("rows").scrollTop];
}

function zoom(a, b) {
	[from, to] = [a, b];
	$("whole").disabled = a == 0 && b == recording.Length;
	draw();
}

canvas.onpointerdown = event => {
	drag = [position(event)[0], position(event)[0]];
};
canvas.onpointermove = event => {
	const [x, y] = position(event), row = rows[Math.floor(y / ROW)], tip = $("tip");
	tip.replaceChildren(...(row && !drag ? explain(row, x) : []));
	tip.hidden = !tip.firstChild;
	tip.style.left = tip.style.top = "0"; // so that it is measured with all the room there is
	const below = event.clientY + 14, above = event.clientY - 14 - tip.offsetHeight;
	tip.style.top = (below + tip.offsetHeight < innerHeight ? below : Math.max(0, above)) + "px";
	tip.style.left = Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24)) + "px";
	if (drag) {
		drag[1] = x;
		draw();
	}
};
canvas.onpointerleave = () => { $("tip").hidden = true; };
onpointerup = () => {
	if (!drag) return;
	const [left, right] = drag.sort((a, b) => a - b), a = timeAt(left), b = timeAt(right);
	drag = null;
	if (right - left > 4 && b - a >= 100) zoom(a, b); else draw();
};
$("whole").onclick = () => zoom(0, recording.Length);
$("filter").oninput = $("order").onchange = listRows;
$("rows").onscroll = onresize = draw;

const locks = document.querySelectorAll("#locks tbody tr");
for (const lock of locks) {
	lock.onclick = () => {
		picked = picked == lock.dataset.object ? 0 : Number(lock.dataset.object);
		for (const other of locks) other.ariaSelected = picked == other.dataset.object;
		draw();
	};
	lock.onkeydown = event => { if (event.key == "Enter") lock.click(); };
}

listRows();
