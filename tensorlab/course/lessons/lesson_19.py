"""Exercises of lesson 19."""

from tensorlab import torch7 as torch
from tensorlab.course.authoring import Lesson, Mistake, Rule

lesson = Lesson(19, "Torch7 files and utilities")


@lesson.prediction(
    hints=[
        "Nobody called `binary()`. In which mode does a file start?",
        "In ascii, count the characters. Each write ends its line.",
    ],
    why="A file starts in ascii: the five digits take a byte each, and a newline follows them.",
    mistakes=[
        Mistake(4, "assumed-binary", "An int has 4 bytes in a binary file. Is this one binary?"),
        Mistake(5, "newline-forgotten", "Those are the digits. What follows each write?"),
    ],
)
def bytes_for_one_int():
    file = torch.MemoryFile()
    file.writeInt(12345)
    return file.position() - 1


def file_holding(scores, mode):
    return (
        f"file = torch.MemoryFile().{mode}(); file.writeInt({len(scores)}); "
        f"file.writeDouble(torch.DoubleStorage({scores})); file.writeDouble(99); file.seek(1)"
    )


@lesson.exercise(
    inputs=[
        file_holding([7.5, 9.0], "ascii"),
        file_holding([1.5, 2.0, 8.25], "binary"),
        file_holding([4.0], "ascii"),
    ],
    any_dtype=True,
    hints=[
        "A file does not know what it holds. Read it with the calls that wrote it, in their order.",
        "`readInt()` gives the count, and `readDouble(count)` gives a storage of that many.",
        "A storage becomes a vector with `torch.DoubleTensor(storage)`.",
    ],
    why="The count says how much to read, and the tensor is a view of the storage that was read. "
    "The same two calls serve ascii and binary.",
    mistakes=[
        Mistake(
            lambda file: file.readDouble(file.readInt()),
            "storage-returned",
            "That is the storage. Lay a tensor over it.",
        ),
        Mistake(
            lambda file: torch.DoubleTensor(file.readDouble(int(file.readDouble()))),
            "wrong-width",
            "That works on text, where 3 is 3. In a binary file an int has 4 bytes and a double 8, "
            "so the count must be read as an int.",
        ),
    ],
)
def read_scores(file):
    """Read an int count and then that many doubles, and return those as a tensor."""
    count = file.readInt()
    return torch.DoubleTensor(file.readDouble(count))


@lesson.prediction(
    hints=[
        "How many times is the storage written into the file?",
        "Once, and the second tensor refers to it. So what are the two after loading?",
    ],
    why="One file holds the storage once, and both tensors come back as views of it. Saved in two "
    "files, they would have come back apart.",
    mistakes=[
        Mistake([1, 2, 3], "assumed-copy", "They are copies of the originals. Of each other too?"),
        Mistake([1, 2, 0], "counted-from-zero", "They do share. Index 2 is the second, though."),
    ],
)
def whole_after_loading():
    whole = torch.IntTensor([1, 2, 3])
    whole, tail = torch.deserialize(torch.serialize([whole, whole.narrow(1, 2, 2)]))
    tail.fill(0)
    return whole.totable()


def is_compact(packed, x, i):
    row = torch.deserialize(packed)
    return row.storage().size() == row.nElement()


@lesson.exercise(
    inputs=[
        "x = torch.range(1, 6).view(2, 3); i = 2",
        "x = torch.range(1, 12).view(3, 4); i = 1",
        "x = torch.range(1, 12).view(3, 4).t(); i = 3",
    ],
    observe=lambda packed, x, i: torch.deserialize(packed) if isinstance(packed, bytes) else packed,
    rules=[
        Rule(
            lambda packed, x, i: isinstance(packed, bytes),
            "not-serialized",
            "The row is right. Now turn it into bytes.",
        ),
        Rule(
            is_compact,
            "whole-storage-saved",
            "The row is right, but the other rows went with it: it still reads the storage of `x`. "
            "(`contiguous` does not help. A row is often contiguous already.)",
        ),
    ],
    any_dtype=True,
    hints=[
        "What is saved is a tensor's whole storage. Whose storage does `x[i]` read?",
        "Give the row a storage of its own first, with the call that always copies.",
        "Keep `torch.serialize`, and give it a `clone()` of the row.",
    ],
    why="`clone` makes a storage that holds the row and nothing else, and only that is written.",
    mistakes=[
        Mistake(lambda x, i: torch.serialize(x[i]), "whole-storage-saved"),
        Mistake(lambda x, i: torch.serialize(x[i].contiguous()), "whole-storage-saved"),
        Mistake(lambda x, i: torch.serialize(x.clone()[i]), "whole-storage-saved"),
        Mistake(lambda x, i: x[i].clone(), "not-serialized"),
        Mistake(
            lambda x, i: torch.serialize(x[i - 1].clone()),
            "counted-from-zero",
            "That is the row before. `i` counts from 1, and so do Torch7's brackets.",
        ),
    ],
)
def pack_row(x, i):
    """Return the serialized bytes of row i of x, with nothing of the other rows in them."""
    return torch.serialize(x[i].clone())


def throws_if_drawn(throws, generator, n):
    """Throws from another stream differ on every run, so they are all reported alike."""
    untouched = torch.Generator()
    torch.manualSeed(untouched, torch.initialSeed(generator))
    if torch.random(untouched) == torch.random(generator):
        return "nothing drawn from the generator"
    return [int(throw) for throw in throws] if isinstance(throws, list) else throws


@lesson.exercise(
    inputs=[
        f"generator = torch.Generator(); torch.manualSeed(generator, {seed}); n = {n}"
        for seed, n in [(1, 5), (2, 8), (3, 20)]
    ],
    observe=throws_if_drawn,
    hints=[
        "One call of `torch.random` is one throw. The generator goes before its numbers.",
        "Like every range in Torch7, `random(a, b)` includes both ends.",
        "`[torch.random(generator, 1, ?) for _ in range(n)]`",
    ],
    why="Each call takes the next number from the generator's own stream, so the same seed gives "
    "the same game whatever else the program draws.",
    mistakes=[
        Mistake(
            lambda generator, n: [torch.random(generator, 1, 7) for _ in range(n)],
            "end-included",
            "This die can show 7. Torch7 includes the upper end, unlike PyTorch's `randint`.",
        ),
        Mistake(
            lambda generator, n: [torch.random(1, 6) for _ in range(n)],
            "generator-ignored",
            "Nothing was drawn from `generator`. Pass it to `torch.random`, before the numbers.",
        ),
        Mistake(
            lambda generator, n: [torch.random(generator, 1, 6)] * n,
            "drawn-once",
            "The die was thrown once, and the result repeated. Call `random` for each throw.",
        ),
    ],
)
def throw_dice(generator, n):
    """Return a list of n throws of a die, each drawn by torch.random from this generator."""
    return [torch.random(generator, 1, 6) for _ in range(n)]


@lesson.prediction(
    hints=[
        "The option takes no value, so mentioning it can mean only one thing: not the usual.",
        "It gives the opposite of its default. What is the default here?",
    ],
    why="A boolean option yields the opposite of its default. With a default of True, `-shuffle` "
    "turns shuffling off, which is why such options are better named `-noShuffle`.",
    mistakes=[Mistake(True, "flag-means-true", "So the name suggests. Look at the default.")],
)
def shuffle_when_mentioned():
    cmd = torch.CmdLine()
    cmd.option("-shuffle", True, "mix the rows")
    return cmd.parse(["-shuffle"])["shuffle"]
