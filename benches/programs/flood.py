from collections import deque


def is_open(x, y):
    return x >= 0 and y >= 0 and x < 700 and y < 700 and (x * x * 7 + 3 * x * y + y * y * y) % 11 > 1


steps = {(1, 1): 0}
queue = deque([(1, 1)])
while queue:
    x, y = queue.popleft()
    for dx, dy in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
        near = (x + dx, y + dy)
        if near not in steps and is_open(x + dx, y + dy):
            steps[near] = steps[x, y] + 1
            queue.append(near)
print(len(steps), max(steps.values()))
