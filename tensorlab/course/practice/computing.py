"""Questions on arithmetic: the shapes, values and dtypes that it gives."""

from itertools import zip_longest
from random import Random

from tensorlab.course.practice import pieces
from tensorlab.course.practice.pieces import ones
from tensorlab.course.practice.question import ERROR, Draft, Slip, Topic, answer_of
from tensorlab.language import phrase

WHOLE, FRACTIONAL = ["uint8", "int8", "int16", "int32", "int64"], ["float16", "float32", "float64"]
DIM_GOES = phrase("`dim` is what goes away.")
NOT_A_STAR = phrase("That is what `*` would give. `@` pairs rows with columns.")


def shape_of_a_broadcast(rng: Random) -> Draft | None:
    whole = [rng.randint(2, 4) for _ in range(rng.choice([2, 3, 3]))]
    a, b = (
        [rng.choice([size, size, 1, 1, rng.randint(2, 5)]) for size in whole[first:]]
        for first in rng.sample([0, rng.randrange(len(whole))], 2)
    )
    if a == b:
        return None
    sign, longest = rng.choice("+-*"), max(len(a), len(b))
    from_the_left = [f"torch.ones({x + [1] * (longest - len(x))})" for x in (a, b)]
    stretches = answer_of([ones(a, "a"), ones(b, "b"), "(a + b).shape"]) != ERROR
    larger = [max(pair) for pair in zip_longest(a[::-1], b[::-1], fillvalue=1)][::-1]
    return Draft(
        [ones(a, "a"), ones(b, "b"), f"(a {sign} b).shape"],
        phrase("Line the shapes up from the right. Each pair must be equal, or have a 1 in it."),
        f'broadcaster(a, b, "{sign}")',
        [
            Slip(
                f"({' + '.join(from_the_left)}).shape",
                "aligned-from-left",
                phrase("That lines the shapes up from the left."),
            ),
            Slip(
                repr(tuple(larger)),
                "stretched-more-than-one",
                phrase("Only a size of 1 can be stretched."),
            ),
            *(
                Slip(
                    f"{name}.shape if {stretches} else None",
                    "one-side-stretched",
                    phrase("Both sides can be stretched."),
                )
                for name in "ab"
            ),
            Slip(
                repr(ERROR),
                "stretch-missed",
                phrase("The shapes need not be equal: a 1, or a missing size, is stretched."),
            ),
        ],
    )


def shape_of_a_reduction(rng: Random) -> Draft:
    sizes = pieces.shape(rng, rng.choice([2, 3, 3]))
    name, dim = rng.choice(["sum", "mean", "amax"]), rng.randrange(-len(sizes), len(sizes))
    keep = rng.random() < 0.4
    arguments = f"dim={dim}, keepdim=True" if keep else f"dim={dim}"
    return Draft(
        [ones(sizes, "x"), f"x.{name}({arguments}).shape"],
        phrase("`dim` is the dimension that disappears. `keepdim` leaves it there with size 1."),
        f'operation("{name}", x, {arguments})',
        [
            Slip(f"(x.shape[{dim}],)", "dim-is-what-stays", DIM_GOES),
            Slip(
                f"x.sum({dim}, keepdim={not keep}).shape",
                "dimension-lost" if keep else "dimension-kept",
                phrase("Look again at whether the call has `keepdim`."),
            ),
        ],
    )


def values_of_a_reduction(rng: Random) -> Draft:
    name, dim = rng.choice(["sum", "amax", "amin", "argmax", "argmin"]), rng.randrange(-2, 2)
    return Draft(
        [
            f"x = torch.tensor({pieces.digits(rng, *rng.choice([(2, 3), (3, 2), (3, 3)]))})",
            f"x.{name}(dim={dim}).tolist()",
        ],
        phrase("Walk along `dim` with the other index held still. Each walk gives one number."),
        f'operation("{name}", x, dim={dim})',
        [
            Slip(f"x.{name}({(dim + 1) % 2}).tolist()", "dim-is-what-stays", DIM_GOES),
            Slip(
                f"x.{name.replace('arg', 'a')}({dim}).tolist()",
                "value-for-position",
                phrase("Those are the values. `arg` asks where they are."),
            ),
        ],
    )


def shape_of_a_product(rng: Random) -> Draft:
    batch, rows, inner, columns = (rng.randint(2, 4) for _ in range(4))
    met = rng.choice([inner, rng.randint(2, 4)])
    a = rng.choice([[inner], [rows, inner], [rows, inner], [batch, rows, inner]])
    b = rng.choice([[met], [met, columns], [met, columns], [rng.choice([1, batch]), met, columns]])
    fitting = [*a[:-1], met]
    return Draft(
        [ones(a, "a"), ones(b, "b"), "(a @ b).shape"],
        phrase(
            "The last size of `a` must be the number of rows of `b`, or its length if it is a "
            "vector. Those two disappear, and sizes in front of the matrices broadcast."
        ),
        'explain("a @ b")',
        [
            Slip(
                f"(torch.ones({fitting}) @ b).shape",
                "inner-sizes-ignored",
                phrase("The two sizes that meet must be equal."),
            ),
            Slip(
                "((a[None] if a.ndim == 1 else a) @ (b[:, None] if b.ndim == 1 else b)).shape",
                "dimension-kept",
                phrase("A vector leaves no dimension of size 1 behind."),
            ),
            Slip("(a * b).shape", "elementwise-for-product", NOT_A_STAR),
        ],
    )


def values_of_a_product(rng: Random) -> Draft:
    size = rng.choice([2, 2, 3])
    matrix = [[rng.randint(0, 4) for _ in range(size)] for _ in range(size)]
    first, second = rng.sample("mv", 2)
    return Draft(
        [
            f"m = torch.tensor({matrix})",
            f"v = torch.tensor({rng.sample(range(4), size)})",
            f"({first} @ {second}).tolist()",
        ],
        phrase("Each number is a row of the left side times a column of the right, added up."),
        f'operation("matmul", {first}, {second})',
        [
            Slip(
                f"({second} @ {first}).tolist()",
                "arguments-swapped",
                phrase("That is the product the other way round."),
            ),
            Slip("(m * v).tolist()", "elementwise-for-product", NOT_A_STAR),
        ],
    )


def dtype_of_a_result(rng: Random) -> Draft:
    mine, other = (rng.choice(rng.choice([WHOLE, WHOLE, FRACTIONAL])) for _ in range(2))
    number, sign = rng.randint(2, 9), rng.choice("+-**/")
    b = rng.choice(
        [
            *[f"torch.tensor([{number}], dtype=torch.{other})"] * 3,
            f"torch.tensor({number}, dtype=torch.{other})",
            rng.choice([f"{number}", f"{number}.5"]),
        ]
    )
    as_arrays = f"(a.numpy() {sign} torch.as_tensor(b).numpy().reshape(1))"
    return Draft(
        [f"a = torch.ones(2, dtype=torch.{mine})", f"b = {b}", f"(a {sign} b).dtype"],
        phrase(
            "A float beats any integer, and within one kind the result holds both. A plain number "
            "or a 0-d tensor can change only the kind. `/` always gives a float."
        ),
        f'explain("a {sign} b")',
        [
            Slip(
                "(a * b).dtype",
                "truncated",
                phrase("`/` gives a float even when both sides are integers."),
            ),
            Slip(
                f"torch.from_numpy({as_arrays}).dtype",
                "promoted-by-size",
                phrase("The wider dtype does not always win: the kind comes first."),
            ),
            Slip("a.dtype", "left-side-decides", phrase("Both sides have a say in the dtype.")),
        ],
    )


TOPICS = [
    Topic(
        "broadcasting",
        10,
        phrase("Broadcasting"),
        phrase("Answer with a tuple, or with the word error."),
        [shape_of_a_broadcast],
        outcomes=[None, None, ERROR],
    ),
    Topic(
        "promotion",
        11,
        phrase("Promotion"),
        phrase("Answer with a dtype, such as int64."),
        [dtype_of_a_result],
    ),
    Topic(
        "reductions",
        12,
        phrase("Reductions"),
        phrase("Answer with a tuple or a list."),
        [shape_of_a_reduction, values_of_a_reduction],
    ),
    Topic(
        "products",
        14,
        phrase("Matrix products"),
        phrase("Answer with a tuple or a list, or with the word error."),
        [shape_of_a_product, shape_of_a_product, values_of_a_product],
    ),
]
