from math import cos, sin, sqrt


def energy_after(steps):
    bodies = [{"x": cos(k), "y": k * sin(k), "u": 0.1 * k, "v": -0.2, "mass": 1 / k} for k in range(1, 6)]
    for _ in range(steps):
        for i in range(5):
            for j in range(i + 1, 5):
                a, b = bodies[i], bodies[j]
                dx, dy = a["x"] - b["x"], a["y"] - b["y"]
                square = dx * dx + dy * dy + 0.1
                pull = 0.001 / (square * sqrt(square))
                a["u"] -= dx * b["mass"] * pull
                a["v"] -= dy * b["mass"] * pull
                b["u"] += dx * a["mass"] * pull
                b["v"] += dy * a["mass"] * pull
        for b in bodies:
            b["x"] += 0.001 * b["u"]
            b["y"] += 0.001 * b["v"]
    return sum(b["mass"] * (b["u"] * b["u"] + b["v"] * b["v"]) / 2 for b in bodies)


print(f"{energy_after(120_000):.6f}")
