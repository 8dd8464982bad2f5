"""Writes the samples' sounds and music. It needs NumPy, and oggenc from vorbis-tools."""

import subprocess
import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float64]
RATE = 22050
PROJECTS = Path(__file__).resolve().parents[2] / "projects"
STEPS = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}


def hertz(note: str) -> float:
    return 440 * 2 ** ((STEPS[note[0]] + note.count("#") + 12 * int(note[-1]) - 57) / 12)


def tone(pitches: list[float], seconds: float, bright: float = 0.5, decay: float = 4.0) -> Samples:
    """Glides through the pitches. Its odd overtones fall off by `bright`."""
    time = np.arange(int(seconds * RATE)) / RATE
    phase = np.cumsum(np.interp(time, np.linspace(0, seconds, len(pitches)), pitches)) * 2 * np.pi / RATE
    overtones = [at for at in range(4) if max(pitches) * (2 * at + 1) < RATE / 2]
    sound = sum(bright**at * np.sin(phase * (2 * at + 1)) / (2 * at + 1) for at in overtones)
    edges = np.minimum(1, np.minimum(time / 0.004, (seconds - time) / 0.02))
    return 0.4 * sound * edges * np.exp(-decay * time / seconds / 2)


def hiss(seconds: float, dull: int) -> Samples:
    noise = np.convolve(np.random.default_rng(1).uniform(-1, 1, int(seconds * RATE)), np.ones(dull) / dull**0.5, "same")
    return 0.3 * noise * np.linspace(1, 0, len(noise)) ** 3


def run(notes: str, each: float, last: float) -> Samples:
    *first, final = notes.split()
    return np.concatenate([tone([hertz(note)], each, 0.9, 2) for note in first] + [tone([hertz(final)], last, 0.9, 7)])


def tune(melody: str, chords: str, beat: float, bright: float) -> Samples:
    """A bar has eight steps: a note, "-" to hold it or "." to rest. Each chord is a bar's bass note and its third."""
    steps, step = melody.replace("|", " ").split(), int(beat * RATE)
    mix = np.zeros(len(steps) * step)

    def add(at: int, sound: Samples) -> None:
        # What rings on past the end comes round at the start, so that the loop has no seam.
        mix[(at * step + np.arange(len(sound))) % len(mix)] += sound

    for at, note in enumerate(steps):
        held = next((count for count, later in enumerate(steps[at + 1 :], 1) if later != "-"), len(steps) - at)
        if note not in "-.":
            sound = tone([hertz(note)], (held + 0.4) * beat, bright, 3)
            add(at, 0.7 * sound)
            add(at + 3, 0.15 * sound)
        root, third = (hertz(own) for own in chords.split()[at // 8].split("/"))
        add(at, 0.22 * tone([[root * 2, root * 3, third * 2, root * 3][at % 4]], beat * 1.5, 0.3))
        if at % 4 == 0:
            add(at, 0.7 * tone([root], beat * 3, 0.4, 3))
        if at % 4 == 2:
            add(at, 0.2 * hiss(0.05, 1))
    return mix


EFFECTS: dict[str, Samples] = {
    "click": tone([700, 900], 0.06, 0.8),
    "jump": 0.6 * tone([260, 620], 0.14, 0.9),
    "coin": 0.7 * run("b5 e6", 0.06, 0.25),
    "hurt": tone([420, 300, 110], 0.28, 1.0) + hiss(0.28, 6),
    "squash": tone([300, 80, 200], 0.16, 0.6) + hiss(0.16, 14),
    "chime": run("c5 g5 c6", 0.08, 0.5),
    "gate": tone([70, 95, 70, 100, 60], 0.6, 1.0, 1) + hiss(0.6, 30),
    "win": run("c5 e5 g5 c6 g5 c6 e6", 0.11, 0.9),
    "defeat": run("e4 d4 c4 a3", 0.25, 0.9),
    "bell": sum(share * tone([523 * ratio], 2.0, 0, 9) for ratio, share in [(1, 0.8), (2.02, 0.5), (2.4, 0.4), (4.1, 0.2)]),
    "snap": tone([900, 150], 0.08, 1.0) + hiss(0.08, 2),
    "buzz": 0.3 * np.sin(2 * np.pi * 190 * np.arange(RATE // 2) / RATE + 2 * np.sin(np.linspace(0, 8 * np.pi, RATE // 2))) ** 5,
}

MUSIC: dict[str, Samples] = {
    "meadow": tune(
        "e5 - g5 e5 c5 - d5 e5 | f5 - a5 f5 c5 - . c5 | d5 - g5 d5 b4 - c5 d5 | e5 d5 c5 - g4 - . . |"
        "a4 c5 e5 - a5 - g5 e5 | f5 - e5 f5 a5 - . a5 | g5 f5 d5 - b4 d5 g5 f5 | e5 - c5 - - - . .",
        "c3/e3 f2/a2 g2/b2 c3/e3 a2/c3 f2/a2 g2/b2 c3/e3", 0.2, 0.8,
    ),
    "dusk": tune(
        "a4 - . c5 e5 - d5 c5 | d5 - f5 - a4 - . . | b4 - . d5 g5 - f5 d5 | e5 - - - g#4 - b4 - |"
        "c5 - e5 a5 g5 - e5 - | f5 - e5 d5 a4 - d5 - | e5 - d5 b4 g#4 - b4 - | a4 - - - - - . .",
        "a2/c3 d3/f3 g2/b2 e2/g#2 a2/c3 d3/f3 e2/g#2 a2/c3", 0.24, 0.5,
    ),
    "village": tune(
        "d5 - - b4 g4 - a4 b4 | c5 - e5 - d5 - . . | b4 - - g4 e4 - g4 b4 | a4 - - - d4 - . . |"
        "g4 b4 d5 - g5 - f#5 g5 | e5 - c5 e5 d5 - b4 - | c5 - a4 - f#4 - a4 - | g4 - - - - - . .",
        "g2/b2 c3/e3 e2/g2 d3/f#3 g2/b2 c3/e3 d3/f#3 g2/b2", 0.3, 0.3,
    ),
    "garden": tune(
        "d5 . f5 . a5 g#5 a5 . | g5 . d5 . a#4 . d5 . | c#5 . e5 . a5 . g5 e5 | f5 e5 d5 . a4 . . . |"
        "d5 d5 f5 . a5 . d6 . | a#5 a5 g5 . d5 . g5 . | a5 . e5 . c#5 e5 g5 . | d5 . a4 . d5 . . .",
        "d3/f3 g2/a#2 a2/c#3 d3/f3 d3/f3 g2/a#2 a2/c#3 d3/f3", 0.18, 0.9,
    ),
}

USED = {
    "platformer": "click jump coin hurt squash chime gate win meadow dusk",
    "village": "click coin hurt chime gate defeat bell village dusk",
    "adventure": "click coin hurt snap squash chime gate win village dusk",
    "puzzle": "click squash chime win garden",
    "flytrap": "click snap squash buzz win defeat garden",
    "duel": "click jump hurt snap chime win meadow",
    "theatre": "click bell win defeat dusk",
}


def write(folder: Path, name: str) -> None:
    file = folder / f"{name}.wav"
    with wave.open(str(file), "wb") as out:
        out.setparams((1, 2, RATE, 0, "NONE", ""))
        out.writeframes((np.clip((EFFECTS | MUSIC)[name], -1, 1) * 32000).astype("<i2").tobytes())
    if name in MUSIC or len(EFFECTS[name]) > RATE:
        subprocess.run(["oggenc", "--quiet", "--quality", "1", "--serial", "1", str(file)], check=True)
        file.unlink()


def main() -> None:
    for project, names in USED.items():
        folder = PROJECTS / project / "sounds"
        folder.mkdir(parents=True, exist_ok=True)
        for name in names.split():
            write(folder, name)


if __name__ == "__main__":
    main()
