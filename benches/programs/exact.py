from fractions import Fraction


def partition_count(n):
    p = [1]
    for m in range(1, n + 1):
        total, k = 0, 1
        while k * (3 * k - 1) // 2 <= m:
            other = m - k * (3 * k + 1) // 2
            pair = p[m - k * (3 * k - 1) // 2] + (p[other] if other >= 0 else 0)
            total = total + pair if k % 2 == 1 else total - pair
            k += 1
        p.append(total)
    return p[-1]


def chance_of_landing(n):
    chances = [0, 0, 0, 0, 0, Fraction(1)]
    for _ in range(n):
        chances.append(sum(chances[-6:]) / 6)
    return chances[-1]


def hashed(n):
    h = 1
    for k in range(1, n + 1):
        h = (h * 6364136223846793005 + k) % 2305843009213693951
    return h


small = sum(Fraction(a, b) + Fraction(b, a + 1) < Fraction(5, 2) for a in range(1, 301) for b in range(1, 301))
print(partition_count(12_000) % 10**9, chance_of_landing(1500).numerator % 10**9, hashed(1_500_000), small)
