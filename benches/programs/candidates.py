grid = [int(digit) for digit in "800000000003600000070090200050007000000045700000100030001000068008500010090000400"]


def units(k):
    return [k // 9, k % 9 + 9, k // 27 * 3 + k % 9 // 3 + 18]


peers = [[j for j in range(81) if j != k and any(u in units(j) for u in units(k))] for k in range(81)]
all_digits = set(range(1, 10))


def solutions_from_here():
    best = None
    for k in range(81):
        if grid[k] != 0:
            continue
        free = all_digits - {grid[j] for j in peers[k]}
        if best is None or len(free) < len(best[1]):
            best = (k, free)
    if best is None:
        return 1
    (k, free), found = best, 0
    for digit in free:
        grid[k] = digit
        found += solutions_from_here()
    grid[k] = 0
    return found


print(solutions_from_here())
