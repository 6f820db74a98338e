from math import inf


def shortest_round(n):
    apart = [[(i * j * 37 + (i + j) * 11) % 97 + 1 for j in range(1, n + 1)] for i in range(1, n + 1)]
    best = [[inf] * n for _ in range(2**n)]
    best[1][0] = 0
    for seen in range(1, 2**n, 2):
        for last in range(n):
            so_far = best[seen][last]
            if so_far == inf:
                continue
            for following in range(n):
                bit = 1 << following
                if seen & bit == 0:
                    best[seen | bit][following] = min(best[seen | bit][following], so_far + apart[last][following])
    return min(best[2**n - 1][last] + apart[last][0] for last in range(1, n))


def times(a, b):
    return [[sum(row[k] * b[k][j] for k in range(len(b))) % 1_000_000_007 for j in range(len(b))] for row in a]


matrix = [[(i + 2 * j) % 5 for j in range(1, 61)] for i in range(1, 61)]
for _ in range(16):
    matrix = times(matrix, matrix)
print(shortest_round(16), matrix[0][0])
