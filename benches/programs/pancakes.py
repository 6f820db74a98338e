def most_flips(n):
    layer = [tuple(range(1, n + 1))]
    seen, flips = set(layer), -1
    while layer:
        following = []
        for stack in layer:
            for k in range(2, n + 1):
                flipped = stack[:k][::-1] + stack[k:]
                if flipped not in seen:
                    seen.add(flipped)
                    following.append(flipped)
        layer = following
        flips += 1
    return flips


def quicksort(xs):
    if len(xs) < 2:
        return xs
    pivot, rest = xs[0], xs[1:]
    return quicksort([x for x in rest if x < pivot]) + [pivot] + quicksort([x for x in rest if x >= pivot])


print(most_flips(9), quicksort([k * k * 7919 % 1_000_003 for k in range(1, 200_001)])[999])
