def said(text):
    out, run = "", 1
    for i in range(1, len(text) + 1):
        if i < len(text) and text[i] == text[i - 1]:
            run += 1
        else:
            out += f"{run}{text[i - 1]}"
            run = 1
    return out


def largest_family(count):
    x, all_lines, families = 1, [], {}
    for _ in range(count):
        x = x * 48271 % 2147483647
        all_lines.append(" ".join(["".join(chr(97 + (x >> k + j) % 7) for j in range(5)) for k in range(0, 21, 4)]))
    for line in all_lines:
        for word in line.split():
            key = "".join(sorted(word))
            if key not in families:
                families[key] = []
            families[key].append(word)
    return max(len(family) for family in families.values())


text = "1"
for _ in range(48):
    text = said(text)
print(len(text), largest_family(50_000))
