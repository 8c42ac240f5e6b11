"""Rule systems whose shape is hard on DMN."""


def ring(size: int) -> str:
    return "".join(
        f"attribute x{i}: boolean\nrule if x{i} then x{(i + 1) % size}\n" for i in range(size)
    )


def ladder(depth: int, ending: str = "") -> str:
    """Both attributes of each layer read both of the layer before, which doubles the paths."""
    text = "".join(f"attribute {side}{i}: u | v\n" for i in range(depth + 1) for side in "ab")
    for i in range(depth):
        text += f"rule if a{i} = u and b{i} = u then a{i + 1} = u {ending}\n"
        text += f"rule if a{i} = v then a{i + 1} = v {ending}\n"
        text += f"rule if a{i} = u and b{i} = v then b{i + 1} = u {ending}\n"
        text += f"rule if b{i} = u then b{i + 1} = v {ending}\n"
    return text


def lookup(size: int, ending: str = "") -> str:
    """A key gives a code, and the code an answer; there are a tenth as many of each as rules."""
    count = size // 10
    text = "".join(
        f"attribute {name}: {' | '.join(f'{name}{i}' for i in range(count))}\n"
        for name in ("key", "code", "answer")
    )
    text += "attribute part: number\nstructure key, part -> code -> answer\n"
    for i in range(size - count):
        code = i * 7 % count
        text += f"rule if key = key{i // 9} and part <= {i % 9} then code = code{code} {ending}\n"
    for i in range(count):
        text += f"rule if code = code{i} then answer = answer{i * 3 % count}\n"
    return text
