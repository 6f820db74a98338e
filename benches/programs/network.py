def lightest(n):
    x = 1

    def draw():
        nonlocal x
        x = x * 48271 % 2147483647
        return x % 10000

    points = [(draw(), draw(), draw()) for _ in range(n)]

    def apart(p, q):
        return sum((a - b) ** 2 for a, b in zip(p, q))

    links = sorted([(apart(points[i], points[j]), i, j) for i in range(n) for j in range(i + 1, n)])
    parent = list(range(n))

    def root(k):
        while parent[k] != k:
            parent[k] = parent[parent[k]]
            k = parent[k]
        return k

    total = 0
    for length, i, j in links:
        a, b = root(i), root(j)
        if a != b:
            parent[a] = b
            total += length
    return total


print(lightest(900))
